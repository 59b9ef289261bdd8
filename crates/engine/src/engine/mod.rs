//! The engine: how it is set up, and the snapshot that it gives.

mod update;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use codogotchi_agent_files::Follower;
use codogotchi_agents::{AgentFolders, UserSpecs};
use codogotchi_core::health_record::HealthRecord;
use codogotchi_core::overview::Remark;
use codogotchi_core::placement::Places;
use codogotchi_core::session::{OpenRequest, SessionKey, is_background};
use codogotchi_core::situation::Situation;
use codogotchi_process::{ProcessEvent, ProcessWatcher};
use codogotchi_store::gates::{GateNotice, GateSource};
use codogotchi_store::links::Saved;
use codogotchi_store::watcher::{Change, Watcher};
use codogotchi_store::{Config, Home, Instance, Request, StoreError, Window, WindowReport, places};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::action;
use crate::active_minutes::ActiveMinutes;
use crate::links::Links;
use crate::naming::Naming;
use crate::observer::{ApprovalObserver, Observer, Wake};
use crate::read_errors::ReadErrors;
use crate::session_table::SessionTable;
use crate::sessions::{Listed, SessionStatus};
use crate::snapshot::{EngineState, Snapshot};
use crate::tallies::{HistoryReport, Tallies};

/// What an update found that a [`Snapshot`] does not show.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Changes {
    pub config: bool,
    /// The watched pet's files have changed and settled.
    pub pet_files: bool,
    pub requests: Vec<Request>,
}

/// Call [`Self::update`] at the start, whenever `wake` is called, and at [`Snapshot::next_change`].
pub struct Engine {
    home: Home,
    config: Arc<Config>,
    health: HealthRecord,
    gates: BTreeMap<PathBuf, (GateNotice, GateSource)>,
    /// Of the last request to hide.
    hide_ends_at: Option<Timestamp>,
    sessions: SessionTable,
    naming: Naming,
    /// Reads the agents' own files.
    follower: Option<Follower>,
    active_minutes: ActiveMinutes,
    tallies: Tallies,
    observers: Vec<Box<dyn Observer>>,
    links: Links,
    read_errors: ReadErrors,
    watcher: Option<Watcher>,
    process_events: Option<Receiver<ProcessEvent>>,
    pet_paths: Vec<PathBuf>,
    instance: Option<Instance>,
    window: Option<Window>,
    must_read_all: bool,
    last_update: Timestamp,
    pet_settles_at: Option<Timestamp>,
    renew_at: Option<Timestamp>,
}

impl Engine {
    /// Reads the settings. Everything else is read by the first update.
    pub fn open(home: Home) -> Self {
        // So that the history knows the user's own agents by their titles.
        UserSpecs::load(home.path());
        let mut engine = Self {
            sessions: SessionTable::new(home.clone()),
            naming: Naming::default(),
            follower: home.is_users().then(AgentFolders::of_user).flatten().map(Follower::new),
            active_minutes: ActiveMinutes::default(),
            tallies: Tallies::default(),
            observers: vec![Box::<ApprovalObserver>::default()],
            // This stands if the file does not parse.
            config: Arc::new(Config::load(&home).0),
            home,
            health: HealthRecord::default(),
            gates: BTreeMap::new(),
            hide_ends_at: None,
            links: Links::default(),
            read_errors: ReadErrors::default(),
            watcher: None,
            process_events: None,
            pet_paths: Vec::new(),
            instance: None,
            window: None,
            must_read_all: true,
            last_update: Timestamp::MIN,
            pet_settles_at: None,
            renew_at: None,
        };
        engine.read_config(Timestamp::MIN);
        engine
    }

    /// The state as it is now, for a command that looks once.
    pub fn look_once(home: Home) -> EngineState {
        let (mut engine, now) = (Self::open(home), Timestamp::now());
        engine.update(now);
        engine.state(now)
    }

    /// An engine that has looked once, and brought the history up to date.
    pub fn look_with_history(home: Home, now: Timestamp) -> Self {
        let mut engine = Self::open(home);
        engine.keep_history();
        engine.update(now);
        engine
    }

    /// Call it before [`Self::watch`].
    pub fn add_observer(&mut self, observer: impl Observer + 'static) {
        self.observers.push(Box::new(observer));
    }

    /// What the agents' own files have shown, unless it is not known where they are.
    pub fn follower(&self) -> Option<&Follower> {
        self.follower.as_ref()
    }

    /// From now on updates read the history and add to it, as they do once the engine watches.
    pub fn keep_history(&mut self) {
        self.tallies.keep_journal();
    }

    /// Empty unless the engine keeps it.
    pub fn history(&self, now: Timestamp) -> HistoryReport {
        self.tallies.history(&self.config, &self.sessions, &self.snapshot(now).sessions, now)
    }

    /// From now on an update reads only what has changed, and removes the files of sessions that are over.
    ///
    /// `wake` is called from another thread, and only when an update has something to do.
    pub fn watch(&mut self, wake: impl Fn() + Send + Sync + 'static) {
        let wake: Wake = Arc::new(wake);
        let watcher = self.watcher.insert(Watcher::start(self.home.clone(), wake.clone()));
        if !self.pet_paths.is_empty() {
            watcher.watch_pet_paths(&self.pet_paths);
        }
        self.naming.watch(&wake);
        for observer in &mut self.observers {
            observer.watch(Arc::clone(&wake));
        }
        if let Some(follower) = &mut self.follower {
            follower.watch(Arc::clone(&wake));
        }
        let (sender, process_events) = mpsc::channel();
        let tell = move |event| {
            if sender.send(event).is_ok() {
                wake();
            }
        };
        match ProcessWatcher::start(tell) {
            Ok(watcher) => self.sessions.processes.watch_with(watcher),
            Err(error) => log::warn!("cannot follow agents' processes: {error}; a killed agent will linger"),
        }
        self.process_events = Some(process_events);
        self.read_errors.wait_for_slow_writers();
        self.keep_history();
        self.must_read_all = true;
    }

    /// From now on updates deliver requests, and keep the lock if the folder is replaced.
    pub fn serve(&mut self, instance: Instance) {
        self.instance = Some(instance);
        self.must_read_all = true;
    }

    pub fn report(&mut self, report: WindowReport) {
        if let Some(instance) = &mut self.instance {
            instance.report(&report);
        }
    }

    /// Where the pet was last put down, for each arrangement of monitors.
    pub fn places(&self) -> Places {
        places::read(&self.home)
    }

    pub fn save_places(&self, places: &Places) {
        if let Err(error) = places::add(&self.home, places) {
            log::warn!("the pet's place is not remembered: {error}");
        }
    }

    pub fn watch_pet(&mut self, folder: Option<&Path>) {
        self.watch_pet_paths(Vec::from_iter(folder.map(Path::to_owned)));
    }

    pub fn watch_pet_paths(&mut self, paths: Vec<PathBuf>) {
        if self.pet_paths != paths {
            self.pet_paths = paths;
            self.pet_settles_at = None;
            if let Some(watcher) = &mut self.watcher {
                watcher.watch_pet_paths(&self.pet_paths);
            }
        }
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Leaves out other machines. Call it before the first update.
    pub fn ignore_links(&mut self) {
        self.links.are_ignored = true;
    }

    pub fn saved_links(&self) -> &Saved {
        &self.links.saved
    }

    /// Of a session of this machine, the oldest first.
    pub fn open_requests(&self, session: &SessionKey) -> Vec<OpenRequest> {
        self.sessions.open_requests(session)
    }

    /// The files that have something wrong now. Each was logged once.
    pub fn faulty_files(&self) -> impl Iterator<Item = &Change> {
        self.read_errors.faulty_files()
    }

    /// Every session of this machine as it is now, the dismissed ones too.
    pub(crate) fn existing_sessions(home: &Home) -> Vec<SessionKey> {
        let mut engine = Self::open(home.clone());
        engine.update(Timestamp::now());
        engine.sessions.keys().cloned().collect()
    }

    /// The window that another process runs, if one does.
    pub fn window(&self) -> Option<&Window> {
        self.window.as_ref()
    }

    /// What the last update read, as it stands at `now`.
    pub fn snapshot(&self, now: Timestamp) -> Snapshot {
        let mut sessions = self.sessions.shown(now);
        for (remote, names) in self.links.sessions(&self.sessions.acknowledgements, now) {
            let folder = remote.project_folder.as_deref();
            let remark =
                is_background(&remote.key, folder, &self.config.background_rules).then_some(Remark::Background);
            sessions.set_names(&remote.key, None, Some(names));
            let listed = (!self.sessions.is_dismissed(&remote)).then(|| Listed::new(remote, remark));
            sessions.replace(None, listed);
        }
        let health = self.health.vitals(now, &self.config.health, &TimeZone::system);
        let gates = self.gates_in_force(now);
        let gate = gates.last().map(|(gate, _)| gate.clone());
        let deadlines = [
            self.must_read_all.then_some(now),
            self.sessions.next_change(),
            self.observers.iter().filter_map(|observer| observer.next_look()).min(),
            self.follower.as_ref().and_then(Follower::next_look),
            self.links.next_change(now),
            self.tallies.next_change(now),
            self.read_errors.next_due(),
            self.pet_settles_at,
            self.renew_at,
            health.next_change,
            gates.iter().map(|(gate, _)| gate.expires_at).min(),
        ];
        let situation = Situation {
            activity: sessions.activity(),
            gate: gate.as_ref().map(|notice| notice.gate),
            reviving: health.reviving,
            ghost: health.is_ghost(),
        };
        let links = self.links.statuses(now);
        Snapshot { situation, gate, health, sessions, links, next_change: deadlines.into_iter().flatten().min() }
    }

    /// The newest last.
    fn gates_in_force(&self, now: Timestamp) -> Vec<(GateNotice, GateSource)> {
        let remote = self.links.gates(now).map(|gate| (gate, GateSource::Unknown));
        let mut gates: Vec<_> = self.gates.values().cloned().chain(remote).collect();
        gates.retain(|(gate, _)| gate.expires_at > now);
        gates.sort_by_key(|(gate, _)| gate.since);
        gates
    }

    /// The snapshot, with the settings that say how it may be shown.
    pub fn state(&self, now: Timestamp) -> EngineState {
        let snapshot = self.snapshot(now);
        EngineState {
            gauges: self.tallies.gauges(&self.config, &snapshot.links, now),
            unseen: self.tallies.unseen(),
            level: self.config.health.enabled.then_some(self.tallies.level),
            snapshot,
            config: Arc::clone(&self.config),
            window: self.window.clone(),
            gates: self.gates_in_force(now),
            hide_ends_at: self.hide_ends_at,
        }
    }

    /// Marks these sessions' present alerts as seen, across restarts. It shows after the next update.
    pub fn acknowledge<'a>(&self, sessions: impl IntoIterator<Item = &'a SessionStatus>) -> Result<(), StoreError> {
        action::acknowledge(&self.home, sessions)
    }

    /// Leaves these sessions out until they move on, across restarts. It shows after the next update.
    pub fn dismiss<'a>(&self, sessions: impl IntoIterator<Item = &'a SessionStatus>) -> Result<(), StoreError> {
        action::dismiss(&self.home, sessions)
    }
}
