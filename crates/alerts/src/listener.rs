//! Hands the engine's states to the alerts' thread, which exists only once a step has been switched on.

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use codogotchi_engine::{Engine, EngineHandle, EngineState, Listener};
use codogotchi_store::Config;
use jiff::Timestamp;

use crate::worker::{Message, Role, Worker};

pub struct AlertListener {
    role: Role,
    /// The settings at the last update.
    config: Option<Arc<Config>>,
    worker: Option<(Sender<Message>, JoinHandle<()>)>,
    /// Whether any step was on in the last state. The worker must also hear when none is any more.
    had_steps: bool,
}

impl AlertListener {
    /// Takes every step. A click on a notification is performed through `engine`.
    pub fn for_window(engine: EngineHandle) -> Self {
        Self::new(Role::Window(engine))
    }

    /// Only sends alerts on, and only while no window runs.
    pub fn for_watch() -> Self {
        Self::new(Role::Watch)
    }

    const fn new(role: Role) -> Self {
        Self { role, config: None, worker: None, had_steps: false }
    }

    fn start_worker(&self, engine: &Engine, config: Arc<Config>) -> Option<(Sender<Message>, JoinHandle<()>)> {
        let (sender, messages) = mpsc::channel();
        let worker = Worker::new(engine.home().clone(), self.role.clone(), config, sender.clone());
        let thread = thread::Builder::new().name("alerts".into()).spawn(move || worker.run(&messages));
        Some((sender, thread.inspect_err(|error| log::warn!("cannot start a thread for alerts: {error}")).ok()?))
    }
}

impl Listener for AlertListener {
    fn engine_updated(&mut self, engine: &Engine, state: &EngineState, now: Timestamp) -> Option<Timestamp> {
        let earlier_config = self.config.replace(Arc::clone(&state.config));
        let has_steps = self.role.rules(state).has_any_step();
        if has_steps && self.worker.is_none() {
            self.worker = self.start_worker(engine, earlier_config.unwrap_or_else(|| Arc::clone(&state.config)));
        }
        if let Some((sender, _)) = self.worker.as_ref().filter(|_| has_steps || self.had_steps) {
            let _ = sender.send(Message::State(Box::new(state.clone())));
        }
        self.had_steps = has_steps;
        // The menu's tick must follow too.
        state.config.alerts.do_not_disturb.ends_at(now)
    }
}

impl Drop for AlertListener {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.worker.take() {
            let _ = sender.send(Message::Stop);
            let _ = thread.join();
        }
    }
}
