//! Noticing that the user has come to a session's terminal.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use codogotchi_engine::SessionStatus;
use codogotchi_store::sessions::SessionKey;

use crate::place::Place;
use crate::route::{Focus, Route};
use crate::tools::Programs;
use crate::{PATIENCE, desktop};

/// Where nothing announces a change, the pauses between looks double from the first to the last.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LAST_PAUSE: Duration = Duration::from_secs(8);
/// A terminal that the user only passes through has not been seen.
const GLANCE: Duration = Duration::from_millis(250);
/// A look can start programs for each session.
const MOST_SESSIONS: usize = 32;

type Seen = Arc<dyn Fn(SessionKey) + Send + Sync>;

enum Message {
    Sessions(Vec<SessionStatus>),
    FocusMoved,
    Stop,
}

/// It has a thread, and a connection to the desktop, only while there are sessions to follow.
pub struct FocusWatch {
    seen: Seen,
    sessions: Vec<SessionStatus>,
    worker: Option<Sender<Message>>,
}

impl FocusWatch {
    /// `seen` is called from another thread, with a followed session whose terminal has the focus.
    pub fn new(seen: impl Fn(SessionKey) + Send + Sync + 'static) -> Self {
        Self { seen: Arc::new(seen), sessions: Vec::new(), worker: None }
    }

    /// Follows these sessions in place of the last. Giving the same ones again does nothing.
    pub fn follow<'a>(&mut self, sessions: impl IntoIterator<Item = &'a SessionStatus>) {
        let local = sessions.into_iter().filter(|session| session.host().is_none());
        let sessions: Vec<_> = local.take(MOST_SESSIONS).collect();
        let alert = |session: &SessionStatus| (session.key.clone(), session.view.alert);
        if sessions.iter().copied().map(alert).eq(self.sessions.iter().map(alert)) {
            return;
        }
        self.sessions = sessions.into_iter().cloned().collect();
        if self.sessions.is_empty() {
            return self.stop();
        }
        let worker = self.worker.get_or_insert_with(|| {
            let (sender, messages) = mpsc::channel();
            let (bell, seen) = (sender.clone(), Arc::clone(&self.seen));
            if let Err(error) = thread::Builder::new().name("focus".into()).spawn(move || watch(bell, &messages, &seen))
            {
                log::warn!("cannot follow the focus: {error}");
            }
            sender
        });
        let _ = worker.send(Message::Sessions(self.sessions.clone()));
    }

    fn stop(&mut self) {
        let _ = self.worker.take().map(|worker| worker.send(Message::Stop));
    }
}

impl Drop for FocusWatch {
    fn drop(&mut self) {
        self.stop();
    }
}

fn watch(bell: Sender<Message>, messages: &Receiver<Message>, seen: &Seen) {
    let desktop = desktop::connect();
    let ring = Box::new(move || _ = bell.send(Message::FocusMoved));
    let subscription = desktop.as_ref().and_then(|desktop| desktop.subscribe(ring));
    let is_unannounced = desktop.is_some() && subscription.is_none();
    let mut sessions = Vec::new();
    let (mut wait, mut pause) = (None, FIRST_PAUSE);
    loop {
        let message = wait.map_or_else(|| messages.recv().ok(), |wait| messages.recv_timeout(wait).ok());
        if let Some(message) = message {
            match message {
                Message::Sessions(followed) => sessions = followed,
                Message::FocusMoved => {}
                Message::Stop => return,
            }
            (wait, pause) = (Some(GLANCE), FIRST_PAUSE);
            continue;
        }
        let route = Route { tools: &Programs::within(PATIENCE), desktop: desktop.as_deref() };
        let mut must_look_again = false;
        sessions.retain(|session| {
            let Some(place) = Place::of_session(session).filter(Place::has_clues) else { return false };
            let focus = route.focus(&place);
            match focus {
                Focus::Here => seen(session.key.clone()),
                Focus::Near => must_look_again = true,
                Focus::Away => must_look_again |= is_unannounced,
            }
            focus != Focus::Here
        });
        (wait, pause) = (must_look_again.then_some(pause), (pause * 2).min(LAST_PAUSE));
    }
}
