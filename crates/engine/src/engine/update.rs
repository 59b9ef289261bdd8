//! One update: reads what has changed, and asks the observers.

use std::collections::BTreeSet;
use std::mem;
use std::sync::Arc;
use std::sync::mpsc::Receiver;

use codogotchi_agent_files::Follower;
use codogotchi_core::session::SessionKey;
use codogotchi_core::time::later;
use codogotchi_process::ProcessEvent;
use codogotchi_store::links::read_saved;
use codogotchi_store::sessions::SessionFile;
use codogotchi_store::watcher::{Change, OtherFile, Watcher};
use codogotchi_store::{Config, Instance, Request, Window, acknowledgements, gates, health};
use jiff::{SignedDuration, Timestamp};

use super::{Changes, Engine};
use crate::observer::{Finding, KnownSessions};
use crate::tallies::Round;

/// A pet's files have settled once none has changed for this long.
const PET_SETTLES: SignedDuration = SignedDuration::from_millis(150);
/// Taking the lock again at once would get in the way of whoever is removing the folder.
const RENEW_AFTER: SignedDuration = SignedDuration::from_millis(250);

impl Engine {
    /// Problems with files are logged as warnings, once each.
    pub fn update(&mut self, now: Timestamp) -> Changes {
        let previous = mem::replace(&mut self.last_update, now);
        let went_back = now < previous;
        if went_back {
            self.sessions.clock_went_back(previous, now);
        }
        let mut changed = self.watcher.as_mut().map_or_else(|| [Change::Everything].into(), Watcher::take);
        let mut other_files = self.watcher.as_mut().map(Watcher::take_other_files).unwrap_or_default();
        changed.extend(self.read_errors.take_due(now, went_back));
        for event in self.process_events.iter().flat_map(Receiver::try_iter) {
            if let ProcessEvent::Ended(process) = event {
                self.sessions.process_ended(&process);
                if let Some(follower) = &mut self.follower {
                    follower.process_ended(&process);
                }
                if self.window.is_some() {
                    changed.insert(Change::Window);
                }
            }
        }
        if mem::take(&mut self.must_read_all) | changed.remove(&Change::Everything) {
            changed.extend(self.everything());
            other_files.extend(OtherFile::ALL);
        }

        let mut changes = Changes::default();
        for change in &changed {
            self.read(change, now, &mut changes);
        }
        let followed_work = self.follow_agent_files(changed.contains(&Change::Config), now);
        let remote_work = changed.contains(&Change::Links).then(|| self.links.worked_at(now)).flatten();
        if let Some(worked_at) = followed_work.max(remote_work).filter(|_| self.watcher.is_some()) {
            self.active_minutes.count(&self.home, worked_at, now);
        }
        self.sessions.set_background_rules(&self.config.background_rules);
        self.refresh_sessions(now);
        let (home, config, links, follower) = (&self.home, &*self.config, &self.links.saved, self.follower.as_ref());
        let is_watching = self.watcher.is_some();
        let round =
            Round { home, config, changed: &changed, other_files: &other_files, links, follower, is_watching, now };
        self.tallies.update(&mut self.sessions, &round);
        // Their files stay, so a gate that was kept would come back if the clock were set back.
        self.gates.retain(|_, (gate, _)| gate.expires_at > now);
        changes.pet_files = self.pet_settles_at.take_if(|at| went_back || *at <= now).is_some();
        if self.renew_at.take_if(|at| went_back || *at <= now).is_some()
            && self.instance.as_mut().is_some_and(|instance| !instance.renew())
        {
            log::warn!("another pet now runs from {}; this one stops", self.home.path().display());
            changes.requests.push(Request::Stop);
        }
        changes
    }

    /// Returns when an agent last worked, if that has just been read and no hook has reported it.
    fn follow_agent_files(&mut self, has_read_config: bool, now: Timestamp) -> Option<Timestamp> {
        let config = &self.config;
        let configure =
            |follower: &mut Follower| follower.configure(|agent| config.follows(agent), &config.shell_rules);
        let has_new_agent = has_read_config && self.follower.as_mut().is_some_and(configure);
        let hook_changes = self.sessions.take_hook_changes(has_new_agent);
        let follower = self.follower.as_mut()?;
        for (key, hooked) in hook_changes {
            follower.set_hooked(&key, hooked);
        }
        let changes = follower.update(now).into_iter();
        changes.filter_map(|(key, followed)| self.sessions.set_followed(key, followed, now)).max()
    }

    /// Works out the sessions from their files, and then again where an observer adds to that.
    fn refresh_sessions(&mut self, now: Timestamp) {
        let changed = self.sessions.refresh(now);
        self.naming.update(&mut self.sessions, &changed, now);
        let known = KnownSessions { table: &self.sessions, changed: &changed, now };
        let findings: Vec<_> = self.observers.iter_mut().flat_map(|observer| observer.observe(&known, now)).collect();
        for finding in findings {
            match finding {
                Finding::Approved { session, asked_at } => self.sessions.set_approved(session, asked_at),
                Finding::Seen(session) => self.acknowledge_seen(&session, now),
            }
        }
        self.sessions.refresh(now);
    }

    fn acknowledge_seen(&self, key: &SessionKey, now: Timestamp) {
        if let Err(error) = self.acknowledge(self.sessions.shown(now).iter().filter(|session| session.key == *key)) {
            log::warn!("{error}");
        }
    }

    /// Every file that there is, and every one that we knew of and may have gone.
    fn everything(&mut self) -> BTreeSet<Change> {
        self.sessions.recheck_processes();
        let sessions = codogotchi_store::sessions::files(&self.home).into_iter().chain(self.sessions.paths());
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
                if let Some(health) = self.read_errors.accept_reading(change, health::read_record(&self.home), now) {
                    self.health = health;
                    self.tallies.read_level(&self.home);
                }
            }
            Change::Acknowledgements => {
                let read = acknowledgements::read_alerts(&self.home);
                if let Some(alerts) = self.read_errors.accept_reading(change, read, now) {
                    self.sessions.set_acknowledgements(alerts);
                }
            }
            Change::Dismissals => {
                let read = acknowledgements::read_dismissed(&self.home);
                if let Some(states) = self.read_errors.accept_reading(change, read, now) {
                    self.sessions.set_dismissals(states);
                }
            }
            Change::Links if self.links.are_ignored => {}
            Change::Links => {
                if let Some(saved) = self.read_errors.accept_reading(change, read_saved(&self.home), now) {
                    self.links.saved = saved;
                }
                self.links.read_mirrors(&self.home);
            }
            Change::Gate(path) => match self.read_errors.accept(change, gates::read_with_source(path), now) {
                Some(Some(notice)) => _ = self.gates.insert(path.clone(), notice),
                Some(None) => _ = self.gates.remove(path),
                None => {}
            },
            Change::Session(path) => {
                if let Some(file) = self.read_errors.accept(change, SessionFile::read(path), now) {
                    self.sessions.set_file(path, file);
                }
            }
            Change::Window if self.instance.is_some() => self.renew_at = Some(later(now, RENEW_AFTER)),
            Change::Window => {
                self.window = Window::find(&self.home);
                self.sessions.processes.follow_window(self.window.as_ref().and_then(|window| window.process.clone()));
            }
            Change::Requests => {
                for (request, ends_at) in self.instance.iter().flat_map(Instance::take_timed_requests) {
                    if request == Request::Hide {
                        self.hide_ends_at = ends_at;
                    }
                    changes.requests.push(request);
                }
            }
            Change::Pet => self.pet_settles_at = Some(later(now, PET_SETTLES)),
        }
    }

    /// Returns whether the settings changed. A file that stops parsing leaves them as they were.
    pub(super) fn read_config(&mut self, now: Timestamp) -> bool {
        let read = Config::read(&self.home).map(|(config, ignored)| (Some(config), ignored));
        let config = match self.read_errors.accept_with_problems(&Change::Config, read, now) {
            Some(Some(config)) => config,
            // The edit that broke it may be the one that turned `presenting` on.
            Some(None) if Config::load(&self.home).0.presenting => Config { presenting: true, ..self.config().clone() },
            _ => return false,
        };
        mem::replace(&mut self.config, Arc::new(config)) != self.config
    }
}
