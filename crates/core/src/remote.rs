//! What another machine says of its sessions and its gate.
//!
//! There is no field for a process or a terminal, so nothing that a far side sends can be acted on here.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::activity::Activity;
use crate::event::Question;
use crate::gate::Gate;
use crate::names::{Checkout, SessionNames, Title};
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

/// What tells a far session from others. It has no field for a generated title.
///
/// These keys lie beside those of its [`RemoteSession`], where release 0.1.0 passes them over.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RemoteNames {
    /// One that the user gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repository: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worktree: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tmux_window: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
}

/// By a session's agent and id.
pub type NamesBySession = BTreeMap<(String, String), RemoteNames>;

impl From<&SessionNames> for RemoteNames {
    fn from(names: &SessionNames) -> Self {
        Self {
            name: names.given_name().map(str::to_owned),
            repository: names.repository().map(str::to_owned),
            branch: names.branch().map(str::to_owned),
            worktree: names.worktree().map(str::to_owned),
            tmux_window: names.tmux_window.clone(),
            started: names.started,
            tool: names.asked_tool.clone(),
        }
    }
}

impl From<RemoteNames> for SessionNames {
    fn from(RemoteNames { name, repository, branch, worktree, tmux_window, started, tool }: RemoteNames) -> Self {
        let checkout = repository.map(|repository| Checkout { repository, branch, worktree });
        Self { title: name.as_deref().and_then(Title::given), checkout, tmux_window, started, asked_tool: tool }
    }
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

    /// Its key in [`NamesBySession`].
    pub fn agent_and_id(&self) -> (String, String) {
        (self.agent.clone(), self.id.clone())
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
