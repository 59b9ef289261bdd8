//! Tells the engine when the user has come to a finished session's terminal unaided.

use std::sync::mpsc::{self, Receiver};

use codogotchi_core::overview::SessionState;
use codogotchi_core::session::{SessionKey, Urgency};
use codogotchi_engine::{Finding, KnownSessions, Observer, SessionStatus, Wake};
use jiff::Timestamp;

use crate::FocusWatch;

type Alert = (SessionKey, Option<Timestamp>);

#[derive(Default)]
pub struct FocusObserver {
    watching: Option<(FocusWatch, Receiver<Alert>)>,
    /// Seen, but not yet reported.
    seen: Vec<Alert>,
}

impl Observer for FocusObserver {
    fn watch(&mut self, wake: Wake) {
        let (sender, seen) = mpsc::channel();
        let focus = FocusWatch::reporting_sessions(move |session| {
            if sender.send(alert(session)).is_ok() {
                wake();
            }
        });
        self.watching = Some((focus, seen));
    }

    fn observe(&mut self, sessions: &KnownSessions, _now: Timestamp) -> Vec<Finding> {
        let Some((focus, newly_seen)) = &mut self.watching else { return Vec::new() };
        let shown = sessions.shown();
        let finished: Vec<_> =
            shown.blocked_or_needing_you().filter(|session| session.state() == SessionState::Done).collect();
        focus.follow(finished.iter().copied());

        let mut findings = Vec::new();
        for seen in std::mem::take(&mut self.seen).into_iter().chain(newly_seen.try_iter()) {
            match finished.iter().find(|session| alert(session) == seen) {
                // Acknowledging would end the celebration, so that is played out first.
                Some(session) if session.view.urgency == Urgency::JustFinished => self.seen.push(seen),
                Some(_) => findings.push(Finding::Seen(seen.0)),
                // It has moved on, perhaps to a request that nobody has seen.
                None => {}
            }
        }
        findings
    }
}

fn alert(session: &SessionStatus) -> Alert {
    (session.key.clone(), session.view.alert)
}
