//! The orders in which sessions are listed. Each function gives a key to sort by.

use std::cmp::Reverse;

use jiff::Timestamp;

use super::{SessionState, ShownSession};
use crate::session::{SessionKey, Urgency, View};

pub type UrgencyRank = (Reverse<(Urgency, bool, Timestamp)>, SessionKey);

/// The session that drives the animation comes first. `status` lists them so.
pub fn by_urgency(key: &SessionKey, view: &View) -> UrgencyRank {
    (Reverse((view.urgency, view.needs_you, view.updated_at)), key.clone())
}

/// For those that need you: the waiting, the failed and then the finished, each with the longest first.
/// Bubbles list them so.
pub fn by_need(view: &View) -> (SessionState, Option<Timestamp>) {
    (SessionState::of(view, false), view.alert)
}

/// As [`by_need`], with the waits that were acknowledged after those that were not.
/// `jump` visits them so, and bars and the tray name the first.
pub fn by_turn(view: &View) -> (SessionState, bool, Option<Timestamp>) {
    (SessionState::of(view, false), !view.needs_you, view.alert)
}

/// For the marks and the card: as [`by_need`], and then the rest in an order that does not change as they work,
/// so that nothing moves from under the pointer.
pub fn by_state<'a>(session: &ShownSession<'a>) -> (SessionState, Option<Timestamp>, &'a SessionKey) {
    (session.state(), session.view.alert, session.key)
}
