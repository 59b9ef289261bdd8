//! Every session of this machine, kept so that an update touches only those that changed or are due.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem;
use std::path::{Path, PathBuf};

use codogotchi_core::overview::order::UrgencyRank;
use codogotchi_core::session::{Evidence, SessionKey, View};
use codogotchi_core::time::later;
use codogotchi_process::ProcessId;
use codogotchi_recorder::prune_file;
use codogotchi_store::Home;
use codogotchi_store::acknowledgements::Acknowledgements;
use codogotchi_store::sessions::SessionFile;
use jiff::{SignedDuration, Timestamp};

use crate::observer::KnownSession;
use crate::process_table::ProcessTable;
use crate::sessions::{SessionStatus, Sessions};

/// Our hook and the macOS app's report one event within this of each other.
const SAME_EVENT: SignedDuration = SignedDuration::from_secs(5);

#[derive(Default)]
struct Entry {
    /// More than one when the macOS app's hook reports the session too.
    files: BTreeMap<PathBuf, SessionFile>,
    /// How far the session's times lie ahead of ours, because the clock was set back.
    clock_lead: SignedDuration,
    last_event: Option<Timestamp>,
    /// When the approval was asked for that an observer has seen granted.
    approved: Option<Timestamp>,
    process: Option<ProcessId>,
    /// `None` once the session is over.
    rank: Option<UrgencyRank>,
    due: Option<Timestamp>,
}

impl Entry {
    /// Our hook's file, which has more detail, unless the macOS app's is clearly newer.
    fn file(&self) -> Option<&SessionFile> {
        let head_start = |file: &SessionFile| if file.is_ours { SAME_EVENT } else { SignedDuration::ZERO };
        self.files.values().max_by_key(|file| later(file.session.updated_at(), head_start(file)))
    }
}

pub struct SessionTable {
    home: Home,
    keys: HashMap<PathBuf, SessionKey>,
    entries: HashMap<SessionKey, Entry>,
    stale: BTreeSet<SessionKey>,
    deadlines: BTreeSet<(Timestamp, SessionKey)>,
    pub processes: ProcessTable,
    pub acknowledgements: Acknowledgements,
    dismissals: Acknowledgements,
    shown: Sessions,
}

impl SessionTable {
    pub fn new(home: Home) -> Self {
        Self {
            home,
            keys: HashMap::new(),
            entries: HashMap::new(),
            stale: BTreeSet::new(),
            deadlines: BTreeSet::new(),
            processes: ProcessTable::default(),
            acknowledgements: Acknowledgements::new(),
            dismissals: Acknowledgements::new(),
            shown: Sessions::default(),
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.keys.keys().cloned()
    }

    pub fn keys(&self) -> impl Iterator<Item = &SessionKey> {
        self.entries.keys()
    }

    pub fn set_file(&mut self, path: &Path, file: Option<SessionFile>) {
        if let Some(key) = self.keys.remove(path) {
            if let Some(entry) = self.entries.get_mut(&key) {
                entry.files.remove(path);
            }
            self.stale.insert(key);
        }
        if let Some(file) = file {
            self.keys.insert(path.to_owned(), file.key.clone());
            self.stale.insert(file.key.clone());
            self.entries.entry(file.key.clone()).or_default().files.insert(path.to_owned(), file);
        }
    }

    pub fn set_acknowledgements(&mut self, acknowledgements: Acknowledgements) {
        let before = mem::replace(&mut self.acknowledgements, acknowledgements);
        self.stale.extend(before.into_keys().chain(self.acknowledgements.keys().cloned()));
    }

    pub fn set_dismissals(&mut self, dismissals: Acknowledgements) {
        let before = mem::replace(&mut self.dismissals, dismissals);
        self.stale.extend(before.into_keys().chain(self.dismissals.keys().cloned()));
    }

    pub fn set_approved(&mut self, key: SessionKey, asked_at: Option<Timestamp>) {
        if let Some(entry) = self.entries.get_mut(&key)
            && entry.approved != asked_at
        {
            entry.approved = asked_at;
            self.stale.insert(key);
        }
    }

    pub fn is_dismissed(&self, session: &SessionStatus) -> bool {
        self.dismissals.get(&session.key) == Some(&session.state_began())
    }

    pub fn process_ended(&mut self, process: &ProcessId) {
        self.processes.mark_ended(process);
        self.stale.extend(self.processes.sessions_of(process).cloned());
    }

    pub fn recheck_processes(&mut self) {
        for process in self.processes.find_ended() {
            self.process_ended(&process);
        }
    }

    /// Sessions whose events now lie in the future keep their age, so that nothing plays again or for longer.
    pub fn clock_went_back(&mut self, from: Timestamp, now: Timestamp) {
        for (key, entry) in &mut self.entries {
            let is_ahead = entry.last_event > Some(now);
            entry.clock_lead =
                if is_ahead { entry.clock_lead + from.duration_since(now) } else { SignedDuration::ZERO };
            self.stale.insert(key.clone());
        }
    }

    /// Works out again the sessions that changed or are due, and returns them.
    pub fn refresh(&mut self, now: Timestamp) -> BTreeSet<SessionKey> {
        let mut stale = mem::take(&mut self.stale);
        stale.extend(self.due(now).cloned());
        for key in &stale {
            self.refresh_one(key, now);
        }
        stale
    }

    /// Those that are neither over nor dismissed, as they stand at `now`.
    pub fn shown(&self, now: Timestamp) -> Sessions {
        let mut sessions = self.shown.clone();
        for entry in self.due(now).filter_map(|key| self.entries.get(key)) {
            sessions.replace(entry.rank.as_ref(), self.status(entry, now).filter(|status| !self.is_dismissed(status)));
        }
        sessions
    }

    pub fn known(&self, key: &SessionKey, now: Timestamp) -> Option<KnownSession<'_>> {
        let entry = self.entries.get(key)?;
        Some(KnownSession {
            session: &entry.file()?.session,
            view: self.view(entry, now),
            process: entry.process.as_ref(),
            liveness: self.processes.liveness(entry.process.as_ref()),
            now: later(now, entry.clock_lead),
        })
    }

    pub fn next_change(&self) -> Option<Timestamp> {
        self.deadlines.first().map(|(due, _)| *due)
    }

    fn due(&self, now: Timestamp) -> impl Iterator<Item = &SessionKey> {
        self.deadlines.iter().take_while(move |(due, _)| *due <= now).map(|(_, key)| key)
    }

    fn refresh_one(&mut self, key: &SessionKey, now: Timestamp) {
        let Some(mut entry) = self.entries.remove(key) else { return };
        self.follow_process(&mut entry, key);
        let updated_at = entry.file().map(|file| file.session.updated_at());
        let has_new_event = mem::replace(&mut entry.last_event, updated_at) != updated_at;
        let known_lead = if has_new_event { SignedDuration::ZERO } else { entry.clock_lead };
        entry.clock_lead = known_lead.max(updated_at.unwrap_or(now).duration_since(now));

        let status = self.status(&entry, now);
        if let Some(due) = entry.due {
            self.deadlines.remove(&(due, key.clone()));
        }
        entry.due = status.as_ref().and_then(|status| status.view.next_change);
        if let Some(due) = entry.due {
            self.deadlines.insert((due, key.clone()));
        }
        let old_rank = mem::replace(&mut entry.rank, status.as_ref().map(SessionStatus::rank));
        let shown = status.filter(|status| !self.is_dismissed(status));
        self.shown.replace(old_rank.as_ref(), shown);

        if entry.rank.is_none() && self.processes.is_watched() {
            for path in entry.files.keys() {
                prune_file(&self.home, path, now);
            }
        }
        if !entry.files.is_empty() {
            self.entries.insert(key.clone(), entry);
        }
    }

    fn follow_process(&mut self, entry: &mut Entry, key: &SessionKey) {
        let process = entry.file().and_then(|file| file.process.clone());
        if process == entry.process {
            return;
        }
        if let Some(previous) = mem::replace(&mut entry.process, process.clone()) {
            self.processes.remove_session(previous, key);
        }
        if let Some(process) = process {
            self.processes.add_session(process, key);
        }
    }

    fn status(&self, entry: &Entry, now: Timestamp) -> Option<SessionStatus> {
        let (file, view) = (entry.file()?, self.view(entry, now)?);
        Some(SessionStatus {
            key: file.key.clone(),
            project_folder: file.project_folder.clone(),
            process: file.process.clone(),
            terminal: file.terminal.clone(),
            view,
            link_lost: false,
        })
    }

    fn view(&self, entry: &Entry, now: Timestamp) -> Option<View> {
        let (file, lead) = (entry.file()?, entry.clock_lead);
        let evidence = Evidence {
            liveness: self.processes.liveness(entry.process.as_ref()),
            approved: entry.approved.is_some() && entry.approved == file.session.sole_approval(),
            acknowledged: self.acknowledgements.get(&file.key).copied(),
        };
        let view = file.session.view(file.key.source(), evidence, later(now, lead))?;
        // A file written during an update is slightly ahead of `now` although the clock was not set back. Its times
        // are left alone, so that they read the same to every engine.
        let by_our_clock = |moment| if lead > SAME_EVENT { later(moment, -lead) } else { moment };
        Some(View {
            updated_at: by_our_clock(view.updated_at),
            turn_started_at: view.turn_started_at.map(by_our_clock),
            next_change: view.next_change.map(|at| later(at, -lead)),
            ..view
        })
    }
}
