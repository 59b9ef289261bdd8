//! Follows the open alerts, gathers them into bursts, and says which steps to take.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use jiff::{SignedDuration, Timestamp};

use super::record::{AlertId, Taken};
use super::rules::sounds_due;
use super::{Alert, AlertKind, AlertRecord, AlertRules, Step};
use crate::overview::{Overview, ShownSession};
use crate::time::later;

/// A step waits until no alert has begun for this long. That also leaves out a request that is settled at once.
const BURST_PAUSE: SignedDuration = SignedDuration::from_secs(1);
/// But it waits no longer than this.
const LONGEST_GATHERING: SignedDuration = SignedDuration::from_secs(5);
/// A step takes along the alerts that would be due this soon after it, and a sound serves for this long.
const BURST_LENGTH: SignedDuration = SignedDuration::from_secs(10);
/// With no input for this long, the user has left the terminal that has the focus.
const AWAY_AFTER: SignedDuration = SignedDuration::from_secs(30);
/// The times of another machine's sessions are known only this well.
const UNLISTING_TOLERANCE: SignedDuration = SignedDuration::from_secs(3);
/// After its last step, the alert of a session that has ended stays open for this long.
const ENDED_ALERT_LASTS: SignedDuration = SignedDuration::from_hours(1);

/// Where the user is, as far as one session's terminal goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    /// Or it is not known.
    Elsewhere,
    /// The terminal has the focus. Some desktops tell only of the input that came after the alert.
    Focused { last_input: Option<Timestamp> },
}

/// One step, to be taken once for all of these alerts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Burst {
    pub step: Step,
    /// Never empty. The waits, the failures and then the rest, each with the longest first.
    pub alerts: Vec<Alert>,
}

#[derive(Debug, Clone)]
struct OpenAlert {
    alert: Alert,
    id: AlertId,
    /// The alert's time, unless that lies ahead because the clock was set back.
    began: Timestamp,
    /// While the user may still be at its terminal.
    held_until: Option<Timestamp>,
    /// Its session is no longer listed.
    has_ended: bool,
}

/// Call [`Self::follow`] at every change and at [`Self::next_change`], and then [`Self::take_due`].
#[derive(Debug, Clone, Default)]
pub struct AlertTracker {
    open: Vec<OpenAlert>,
    last_sound: Option<(Alert, Timestamp)>,
}

impl AlertTracker {
    /// An alert closes when its session moves on, or is acknowledged or dismissed. But a headless run is listed for
    /// only a minute after it ends, and its alert goes on without it.
    pub fn follow(&mut self, overview: &Overview, presenting: bool, rules: &AlertRules, now: Timestamp) {
        let mut earlier: BTreeMap<_, _> =
            mem::take(&mut self.open).into_iter().map(|open| (open.alert.key.clone(), open)).collect();
        for mut alert in overview.alerts() {
            alert.unlisted_at.take_if(|at| now >= later(*at, UNLISTING_TOLERANCE));
            let known = earlier.remove(&alert.key).filter(|open| open.alert.is_same(&alert));
            let (began, held_until) = known.map_or((alert.since, None), |open| (open.began, open.held_until));
            self.open.push(OpenAlert { id: AlertId::of(&alert), alert, began, held_until, has_ended: false });
        }
        let listed: BTreeSet<_> = overview.sessions().iter().map(ShownSession::key).collect();
        for open in earlier.into_values().filter(|open| !listed.contains(&open.alert.key)) {
            let ran_out = open.alert.unlisted_at.is_some_and(|at| later(now, UNLISTING_TOLERANCE) >= at);
            if (open.has_ended || ran_out) && now < open.closes_at(rules) {
                self.open.push(OpenAlert { has_ended: true, ..open });
            }
        }
        for open in &mut self.open {
            open.began = open.began.min(now);
            open.held_until = open.held_until.filter(|&until| now < until && until <= later(now, AWAY_AFTER));
            // The overview has seen to those that it lists.
            if presenting && open.has_ended {
                (open.alert.label, open.alert.project, open.alert.host) = (None, None, None);
            }
        }
        self.open.sort_by_key(|open| (open.alert.kind, open.alert.since));
    }

    /// In the order of a [`Burst`].
    pub fn open(&self) -> impl Iterator<Item = &Alert> {
        self.open.iter().map(|open| &open.alert)
    }

    pub fn is_open(&self, alert: &Alert) -> bool {
        self.open().any(|open| open.is_same(alert))
    }

    /// For one that the user has seen, and whose session is no longer there to be acknowledged.
    pub fn close(&mut self, alert: &Alert) {
        self.open.retain(|open| !open.alert.is_same(alert));
    }

    /// Those about which [`Self::take_due`] would now ask where the user is.
    pub fn due(&self, rules: &AlertRules, record: &AlertRecord, now: Timestamp) -> Vec<&Alert> {
        let indices: BTreeSet<_> = Step::ALL.iter().flat_map(|&step| self.members(step, rules, record, now)).collect();
        indices.into_iter().map(|index| &self.open[index].alert).collect()
    }

    /// Returns the steps to take, and notes them in the record.
    pub fn take_due(
        &mut self,
        rules: &AlertRules,
        record: &mut AlertRecord,
        presence: impl Fn(&Alert) -> Presence,
        now: Timestamp,
    ) -> Vec<Burst> {
        let mut bursts = Vec::new();
        for step in Step::ALL {
            let mut alerts = Vec::new();
            for index in self.members(step, rules, record, now) {
                let open = &mut self.open[index];
                match open.input_at_terminal(presence(&open.alert), now) {
                    None => {
                        record.add(open.id, open.taken_with(step, now));
                        alerts.push(open.alert.clone());
                    }
                    Some(input) if input > open.began && open.alert.kind != AlertKind::Asked => {
                        record.add(open.id, Taken::ALL);
                    }
                    Some(input) if input > open.began && step == Step::Sound => {
                        record.add(open.id, open.taken_with(step, now));
                    }
                    // They may have walked away since, or may yet do so and leave the agent blocked.
                    Some(input) => open.held_until = Some(later(input, AWAY_AFTER)),
                }
            }
            let Some(first) = alerts.first() else { continue };
            if step == Step::Sound {
                if self.is_served_by_last_sound(first, now) {
                    continue;
                }
                self.last_sound = Some((first.clone(), now));
            }
            bursts.push(Burst { step, alerts });
        }
        record.trim(&self.open.iter().map(|open| open.id).collect::<Vec<_>>());
        bursts
    }

    /// When a step is next due.
    pub fn next_step(&self, rules: &AlertRules, record: &AlertRecord, now: Timestamp) -> Option<Timestamp> {
        let next = Step::ALL.iter().filter_map(|&step| self.burst_at(step, rules, record, now)).min()?;
        if rules.do_not_disturb.is_on(now) { rules.do_not_disturb.ends_at(now) } else { Some(next) }
    }

    /// When a step is next due, or an alert may close by itself.
    pub fn next_change(&self, rules: &AlertRules, record: &AlertRecord, now: Timestamp) -> Option<Timestamp> {
        let changes = self.open.iter().filter_map(|open| match open.has_ended {
            true => Some(open.closes_at(rules)),
            false => open.alert.unlisted_at.map(|at| later(at, UNLISTING_TOLERANCE)),
        });
        changes.chain(self.next_step(rules, record, now)).min()
    }

    /// Each alert that has this step before it, by its index, with when that is due for it alone.
    fn awaiting(
        &self,
        step: Step,
        rules: &AlertRules,
        record: &AlertRecord,
        now: Timestamp,
    ) -> Vec<(usize, Timestamp)> {
        let with_due = |(index, open): (usize, &OpenAlert)| {
            let due = rules.due_at(step, &open.alert, open.began, record.taken(open.id), now)?;
            Some((index, open.held_until.map_or(due, |until| until.max(due))))
        };
        self.open.iter().enumerate().filter_map(with_due).collect()
    }

    fn burst_at(&self, step: Step, rules: &AlertRules, record: &AlertRecord, now: Timestamp) -> Option<Timestamp> {
        let awaiting = self.awaiting(step, rules, record, now);
        let first = awaiting.iter().map(|&(_, due)| due).min()?;
        let taken_along = awaiting.iter().filter(|&&(_, due)| due <= later(first, BURST_LENGTH));
        let newest = taken_along.map(|&(index, _)| self.open[index].began).max()?;
        Some(later(newest, BURST_PAUSE).clamp(first, later(first, LONGEST_GATHERING)))
    }

    /// The alerts, by their indices, for which this step is to be taken now.
    fn members(&self, step: Step, rules: &AlertRules, record: &AlertRecord, now: Timestamp) -> Vec<usize> {
        if rules.do_not_disturb.is_on(now) || self.burst_at(step, rules, record, now).is_none_or(|at| now < at) {
            return Vec::new();
        }
        let is_member = |&(index, due): &(usize, Timestamp)| {
            due <= later(now, BURST_LENGTH) && self.open[index].held_until.is_none_or(|until| until <= now)
        };
        self.awaiting(step, rules, record, now).into_iter().filter(is_member).map(|(index, _)| index).collect()
    }

    /// Once the user has dealt with the alert that sounded, the next one needs a sound of its own.
    fn is_served_by_last_sound(&self, alert: &Alert, now: Timestamp) -> bool {
        self.last_sound.as_ref().is_some_and(|(sounded, at)| {
            (*at..later(*at, BURST_LENGTH)).contains(&now) && sounded.kind <= alert.kind && self.is_open(sounded)
        })
    }
}

impl OpenAlert {
    /// The user's last input, if they are at its terminal.
    fn input_at_terminal(&self, presence: Presence, now: Timestamp) -> Option<Timestamp> {
        let Presence::Focused { last_input } = presence else { return None };
        Some(last_input.unwrap_or(self.began).min(now)).filter(|&input| now < later(input, AWAY_AFTER))
    }

    fn taken_with(&self, step: Step, now: Timestamp) -> Taken {
        match step {
            Step::Sound => Taken { sounds: sounds_due(self.began, later(now, BURST_LENGTH)), ..Taken::default() },
            Step::Notify => Taken { notified: true, ..Taken::default() },
            Step::Send => Taken { sent: true, ..Taken::default() },
        }
    }

    /// If its session has ended.
    fn closes_at(&self, rules: &AlertRules) -> Timestamp {
        later(later(self.began, rules.longest_delay()), ENDED_ALERT_LASTS)
    }
}
