//! What an agent's own files say of one session: its transcript, and the status that some agents keep beside that.
//!
//! It holds no text, and lives only in memory.

use std::collections::{BTreeMap, VecDeque};

use jiff::{SignedDuration, Timestamp};

use super::{Phase, Session, Source};
use crate::event::{EventDetails, EventKind, Question};
use crate::usage::{ContextUse, Limit, Usage};

/// How long a file is given to qualify what it has said, and a hook to say the same.
pub(super) const SETTLING_TIME: SignedDuration = SignedDuration::from_millis(700);
const MOST_CALL_RESULTS: usize = 64;

/// One thing that a transcript says.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Record {
    Event {
        subagent: Option<String>,
        kind: EventKind,
        request: Option<u64>,
    },
    /// The tool of the call that has just started.
    CallNamed {
        id: String,
        tool: String,
    },
    /// The call with this id runs, so it needs no more approval.
    CallGranted(String),
    /// The call with this id was turned down, which is no failure.
    CallRefused(String),
    /// Whether the agent's own reviewer decides its approvals, in place of the user.
    ReviewsApprovals(bool),
    Context(ContextUse),
    /// How much of the context is used is not known until the next reply.
    Compacted,
    Limit(Limit),
    /// One that holds only for the session's model.
    ModelLimit(Limit),
}

impl Record {
    /// An event of the session's own agent.
    pub const fn event(kind: EventKind) -> Self {
        Self::Event { subagent: None, kind, request: None }
    }
}

/// What an agent says that it is doing now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LiveStatus {
    Idle,
    Busy,
    Waiting(Question),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CallOutcome {
    Granted,
    Ended,
    Failed,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct CallResult {
    pub id: String,
    /// For agents whose hooks give no id.
    pub fingerprint: Option<u32>,
    pub outcome: CallOutcome,
    pub at: Timestamp,
}

/// All that one transcript has said.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Transcript {
    pub(super) session: Option<Session>,
    /// Some agents write what looks like a turn's end, and then the tools that follow it.
    pub(super) before_finish: Option<Session>,
    pub(super) call_results: VecDeque<CallResult>,
    /// When its last turn began, however that ended.
    pub(super) turn_started_at: Option<Timestamp>,
    /// When a request was last answered.
    pub(super) answered_at: Option<Timestamp>,
    pub(super) reviews_approvals: bool,
    usage: Usage,
}

impl Transcript {
    /// When it last recorded an event.
    pub fn updated_at(&self) -> Option<Timestamp> {
        self.session.as_ref().map(Session::updated_at)
    }

    pub const fn usage(&self) -> &Usage {
        &self.usage
    }

    pub fn add(&mut self, source: Source, record: &Record, at: Timestamp) {
        match record {
            Record::Event { subagent, kind, request } => {
                self.add_event(source, subagent.as_deref(), kind, *request, at)
            }
            Record::CallNamed { id, tool } => {
                let mut calls = self.session.iter_mut().flat_map(|session| &mut session.calls.open);
                if let Some(call) = calls.find(|call| call.id.as_ref() == Some(id)) {
                    call.tool = Some(tool.clone());
                }
            }
            Record::CallGranted(id) => self.add_result(id, CallOutcome::Granted, at),
            Record::CallRefused(id) => {
                self.add_result(id, CallOutcome::Ended, at);
                if let Some(session) = &mut self.session {
                    session.calls.close_where(at, |call| call.id.as_ref() == Some(id));
                }
            }
            Record::ReviewsApprovals(reviews) => self.reviews_approvals = *reviews,
            Record::Context(context) => self.usage.context = context.or(self.usage.context),
            Record::Compacted => self.usage.context.used = None,
            Record::ModelLimit(limit) => self.usage.model_limits.add([*limit], at),
            Record::Limit(limit) => self.usage.limits.add([*limit], at),
        }
    }

    fn add_event(
        &mut self,
        source: Source,
        subagent: Option<&str>,
        kind: &EventKind,
        request: Option<u64>,
        at: Timestamp,
    ) {
        let is_settling = self.session.as_ref().is_some_and(|session| at.duration_since(session.since) < SETTLING_TIME);
        match kind {
            _ if subagent.is_some() => {}
            EventKind::ToolStarted(_) | EventKind::Working if is_settling && self.before_finish.is_some() => {
                self.session = self.before_finish.take();
            }
            EventKind::TurnEnded | EventKind::Settled if self.session.as_ref().is_some_and(Session::is_in_turn) => {
                self.before_finish.clone_from(&self.session);
            }
            _ => {}
        }
        match kind {
            EventKind::ToolEnded(tool) | EventKind::ToolFailed(tool) => {
                let has_failed = matches!(kind, EventKind::ToolFailed(_));
                if let Some(id) = &tool.call_id {
                    self.add_result(id, if has_failed { CallOutcome::Failed } else { CallOutcome::Ended }, at);
                }
            }
            EventKind::Answered => self.answered_at = Some(at),
            _ => {}
        }
        let session = self.session.get_or_insert_with(|| Session::new(at));
        session.apply_with_details(source, subagent, kind, &EventDetails { request, ..EventDetails::default() }, at);
        self.turn_started_at = session.turn_started_at.or(self.turn_started_at);
        if session.phase != Phase::Finished {
            self.before_finish = None;
        }
    }

    fn add_result(&mut self, id: &str, outcome: CallOutcome, at: Timestamp) {
        let mut open = self.session.iter().flat_map(|session| &session.calls.open);
        let fingerprint = open.find(|call| call.id.as_deref() == Some(id)).and_then(|call| call.fingerprint);
        if self.call_results.len() >= MOST_CALL_RESULTS {
            self.call_results.pop_front();
        }
        self.call_results.push_back(CallResult { id: id.to_owned(), fingerprint, outcome, at });
    }
}

/// [`Self::merge`] puts it together with what the hooks said.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileEvidence {
    /// When the agent opened the session, if its files show that it runs. Without this they only correct the hooks.
    pub opened_at: Option<Timestamp>,
    /// When they stopped showing that.
    pub closed_at: Option<Timestamp>,
    /// With the moment when it began.
    pub status: Option<(LiveStatus, Timestamp)>,
    /// The status would be `Waiting` at any request. It is not where another program shows the agent's dialogs.
    pub status_shows_requests: bool,
    pub transcript: Transcript,
    /// By id, the subagents that have transcripts of their own.
    pub subagents: BTreeMap<String, Transcript>,
}

impl FileEvidence {
    /// When the files last showed the agent at work.
    pub fn worked_at(&self) -> Option<Timestamp> {
        let status = self.status.filter(|(status, _)| *status != LiveStatus::Idle).map(|(_, since)| since);
        let transcripts = self.subagents.values().chain([&self.transcript]);
        transcripts.filter_map(Transcript::updated_at).chain(status).max()
    }
}
