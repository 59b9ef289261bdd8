//! Finds an agent's running sessions, with one file for each format.
//!
//! Each starts from a sign of life, such as a lock or a process. So old transcripts make no sessions and cost nothing.

mod claude_code;
mod codex;
mod codex_terminals;
mod copilot;
mod gemini;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use codogotchi_core::agent::Agent;
use codogotchi_core::names::Title;
use codogotchi_core::session::LiveStatus;
use codogotchi_process::ProcessId;
use codogotchi_specs::spec::FileFormat;
use jiff::Timestamp;

use crate::watcher::Interest;

/// A session that runs.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Found {
    pub id: String,
    pub project_folder: Option<String>,
    pub title: Option<Title>,
    /// Where its title is kept, if that is not in the file that it was found by.
    pub title_file: Option<PathBuf>,
    pub opened_at: Timestamp,
    pub process: Option<ProcessId>,
    pub daemon: Option<ProcessId>,
    pub is_terminal_closed: bool,
    pub status: Option<(LiveStatus, Timestamp)>,
    pub status_shows_requests: bool,
    /// It need not exist yet.
    pub transcript: Option<PathBuf>,
    /// The id and the transcript of each subagent that has its own.
    pub subagents: Vec<(String, PathBuf)>,
}

/// What one search leaves for the next.
#[derive(Default)]
pub(crate) struct Memory {
    claude_code: claude_code::Memory,
    codex: codex::Memory,
    copilot: copilot::Memory,
}

pub(crate) struct Search<'a> {
    agent: Agent,
    /// Processes whose sessions their hooks have named.
    hooked: BTreeSet<ProcessId>,
    memory: &'a mut Memory,
    now: Timestamp,
    pub found: Vec<Found>,
    /// What would change the result.
    pub interests: Vec<Interest>,
    pub unknown_files: Vec<PathBuf>,
}

impl<'a> Search<'a> {
    pub fn new(agent: Agent, hooked: BTreeSet<ProcessId>, memory: &'a mut Memory, now: Timestamp) -> Self {
        Self { agent, hooked, memory, now, found: Vec::new(), interests: Vec::new(), unknown_files: Vec::new() }
    }

    pub fn look_in(&mut self, format: FileFormat, folder: &Path) {
        match format {
            FileFormat::ClaudeCode => claude_code::search(self, folder),
            FileFormat::Codex => codex::search(self, folder),
            FileFormat::Copilot => copilot::search(self, folder),
            FileFormat::Gemini => gemini::search(self, folder),
        }
    }
}

/// For an agent whose hooks do not name it.
pub(crate) fn usual_transcript(format: FileFormat, folder: &Path, id: &str) -> Option<PathBuf> {
    (format == FileFormat::Copilot && is_plain_name(id)).then(|| copilot::transcript(folder, id))
}

/// Where an agent's folder has its transcripts, if their tokens count for the level.
pub(crate) fn counted_transcripts(format: FileFormat, folder: &Path) -> Option<PathBuf> {
    match format {
        FileFormat::ClaudeCode => Some(folder.join(claude_code::PROJECTS)),
        FileFormat::Codex => Some(folder.join(codex::ROLLOUTS)),
        FileFormat::Copilot | FileFormat::Gemini => None,
    }
}

/// The agent's folder that a transcript lies in.
pub(crate) fn folder_of_transcript(format: FileFormat, transcript: &Path) -> Option<&Path> {
    let (levels, name) = match format {
        FileFormat::ClaudeCode => (2, claude_code::PROJECTS),
        FileFormat::Codex => (4, codex::ROLLOUTS),
        FileFormat::Copilot | FileFormat::Gemini => return None,
    };
    transcript.ancestors().nth(levels).filter(|folder| folder.ends_with(name))?.parent()
}

/// Whether an id from a file can be part of a path.
fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok())
}

fn modified_at(path: &Path) -> Option<Timestamp> {
    path.symlink_metadata().ok().as_ref().map(crate::tail::modified_at)
}

/// To a tenth of a second, so that every engine comes to the same time, by which a session may be dismissed.
fn started_at(process: &ProcessId) -> Option<Timestamp> {
    let milliseconds = Timestamp::try_from(process.started_at()?).ok()?.as_millisecond();
    Timestamp::from_millisecond(milliseconds - milliseconds % 100).ok()
}
