//! Tells the engine when the user has come to a finished session's terminal unaided.

use std::sync::mpsc::{self, Receiver};

use codogotchi_core::overview::SessionState;
use codogotchi_core::session::{SessionKey, Urgency};
use codogotchi_engine::{Finding, KnownSessions, Observer, SessionStatus, Wake};
use jiff::Timestamp;

use crate::FocusWatch;

#[derive(Default)]
pub struct FocusObserver {
    watching: Option<(FocusWatch, Receiver<SessionKey>)>,
}

impl Observer for FocusObserver {
    fn watch(&mut self, wake: Wake) {
        let (sender, seen) = mpsc::channel();
        let focus = FocusWatch::new(move |key| {
            if sender.send(key).is_ok() {
                wake();
            }
        });
        self.watching = Some((focus, seen));
    }

    fn observe(&mut self, sessions: &KnownSessions, _now: Timestamp) -> Vec<Finding> {
        let Some((focus, seen)) = &mut self.watching else { return Vec::new() };
        // Acknowledging ends the celebration, so a session that has only just finished is left until that is over.
        let is_unseen = |session: &&SessionStatus| {
            session.state() == SessionState::Done && session.view.urgency != Urgency::JustFinished
        };
        focus.follow(sessions.shown().iter().filter(is_unseen));
        seen.try_iter().map(Finding::Seen).collect()
    }
}
