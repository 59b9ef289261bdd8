//! What is known of a process that can lead to its terminal: its ancestors, its variables, its folder and its title.

use std::path::Path;

use codogotchi_core::agent::Agent;
use codogotchi_core::session::{Liveness, Source, Terminal};
use codogotchi_engine::{JumpTarget, SessionStatus};
use codogotchi_process::{AgentProcess, RunningProgram, environment, lineage};

/// `TERM_PROGRAM` in the terminals of VS Code, and of Cursor and its other kin.
const EDITOR_TERMINAL: &str = "vscode";

/// Titles and folders only ever choose among the windows of the right program.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TerminalClues {
    /// The process and then its ancestors. Empty if the process is unknown or has ended.
    pub lineage: Vec<u32>,
    pub terminal: Terminal,
    /// Agents put it in their terminal's title.
    pub session_title: Option<String>,
    /// Words that its window's title may hold, the surest first.
    pub title_hints: Vec<String>,
    /// Those that an editor's window may have open, the surest first.
    pub folders: Vec<String>,
    /// It runs in an editor, whose window may be found by its title if no process leads there.
    pub editor: Option<Editor>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Editor {
    Local,
    /// To the host or container of this name.
    ConnectedTo(String),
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
        let mut clues = Self::new(lineage, session.terminal.clone(), session.project_folder.clone());
        clues.title_hints.extend(session.project().map(str::to_owned));
        if matches!(session.key.source(), Source::Agent(Agent::Cursor | Agent::VsCode)) && session.process.is_none() {
            clues.editor = Some(Editor::Local);
        }
        Some(clues)
    }

    /// As [`Self::of_session`], with what is only worth finding out for a jump.
    pub fn of_target(target: &JumpTarget) -> Option<Self> {
        let JumpTarget { session, names, .. } = target;
        let daemons_terminal = (!target.is_followed).then(|| only_terminal_of_daemon(session)).flatten();
        let mut clues = daemons_terminal.map(Self::of_process).or_else(|| Self::of_session(session))?;
        clues.session_title = names.title.as_ref().map(|title| title.text().to_owned());
        clues.title_hints.extend(names.repository().map(str::to_owned));
        Some(clues)
    }

    pub fn of_process(pid: u32) -> Self {
        let variables = environment(pid);
        let folder = RunningProgram::of(pid).and_then(|it| it.working_folder()?.into_os_string().into_string().ok());
        Self::new(lineage(pid), Terminal::from_environment(|name| variable(&variables, name)), folder)
    }

    pub fn has_any(&self) -> bool {
        !self.lineage.is_empty() || self.terminal != Terminal::default()
    }

    fn new(lineage: Vec<u32>, terminal: Terminal, folder: Option<String>) -> Self {
        let editor = (terminal.program.as_deref() == Some(EDITOR_TERMINAL)).then_some(Editor::Local);
        let folders = editor.as_ref().and_then(|_| first_folder_of_editors_shell(&lineage)).into_iter().chain(folder);
        Self { folders: folders.collect(), lineage, terminal, editor, ..Self::default() }
    }
}

/// One of those that a process began with.
pub fn variable_of(pid: u32, name: &str) -> Option<String> {
    variable(&environment(pid), name)
}

fn variable(variables: &[String], name: &str) -> Option<String> {
    variables.iter().find_map(|variable| Some(variable.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
}

/// An editor starts its terminals in the window's folder, wherever the user goes from there.
fn first_folder_of_editors_shell(lineage: &[u32]) -> Option<String> {
    let is_in_terminal = |&pid: &u32| {
        variable_of(pid, "TERM_PROGRAM").as_deref() == Some(EDITOR_TERMINAL)
            && RunningProgram::of(pid).is_some_and(|program| program.reads_terminal())
    };
    variable_of(lineage.iter().copied().rfind(is_in_terminal)?, "PWD")
}

/// A daemon's hooks know no terminal. Without the agent's files, one can be told only if it is alone in the folder.
fn only_terminal_of_daemon(session: &SessionStatus) -> Option<u32> {
    let Source::Agent(agent) = session.key.source() else { return None };
    let is_daemons = agent.spec().capabilities.terminal_unknown_without_process && session.process.is_none();
    let folder = session.project_folder.as_deref().filter(|_| is_daemons && session.host().is_none())?;
    let folder = Path::new(folder).canonicalize().ok()?;
    let mut terminals = AgentProcess::all(agent);
    terminals.retain(|process| !process.is_daemon && process.working_folder().as_ref() == Some(&folder));
    terminals.first().filter(|_| terminals.len() == 1).map(|process| process.id.pid())
}
