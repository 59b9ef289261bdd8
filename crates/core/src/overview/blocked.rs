//! Blocked sessions, which every view keeps until they are answered or dismissed.

use super::{Overview, ShownSession, order};
use crate::activity::Activity;
use crate::session::View;

impl View {
    /// A request of its is open, whether or not the user has acknowledged that.
    pub fn is_blocked(&self) -> bool {
        self.activity == Activity::WaitingForInput
    }

    /// Whether it has a place in the tray and in bars, and a turn in `jump`.
    pub fn is_blocked_or_needs_you(&self) -> bool {
        self.is_blocked() || self.needs_you
    }
}

impl ShownSession<'_> {
    /// The user has acknowledged its request, but not answered it.
    pub fn is_still_blocked(&self) -> bool {
        self.view.is_blocked() && !self.view.needs_you
    }
}

impl<'a> Overview<'a> {
    /// In the order of [`order::by_turn`].
    pub fn blocked_or_needing_you(&self) -> Vec<ShownSession<'a>> {
        let mut sessions: Vec<_> =
            self.sessions.iter().filter(|it| it.view.is_blocked_or_needs_you()).copied().collect();
        sessions.sort_by_key(|session| order::by_turn(session.view));
        sessions
    }
}
