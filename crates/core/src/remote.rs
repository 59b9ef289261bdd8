//! What another machine says of its sessions and its gate.
//!
//! There is no field for a process or a terminal, so nothing that a far side sends can be acted on here.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::activity::Activity;
use crate::event::Question;
use crate::gate::Gate;
use crate::session::{Urgency, View};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RemoteSession {
    pub agent: String,
    pub id: String,
    pub project_folder: Option<String>,
    pub activity: Activity,
    pub urgency: Urgency,
    pub needs_you: bool,
    pub quiet: bool,
    pub alert: Option<Timestamp>,
    pub question: Option<Question>,
    pub turn_started_at: Option<Timestamp>,
    pub updated_at: Timestamp,
    pub subagents: u16,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RemoteGate {
    pub gate: Gate,
    pub since: Timestamp,
    pub expires_at: Timestamp,
    pub ticket: Option<String>,
}

impl RemoteSession {
    pub fn new(agent: &str, id: &str, project_folder: Option<&str>, view: &View) -> Self {
        Self {
            agent: agent.to_owned(),
            id: id.to_owned(),
            project_folder: project_folder.map(str::to_owned),
            activity: view.activity,
            urgency: view.urgency,
            needs_you: view.needs_you,
            quiet: view.quiet,
            alert: view.alert,
            question: view.question,
            turn_started_at: view.turn_started_at,
            updated_at: view.updated_at,
            subagents: view.subagents.try_into().unwrap_or(u16::MAX),
        }
    }

    /// `acknowledged` is the alert that the user last acknowledged on this machine.
    pub fn view(&self, acknowledged: Option<Timestamp>) -> View {
        let is_seen = self.alert.is_some() && self.alert == acknowledged;
        View {
            activity: self.activity,
            urgency: if is_seen { Urgency::None } else { self.urgency },
            needs_you: self.needs_you && self.alert.is_some() && !is_seen,
            quiet: self.quiet,
            alert: self.alert,
            question: self.question,
            turn_started_at: self.turn_started_at,
            updated_at: self.updated_at,
            subagents: self.subagents.into(),
            next_change: None,
        }
    }
}

/// What is known of a session once its link is lost: nothing, since then.
pub const fn lost_view(since: Timestamp) -> View {
    View {
        activity: Activity::Idle,
        urgency: Urgency::None,
        needs_you: false,
        quiet: false,
        alert: None,
        question: None,
        turn_started_at: None,
        updated_at: since,
        subagents: 0,
        next_change: None,
    }
}
