//! Sessions: one conversation of one agent each.
//!
//! A [`Session`] holds what its events have said. What that amounts to at a given moment is its [`View`].

mod calls;
mod key;
mod terminal;
mod view;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::activity::Activity;
use crate::agent::{Agent, Capabilities};
use crate::event::{EventKind, Tool};
use crate::time::later;
use calls::Calls;
pub use key::{SessionKey, bounded_id, shorten_distinctly, stable_hash};
pub use terminal::Terminal;
pub use view::{Evidence, Liveness, Urgency, View};

/// How long a tool that has ended still shows.
const ENDED_TOOL_SHOWS: SignedDuration = SignedDuration::from_secs(3);
/// Events this soon after a turn's end are late events of that turn.
const LATE_EVENT_WINDOW: SignedDuration = SignedDuration::from_secs(5);
const QUIET_AFTER: SignedDuration = SignedDuration::from_mins(10);
const MOST_SUBAGENTS: usize = 256;

/// Who reports a session.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Agent(Agent),
    /// A command run by `exec`.
    Command,
    Script,
}

impl Source {
    /// All that the state machine knows of a source.
    pub fn capabilities(self) -> Capabilities {
        let basic = Capabilities { reports_tool_starts: true, ..Capabilities::default() };
        match self {
            Self::Agent(agent) => agent.spec().capabilities,
            Self::Command => Capabilities { reports_interrupts: true, exits_when_done: true, ..basic },
            Self::Script => basic,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Phase {
    Idle,
    Working,
    Interrupted,
    Finished,
    Failed,
    /// Stated outright, rather than worked out from events.
    Stated(Activity),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Subagent {
    id: String,
    seen_at: Timestamp,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct EndedTool {
    activity: Activity,
    since: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Session {
    phase: Phase,
    /// When the phase began.
    since: Timestamp,
    updated_at: Timestamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    turn_started_at: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    closed_at: Option<Timestamp>,
    /// When a stated activity turns to idle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lapses_at: Option<Timestamp>,
    #[serde(rename = "afterglow", default, skip_serializing_if = "Option::is_none")]
    ended_tool: Option<EndedTool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    subagents: Vec<Subagent>,
    #[serde(default)]
    calls: Calls,
    #[serde(rename = "interrupt_unheard", default, skip_serializing_if = "std::ops::Not::not")]
    interrupt_unreported: bool,
}

impl Session {
    pub fn new(now: Timestamp) -> Self {
        Self {
            phase: Phase::Idle,
            since: now,
            updated_at: now,
            turn_started_at: None,
            closed_at: None,
            lapses_at: None,
            ended_tool: None,
            subagents: Vec::new(),
            calls: Calls::default(),
            interrupt_unreported: false,
        }
    }

    /// A session of which only the activity is known.
    pub fn stated(
        activity: Activity,
        at: Timestamp,
        turn_started_at: Option<Timestamp>,
        lapses_at: Option<Timestamp>,
    ) -> Self {
        Self { phase: Phase::Stated(activity), turn_started_at, lapses_at, ..Self::new(at) }
    }

    /// Replaces all that is known with an activity. A run of busy activities is one turn.
    pub fn state(&mut self, activity: Activity, now: Timestamp) {
        let running = self.turn_started_at.filter(|_| self.is_in_turn() && activity != Activity::Idle);
        *self = Self::stated(activity, now, running.or(activity.is_busy().then_some(now)), None);
    }

    /// Whether an event is reason to begin a session that is not known.
    pub const fn begins_with(kind: &EventKind) -> bool {
        use EventKind::{Alive, Answered, Closed, Settled, SubagentStopped};
        !matches!(kind, Alive | Answered | Closed | Settled | SubagentStopped)
    }

    pub const fn updated_at(&self) -> Timestamp {
        self.updated_at
    }

    pub const fn is_closed(&self) -> bool {
        self.closed_at.is_some()
    }

    pub fn has_subagent(&self, id: &str) -> bool {
        self.subagents.iter().any(|subagent| subagent.id == id)
    }

    /// Moves the whole session in time, so that its last event was at this moment.
    pub fn move_to(&mut self, updated_at: Timestamp) {
        let by = updated_at.duration_since(self.updated_at);
        let mut moments = vec![&mut self.since, &mut self.updated_at];
        moments.extend([&mut self.turn_started_at, &mut self.closed_at, &mut self.lapses_at].into_iter().flatten());
        moments.extend(self.ended_tool.as_mut().map(|tool| &mut tool.since));
        moments.extend(self.subagents.iter_mut().map(|subagent| &mut subagent.seen_at));
        moments.extend(self.calls.moments());
        for moment in moments {
            *moment = later(*moment, by);
        }
    }

    /// Takes in an event from the session's own agent, or from one of its subagents.
    pub fn apply(&mut self, source: Source, subagent: Option<&str>, kind: &EventKind, now: Timestamp) {
        // Hooks that start together finish in any order. Only a larger step back is the clock's.
        if self.updated_at.duration_since(now) > LATE_EVENT_WINDOW {
            self.move_to(now);
        }
        let now = now.max(self.updated_at);
        if let Some(closed_at) = self.closed_at {
            let reopens = matches!(kind, EventKind::Opened | EventKind::Prompt | EventKind::ToolStarted(_));
            if !Self::begins_with(kind) || !reopens && now.duration_since(closed_at) < LATE_EVENT_WINDOW {
                return;
            }
            *self = Self::new(now);
        }
        self.updated_at = now;
        self.drop_lost_subagents();
        match subagent {
            Some(id) => self.apply_from_subagent(id, kind),
            None => self.apply_from_agent(source.capabilities(), kind),
        }
    }

    fn apply_from_agent(&mut self, capabilities: Capabilities, kind: &EventKind) {
        let just_ended = self.just_ended();
        // A command can outlive its turn, or the interrupt that gave up on it, by any length of time.
        let is_late = just_ended || self.has_ended() && capabilities.reports_tool_starts;
        let has_recovered = self.phase == Phase::Failed && capabilities.recovers_after_failure;
        match kind {
            EventKind::Opened => self.stop_everything(Phase::Idle),
            EventKind::Prompt => self.begin_turn(capabilities),
            EventKind::Working if !self.is_in_turn() => self.begin_turn(capabilities),
            EventKind::ToolStarted(_) | EventKind::Asked(..) => {
                let is_new = self.apply_call(None, kind);
                if is_new {
                    self.ensure_working();
                }
            }
            EventKind::ToolEnded(_) | EventKind::ToolFailed(_) if !is_late => {
                self.ensure_working();
                self.apply_call(None, kind);
            }
            EventKind::Answered => self.calls.answer(None),
            EventKind::Interrupted => self.stop_everything(Phase::Interrupted),
            EventKind::InterruptUnheard => self.interrupt_unreported = true,
            EventKind::TurnFailed => self.stop_everything(Phase::Failed),
            EventKind::TurnEnded if !just_ended || has_recovered => self.end_turn(),
            EventKind::Settled if self.is_in_turn() => self.end_turn(),
            EventKind::Closed => self.closed_at = Some(self.updated_at),
            _ => {}
        }
    }

    fn apply_from_subagent(&mut self, id: &str, kind: &EventKind) {
        use EventKind::*;
        let known = self.has_subagent(id);
        match kind {
            SubagentStopped | TurnEnded | TurnFailed | Interrupted | Settled | Closed => return self.stop_subagent(id),
            Alive | Answered if !known => return,
            ToolEnded(_) | ToolFailed(_) if !known && self.has_ended() => return,
            Prompt => self.calls.close_all(Some(id)),
            Answered => self.calls.answer(Some(id)),
            _ => _ = self.apply_call(Some(id), kind),
        }
        self.subagents.retain(|subagent| subagent.id != id);
        self.subagents.push(Subagent { id: id.to_owned(), seen_at: self.updated_at });
        if self.subagents.len() > MOST_SUBAGENTS {
            self.stop_subagent(&self.subagents[0].id.clone());
        }
    }

    /// Returns whether the event said anything that was not yet known.
    fn apply_call(&mut self, sender: Option<&str>, kind: &EventKind) -> bool {
        let now = self.updated_at;
        let mut end = |tool: &Tool| self.calls.end(sender, tool, now);
        let still_shown = match kind {
            EventKind::ToolEnded(tool) => end(tool),
            EventKind::ToolFailed(tool) => {
                end(tool);
                Some(Activity::Errored)
            }
            EventKind::ToolStarted(tool) if self.calls.start(sender, tool, now) => None,
            EventKind::Asked(question, tool) if self.calls.ask(sender, *question, tool.as_ref(), now) => None,
            _ => return false,
        };
        self.ended_tool = still_shown.map(|activity| EndedTool { activity, since: now });
        true
    }

    fn is_in_turn(&self) -> bool {
        match self.phase {
            Phase::Stated(activity) => activity.is_busy() || activity == Activity::WaitingForInput,
            phase => phase == Phase::Working,
        }
    }

    const fn interrupts_are_reported(&self, capabilities: Capabilities) -> bool {
        capabilities.reports_interrupts && !self.interrupt_unreported
    }

    fn has_ended(&self) -> bool {
        matches!(self.phase, Phase::Finished | Phase::Failed | Phase::Interrupted)
    }

    fn just_ended(&self) -> bool {
        self.has_ended() && self.updated_at.duration_since(self.since) < LATE_EVENT_WINDOW
    }

    fn enter(&mut self, phase: Phase) {
        self.phase = phase;
        self.since = self.updated_at;
        self.ended_tool = None;
        self.lapses_at = None;
    }

    fn begin_turn(&mut self, capabilities: Capabilities) {
        if self.is_in_turn() && !self.interrupts_are_reported(capabilities) {
            // The last turn was interrupted with no event, and took its subagents with it.
            self.stop_everything(Phase::Interrupted);
        }
        self.interrupt_unreported = false;
        self.calls.close_all(None);
        self.enter(Phase::Working);
        self.turn_started_at = Some(self.updated_at);
    }

    /// Work with no prompt before it: hooks were installed in mid-turn, or the agent went on by itself.
    fn ensure_working(&mut self) {
        if self.phase != Phase::Working {
            self.enter(Phase::Working);
            self.turn_started_at = Some(self.updated_at);
        }
    }

    fn end_turn(&mut self) {
        self.calls.close_all(None);
        self.enter(Phase::Finished);
    }

    /// A subagent that survives this shows again with its next tool.
    fn stop_everything(&mut self, phase: Phase) {
        self.calls = Calls::default();
        self.subagents.clear();
        self.enter(phase);
        self.turn_started_at = self.turn_started_at.filter(|_| phase == Phase::Failed);
    }

    fn stop_subagent(&mut self, id: &str) {
        if self.has_subagent(id) {
            self.subagents.retain(|subagent| subagent.id != id);
            self.calls.close_all(Some(id));
            if self.subagents.is_empty() && !self.is_in_turn() && self.phase != Phase::Failed {
                self.enter(self.phase);
            }
        }
    }

    /// A subagent whose stop was never reported must not keep every later turn from finishing.
    fn drop_lost_subagents(&mut self) {
        let (now, calls) = (self.updated_at, &self.calls);
        self.subagents
            .retain(|subagent| now.duration_since(subagent.seen_at) < QUIET_AFTER || calls.has_any(Some(&subagent.id)));
    }
}
