//! A session's status at one moment: its activity, its urgency and whether it needs you.

use jiff::{SignedDuration, Timestamp};

use super::calls::Wait;
use super::{ENDED_TOOL_SHOWS, Phase, QUIET_AFTER, Session, Source};
use crate::activity::Activity;
use crate::event::Question;
use crate::time::later;

const JUST_FINISHED: SignedDuration = SignedDuration::from_secs(3);
const OUTCOME_SHOWS: SignedDuration = SignedDuration::from_secs(60);
const WAIT_SHOWS: SignedDuration = SignedDuration::from_mins(30);
const DROP_AFTER: SignedDuration = SignedDuration::from_hours(2);
const DROP_IF_NEEDS_YOU_AFTER: SignedDuration = SignedDuration::from_hours(24);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Liveness {
    Alive,
    Gone,
    #[default]
    Unknown,
}

/// What is known of a session apart from its events.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Evidence {
    pub liveness: Liveness,
    /// The agent runs a command that it began after asking, so the approval was given.
    pub approved: bool,
    /// The [`View::alert`] that the user last acknowledged.
    pub acknowledged: Option<Timestamp>,
}

/// A session's claim on the animation, weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Urgency {
    /// Idle, quiet, acknowledged, or left with only its mark.
    None,
    Standby,
    Busy,
    JustFinished,
    Errored,
    Waiting,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct View {
    pub activity: Activity,
    pub urgency: Urgency,
    pub needs_you: bool,
    /// Busy, but silent for so long that it may have been interrupted.
    pub quiet: bool,
    /// When it began to wait, failed or finished. The moment also tells this alert from the next.
    pub alert: Option<Timestamp>,
    pub question: Option<Question>,
    pub turn_started_at: Option<Timestamp>,
    pub updated_at: Timestamp,
    pub subagents: usize,
    /// When this view next changes with no event.
    pub next_change: Option<Timestamp>,
}

/// Answers questions about time, and remembers when the first answer would change.
struct Deadlines {
    now: Timestamp,
    next_change: Option<Timestamp>,
}

impl Deadlines {
    fn is_within(&mut self, length: SignedDuration, since: Timestamp) -> bool {
        let end = later(since, length);
        if self.now < end {
            self.next_change = Some(self.next_change.map_or(end, |next| next.min(end)));
        }
        self.now < end
    }
}

impl Session {
    /// `None` once the session is over.
    pub fn view(&self, source: Source, evidence: Evidence, now: Timestamp) -> Option<View> {
        let capabilities = source.capabilities();
        let deadlines = &mut Deadlines { now, next_change: None };
        let wait = self.waits().filter(|wait| !evidence.approved || Some(wait.since) != self.sole_approval());
        let wait = wait.min_by_key(|wait| wait.since);
        let (activity, alert) = match wait {
            Some(wait) => (Activity::WaitingForInput, Some(wait.since)),
            None => self.activity(deadlines),
        };
        let needs_you = alert.is_some() && alert != evidence.acknowledged;

        let present = match (self.closed_at, evidence.liveness) {
            (None, Liveness::Alive) => true,
            (None, Liveness::Unknown) => {
                deadlines.is_within(if needs_you { DROP_IF_NEEDS_YOU_AFTER } else { DROP_AFTER }, self.updated_at)
            }
            (Some(_), _) | (_, Liveness::Gone) => {
                let has_outcome =
                    self.phase == Phase::Failed || self.phase == Phase::Finished && capabilities.exits_when_done;
                has_outcome && deadlines.is_within(OUTCOME_SHOWS, self.updated_at)
            }
        };
        if !present {
            return None;
        }

        let surely_working = !self.calls.open().is_empty()
            && evidence.liveness == Liveness::Alive
            && self.interrupts_are_reported(capabilities);
        let quiet = activity.is_busy()
            && !surely_working
            && !evidence.approved
            && !deadlines.is_within(QUIET_AFTER, self.updated_at);
        let urgency = match (activity, alert) {
            (_, Some(_)) if !needs_you => Urgency::None,
            (Activity::WaitingForInput, Some(since)) if deadlines.is_within(WAIT_SHOWS, since) => Urgency::Waiting,
            (Activity::Errored, Some(since)) if deadlines.is_within(OUTCOME_SHOWS, since) => Urgency::Errored,
            (Activity::Errored, None) => Urgency::Errored,
            (Activity::Standby, Some(since)) if deadlines.is_within(JUST_FINISHED, since) => Urgency::JustFinished,
            (Activity::Standby, Some(since)) if deadlines.is_within(OUTCOME_SHOWS, since) => Urgency::Standby,
            _ if activity.is_busy() && !quiet => Urgency::Busy,
            _ => Urgency::None,
        };
        Some(View {
            activity,
            urgency,
            needs_you,
            quiet,
            alert,
            question: wait.map(|wait| wait.question),
            turn_started_at: self.turn_started_at,
            updated_at: self.updated_at,
            subagents: self.subagents.len(),
            next_change: deadlines.next_change,
        })
    }

    /// The activity at the last event, for readers that know nothing of tools or time.
    pub fn last_activity(&self) -> Activity {
        match self.closed_at {
            Some(_) if self.phase != Phase::Failed => Activity::Idle,
            _ if self.waits().next().is_some() => Activity::WaitingForInput,
            _ => self.activity(&mut Deadlines { now: self.updated_at, next_change: None }).0,
        }
    }

    /// When the approval was asked for, if it is the only open question. A running command could be any of several.
    pub fn sole_approval(&self) -> Option<Timestamp> {
        let mut waits = self.waits();
        let wait = waits.next().filter(|wait| wait.question == Question::Approval && self.closed_at.is_none())?;
        waits.next().is_none().then_some(wait.since)
    }

    fn waits(&self) -> impl Iterator<Item = Wait> {
        self.calls.open().iter().filter(|_| self.phase != Phase::Failed).filter_map(|call| call.wait)
    }

    /// The activity apart from open questions, and since when it has needed the user.
    fn activity(&self, deadlines: &mut Deadlines) -> (Activity, Option<Timestamp>) {
        let resting = match self.phase {
            Phase::Failed => return (Activity::Errored, Some(self.since)),
            _ if !self.subagents.is_empty() => None,
            Phase::Working => None,
            Phase::Idle | Phase::Interrupted => Some(Activity::Idle),
            Phase::Finished => Some(Activity::Standby),
            Phase::Stated(activity) => {
                let holds = self.lapses_at.is_none_or(|at| deadlines.is_within(SignedDuration::ZERO, at));
                Some(if holds { activity } else { Activity::Idle })
            }
        };
        if let Some(activity) = resting {
            return (activity, (!activity.is_busy() && activity != Activity::Idle).then_some(self.since));
        }
        let newest = self.calls.open().last().map(|call| call.activity);
        let ended_tool = self
            .ended_tool
            .filter(|tool| newest.is_none() || tool.activity == Activity::Errored)
            .filter(|tool| deadlines.is_within(ENDED_TOOL_SHOWS, tool.since));
        let running = newest.filter(|activity| activity.is_busy());
        (ended_tool.map(|tool| tool.activity).or(running).unwrap_or(Activity::Thinking), None)
    }
}
