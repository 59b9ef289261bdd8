//! The processes that sessions run in, and whether each still lives.

use std::collections::{BTreeSet, HashMap};

use codogotchi_core::session::{Liveness, SessionKey};
use codogotchi_process::{ProcessId, ProcessWatcher};

struct Followed {
    liveness: Liveness,
    sessions: BTreeSet<SessionKey>,
}

#[derive(Default)]
pub struct ProcessTable {
    agents: HashMap<ProcessId, Followed>,
    window: Option<ProcessId>,
    watcher: Option<ProcessWatcher>,
}

impl ProcessTable {
    pub fn watch_with(&mut self, watcher: ProcessWatcher) {
        let alive = self.agents.iter().filter(|(_, followed)| followed.liveness == Liveness::Alive);
        for process in alive.map(|(process, _)| process).chain(&self.window) {
            watcher.follow(process.clone());
        }
        self.watcher = Some(watcher);
    }

    pub fn is_watched(&self) -> bool {
        self.watcher.is_some()
    }

    /// A window that is killed leaves no trace in the folder.
    pub fn follow_window(&mut self, process: Option<ProcessId>) {
        if process == self.window {
            return;
        }
        self.window = process.filter(|process| process.liveness() != Liveness::Unknown);
        if let (Some(watcher), Some(process)) = (&self.watcher, &self.window) {
            watcher.follow(process.clone());
        }
    }

    pub fn add_session(&mut self, process: ProcessId, key: &SessionKey) {
        let followed = self.agents.entry(process).or_insert_with_key(|process| {
            let liveness = process.liveness();
            if let (Some(watcher), Liveness::Alive) = (&self.watcher, liveness) {
                watcher.follow(process.clone());
            }
            Followed { liveness, sessions: BTreeSet::new() }
        });
        followed.sessions.insert(key.clone());
    }

    pub fn remove_session(&mut self, process: ProcessId, key: &SessionKey) {
        let Some(followed) = self.agents.get_mut(&process) else { return };
        followed.sessions.remove(key);
        if followed.sessions.is_empty() {
            self.agents.remove(&process);
            if let Some(watcher) = &self.watcher {
                watcher.forget(process);
            }
        }
    }

    pub fn liveness(&self, process: Option<&ProcessId>) -> Liveness {
        process.and_then(|process| self.agents.get(process)).map_or(Liveness::Unknown, |followed| followed.liveness)
    }

    pub fn sessions_of(&self, process: &ProcessId) -> impl Iterator<Item = &SessionKey> + use<'_> {
        self.agents.get(process).into_iter().flat_map(|followed| &followed.sessions)
    }

    pub fn mark_ended(&mut self, process: &ProcessId) {
        if let Some(followed) = self.agents.get_mut(process) {
            followed.liveness = Liveness::Gone;
        }
    }

    /// Asks the OS about each one.
    pub fn find_ended(&self) -> Vec<ProcessId> {
        self.agents.keys().filter(|process| process.liveness() == Liveness::Gone).cloned().collect()
    }
}
