//! The ways by which an alert gets out.

use codogotchi_core::alert::{Alert, AlertKind};
use codogotchi_core::overview::NotificationText;
use codogotchi_store::{Config, Home};
use jiff::Timestamp;

use crate::{AlertError, command, ntfy, sound};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outlet {
    Sound,
    Notification,
    Command,
    Ntfy,
}

impl Outlet {
    pub const ALL: [Self; 4] = [Self::Sound, Self::Notification, Self::Command, Self::Ntfy];

    pub const fn title(self) -> &'static str {
        match self {
            Self::Sound => "Sound",
            Self::Notification => "Notification",
            Self::Command => "alert_command",
            Self::Ntfy => "ntfy",
        }
    }

    pub fn is_on(self, config: &Config) -> bool {
        match self {
            Self::Sound => config.alerts.sound.enabled,
            Self::Notification => config.notify_after.is_some(),
            Self::Command => !config.alerts.command.is_empty(),
            Self::Ntfy => config.alerts.ntfy.is_wanted(),
        }
    }

    /// Sends an alert of no session, whatever the switches and "Do not disturb" say. Blocks until it is out.
    pub fn try_out(self, home: &Home, config: &Config, kind: AlertKind) -> Result<(), AlertError> {
        self.deliver(home, config, &[Alert::trial(kind, Timestamp::now())], true)
    }

    /// `alerts` is a burst, the most urgent first. Blocks until it is out.
    pub(crate) fn deliver(
        self,
        home: &Home,
        config: &Config,
        alerts: &[Alert],
        is_trial: bool,
    ) -> Result<(), AlertError> {
        let (settings, now) = (&config.alerts, Timestamp::now());
        let Some((first, mut text)) = alerts.first().zip(NotificationText::for_phone(alerts, now)) else {
            return Ok(());
        };
        if is_trial {
            text = NotificationText::of_trial();
        }
        match self {
            Self::Sound => sound::play(home, &settings.sound, first.kind),
            Self::Notification => Ok(codogotchi_system::notify(&text.summary, &text.body)?),
            Self::Command => {
                let input = command::input(alerts, &text, is_trial, now);
                command::run(&settings.command, input, command::TIMEOUT, is_trial)
            }
            Self::Ntfy => ntfy::publish(&settings.ntfy, first.kind, &text),
        }
    }
}
