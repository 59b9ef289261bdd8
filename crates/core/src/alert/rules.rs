//! When each step of one alert is due, before bursts and the user's whereabouts are taken into account.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use super::record::Taken;
use super::{Alert, AlertKind, AlertSettings, DoNotDisturb, KindSwitches, Step};
use crate::time::later;

/// From the start of a wait. Any other alert has only the first.
const SOUND_TIMES: [SignedDuration; 4] =
    [SignedDuration::ZERO, SignedDuration::from_mins(2), SignedDuration::from_mins(5), SignedDuration::from_mins(15)];
/// A sound says that something has just happened, so a late one is left out.
const SOUND_LAPSES: SignedDuration = SignedDuration::from_mins(1);
/// A wait is news for as long as it lasts, but a failed or finished turn is not.
const OUTCOME_LAPSES: SignedDuration = SignedDuration::from_mins(10);

/// The settings as the rule needs them. A step that is `None` is never taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct AlertRules {
    pub do_not_disturb: DoNotDisturb,
    pub shortest_turn: SignedDuration,
    pub sound: Option<KindSwitches>,
    pub reminders: bool,
    pub notify: Option<StepRule>,
    pub send: Option<StepRule>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StepRule {
    /// How long an alert is left first.
    pub after: SignedDuration,
    pub kinds: KindSwitches,
}

impl AlertRules {
    pub fn new(settings: &AlertSettings, notify_after: Option<Duration>) -> Self {
        let signed = |length: Duration| SignedDuration::try_from(length).unwrap_or(SignedDuration::MAX);
        let can_send = !settings.command.is_empty() || settings.ntfy.is_wanted();
        let sound = &settings.sound;
        Self {
            do_not_disturb: settings.do_not_disturb,
            shortest_turn: signed(settings.shortest_turn),
            sound: (sound.enabled && sound.volume > 0).then_some(sound.kinds),
            reminders: sound.reminders,
            notify: notify_after.map(|after| StepRule { after: signed(after), kinds: settings.notify_on }),
            send: can_send.then(|| StepRule { after: signed(settings.send_after), kinds: settings.send_on }),
        }
    }

    pub const fn has_any_step(&self) -> bool {
        self.sound.is_some() || self.notify.is_some() || self.send.is_some()
    }

    /// `None` if the step is off, has been taken, or has lapsed.
    pub(super) fn due_at(
        &self,
        step: Step,
        alert: &Alert,
        began: Timestamp,
        taken: Taken,
        now: Timestamp,
    ) -> Option<Timestamp> {
        if self.is_short_turn(alert) {
            return None;
        }
        let (rule, is_taken) = match step {
            Step::Sound => return self.next_sound(alert.kind, began, taken.sounds, now),
            Step::Notify => (self.notify?, taken.notified),
            Step::Send => (self.send?, taken.sent),
        };
        let due = later(began, rule.after);
        let has_lapsed = alert.kind != AlertKind::Asked && now >= later(due, OUTCOME_LAPSES);
        (rule.kinds.is_on(alert.kind) && !is_taken && !has_lapsed).then_some(due)
    }

    /// The delay of the last step.
    pub(super) fn longest_delay(&self) -> SignedDuration {
        [self.notify, self.send].into_iter().flatten().map(|rule| rule.after).max().unwrap_or_default()
    }

    /// However soon they come, a request blocks the agent and a failure loses the turn.
    fn is_short_turn(&self, alert: &Alert) -> bool {
        let length = alert.turn_started_at.map(|start| alert.since.duration_since(start).abs());
        alert.kind == AlertKind::Finished && length.is_some_and(|length| length < self.shortest_turn)
    }

    fn next_sound(&self, kind: AlertKind, began: Timestamp, taken: u8, now: Timestamp) -> Option<Timestamp> {
        self.sound.filter(|kinds| kinds.is_on(kind))?;
        let count = if kind == AlertKind::Asked && self.reminders { SOUND_TIMES.len() } else { 1 };
        let mut times = SOUND_TIMES[..count].iter().skip(taken.into()).map(|&time| later(began, time));
        times.find(|&due| now < later(due, SOUND_LAPSES))
    }
}

/// How many of an alert's sounds are due by this moment.
pub(super) fn sounds_due(began: Timestamp, moment: Timestamp) -> u8 {
    SOUND_TIMES.iter().map(|&time| u8::from(later(began, time) <= moment)).sum()
}
