//! Every session of this machine, kept so that an update touches only those that changed or are due.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem;
use std::path::{Path, PathBuf};

use codogotchi_agent_files::{FollowedSession, HookedSession};
use codogotchi_agents::UserSpecs;
use codogotchi_core::agent::Agent;
use codogotchi_core::names::{SessionNames, Title};
use codogotchi_core::session::{BackgroundRules, Evidence, OpenRequest, Session, SessionKey};
use codogotchi_core::time::later;
use codogotchi_process::ProcessId;
use codogotchi_recorder::prune_file;
use codogotchi_store::acknowledgements::Acknowledgements;
use codogotchi_store::sessions::SessionFile;
use codogotchi_store::{Home, sessions};
use jiff::{SignedDuration, Timestamp};

use crate::observer::KnownSession;
use crate::process_table::ProcessTable;
use crate::session_entry::Entry;
use crate::session_news::SessionNews;
use crate::sessions::{SessionStatus, Sessions};

/// An agent's own files still show a session for a moment after its hook has said that it closes.
const CLOSING_TIME: SignedDuration = SignedDuration::from_secs(1);

pub struct SessionTable {
    home: Home,
    keys: HashMap<PathBuf, SessionKey>,
    entries: HashMap<SessionKey, Entry>,
    stale: BTreeSet<SessionKey>,
    deadlines: BTreeSet<(Timestamp, SessionKey)>,
    pub processes: ProcessTable,
    pub acknowledgements: Acknowledgements,
    dismissals: Acknowledgements,
    background_rules: BackgroundRules,
    /// Those whose files have changed since this was last taken.
    hook_changes: BTreeSet<SessionKey>,
    shown: Sessions,
    /// Of those that were worked out again since this was last taken.
    news: BTreeMap<SessionKey, SessionNews>,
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
            background_rules: BackgroundRules::new(),
            hook_changes: BTreeSet::new(),
            shown: Sessions::default(),
            news: BTreeMap::new(),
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
            self.hook_changes.insert(key.clone());
            self.stale.insert(key);
        }
        if let Some(file) = file {
            if !self.entries.contains_key(&file.key) && Agent::built_in(file.key.origin()).is_none() {
                // Its spec may be newer than this engine. `doctor` names one that has a fault.
                let _ = UserSpecs::load_named(self.home.path(), file.key.origin());
            }
            self.hook_changes.insert(file.key.clone());
            self.keys.insert(path.to_owned(), file.key.clone());
            self.stale.insert(file.key.clone());
            self.entries.entry(file.key.clone()).or_default().files.insert(path.to_owned(), file);
        }
    }

    /// What the hooks now say of each session whose file has changed, or with `all` of every one.
    pub fn take_hook_changes(&mut self, all: bool) -> Vec<(SessionKey, Option<HookedSession>)> {
        let mut keys = mem::take(&mut self.hook_changes);
        if all {
            keys.extend(self.keys.values().cloned());
        }
        let with_hooked = |key: SessionKey| {
            let hooked = self.entries.get(&key).and_then(Entry::hooked);
            (key, hooked)
        };
        keys.into_iter().map(with_hooked).collect()
    }

    /// Returns when the agent last worked, if no hook reports the session and so counts that for health.
    pub fn set_followed(
        &mut self,
        key: SessionKey,
        mut followed: Option<FollowedSession>,
        now: Timestamp,
    ) -> Option<Timestamp> {
        let entry = self.entries.entry(key.clone()).or_default();
        let is_hooked = entry.file().is_some_and(|file| !file.session.is_closed());
        if let Some(FollowedSession { evidence, process, daemon, .. }) = &mut followed {
            if !is_hooked && evidence.closed_at.is_none() {
                let last_sign = evidence.worked_at().max(evidence.opened_at);
                let known = entry.followed.as_ref().and_then(|followed| followed.evidence.closed_at);
                let closed_at = sessions::closed_at(&self.home, &key, now).or(known);
                evidence.closed_at = closed_at.filter(|&at| last_sign <= Some(later(at, CLOSING_TIME)));
            } else if is_hooked && (daemon.is_none() || entry.updated_at() > evidence.closed_at) {
                // Its own process says more surely when it is over. The one that its files had may be another by now.
                if evidence.closed_at.take().is_some() && entry.file().is_some_and(|file| file.process.is_some()) {
                    *process = None;
                }
            }
        }
        let worked_at = followed.as_ref().and_then(|followed| followed.evidence.worked_at());
        let is_unhooked =
            worked_at > entry.file().map(|file| later(file.session.updated_at(), SignedDuration::from_mins(1)));
        entry.followed = followed;
        self.stale.insert(key);
        worked_at.filter(|_| is_unhooked)
    }

    pub fn set_background_rules(&mut self, rules: &BackgroundRules) {
        if *rules != self.background_rules {
            self.background_rules.clone_from(rules);
            self.stale.extend(self.entries.keys().cloned());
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

    /// The later of the alert that was acknowledged and the state that was dismissed.
    pub fn dealt_with_until(&self, key: &SessionKey) -> Option<Timestamp> {
        self.acknowledgements.get(key).max(self.dismissals.get(key)).copied()
    }

    pub fn take_news(&mut self) -> Vec<SessionNews> {
        mem::take(&mut self.news).into_values().collect()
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
        for (key, entry) in self.due(now).filter_map(|key| self.entries.get_key_value(key)) {
            let view = entry.view_at(key, self.evidence(key, entry), now);
            let listed = view.map(|view| entry.listed(key, view, &self.background_rules));
            sessions.replace(entry.rank.as_ref(), listed.filter(|listed| !self.is_dismissed(&listed.status)));
        }
        sessions
    }

    /// `now` is the moment of the last refresh.
    pub fn known(&self, key: &SessionKey, now: Timestamp) -> Option<KnownSession<'_>> {
        let entry = self.entries.get(key)?;
        Some(KnownSession {
            session: entry.refreshed_session()?,
            view: entry.view,
            process: entry.process(),
            daemon: entry.daemon(),
            liveness: self.processes.liveness(entry.process()),
            now: later(now, entry.clock_lead),
        })
    }

    /// As of the last refresh. `None` once it is over.
    pub fn status_and_title(&self, key: &SessionKey) -> Option<(SessionStatus, Option<Title>)> {
        let entry = self.entries.get(key)?;
        Some((entry.listed(key, entry.view?, &self.background_rules).status, entry.title()))
    }

    pub fn open_requests(&self, key: &SessionKey) -> Vec<OpenRequest> {
        self.entries.get(key).and_then(Entry::refreshed_session).map(Session::open_requests).unwrap_or_default()
    }

    pub fn set_names(&mut self, key: &SessionKey, names: Option<SessionNames>) {
        let rank = self.entries.get(key).and_then(|entry| entry.rank.as_ref());
        self.shown.set_names(key, rank, names);
    }

    pub fn next_change(&self) -> Option<Timestamp> {
        self.deadlines.first().map(|(due, _)| *due)
    }

    fn due(&self, now: Timestamp) -> impl Iterator<Item = &SessionKey> {
        self.deadlines.iter().take_while(move |(due, _)| *due <= now).map(|(_, key)| key)
    }

    fn refresh_one(&mut self, key: &SessionKey, now: Timestamp) {
        let Some(mut entry) = self.entries.remove(key) else { return };
        self.follow_processes(&mut entry, key);
        let updated_at = entry.updated_at();
        let has_new_event = mem::replace(&mut entry.last_event, updated_at) != updated_at;
        let known_lead = if has_new_event { SignedDuration::ZERO } else { entry.clock_lead };
        entry.clock_lead = known_lead.max(updated_at.unwrap_or(now).duration_since(now));
        if let Some(due) = entry.due() {
            self.deadlines.remove(&(due, key.clone()));
        }
        let evidence = self.evidence(key, &entry);
        entry.refresh(key, evidence, now);
        if let Some(due) = entry.due() {
            self.deadlines.insert((due, key.clone()));
        }

        let listed = entry.view.map(|view| entry.listed(key, view, &self.background_rules));
        self.news.insert(key.clone(), entry.news(key, listed.is_some(), evidence.liveness, now));
        let old_rank = mem::replace(&mut entry.rank, listed.as_ref().map(|listed| listed.status.rank()));
        let shown = listed.filter(|listed| !self.is_dismissed(&listed.status));
        self.shown.replace(old_rank.as_ref(), shown);

        if entry.rank.is_none() && self.processes.is_watched() {
            self.remove_files(&entry, now);
        }
        if entry.files.is_empty() && entry.rank.is_none() {
            entry.followed = None;
            self.follow_processes(&mut entry, key);
        } else {
            self.entries.insert(key.clone(), entry);
        }
    }

    fn remove_files(&self, entry: &Entry, now: Timestamp) {
        // Only an engine that has watched the daemon let go of a session knows that it is over.
        let closed_at = entry.followed.as_ref().and_then(|followed| followed.evidence.closed_at);
        for path in entry.files.keys() {
            prune_file(&self.home, path, now);
            if closed_at.is_some() && entry.daemon().is_some() {
                sessions::remove_if(&self.home, path, |file| {
                    file.is_ours && Some(file.session.updated_at()) <= closed_at
                });
            }
        }
    }

    fn follow_processes(&mut self, entry: &mut Entry, key: &SessionKey) {
        let current = || entry.process().into_iter().chain(entry.daemon());
        if current().eq(&entry.processes) {
            return;
        }
        let current: Vec<_> = current().cloned().collect();
        for previous in mem::replace(&mut entry.processes, current.clone()) {
            self.processes.remove_session(previous, key);
        }
        for process in current {
            self.processes.add_session(process, key);
        }
    }

    fn evidence(&self, key: &SessionKey, entry: &Entry) -> Evidence {
        let acknowledged = self.acknowledgements.get(key).copied();
        Evidence { liveness: self.processes.liveness(entry.process()), approved: false, acknowledged }
    }
}
