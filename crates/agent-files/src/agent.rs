//! The sessions of one agent that are followed: those that a search finds, and those that its hooks report.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use codogotchi_agents::ShellRule;
use codogotchi_core::agent::Agent;
use codogotchi_core::request::RequestText;
use codogotchi_core::session::{SessionKey, Source};
use codogotchi_process::ProcessId;
use codogotchi_specs::spec::FileFormat;
use jiff::Timestamp;

use crate::find::{self, Memory, Search};
use crate::session::{FollowedSession, HookedSession, Tracked};
use crate::tokens::TranscriptFolder;
use crate::watcher::{Interest, Task};

const MOST_FOLDERS: usize = 8;

pub(crate) struct AgentSessions {
    agent: Agent,
    format: FileFormat,
    /// Its usual folder, and then those that hooks have shown it to use with other variables than ours.
    folders: Vec<PathBuf>,
    memory: Memory,
    interests: Vec<Interest>,
    unknown_files: Vec<PathBuf>,
    sessions: BTreeMap<SessionKey, Tracked>,
}

impl AgentSessions {
    pub fn new(agent: Agent, folder: PathBuf) -> Option<Self> {
        Some(Self {
            agent,
            format: agent.spec().session_files?,
            folders: vec![folder],
            memory: Memory::default(),
            interests: Vec::new(),
            unknown_files: Vec::new(),
            sessions: BTreeMap::new(),
        })
    }

    pub fn keys(&self) -> impl Iterator<Item = &SessionKey> {
        self.sessions.keys()
    }

    /// Returns what must now be done, if anything.
    pub fn set_hooked(&mut self, key: &SessionKey, hooked: Option<HookedSession>) -> Vec<Task> {
        let named = hooked.as_ref().and_then(|hooked| hooked.transcript.as_deref());
        let other_folder = named.and_then(|transcript| find::folder_of_transcript(self.format, transcript));
        let is_new_folder = other_folder.is_some_and(|folder| self.add_folder(folder));
        let tracked = self.sessions.entry(key.clone()).or_default();
        // Its first event is also a sign of a session that the watcher may have had no way to see.
        let is_new = tracked.hooked.is_none() && hooked.is_some() && !tracked.is_running();
        let had_files = tracked.has_files();
        tracked.usual_transcript = find::usual_transcript(self.format, &self.folders[0], key.id());
        tracked.hooked = hooked;
        let read = (had_files || tracked.has_files() || tracked.hooked.is_none()).then(|| Task::Read(key.clone()));
        read.into_iter().chain((is_new || is_new_folder).then_some(Task::Search(self.agent))).collect()
    }

    pub fn runs_in(&self, process: &ProcessId) -> bool {
        let mut found = self.sessions.values().filter_map(|tracked| tracked.found.as_ref());
        found.any(|found| [&found.process, &found.daemon].into_iter().flatten().any(|known| known == process))
    }

    /// Returns the sessions that may have changed.
    pub fn search(&mut self, now: Timestamp) -> BTreeSet<SessionKey> {
        let hooked = self.sessions.values().filter_map(|tracked| tracked.hooked.as_ref()?.process.clone());
        let mut search = Search::new(self.agent, hooked.collect(), &mut self.memory, now);
        for folder in &self.folders {
            search.look_in(self.format, folder);
        }
        let Search { found, interests, unknown_files, .. } = search;
        (self.interests, self.unknown_files) = (interests, unknown_files);

        let mut running = BTreeSet::new();
        for found in found {
            let key = SessionKey::new(self.agent.name(), &found.id);
            // A session can be open twice. The finder lists the more urgent first.
            if running.insert(key.clone()) {
                self.sessions.entry(key).or_default().set_found(found);
            }
        }
        let mut changed = running.clone();
        for (key, tracked) in &mut self.sessions {
            if tracked.is_running() && !running.contains(key) {
                tracked.closed_at = Some(now);
                changed.insert(key.clone());
            }
        }
        changed
    }

    /// `None` if nothing is known of it. One that has closed is given once more, and then forgotten.
    pub fn read(&mut self, key: &SessionKey, rules: &[ShellRule]) -> Option<FollowedSession> {
        let tracked = self.sessions.get_mut(key)?;
        let is_known = tracked.has_files() && (tracked.found.is_some() || tracked.hooked.is_some());
        let session = is_known.then(|| tracked.read(self.format, Source::Agent(self.agent), rules));
        if !tracked.is_running() && tracked.hooked.is_none() {
            self.sessions.remove(key);
        }
        session
    }

    /// A terminal that attaches to a daemon's session again changes no file that we watch.
    pub fn awaits_terminal(&self) -> bool {
        self.sessions.values().any(|tracked| {
            tracked.is_running()
                && tracked.found.as_ref().is_some_and(|found| found.is_terminal_closed)
                && tracked.hooked.as_ref().is_some_and(|hooked| hooked.is_waiting)
        })
    }

    /// These keep a transcript open as they write it.
    pub fn has_open_transcript(&self) -> bool {
        matches!(self.format, FileFormat::Codex | FileFormat::Copilot)
            && self.sessions.values().any(Tracked::is_running)
    }

    /// Its files change in several steps when a session opens, and only the first may be seen.
    pub fn opens_in_steps(&self) -> bool {
        self.format != FileFormat::ClaudeCode
    }

    pub fn request_text(&self, key: &SessionKey, call_id: &str) -> Option<RequestText> {
        self.sessions.get(key)?.tails().find_map(|tail| tail.request_text(call_id))
    }

    pub fn transcripts_of(&self, key: &SessionKey) -> Vec<PathBuf> {
        self.sessions.get(key).into_iter().flat_map(Tracked::tails).map(|tail| tail.path().to_owned()).collect()
    }

    pub fn interests(&self) -> impl Iterator<Item = (Interest, Task)> {
        let files = self.sessions.iter().flat_map(|(key, tracked)| {
            let transcripts = tracked.tails().map(|tail| Interest::File(tail.path().to_owned()));
            // Codex's lies beside its log, which is written even while it is idle.
            let title = tracked.title_path().map(|path| match self.format {
                FileFormat::Codex => Interest::FileInBusyFolder(path.to_owned()),
                _ => Interest::File(path.to_owned()),
            });
            transcripts.chain(title).map(|interest| (interest, Task::Read(key.clone())))
        });
        self.interests.iter().map(|interest| (interest.clone(), Task::Search(self.agent))).chain(files)
    }

    pub fn transcript_folders(&self) -> impl Iterator<Item = TranscriptFolder> {
        let paths = self.folders.iter().filter_map(|folder| find::counted_transcripts(self.format, folder));
        paths.map(|path| TranscriptFolder { format: self.format, path })
    }

    pub fn running_count(&self) -> usize {
        self.sessions.values().filter(|tracked| tracked.is_running()).count()
    }

    pub fn unknown_files(&self) -> impl Iterator<Item = &Path> {
        let tails = self.sessions.values().flat_map(Tracked::tails).filter(|tail| tail.has_unknown_format());
        self.unknown_files.iter().map(PathBuf::as_path).chain(tails.map(|tail| tail.path()))
    }

    fn add_folder(&mut self, folder: &Path) -> bool {
        let is_same = |known: &PathBuf| known == folder || known.canonicalize().ok() == folder.canonicalize().ok();
        let is_new = folder.is_absolute() && self.folders.len() < MOST_FOLDERS && !self.folders.iter().any(is_same);
        if is_new {
            self.folders.push(folder.to_owned());
        }
        is_new
    }
}
