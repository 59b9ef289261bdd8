//! The rule for alerts: a session that waits, fails or finishes is shown, then sounded, then notified, then sent on.
//!
//! The views do the showing. An [`AlertTracker`] says when each later [`Step`] is due, and an [`AlertRecord`] keeps
//! any from being taken twice.

mod record;
mod rules;
mod settings;
mod tracker;

use jiff::Timestamp;

pub use self::record::AlertRecord;
pub use self::rules::{AlertRules, StepRule};
pub use self::settings::{AlertSettings, DoNotDisturb, KindSwitches, NtfySettings, SoundSettings};
pub use self::tracker::{AlertTracker, Burst, Presence};
use crate::event::Question;
use crate::session::SessionKey;

crate::named_enum! {
    /// The most urgent first.
    pub enum AlertKind as "kind of alert" {
        Asked = "asked",
        Failed = "failed",
        Finished = "finished",
    }
}

/// What follows the showing of an alert.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Sound,
    Notify,
    /// To `alert_command` and ntfy.
    Send,
}

impl Step {
    pub const ALL: [Self; 3] = [Self::Sound, Self::Notify, Self::Send];
}

/// Why a session needs you. It leaves this machine, so no public field holds a title, a prompt or a command.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Alert {
    pub key: SessionKey,
    pub kind: AlertKind,
    pub since: Timestamp,
    pub question: Option<Question>,
    pub turn_started_at: Option<Timestamp>,
    /// For the desktop's notification alone, since it can hold a title that the user gave.
    pub(crate) label: Option<String>,
    /// Where that may be shown.
    pub project: Option<String>,
    /// Where that may be shown.
    pub host: Option<String>,
    /// When the session stops being listed, if it ended with this outcome.
    pub unlisted_at: Option<Timestamp>,
}

impl Alert {
    /// One of no session, with which the user tries the settings.
    pub fn trial(kind: AlertKind, now: Timestamp) -> Self {
        Self {
            key: SessionKey::new(SessionKey::MANUAL, "trial"),
            kind,
            since: now,
            question: None,
            turn_started_at: None,
            label: None,
            project: Some("trial".to_owned()),
            host: None,
            unlisted_at: None,
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (&self.key, self.kind, self.since) == (&other.key, other.kind, other.since)
    }
}
