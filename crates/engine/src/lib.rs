//! The home folder, sessions and liveness as one headless loop.
//!
//! Call [`Engine::update`] at the start, whenever `wake` is called, and at [`Snapshot::next_change`].

mod links;
mod problems;
mod roster;
mod sessions;

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use codogotchi_core::health::{Health, Vitals};
use codogotchi_core::situation::Situation;
use codogotchi_core::time::later;
use codogotchi_process::{Monitor, Notice};
use codogotchi_store::gates::{self, GateNotice};
use codogotchi_store::links::{Saved, saved};
use codogotchi_store::sessions::{SessionFile, SessionKey};
use codogotchi_store::watcher::{Change, Watcher};
use codogotchi_store::{Config, Home, Instance, Request, StoreError, Window, WindowReport, acknowledgements, health};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use links::Links;
pub use links::{LinkState, LinkStatus};
use problems::Problems;
use roster::Roster;
pub use sessions::{SessionStatus, Sessions};

/// A pet's files have settled once none has changed for this long.
const PET_SETTLES: SignedDuration = SignedDuration::from_millis(150);
/// Taking the lock again at once would get in the way of whoever is removing the folder.
const RENEW_AFTER: SignedDuration = SignedDuration::from_millis(250);

/// What an update found that a [`Snapshot`] does not show.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Changes {
    pub config: bool,
    /// The watched pet's files have changed and settled.
    pub pet_files: bool,
    pub requests: Vec<Request>,
}

/// The world at one moment.
#[derive(Debug, Clone, PartialEq)]
pub struct Snapshot {
    pub situation: Situation,
    pub gate: Option<GateNotice>,
    pub health: Vitals,
    pub sessions: Sessions,
    /// Every saved link.
    pub links: Vec<LinkStatus>,
    /// When [`Engine::update`] must next be called, if `wake` is not called first.
    pub next_change: Option<Timestamp>,
}

impl Snapshot {
    /// The names of the links that are lost, with or without sessions.
    pub fn lost_links(&self) -> impl Iterator<Item = &str> {
        self.links.iter().filter(|link| matches!(link.state, LinkState::Lost { .. })).map(|link| link.name.as_str())
    }
}

pub struct Engine {
    home: Home,
    config: Config,
    health: Health,
    gates: BTreeMap<PathBuf, GateNotice>,
    roster: Roster,
    links: Links,
    problems: Problems,
    watcher: Option<Watcher>,
    notices: Option<Receiver<Notice>>,
    pet_folder: Option<PathBuf>,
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
        let mut engine = Self {
            roster: Roster::new(home.clone()),
            home,
            config: Config::default(),
            health: Health::default(),
            gates: BTreeMap::new(),
            links: Links::default(),
            problems: Problems::default(),
            watcher: None,
            notices: None,
            pet_folder: None,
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

    /// From now on an update reads only what has changed, and removes the files of sessions that are over.
    ///
    /// `wake` is called from another thread, and only when an update has something to do.
    pub fn watch(&mut self, wake: impl Fn() + Send + Sync + 'static) {
        let wake = Arc::new(wake);
        let watcher = self.watcher.insert(Watcher::start(self.home.clone(), wake.clone()));
        if self.pet_folder.is_some() {
            watcher.watch_pet(self.pet_folder.as_deref());
        }
        let (sender, notices) = mpsc::channel();
        match Monitor::start(move |notice| sender.send(notice).map_or((), |()| wake())) {
            Ok(monitor) => self.roster.follow_with(monitor),
            Err(error) => log::warn!("cannot follow agents' processes: {error}; a killed agent will linger"),
        }
        self.notices = Some(notices);
        self.problems.allow_for_slow_writers();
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

    pub fn watch_pet(&mut self, folder: Option<&Path>) {
        if self.pet_folder.as_deref() != folder {
            self.pet_folder = folder.map(Path::to_owned);
            self.pet_settles_at = None;
            if let Some(watcher) = &mut self.watcher {
                watcher.watch_pet(folder);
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

    /// The window that another process runs, if one does.
    pub fn window(&self) -> Option<&Window> {
        self.window.as_ref()
    }

    /// Problems with files are logged as warnings, once each.
    pub fn update(&mut self, now: Timestamp) -> Changes {
        let previous = mem::replace(&mut self.last_update, now);
        let went_back = now < previous;
        if went_back {
            self.roster.clock_went_back(previous, now);
        }
        let mut changed = self.watcher.as_mut().map_or_else(|| [Change::Everything].into(), Watcher::take);
        changed.extend(self.problems.take_due(now, went_back));
        let notices: Vec<_> = self.notices.iter().flat_map(Receiver::try_iter).collect();
        for notice in notices {
            if let Notice::Ended(process) = notice {
                self.roster.process_ended(&process);
                changed.extend(self.window.as_ref().map(|_| Change::Window));
            }
        }
        if mem::take(&mut self.must_read_all) | changed.remove(&Change::Everything) {
            changed.extend(self.everything());
        }

        let mut changes = Changes::default();
        for change in &changed {
            self.read(change, now, &mut changes);
        }
        self.roster.refresh(now);
        // Their files stay, so a gate that was kept would come back if the clock were set back.
        self.gates.retain(|_, gate| gate.expires_at > now);
        changes.pet_files = self.pet_settles_at.take_if(|at| went_back || *at <= now).is_some();
        if self.renew_at.take_if(|at| went_back || *at <= now).is_some()
            && self.instance.as_mut().is_some_and(|instance| !instance.renew())
        {
            log::warn!("another pet now runs from {}; this one stops", self.home.path().display());
            changes.requests.push(Request::Stop);
        }
        changes
    }

    /// What the last update read, as it stands at `now`.
    pub fn snapshot(&self, now: Timestamp) -> Snapshot {
        let mut sessions = self.roster.sessions(now);
        for remote in self.links.sessions(&self.roster.acknowledgements, now) {
            sessions.replace(None, Some(remote).filter(|remote| self.roster.is_shown(remote)));
        }
        let health = self.health.vitals(now, &self.config.health, &TimeZone::system);
        let gates = self.gates.values().cloned().chain(self.links.gates(now));
        let gate = gates.filter(|gate| gate.expires_at > now).max_by_key(|gate| gate.since);
        let deadlines = [
            self.must_read_all.then_some(now),
            self.roster.next_change(),
            self.links.next_change(now),
            self.problems.next_due(),
            self.pet_settles_at,
            self.renew_at,
            health.next_change,
            gate.as_ref().map(|gate| gate.expires_at),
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

    /// Marks these sessions' present alerts as seen, across restarts. It shows after the next update.
    pub fn acknowledge<'a>(&self, sessions: impl IntoIterator<Item = &'a SessionStatus>) -> Result<(), StoreError> {
        let alert =
            |session: &SessionStatus| -> Option<(SessionKey, _)> { Some((session.key.clone(), session.view.alert?)) };
        let alerts: BTreeMap<_, _> = sessions.into_iter().filter_map(alert).collect();
        if alerts.is_empty() { Ok(()) } else { acknowledgements::add(&self.home, &alerts) }
    }

    /// Leaves these sessions out until they move on, across restarts. It shows after the next update.
    pub fn dismiss<'a>(&self, sessions: impl IntoIterator<Item = &'a SessionStatus>) -> Result<(), StoreError> {
        let states: BTreeMap<_, _> =
            sessions.into_iter().map(|session| (session.key.clone(), session.state_began())).collect();
        if states.is_empty() { Ok(()) } else { acknowledgements::add_dismissals(&self.home, &states) }
    }

    /// Every file that there is, and every one that we knew of and may have gone.
    fn everything(&mut self) -> BTreeSet<Change> {
        self.roster.recheck_processes();
        let sessions = codogotchi_store::sessions::files(&self.home).into_iter().chain(self.roster.paths());
        let gates = gates::files(&self.home).into_iter().chain(self.gates.keys().cloned());
        [Change::Config, Change::Health, Change::Acknowledgements, Change::Window, Change::Requests]
            .into_iter()
            .chain([Change::Dismissals, Change::Links])
            .chain(sessions.map(Change::Session))
            .chain(gates.map(Change::Gate))
            .collect()
    }

    fn read(&mut self, change: &Change, now: Timestamp, changes: &mut Changes) {
        match change {
            Change::Everything => {}
            Change::Config => changes.config = self.read_config(now),
            Change::Health => {
                if let Some(health) = self.problems.settle(change, health::read(&self.home), now) {
                    self.health = health.unwrap_or_default();
                }
            }
            Change::Acknowledgements => {
                if let Some(alerts) = self.problems.settle(change, acknowledgements::read(&self.home), now) {
                    self.roster.set_acknowledgements(alerts.unwrap_or_default());
                }
            }
            Change::Dismissals => {
                if let Some(states) = self.problems.settle(change, acknowledgements::read_dismissals(&self.home), now) {
                    self.roster.set_dismissals(states.unwrap_or_default());
                }
            }
            Change::Links if self.links.are_ignored => {}
            Change::Links => {
                if let Some(saved) = self.problems.settle(change, saved(&self.home), now) {
                    self.links.saved = saved.unwrap_or_default();
                }
                self.links.read_mirrors(&self.home);
            }
            Change::Gate(path) => match self.problems.settle(change, gates::read(path), now) {
                Some(Some(notice)) => _ = self.gates.insert(path.clone(), notice),
                Some(None) => _ = self.gates.remove(path),
                None => {}
            },
            Change::Session(path) => {
                if let Some(file) = self.problems.settle(change, SessionFile::read(path), now) {
                    self.roster.set_file(path, file);
                }
            }
            Change::Window if self.instance.is_some() => self.renew_at = Some(later(now, RENEW_AFTER)),
            Change::Window => {
                self.window = Window::find(&self.home);
                self.roster.follow_window(self.window.as_ref().and_then(|window| window.process.clone()));
            }
            Change::Requests => changes.requests.extend(self.instance.iter().flat_map(Instance::take_requests)),
            Change::Pet => self.pet_settles_at = Some(later(now, PET_SETTLES)),
        }
    }

    /// Returns whether the settings changed. A file that stops parsing leaves them as they were.
    fn read_config(&mut self, now: Timestamp) -> bool {
        let read = Config::read(&self.home).map(Some);
        let Some(Some((config, ignored))) = self.problems.settle(&Change::Config, read, now) else { return false };
        self.problems.report_settings(&ignored);
        mem::replace(&mut self.config, config) != self.config
    }
}
