//! The words of the desktop notification about a long wait.

use jiff::Timestamp;

use super::ShownSession;
use crate::event::Question;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NotificationText {
    pub summary: String,
    pub body: String,
}

impl NotificationText {
    /// Names the first of these waiting sessions, and counts the others.
    pub fn of_waits(sessions: &[ShownSession], now: Timestamp) -> Option<Self> {
        let (first, others) = sessions.split_first()?;
        let agent = first.subject();
        // The system keeps its notifications.
        let name = first.without_generated_title().label_or(agent, 60);
        let host = first.host.map(|host| format!(" on {host}")).unwrap_or_default();
        let summary = match others.len() {
            0 => format!("{name}{host} needs you"),
            others => format!("{name}{host} and {others} more need you"),
        };
        let waited = match now.duration_since(first.view.alert?).as_secs() {
            seconds @ ..60 => format!("{seconds} s"),
            seconds => format!("{} min", seconds / 60),
        };
        let wanted = if first.view.question == Some(Question::Approval) { "an approval" } else { "an answer" };
        Some(Self { summary, body: format!("{agent} has waited {waited} for {wanted}.") })
    }
}
