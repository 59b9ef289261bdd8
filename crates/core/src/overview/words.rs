//! The words that several views share.

use jiff::SignedDuration;

use crate::session::{SessionKey, Source};
use crate::text::first_letters;

/// In letters.
const SHORT_ID: usize = 12;

/// Who reports a session, as a heading.
pub(super) fn agent_name(key: &SessionKey) -> &str {
    match key.source() {
        Source::Agent(agent) => agent.title(),
        Source::Command => "Command",
        Source::Script if key.origin() == SessionKey::MANUAL => "Script",
        Source::Script => key.origin(),
    }
}

/// As much of a session's id as a view shows.
pub fn short_id(key: &SessionKey) -> String {
    first_letters(key.id(), SHORT_ID)
}

/// "5 s", "3 min", "1 h 20 min".
pub(super) fn length_of_time(length: SignedDuration) -> String {
    match length.as_secs().max(0) {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..3600 => format!("{} min", seconds / 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}

/// "1 session", "2 sessions".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
