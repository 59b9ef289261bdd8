//! The state in words for the tray and screen readers, and which alerts have been announced.

use std::collections::HashSet;

use codogotchi_core::overview::{Overview, SessionState, ShownSession, TrayLine, needs_you_sentence};
use codogotchi_core::session::SessionKey;
use codogotchi_files::plain_text;
use codogotchi_system::{Announcement, TrayBadge};
use jiff::Timestamp;

type Alert = (SessionKey, Option<Timestamp>);

#[derive(Default)]
pub struct Announcer {
    pub state: String,
    /// Blocked sessions count, acknowledged or not.
    pub who_needs_you: Option<String>,
    pub badge: TrayBadge,
    pub sessions: Vec<TrayLine>,
    /// Of the newest alert, while that lasts.
    pub announcement: Option<Announcement>,
    announced: HashSet<Alert>,
    /// The announced alert and its sentence. If the sentence changes, as when names are hidden, it is withdrawn.
    subject: Option<(Alert, Option<String>)>,
    count: u64,
    has_missed: bool,
}

impl Announcer {
    /// Whether any session is not yet acknowledged, or any outcome was missed.
    pub fn has_alerts(&self) -> bool {
        self.has_missed || !self.announced.is_empty()
    }

    pub fn follow(&mut self, overview: &Overview) {
        let needing_you = overview.needing_you();
        let new: Vec<_> = needing_you.iter().copied().filter(|it| !self.announced.contains(&alert(it))).collect();
        self.announced = needing_you.iter().map(alert).collect();
        let subject_of = |session: &ShownSession| (alert(session), sentence(&[*session]));
        if let Some(text) = sentence(&new) {
            self.count += 1;
            self.subject = new.first().map(subject_of);
            self.announcement = Some(Announcement { number: self.count, text });
        } else if let Some(subject) = &self.subject
            && needing_you.iter().find(|it| alert(it) == subject.0).map(subject_of).as_ref() != Some(subject)
        {
            self.subject = None;
            self.announcement = None;
        }
        self.has_missed = !overview.missed().is_empty();
        let in_turn = overview.blocked_or_needing_you();
        self.who_needs_you = sentence(&in_turn);
        self.badge = in_turn.first().map_or(TrayBadge::None, badge);
        self.sessions = overview.tray_lines();
        self.state = plain_text(&overview.spoken_state());
    }
}

fn badge(session: &ShownSession) -> TrayBadge {
    match session.state() {
        SessionState::Waiting => TrayBadge::Blocked,
        SessionState::Failed => TrayBadge::Failed,
        _ => TrayBadge::Finished,
    }
}

fn alert(session: &ShownSession) -> Alert {
    (session.key().clone(), session.alert())
}

fn sentence(sessions: &[ShownSession]) -> Option<String> {
    needs_you_sentence(sessions).map(|sentence| plain_text(&sentence))
}
