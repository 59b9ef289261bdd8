//! The engine, and the wall clock by which its states expire.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use codogotchi_core::situation::Mood;
use codogotchi_engine::{Engine, SessionStatus, Snapshot};
use codogotchi_link::Runner;
use codogotchi_store::sessions::SessionKey;
use codogotchi_store::{Config, Home, Instance, Request, WindowReport};
use jiff::Timestamp;

use crate::notification::Reminder;
use crate::platform::Waker;

#[derive(Default)]
pub struct News {
    pub has_snapshot: bool,
    /// The earlier settings, if they changed.
    pub config_before: Option<Config>,
    pub pet_files: bool,
    pub requests: Vec<Request>,
}

pub struct World {
    engine: Engine,
    config: Config,
    snapshot: Snapshot,
    has_news: Arc<AtomicBool>,
    report: Option<WindowReport>,
    links: Runner,
    reminder: Reminder,
}

impl World {
    pub fn open(home: Home, instance: Instance) -> Self {
        let (mut engine, now) = (Engine::open(home), Timestamp::now());
        engine.serve(instance);
        let (config, snapshot) = (engine.config().clone(), engine.snapshot(now));
        Self {
            engine,
            config,
            snapshot,
            has_news: Arc::new(true.into()),
            report: None,
            links: Runner::default(),
            reminder: Reminder::default(),
        }
    }

    pub fn watch(&mut self, waker: &Waker) {
        let (has_news, waker) = (Arc::clone(&self.has_news), Arc::clone(waker));
        self.engine.watch(move || {
            has_news.store(true, Ordering::Release);
            waker();
        });
    }

    pub fn watch_pet(&mut self, folder: Option<PathBuf>) {
        self.engine.watch_pet(folder.as_deref());
    }

    /// Costs one reading of the clock when nothing has happened, as on most frames.
    pub fn update(&mut self) -> News {
        let now = Timestamp::now();
        let is_due = self.snapshot.next_change.is_some_and(|due| due <= now);
        if !self.has_news.swap(false, Ordering::Acquire) && !is_due {
            return News::default();
        }
        // The engine would have to copy a list that we still share.
        self.snapshot.sessions = Default::default();
        let changes = self.engine.update(now);
        self.snapshot = self.engine.snapshot(now);
        self.links.follow(self.engine.home(), self.engine.saved_links());
        self.reminder.update(self.engine.home(), self.engine.config(), &mut self.snapshot, now);
        let config = Some(self.engine.config()).filter(|config| **config != self.config).cloned();
        let config_before = config.map(|config| std::mem::replace(&mut self.config, config));
        News { has_snapshot: true, config_before, pet_files: changes.pet_files, requests: changes.requests }
    }

    /// How long until [`Self::update`] must be called again. The engine wakes us if the clock jumps meanwhile.
    pub fn next_look(&self) -> Option<Duration> {
        let wait = self.snapshot.next_change?.duration_since(Timestamp::now());
        Some(Duration::try_from(wait).unwrap_or_default())
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    pub fn home(&self) -> &Home {
        self.engine.home()
    }

    pub fn session(&self, key: &SessionKey) -> Option<&SessionStatus> {
        self.snapshot.sessions.iter().find(|session| session.key == *key)
    }

    pub fn acknowledge(&self, session: &SessionStatus) {
        self.engine.acknowledge([session]).unwrap_or_else(|error| log::warn!("{error}"));
    }

    pub fn dismiss(&self, session: &SessionStatus) {
        self.engine.dismiss([session]).unwrap_or_else(|error| log::warn!("{error}"));
    }

    /// Tells `status` what only the window knows.
    pub fn report(&mut self, pet: &str, mood: Mood) {
        if self.report.as_ref().is_none_or(|last| last.pet != pet || last.mood != mood) {
            self.engine.report(self.report.insert(WindowReport { pet: pet.to_owned(), mood }).clone());
        }
    }
}
