//! The user's settings for alerts.

use std::time::Duration;

use jiff::Timestamp;

use super::AlertKind;

/// All but the delay of notifications, which is older than the rest and has a field of its own.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AlertSettings {
    pub do_not_disturb: DoNotDisturb,
    /// A turn that finishes sooner is only shown.
    pub shortest_turn: Duration,
    pub sound: SoundSettings,
    pub notify_on: KindSwitches,
    pub send_on: KindSwitches,
    pub send_after: Duration,
    /// A program and its arguments, or nothing.
    pub command: Vec<String>,
    pub ntfy: NtfySettings,
}

impl Default for AlertSettings {
    fn default() -> Self {
        Self {
            do_not_disturb: DoNotDisturb::Off,
            shortest_turn: Duration::from_secs(5),
            sound: SoundSettings::default(),
            notify_on: KindSwitches::ALL,
            send_on: KindSwitches::ALL,
            send_after: Duration::from_secs(60),
            command: Vec::new(),
            ntfy: NtfySettings::default(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SoundSettings {
    pub enabled: bool,
    /// `None` is the bundled sounds.
    pub pack: Option<String>,
    /// In percent.
    pub volume: u8,
    pub kinds: KindSwitches,
    /// Whether a wait that is left sounds again.
    pub reminders: bool,
}

impl Default for SoundSettings {
    fn default() -> Self {
        Self { enabled: false, pack: None, volume: 75, kinds: KindSwitches::ALL, reminders: true }
    }
}

/// There is no default server, so nothing goes to one that the user has not named.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct NtfySettings {
    pub server: Option<String>,
    pub topic: Option<String>,
    pub token: Option<String>,
}

impl NtfySettings {
    /// Half a set-up counts, so that the user is told what it lacks.
    pub fn is_wanted(&self) -> bool {
        self.server.is_some() || self.topic.is_some()
    }
}

/// A switch for each kind of alert.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct KindSwitches {
    pub asked: bool,
    pub failed: bool,
    pub finished: bool,
}

impl KindSwitches {
    pub const ALL: Self = Self { asked: true, failed: true, finished: true };

    pub const fn is_on(self, kind: AlertKind) -> bool {
        match kind {
            AlertKind::Asked => self.asked,
            AlertKind::Failed => self.failed,
            AlertKind::Finished => self.finished,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DoNotDisturb {
    Off,
    Until(Timestamp),
    /// Until it is turned off.
    On,
}

impl DoNotDisturb {
    /// The same, or `Off` once its time is over.
    pub fn at(self, now: Timestamp) -> Self {
        match self {
            Self::Until(end) if end <= now => Self::Off,
            in_force => in_force,
        }
    }

    pub fn is_on(self, now: Timestamp) -> bool {
        self.at(now) != Self::Off
    }

    /// When it will end by itself.
    pub fn ends_at(self, now: Timestamp) -> Option<Timestamp> {
        if let Self::Until(end) = self.at(now) { Some(end) } else { None }
    }
}
