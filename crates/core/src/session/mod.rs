//! Sessions: one conversation of one agent each.
//!
//! A [`Session`] holds what its events have said, and [`FileEvidence`] adds what the agent's own files say. What that
//! amounts to at a given moment is its [`View`].

mod background;
mod calls;
mod events;
mod file_evidence;
mod key;
mod merge;
mod open_requests;
mod requests;
mod standing;
mod subagents;
mod terminal;
mod turns;
mod view;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::activity::Activity;
use crate::agent::{Agent, Capabilities};
use crate::time::later;
use crate::usage::ContextUse;
pub use background::{BackgroundRules, is_background};
use calls::Calls;
pub use file_evidence::{FileEvidence, LiveStatus, Record, Transcript};
pub use key::{SessionKey, bounded_id, shorten_distinctly, stable_hash};
pub use merge::Merged;
pub use open_requests::{OpenRequest, bounded_tool_name};
pub use standing::Standing;
use subagents::Subagent;
pub use terminal::Terminal;
use turns::Turns;
pub use view::{Evidence, Liveness, Urgency, View};

/// How long a tool that has ended still shows.
const ENDED_TOOL_SHOWS: SignedDuration = SignedDuration::from_secs(3);
/// Events this soon after a turn's end are late events of that turn.
const LATE_EVENT_WINDOW: SignedDuration = SignedDuration::from_secs(5);
/// The same where that is less sure, and a mistake could hide a request.
const OUT_OF_ORDER_WINDOW: SignedDuration = SignedDuration::from_secs(2);
const QUIET_AFTER: SignedDuration = SignedDuration::from_mins(10);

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
    /// What `since` was before the clock was set back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    first_since: Option<Timestamp>,
    updated_at: Timestamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    turn_started_at: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    closed_at: Option<Timestamp>,
    /// When a stated activity turns to idle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lapses_at: Option<Timestamp>,
    /// When the agent met an error, unless it has tried again since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    failing_since: Option<Timestamp>,
    #[serde(rename = "afterglow", default, skip_serializing_if = "Option::is_none")]
    ended_tool: Option<EndedTool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    subagents: Vec<Subagent>,
    /// Those that stopped a moment ago, and when.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    stopped_subagents: Vec<Subagent>,
    /// Ends of a turn that may be a running subagent's.
    #[serde(default, skip_serializing_if = "is_zero")]
    held_turn_ends: u8,
    #[serde(default)]
    calls: Calls,
    #[serde(default, skip_serializing_if = "Turns::is_empty")]
    turns: Turns,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    transcript: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    given_name: Option<String>,
    #[serde(default, skip_serializing_if = "ContextUse::is_unknown")]
    context: ContextUse,
    #[serde(rename = "interrupt_unheard", default, skip_serializing_if = "std::ops::Not::not")]
    interrupt_unreported: bool,
    /// The agent's own files have been merged in, and would show an interrupt.
    #[serde(skip)]
    is_followed: bool,
    /// They would also show the answer to its requests.
    #[serde(skip)]
    answers_are_recorded: bool,
}

impl Session {
    pub fn new(now: Timestamp) -> Self {
        Self {
            phase: Phase::Idle,
            since: now,
            first_since: None,
            updated_at: now,
            turn_started_at: None,
            closed_at: None,
            lapses_at: None,
            failing_since: None,
            ended_tool: None,
            subagents: Vec::new(),
            stopped_subagents: Vec::new(),
            held_turn_ends: 0,
            calls: Calls::default(),
            turns: Turns::default(),
            transcript: None,
            given_name: None,
            context: ContextUse::default(),
            interrupt_unreported: false,
            is_followed: false,
            answers_are_recorded: false,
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

    pub const fn updated_at(&self) -> Timestamp {
        self.updated_at
    }

    pub const fn is_closed(&self) -> bool {
        self.closed_at.is_some()
    }

    /// Whether any request is open.
    pub fn is_waiting(&self) -> bool {
        self.phase == Phase::Stated(Activity::WaitingForInput) || self.calls.waits().next().is_some()
    }

    /// The file in which the agent records the session, if a hook has named it.
    pub fn transcript(&self) -> Option<&str> {
        self.transcript.as_deref()
    }

    /// What the user has named it, if a hook has said that.
    pub fn given_name(&self) -> Option<&str> {
        self.given_name.as_deref()
    }

    /// As far as its hooks say.
    pub fn context(&self) -> ContextUse {
        ContextUse { used: self.context.used.filter(|&used| used > 0), ..self.context }
    }

    /// Moves the whole session in time, so that its last event was at this moment.
    pub fn move_to(&mut self, updated_at: Timestamp) {
        let by = updated_at.duration_since(self.updated_at);
        let mut moments = vec![&mut self.since, &mut self.updated_at];
        moments.extend([&mut self.turn_started_at, &mut self.closed_at, &mut self.lapses_at].into_iter().flatten());
        moments.extend(self.failing_since.as_mut());
        moments.extend(self.ended_tool.as_mut().map(|tool| &mut tool.since));
        let subagents = self.subagents.iter_mut().chain(&mut self.stopped_subagents);
        moments.extend(subagents.map(|subagent| &mut subagent.seen_at));
        moments.extend(self.calls.moments());
        moments.extend(self.turns.moments());
        for moment in moments {
            *moment = later(*moment, by);
        }
    }

    /// Whether its own agent is between a prompt and the end of that turn.
    pub fn is_in_turn(&self) -> bool {
        match self.phase {
            Phase::Stated(activity) => activity.is_busy() || activity == Activity::WaitingForInput,
            phase => phase == Phase::Working,
        }
    }

    const fn interrupts_are_reported(&self, capabilities: Capabilities) -> bool {
        self.is_followed || capabilities.reports_interrupts && !self.interrupt_unreported
    }

    fn has_ended(&self) -> bool {
        matches!(self.phase, Phase::Finished | Phase::Failed | Phase::Interrupted)
    }

    fn enter(&mut self, phase: Phase) {
        self.phase = phase;
        self.since = self.updated_at;
        self.first_since = None;
        self.ended_tool = None;
        self.lapses_at = None;
        self.failing_since = None;
    }
}

const fn is_zero(count: &u8) -> bool {
    *count == 0
}

/// Short enough for any JSON reader to keep exactly, and too short to identify a command by.
pub(crate) const fn short_hash(hash: u64) -> u32 {
    (hash >> 32) as u32 ^ hash as u32
}
