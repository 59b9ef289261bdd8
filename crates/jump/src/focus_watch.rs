//! Watches the keyboard focus, and reports when it comes to a session's terminal.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use codogotchi_engine::SessionStatus;
use codogotchi_store::sessions::SessionKey;

use crate::clues::TerminalClues;
use crate::desktop;
use crate::programs::{SystemPrograms, TIMEOUT};
use crate::route::{Focus, Route};

/// Where nothing announces a change, the pauses between checks double from the first to the longest.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);
/// A terminal that the user only passes through has not been seen.
const SHORTEST_VISIT: Duration = Duration::from_millis(250);
/// A check can start programs for each session.
const MOST_SESSIONS: usize = 32;

type OnSeen = Arc<dyn Fn(SessionKey) + Send + Sync>;

enum Message {
    Sessions(Vec<SessionStatus>),
    FocusMoved,
    Stop,
}

/// It has a thread, and a connection to the desktop, only while there are sessions to follow.
pub struct FocusWatch {
    seen: OnSeen,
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
            self.stop();
            return;
        }
        let worker = self.worker.get_or_insert_with(|| start_worker(Arc::clone(&self.seen)));
        let _ = worker.send(Message::Sessions(self.sessions.clone()));
    }

    fn stop(&mut self) {
        if let Some(worker) = self.worker.take() {
            let _ = worker.send(Message::Stop);
        }
    }
}

impl Drop for FocusWatch {
    fn drop(&mut self) {
        self.stop();
    }
}

fn start_worker(seen: OnSeen) -> Sender<Message> {
    let (sender, messages) = mpsc::channel();
    let own_sender = sender.clone();
    if let Err(error) = thread::Builder::new().name("focus".into()).spawn(move || watch(own_sender, &messages, &seen)) {
        log::warn!("cannot follow the focus: {error}");
    }
    sender
}

fn watch(sender: Sender<Message>, messages: &Receiver<Message>, seen: &OnSeen) {
    let desktop = desktop::connect();
    let on_focus_change = Box::new(move || _ = sender.send(Message::FocusMoved));
    let subscription = desktop.as_ref().and_then(|desktop| desktop.subscribe(on_focus_change));
    let needs_polling = desktop.is_some() && subscription.is_none();
    let mut sessions = Vec::new();
    let (mut wait, mut pause) = (None, FIRST_PAUSE);
    loop {
        let message = match wait {
            Some(wait) => messages.recv_timeout(wait).ok(),
            None => messages.recv().ok(),
        };
        if let Some(message) = message {
            match message {
                Message::Sessions(followed) => sessions = followed,
                Message::FocusMoved => {}
                Message::Stop => return,
            }
            (wait, pause) = (Some(SHORTEST_VISIT), FIRST_PAUSE);
            continue;
        }
        let route = Route { programs: &SystemPrograms::within(TIMEOUT), desktop: desktop.as_deref() };
        let mut must_check_again = false;
        sessions.retain(|session| {
            let Some(clues) = TerminalClues::of_session(session).filter(TerminalClues::has_any) else { return false };
            let focus = route.focus(&clues);
            match focus {
                Focus::Here => seen(session.key.clone()),
                Focus::OtherPane => must_check_again = true,
                Focus::Away => must_check_again |= needs_polling,
            }
            focus != Focus::Here
        });
        wait = must_check_again.then_some(pause);
        pause = (pause * 2).min(LONGEST_PAUSE);
    }
}
