//! Every known session, kept so that an update touches only those that changed or are due.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem;
use std::path::{Path, PathBuf};

use codogotchi_core::session::{Evidence, Liveness, Urgency, View};
use codogotchi_core::time::later;
use codogotchi_process::{Monitor, ProcessId, runs_command_begun_within};
use codogotchi_store::Home;
use codogotchi_store::acknowledgements::Acknowledgements;
use codogotchi_store::sessions::{SessionFile, SessionKey, prune_file};
use jiff::{SignedDuration, Timestamp};

use crate::sessions::{Rank, SessionStatus, Sessions};

/// Our hook and the macOS app's report one event within this of each other.
const SAME_EVENT: SignedDuration = SignedDuration::from_secs(5);
/// How often to look for the command that shows an approval, while its wait plays and after.
const LOOK_FOR_COMMAND: SignedDuration = SignedDuration::from_secs(1);
const LOOK_RARELY: SignedDuration = SignedDuration::from_secs(15);

#[derive(Default)]
struct Entry {
    /// More than one when the macOS app's hook reports the session too.
    files: BTreeMap<PathBuf, SessionFile>,
    /// How far the session's times lie ahead of ours, because the clock was set back.
    lead: SignedDuration,
    last_event: Option<Timestamp>,
    approved: bool,
    process: Option<ProcessId>,
    rank: Option<Rank>,
    due: Option<Timestamp>,
}

impl Entry {
    /// Ours knows more, unless it has fallen behind.
    fn file(&self) -> Option<&SessionFile> {
        let head_start = |file: &SessionFile| if file.is_ours { SAME_EVENT } else { SignedDuration::ZERO };
        self.files.values().max_by_key(|file| later(file.session.updated_at(), head_start(file)))
    }
}

struct Followed {
    liveness: Liveness,
    sessions: BTreeSet<SessionKey>,
}

pub struct Roster {
    home: Home,
    keys: HashMap<PathBuf, SessionKey>,
    entries: HashMap<SessionKey, Entry>,
    stale: BTreeSet<SessionKey>,
    deadlines: BTreeSet<(Timestamp, SessionKey)>,
    processes: HashMap<ProcessId, Followed>,
    window_process: Option<ProcessId>,
    pub acknowledgements: Acknowledgements,
    dismissals: Acknowledgements,
    monitor: Option<Monitor>,
    sessions: Sessions,
}

impl Roster {
    pub fn new(home: Home) -> Self {
        Self {
            home,
            keys: HashMap::new(),
            entries: HashMap::new(),
            stale: BTreeSet::new(),
            deadlines: BTreeSet::new(),
            processes: HashMap::new(),
            window_process: None,
            acknowledgements: Acknowledgements::new(),
            dismissals: Acknowledgements::new(),
            monitor: None,
            sessions: Sessions::default(),
        }
    }

    pub fn follow_with(&mut self, monitor: Monitor) {
        let alive = self.processes.iter().filter(|(_, followed)| followed.liveness == Liveness::Alive);
        alive
            .map(|(process, _)| process)
            .chain(&self.window_process)
            .for_each(|process| monitor.follow(process.clone()));
        self.monitor = Some(monitor);
    }

    /// A window that is killed leaves no trace in the folder.
    pub fn follow_window(&mut self, process: Option<ProcessId>) {
        if process != self.window_process {
            self.window_process = process.filter(|process| process.liveness() != Liveness::Unknown);
            if let Some((monitor, process)) = self.monitor.as_ref().zip(self.window_process.clone()) {
                monitor.follow(process);
            }
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.keys.keys().cloned()
    }

    pub fn set_file(&mut self, path: &Path, file: Option<SessionFile>) {
        if let Some(key) = self.keys.remove(path) {
            self.entries.get_mut(&key).map(|entry| entry.files.remove(path));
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

    pub fn is_shown(&self, session: &SessionStatus) -> bool {
        self.dismissals.get(&session.key) != Some(&session.state_began())
    }

    pub fn process_ended(&mut self, process: &ProcessId) {
        if let Some(followed) = self.processes.get_mut(process) {
            followed.liveness = Liveness::Gone;
            self.stale.extend(followed.sessions.iter().cloned());
        }
    }

    pub fn recheck_processes(&mut self) {
        let ended: Vec<_> =
            self.processes.keys().filter(|process| process.liveness() == Liveness::Gone).cloned().collect();
        ended.iter().for_each(|process| self.process_ended(process));
    }

    /// Sessions whose events now lie in the future keep their age, so that nothing plays again or for longer.
    pub fn clock_went_back(&mut self, from: Timestamp, now: Timestamp) {
        for (key, entry) in &mut self.entries {
            let is_ahead = entry.last_event > Some(now);
            entry.lead = if is_ahead { entry.lead + from.duration_since(now) } else { SignedDuration::ZERO };
            self.stale.insert(key.clone());
        }
    }

    pub fn refresh(&mut self, now: Timestamp) {
        let mut stale = mem::take(&mut self.stale);
        stale.extend(self.due(now).cloned());
        stale.into_iter().for_each(|key| self.refresh_one(key, now));
    }

    pub fn sessions(&self, now: Timestamp) -> Sessions {
        let mut sessions = self.sessions.clone();
        for entry in self.due(now).filter_map(|key| self.entries.get(key)) {
            sessions.replace(entry.rank.as_ref(), self.status(entry, now).filter(|status| self.is_shown(status)));
        }
        sessions
    }

    pub fn next_change(&self) -> Option<Timestamp> {
        self.deadlines.first().map(|(due, _)| *due)
    }

    fn due(&self, now: Timestamp) -> impl Iterator<Item = &SessionKey> {
        self.deadlines.iter().take_while(move |(due, _)| *due <= now).map(|(_, key)| key)
    }

    fn refresh_one(&mut self, key: SessionKey, now: Timestamp) {
        let Some(mut entry) = self.entries.remove(&key) else { return };
        let process = entry.file().and_then(|file| file.process.clone());
        if process != entry.process {
            let previous = mem::replace(&mut entry.process, process.clone());
            previous.into_iter().for_each(|previous| self.let_go(previous, &key));
            process.into_iter().for_each(|process| self.take_up(process, &key));
        }
        let updated_at = entry.file().map(|file| file.session.updated_at());
        let has_new_event = mem::replace(&mut entry.last_event, updated_at) != updated_at;
        let known_lead = if has_new_event { SignedDuration::ZERO } else { entry.lead };
        entry.lead = known_lead.max(updated_at.unwrap_or(now).duration_since(now));

        let approval = entry.file().and_then(|file| file.session.sole_approval());
        let approval = approval.zip(entry.process.as_ref()).filter(|_| self.liveness(&entry) == Liveness::Alive);
        let is_approved = approval.map(|(asked_at, agent)| {
            // The command of one session says nothing about another in the same process.
            let is_alone = self.processes[agent]
                .sessions
                .iter()
                .filter_map(|other| self.entries.get(other)?.file())
                .all(|other| !other.session.last_activity().is_busy());
            let asked_ago = later(now, entry.lead).duration_since(asked_at);
            is_alone && runs_command_begun_within(agent, asked_ago.try_into().unwrap_or_default())
        });
        entry.approved = is_approved == Some(true);

        let status = self.status(&entry, now);
        let view = status.as_ref().map(|status| status.view);
        let next_look = view
            .filter(|_| is_approved.is_some())
            .map(|view| later(now, if view.urgency == Urgency::None { LOOK_RARELY } else { LOOK_FOR_COMMAND }));
        let due = view.and_then(|view| view.next_change).into_iter().chain(next_look).min();
        mem::replace(&mut entry.due, due).map(|before| self.deadlines.remove(&(before, key.clone())));
        self.deadlines.extend(due.map(|due| (due, key.clone())));
        let old_rank = mem::replace(&mut entry.rank, status.as_ref().map(SessionStatus::rank));
        let shown = status.filter(|status| self.is_shown(status));
        self.sessions.replace(old_rank.as_ref(), shown);

        if view.is_none() && self.monitor.is_some() {
            entry.files.keys().for_each(|path| prune_file(&self.home, path, now));
        }
        if !entry.files.is_empty() {
            self.entries.insert(key, entry);
        }
    }

    fn status(&self, entry: &Entry, now: Timestamp) -> Option<SessionStatus> {
        let file = entry.file()?;
        let acknowledged = self.acknowledgements.get(&file.key).copied();
        let evidence = Evidence { liveness: self.liveness(entry), approved: entry.approved, acknowledged };
        let view = file.session.view(file.key.source(), evidence, later(now, entry.lead))?;
        // A file written during an update leads by a moment too, and its times must read the same to every engine.
        let by_our_clock = |moment| if entry.lead > SAME_EVENT { later(moment, -entry.lead) } else { moment };
        Some(SessionStatus {
            key: file.key.clone(),
            project_folder: file.project_folder.clone(),
            process: file.process.clone(),
            terminal: file.terminal.clone(),
            view: View {
                updated_at: by_our_clock(view.updated_at),
                turn_started_at: view.turn_started_at.map(by_our_clock),
                next_change: view.next_change.map(|at| later(at, -entry.lead)),
                ..view
            },
            link_lost: false,
        })
    }

    fn liveness(&self, entry: &Entry) -> Liveness {
        entry
            .process
            .as_ref()
            .and_then(|process| self.processes.get(process))
            .map(|followed| followed.liveness)
            .unwrap_or_default()
    }

    fn take_up(&mut self, process: ProcessId, key: &SessionKey) {
        let followed = self.processes.entry(process).or_insert_with_key(|process| {
            let liveness = process.liveness();
            if let (Some(monitor), Liveness::Alive) = (&self.monitor, liveness) {
                monitor.follow(process.clone());
            }
            Followed { liveness, sessions: BTreeSet::new() }
        });
        followed.sessions.insert(key.clone());
    }

    fn let_go(&mut self, process: ProcessId, key: &SessionKey) {
        let Some(followed) = self.processes.get_mut(&process) else { return };
        followed.sessions.remove(key);
        if followed.sessions.is_empty() {
            self.processes.remove(&process);
            if let Some(monitor) = &self.monitor {
                monitor.forget(process);
            }
        }
    }
}
