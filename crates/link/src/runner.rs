//! Keeping the saved links connected. Of all the processes that try, one at a time runs each link.

use std::collections::BTreeMap;
use std::fs::File;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use codogotchi_store::Home;
use codogotchi_store::links::{self, Connection, Mirror, Saved};
use jiff::Timestamp;

use crate::channel::{Channel, Event, LinkError};
use crate::clock;

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// A connection that ends sooner than this counts as one more failure.
const STEADY: Duration = Duration::from_secs(10);

/// With no link saved it has no thread.
#[derive(Default)]
pub struct Runner {
    running: BTreeMap<String, Running>,
}

struct Running {
    command: Vec<String>,
    switch: Arc<Switch>,
}

impl Runner {
    /// Starts and stops links until those that run are the saved ones.
    pub fn follow(&mut self, home: &Home, saved: &Saved) {
        self.running.retain(|name, running| saved.get(name) == Some(&running.command));
        for (name, command) in saved {
            self.running.entry(name.clone()).or_insert_with(|| {
                let switch = Arc::<Switch>::default();
                let link = Link { home: home.clone(), name: name.clone(), switch: Arc::clone(&switch), turn: None };
                let words = command.clone();
                if let Err(error) = thread::Builder::new().name("link".into()).spawn(move || link.run(&words)) {
                    log::warn!("cannot run the link to {name}: {error}");
                }
                Running { command: command.clone(), switch }
            });
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let mut position = self.switch.position();
        position.is_off = true;
        let _ = position.channel.take().map(|channel| channel.send(Event::Stop));
        self.switch.turned.notify_all();
    }
}

/// Reaches a link's thread whether it listens or pauses.
#[derive(Default)]
struct Switch {
    position: Mutex<Position>,
    turned: Condvar,
}

#[derive(Default)]
struct Position {
    is_off: bool,
    channel: Option<Sender<Event>>,
}

impl Switch {
    fn position(&self) -> MutexGuard<'_, Position> {
        self.position.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stays_on_for(&self, pause: Duration) -> bool {
        let waited = self.turned.wait_timeout_while(self.position(), pause, |position| !position.is_off);
        waited.is_ok_and(|(position, _)| !position.is_off)
    }
}

struct Link {
    home: Home,
    name: String,
    switch: Arc<Switch>,
    turn: Option<File>,
}

impl Link {
    fn run(mut self, command: &[String]) {
        if !self.wait_for_turn() {
            return;
        }
        // An earlier runner's sessions are kept for their times, by which they were acknowledged.
        let empty = Mirror { connection: Connection::Connecting, sessions: Vec::new(), gate: None };
        let mut mirror = links::mirror(&self.home, &self.name).unwrap_or(empty);
        let mut last_heard = match std::mem::replace(&mut mirror.connection, Connection::Connecting) {
            Connection::Up { until: moment } | Connection::Lost { since: moment, .. } => moment.min(Timestamp::now()),
            Connection::Connecting => Timestamp::now(),
        };
        self.publish(&mirror);
        let (mut pause, mut next_pause) = (Duration::ZERO, FIRST_PAUSE);
        while self.switch.stays_on_for(pause) {
            let began = Instant::now();
            let Err(error) = self.listen(command, &mut mirror);
            if matches!(mirror.connection, Connection::Up { .. }) {
                last_heard = Timestamp::now();
                next_pause = if began.elapsed() < STEADY { next_pause } else { FIRST_PAUSE };
            }
            log::info!("the link to {} is lost: {error}", self.name);
            mirror.connection = Connection::Lost { since: last_heard, reason: error.to_string() };
            self.publish(&mirror);
            (pause, next_pause) = (next_pause, (next_pause * 2).min(LONGEST_PAUSE));
        }
        // It may have been written once more after the link was removed.
        if links::saved(&self.home).is_ok_and(|saved| !saved.is_some_and(|saved| saved.contains_key(&self.name))) {
            let _ = links::remove_mirror(&self.home, &self.name);
        }
    }

    fn wait_for_turn(&mut self) -> bool {
        self.turn = None;
        let turn = links::wait_for_turn(&self.home, &self.name);
        self.turn = turn.inspect_err(|error| log::warn!("cannot run the link to {}: {error}", self.name)).ok();
        self.turn.is_some()
    }

    fn listen(&mut self, command: &[String], mirror: &mut Mirror) -> Result<std::convert::Infallible, LinkError> {
        let (sender, events) = mpsc::channel();
        match &mut *self.switch.position() {
            Position { is_off: true, .. } => return Err(LinkError::Stopped),
            Position { channel, .. } => *channel = Some(sender.clone()),
        }
        let mut channel = Channel::open(command, (sender, events))?;
        let mut has_state = false;
        loop {
            let (state, now) = (channel.hear()?, Timestamp::now());
            if let Some(state) = state {
                clock::take_in(mirror, state, now);
                has_state = true;
            }
            if has_state {
                mirror.connection = Connection::Up { until: now.checked_add(channel.patience()).unwrap_or(now) };
                self.publish(mirror);
            }
        }
    }

    /// A folder that the user removed stays removed, and one that was replaced has a new lock.
    fn publish(&mut self, mirror: &Mirror) {
        let is_wanted = !self.switch.position().is_off && self.home.path().is_dir();
        if is_wanted && (links::is_running(&self.home, &self.name) || self.wait_for_turn()) {
            links::write_mirror(&self.home, &self.name, mirror).unwrap_or_else(|error| log::warn!("{error}"));
        }
    }
}
