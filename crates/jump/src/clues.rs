//! What is known of a process that can lead to its terminal: its ancestors, its variables and its project's name.

use codogotchi_core::session::{Liveness, Terminal};
use codogotchi_engine::SessionStatus;
use codogotchi_process::{environment, lineage};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TerminalClues {
    /// The process and then its ancestors. Empty if the process is unknown or has ended.
    pub lineage: Vec<u32>,
    pub terminal: Terminal,
    /// Words that its window's title may hold. They only ever choose among the windows of the right program.
    pub title_hint: Option<String>,
}

impl TerminalClues {
    /// `None` for a session of another machine or container, whose numbers would name something else here.
    pub fn of_session(session: &SessionStatus) -> Option<Self> {
        if session.host().is_some() {
            return None;
        }
        let lineage = match session.process.as_ref().map(|process| (process.liveness(), process.pid())) {
            Some((Liveness::Unknown, _)) => return None,
            Some((Liveness::Alive, pid)) => lineage(pid),
            Some((Liveness::Gone, _)) | None => Vec::new(),
        };
        Some(Self { lineage, terminal: session.terminal.clone(), title_hint: session.project().map(str::to_owned) })
    }

    pub fn of_process(pid: u32) -> Self {
        let variables = environment(pid);
        let variable = |name: &str| {
            variables.iter().find_map(|variable| Some(variable.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
        };
        Self { lineage: lineage(pid), terminal: Terminal::from_environment(variable), title_hint: None }
    }

    pub fn has_any(&self) -> bool {
        !self.lineage.is_empty() || self.terminal != Terminal::default()
    }
}
