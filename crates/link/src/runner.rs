//! Keeps each saved link connected, on a thread of its own. Of all the processes that try, one at a time runs a link.

use std::collections::BTreeMap;
use std::fs::File;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use codogotchi_core::remote::NamesBySession;
use codogotchi_store::links::{self, Connection, Mirror, Saved};
use codogotchi_store::{Home, link_extras};
use jiff::Timestamp;

use crate::command::{CommandEvent, LinkCommand, LinkError};
use crate::mirror::update_mirror;

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// A connection that ends sooner than this counts as one more failure.
const STABLE_AFTER: Duration = Duration::from_secs(10);

/// With no link saved it has no thread.
#[derive(Default)]
pub struct Runner {
    running: BTreeMap<String, RunningLink>,
}

struct RunningLink {
    command: Vec<String>,
    stop_signal: Arc<StopSignal>,
}

impl Runner {
    /// Starts and stops links until those that run are the saved ones.
    pub fn follow(&mut self, home: &Home, saved: &Saved) {
        self.running.retain(|name, running| saved.get(name) == Some(&running.command));
        for (name, command) in saved {
            self.running.entry(name.clone()).or_insert_with(|| {
                let stop_signal = Arc::<StopSignal>::default();
                let link = LinkThread {
                    home: home.clone(),
                    name: name.clone(),
                    stop_signal: Arc::clone(&stop_signal),
                    lock_file: None,
                    names: NamesBySession::new(),
                };
                let words = command.clone();
                if let Err(error) = thread::Builder::new().name("link".into()).spawn(move || link.run(&words)) {
                    log::warn!("cannot run the link to {name}: {error}");
                }
                RunningLink { command: command.clone(), stop_signal }
            });
        }
    }
}

impl Drop for RunningLink {
    fn drop(&mut self) {
        let mut state = self.stop_signal.state();
        state.is_stopped = true;
        if let Some(command) = state.command.take() {
            let _ = command.send(CommandEvent::Stop);
        }
        self.stop_signal.changed.notify_all();
    }
}

/// Reaches a link's thread whether it listens or pauses.
#[derive(Default)]
struct StopSignal {
    state: Mutex<StopState>,
    changed: Condvar,
}

#[derive(Default)]
struct StopState {
    is_stopped: bool,
    /// Reaches the command that now runs.
    command: Option<Sender<CommandEvent>>,
}

impl StopSignal {
    fn state(&self) -> MutexGuard<'_, StopState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns whether the link is still wanted afterwards.
    fn sleep_unless_stopped(&self, pause: Duration) -> bool {
        let waited = self.changed.wait_timeout_while(self.state(), pause, |state| !state.is_stopped);
        waited.is_ok_and(|(state, _)| !state.is_stopped)
    }
}

struct LinkThread {
    home: Home,
    name: String,
    stop_signal: Arc<StopSignal>,
    /// Held while this process is the one that runs the link.
    lock_file: Option<File>,
    /// Of the mirror's sessions.
    names: NamesBySession,
}

impl LinkThread {
    fn run(mut self, command: &[String]) {
        if !self.wait_for_lock() {
            return;
        }
        // An earlier runner's sessions are kept for their times, by which they were acknowledged.
        let empty = Mirror { connection: Connection::Connecting, sessions: Vec::new(), gate: None };
        let (mut mirror, names) = links::mirror_with_names(&self.home, &self.name).unwrap_or((empty, [].into()));
        self.names = names;
        let mut last_heard = match std::mem::replace(&mut mirror.connection, Connection::Connecting) {
            Connection::Up { until: moment } | Connection::Lost { since: moment, .. } => moment.min(Timestamp::now()),
            Connection::Connecting => Timestamp::now(),
        };
        self.publish(&mirror);
        let (mut pause, mut next_pause) = (Duration::ZERO, FIRST_PAUSE);
        while self.stop_signal.sleep_unless_stopped(pause) {
            let began = Instant::now();
            let Err(error) = self.listen(command, &mut mirror);
            if matches!(mirror.connection, Connection::Up { .. }) {
                last_heard = Timestamp::now();
                if began.elapsed() >= STABLE_AFTER {
                    next_pause = FIRST_PAUSE;
                }
            }
            log::info!("the link to {} is lost: {error}", self.name);
            mirror.connection = Connection::Lost { since: last_heard, reason: error.to_string() };
            self.publish(&mirror);
            (pause, next_pause) = (next_pause, (next_pause * 2).min(LONGEST_PAUSE));
        }
        // It may have been written once more after the link was removed.
        if let Ok(saved) = links::saved(&self.home)
            && !saved.unwrap_or_default().contains_key(&self.name)
        {
            let _ = links::remove_mirror(&self.home, &self.name);
        }
    }

    fn wait_for_lock(&mut self) -> bool {
        self.lock_file = None;
        match links::wait_for_turn(&self.home, &self.name) {
            Ok(file) => self.lock_file = Some(file),
            Err(error) => log::warn!("cannot run the link to {}: {error}", self.name),
        }
        self.lock_file.is_some()
    }

    fn listen(&mut self, command: &[String], mirror: &mut Mirror) -> Result<std::convert::Infallible, LinkError> {
        let (sender, events) = mpsc::channel();
        {
            let mut state = self.stop_signal.state();
            if state.is_stopped {
                return Err(LinkError::Stopped);
            }
            state.command = Some(sender.clone());
        }
        let mut running = LinkCommand::start(command, sender, events)?;
        // The far side sends gauges only if it has any.
        link_extras::write_gauges(&self.home, &self.name, &Default::default())
            .unwrap_or_else(|error| log::warn!("{error}"));
        let mut has_state = false;
        loop {
            let state = running.receive()?;
            let now = Timestamp::now();
            for extra in running.take_extras().into_iter().filter(|_| self.is_wanted()) {
                extra.store(&self.home, &self.name, now).unwrap_or_else(|error| log::warn!("{error}"));
            }
            if let Some(state) = state {
                update_mirror(mirror, state, now);
                self.names.clone_from(running.names());
                has_state = true;
            }
            if has_state {
                mirror.connection = Connection::Up { until: now.checked_add(running.silence_timeout()).unwrap_or(now) };
                self.publish(mirror);
            }
        }
    }

    /// A folder that the user removed stays removed.
    fn is_wanted(&self) -> bool {
        !self.stop_signal.state().is_stopped && self.home.path().is_dir()
    }

    /// A folder that was replaced has a new lock.
    fn publish(&mut self, mirror: &Mirror) {
        if self.is_wanted() && (links::is_running(&self.home, &self.name) || self.wait_for_lock()) {
            let written = links::write_mirror_with_names(&self.home, &self.name, mirror, &self.names);
            written.unwrap_or_else(|error| log::warn!("{error}"));
        }
    }
}
