//! Going to a session's terminal, and noticing when the user has gone there unaided. Both are too slow for this thread.

use std::sync::{Arc, mpsc};
use std::thread;

use codogotchi_core::session::Urgency;
use codogotchi_engine::{SessionStatus, Sessions};
use codogotchi_jump::{FocusWatch, Outcome, Whereabouts};
use codogotchi_overlay::Mark;
use codogotchi_store::sessions::SessionKey;

use super::wording::mark;
use crate::platform::Waker;

pub enum Report {
    Seen(SessionKey),
    NotFound(Whereabouts),
}

pub struct Errands {
    report: Arc<dyn Fn(Report) + Send + Sync>,
    reports: mpsc::Receiver<Report>,
    focus: FocusWatch,
}

impl Errands {
    pub fn new(waker: Waker) -> Self {
        let (sender, reports) = mpsc::channel();
        let report = Arc::new(move |report| sender.send(report).map_or((), |()| waker()));
        let on_focus = Arc::clone(&report);
        Self { report, reports, focus: FocusWatch::new(move |key| on_focus(Report::Seen(key))) }
    }

    /// Acknowledging ends the celebration, so a session that has only just finished is left until that is over.
    pub fn follow(&mut self, sessions: &Sessions) {
        let is_unseen =
            |session: &&SessionStatus| mark(session) == Mark::Done && session.view.urgency != Urgency::JustFinished;
        self.focus.follow(sessions.iter().filter(is_unseen));
    }

    pub fn jump(&self, session: &SessionStatus) {
        let (session, report) = (session.clone(), Arc::clone(&self.report));
        let started = thread::Builder::new().name("errand".into()).spawn(move || {
            if let Outcome::Elsewhere(whereabouts) = codogotchi_jump::jump(&session) {
                report(Report::NotFound(whereabouts));
            }
        });
        if let Err(error) = started {
            log::warn!("cannot start a thread to find the session's terminal: {error}");
        }
    }

    pub fn take_reports(&self) -> Vec<Report> {
        self.reports.try_iter().collect()
    }
}
