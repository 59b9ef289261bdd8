//! Follows finished sessions, and reports each when the user is at its terminal.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use codogotchi_engine::SessionStatus;
use codogotchi_store::sessions::SessionKey;

use crate::focus_worker::{self, Message, OnSeen};

/// A check can start programs for each session.
const MOST_SESSIONS: usize = 32;

/// It has a thread, and a connection to the desktop, only while there are sessions to follow.
pub struct FocusWatch {
    seen: OnSeen,
    sessions: Vec<SessionStatus>,
    worker: Option<Sender<Message>>,
}

impl FocusWatch {
    /// `seen` is called from another thread, with a followed session whose terminal has the focus while the user is
    /// there: since its alert they have focused it, or used the keyboard or the pointer.
    pub fn new(seen: impl Fn(SessionKey) + Send + Sync + 'static) -> Self {
        Self::reporting_sessions(move |session| seen(session.key.clone()))
    }

    /// `seen` is given the session as it was followed, which it may have moved on from.
    pub(crate) fn reporting_sessions(seen: impl Fn(&SessionStatus) + Send + Sync + 'static) -> Self {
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
        let worker = self.worker.get_or_insert_with(|| focus_worker::start(Arc::clone(&self.seen)));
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
