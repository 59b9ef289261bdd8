//! A session's status at one moment: its activity, its urgency and whether it needs you.

use jiff::{SignedDuration, Timestamp};

use super::calls::Call;
use super::requests::Wait;
use super::{ENDED_TOOL_SHOWS, LATE_EVENT_WINDOW, Phase, QUIET_AFTER, Session, Source};
use crate::activity::Activity;
use crate::event::Question;
use crate::time::later;

const JUST_FINISHED: SignedDuration = SignedDuration::from_secs(3);
const OUTCOME_SHOWS: SignedDuration = SignedDuration::from_secs(60);
const LONGEST_RETRY_PAUSE: SignedDuration = SignedDuration::from_secs(65);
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
    /// When its newest open request came, or it failed or finished. The moment also tells this alert from the next.
    pub alert: Option<Timestamp>,
    pub question: Option<Question>,
    pub turn_started_at: Option<Timestamp>,
    pub updated_at: Timestamp,
    pub subagents: usize,
    /// When this view next changes with no event.
    pub next_change: Option<Timestamp>,
}

impl View {
    /// When it stops being listed if it ended with its outcome, as a headless run does. `None` if it cannot have.
    pub fn unlisted_at_if_ended(&self, source: Source) -> Option<Timestamp> {
        let outlasts_end = match self.activity {
            Activity::Errored => true,
            Activity::Standby => source.capabilities().exits_when_done,
            _ => false,
        };
        // One that is closed later was closed by the user, who has seen it.
        let is_last_event = self.updated_at <= later(self.alert?, LATE_EVENT_WINDOW);
        (outlasts_end && is_last_event).then(|| later(self.updated_at, OUTCOME_SHOWS))
    }

    /// The same session as one that is listed, but neither calls the user nor drives the pet.
    pub fn silenced(self) -> Self {
        let activity = if self.activity == Activity::WaitingForInput { Activity::Idle } else { self.activity };
        Self { activity, urgency: Urgency::None, needs_you: false, question: None, ..self }
    }
}

/// Answers questions about time, and remembers when the first answer would change.
pub(super) struct Deadlines {
    pub now: Timestamp,
    pub next_change: Option<Timestamp>,
}

impl Deadlines {
    pub const fn at(now: Timestamp) -> Self {
        Self { now, next_change: None }
    }

    pub fn is_within(&mut self, length: SignedDuration, since: Timestamp) -> bool {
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
        let deadlines = &mut Deadlines::at(now);
        let is_granted = evidence.approved && self.sole_approval().is_some();
        let can_ask = !is_granted && evidence.liveness != Liveness::Gone;
        let wait = self.waits().filter(|_| can_ask).max_by_key(|wait| wait.since);
        let (activity, since) = match wait {
            Some(wait) => (Activity::WaitingForInput, Some(wait.since)),
            None => self.activity(deadlines),
        };
        let alert = since.map(|since| wait.map_or(self.first_since, |wait| wait.first_since).unwrap_or(since));
        // Acknowledging a request covers those that were open before it, even once it is answered.
        let is_covered = wait.is_some() && (since..=self.calls.asked_at).contains(&evidence.acknowledged);
        let needs_you = alert.is_some() && alert != evidence.acknowledged && !is_covered;

        let present = match (self.closed_at, evidence.liveness) {
            (None, Liveness::Alive) => true,
            (None, Liveness::Unknown) => deadlines.is_within(
                if needs_you || activity == Activity::WaitingForInput { DROP_IF_NEEDS_YOU_AFTER } else { DROP_AFTER },
                self.updated_at,
            ),
            (Some(_), _) | (_, Liveness::Gone) => {
                let has_outcome =
                    self.phase == Phase::Failed || self.phase == Phase::Finished && capabilities.exits_when_done;
                has_outcome && deadlines.is_within(OUTCOME_SHOWS, self.updated_at)
            }
        };
        if !present {
            return None;
        }

        let surely_working = !self.calls.open.is_empty()
            && evidence.liveness == Liveness::Alive
            && self.interrupts_are_reported(capabilities);
        let quiet = activity.is_busy()
            && !surely_working
            && !evidence.approved
            && !deadlines.is_within(QUIET_AFTER, self.updated_at);
        let urgency = match (activity, since) {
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
            _ => self.activity(&mut Deadlines::at(self.updated_at)).0,
        }
    }

    /// When the approval was asked for, if it is the only open question. A running command could be any of several.
    ///
    /// `None` also where the agent's files will show the answer, so that nothing need be guessed.
    pub fn sole_approval(&self) -> Option<Timestamp> {
        let mut waits = self.waits();
        let wait = waits.next().filter(|wait| wait.question == Question::Approval && !self.answers_are_recorded)?;
        waits.next().is_none().then_some(wait.since)
    }

    /// Whether a command that has begun since this moment could be that of a call which waits for nothing.
    pub fn may_run_other_command(&self, since: Timestamp) -> bool {
        // Such a tool, which is how a subagent's work shows in its parent, runs none.
        let may_run_command = |call: &Call| call.wait.is_none() && call.activity != Activity::Thinking;
        self.calls.open.iter().any(may_run_command) || self.calls.started_at > Some(since)
    }

    fn waits(&self) -> impl Iterator<Item = Wait> {
        self.calls.waits().filter(|_| self.closed_at.is_none())
    }

    /// The activity apart from open questions, and since when it has needed the user.
    fn activity(&self, deadlines: &mut Deadlines) -> (Activity, Option<Timestamp>) {
        let resting = match self.phase {
            Phase::Failed => return (Activity::Errored, Some(self.since)),
            // Old versions of an agent may never say that they have given up.
            _ if self.failing_since.is_some_and(|since| !deadlines.is_within(LONGEST_RETRY_PAUSE, since)) => {
                return (Activity::Errored, self.failing_since.map(|since| later(since, LONGEST_RETRY_PAUSE)));
            }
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
        let newest = self.calls.open.last().map(|call| call.activity);
        let ended_tool = self
            .ended_tool
            .filter(|tool| newest.is_none() || tool.activity == Activity::Errored)
            .filter(|tool| deadlines.is_within(ENDED_TOOL_SHOWS, tool.since));
        let running = newest.filter(|activity| activity.is_busy());
        (ended_tool.map(|tool| tool.activity).or(running).unwrap_or(Activity::Thinking), None)
    }
}
