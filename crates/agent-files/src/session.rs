//! One session that is followed: where it was found, what its hooks name, and the transcripts that are read for it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use codogotchi_agents::ShellRule;
use codogotchi_core::names::Title;
use codogotchi_core::session::{FileEvidence, Source, Terminal};
use codogotchi_core::time::later;
use codogotchi_process::ProcessId;
use codogotchi_specs::spec::FileFormat;
use jiff::{SignedDuration, Timestamp};

use crate::find::Found;
use crate::tail::Tail;
use crate::title_file::TitleFile;

/// An agent may record its first lines a moment before what tells us when it opened the session.
const EARLY_RECORDS: SignedDuration = SignedDuration::from_secs(10);

/// What a session's hooks say that helps to follow it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct HookedSession {
    pub transcript: Option<PathBuf>,
    pub process: Option<ProcessId>,
    pub is_waiting: bool,
}

/// All that an agent's own files say of one session.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FollowedSession {
    pub evidence: FileEvidence,
    pub project_folder: Option<String>,
    pub title: Option<Title>,
    /// The process that shows it to the user.
    pub process: Option<ProcessId>,
    pub terminal: Terminal,
    /// The process that runs its commands, if that is another.
    pub daemon: Option<ProcessId>,
    /// The daemon keeps it, but its terminal has closed.
    pub is_terminal_closed: bool,
}

#[derive(Default)]
pub(crate) struct Tracked {
    /// The last search that found it.
    pub found: Option<Found>,
    /// When a later one did not.
    pub closed_at: Option<Timestamp>,
    pub hooked: Option<HookedSession>,
    /// Where its transcript must be, going by its id.
    pub usual_transcript: Option<PathBuf>,
    terminal: Terminal,
    tail: Option<Tail>,
    subagent_tails: BTreeMap<String, Tail>,
    title_file: Option<TitleFile>,
}

impl Tracked {
    pub fn set_found(&mut self, found: Found) {
        let known = self.found.as_ref();
        if known.map(|known| &known.process) != Some(&found.process) {
            self.terminal = found.process.as_ref().map(terminal_of).unwrap_or_default();
        }
        // It is read anew as one that this process has opened.
        if known.is_none() || self.closed_at.take().is_some() {
            self.tail = None;
        }
        if self.title_path() != found.title_file.as_deref() {
            self.title_file = found.title_file.clone().map(TitleFile::new);
        }
        let opened_at = known.filter(|_| self.tail.is_some()).map_or(found.opened_at, |known| known.opened_at);
        self.found = Some(Found { opened_at, ..found });
    }

    pub fn is_running(&self) -> bool {
        self.found.is_some() && self.closed_at.is_none()
    }

    pub fn has_files(&self) -> bool {
        self.found.is_some() || self.transcript_path().is_some()
    }

    pub fn tails(&self) -> impl Iterator<Item = &Tail> {
        self.tail.iter().chain(self.subagent_tails.values())
    }

    pub fn title_path(&self) -> Option<&Path> {
        self.title_file.as_ref().map(TitleFile::path)
    }

    pub fn read(&mut self, format: FileFormat, source: Source, rules: &[ShellRule]) -> FollowedSession {
        let found = self.found.as_ref();
        let not_before = found.map(|found| later(found.opened_at, -EARLY_RECORDS));
        let new_tail = |path: &Path| Tail::new(path.to_owned(), format, source, not_before);
        let path = self.transcript_path();
        if self.tail.as_ref().map(Tail::path) != path {
            self.tail = path.map(new_tail);
        }
        let subagents = found.map_or(&[][..], |found| &found.subagents);
        self.subagent_tails.retain(|id, _| subagents.iter().any(|(known, _)| known == id));
        for (id, path) in subagents {
            self.subagent_tails.entry(id.clone()).or_insert_with(|| new_tail(path));
        }
        // Only the start of a turn says who reviews its approvals.
        let needs_turn_start = format == FileFormat::Codex && self.hooked.as_ref().is_some_and(|it| it.is_waiting);
        for tail in self.tail.iter_mut().chain(self.subagent_tails.values_mut()) {
            if needs_turn_start {
                tail.allow_deep_read();
            }
            tail.read(rules);
        }

        let mut evidence = FileEvidence::default();
        evidence.opened_at = found.map(|found| found.opened_at);
        evidence.closed_at = self.closed_at;
        evidence.status = found.and_then(|found| found.status).filter(|_| self.closed_at.is_none());
        evidence.status_shows_requests = found.is_some_and(|found| found.status_shows_requests);
        evidence.transcript = self.tail.as_ref().map(Tail::transcript).unwrap_or_default();
        evidence.subagents = self.subagent_tails.iter().map(|(id, tail)| (id.clone(), tail.transcript())).collect();
        let title_in_file = self.title_file.as_mut().zip(found).and_then(|(file, found)| file.title(format, &found.id));
        FollowedSession {
            evidence,
            title: title_in_file.or_else(|| found?.title.clone()),
            project_folder: found.and_then(|found| found.project_folder.clone()),
            process: found.and_then(|found| found.process.clone()),
            terminal: self.terminal.clone(),
            daemon: found.and_then(|found| found.daemon.clone()),
            is_terminal_closed: found.is_some_and(|found| found.is_terminal_closed),
        }
    }

    /// A session can move to another folder, which only its hooks report.
    fn transcript_path(&self) -> Option<&Path> {
        let named = self.hooked.as_ref().and_then(|hooked| hooked.transcript.as_deref());
        let found = self.found.as_ref().and_then(|found| found.transcript.as_deref());
        named.or(found).or(self.usual_transcript.as_deref())
    }
}

fn terminal_of(process: &ProcessId) -> Terminal {
    let variables = codogotchi_process::environment(process.pid());
    Terminal::from_environment(|name| {
        variables.iter().find_map(|variable| Some(variable.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
    })
}
