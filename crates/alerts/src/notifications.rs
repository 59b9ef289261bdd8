//! The desktop's notifications that are open, each for the alerts of one burst.

use std::time::{Duration, Instant};

use codogotchi_core::alert::{Alert, AlertKind};
use codogotchi_core::overview::NotificationText;
use codogotchi_system::OpenNotification;
use jiff::Timestamp;

use crate::Outlet;
use crate::failures::Failures;

/// Each has a thread, and on Linux a connection.
const MOST_OPEN: usize = 12;
/// How long a pet that is quitting waits for the desktop.
const WITHDRAWAL_TIMEOUT: Duration = Duration::from_secs(1);

/// Dropping it withdraws them all, since a click would no longer do anything.
#[derive(Default)]
pub struct Notifications {
    /// The oldest first.
    open: Vec<(Vec<Alert>, OpenNotification)>,
}

impl Notifications {
    pub fn show(&mut self, alerts: Vec<Alert>, on_click: impl Fn() + Send + Sync + 'static, failures: Failures) {
        let Some(text) = NotificationText::for_desktop(&alerts, Timestamp::now()) else { return };
        if self.open.len() >= MOST_OPEN {
            // A wait goes only if they are all waits.
            self.open.remove(self.open.iter().position(|(alerts, _)| !has_wait(alerts)).unwrap_or(0));
        }
        let on_shown = move |outcome: Result<(), _>| failures.note(Outlet::Notification, outcome.map_err(Into::into));
        let notification = OpenNotification::show(&text.summary, &text.body, has_wait(&alerts), on_click, on_shown);
        self.open.push((alerts, notification));
    }

    /// Withdraws each one of whose alerts none is left.
    pub fn keep_for(&mut self, is_open: impl Fn(&Alert) -> bool) {
        self.open.retain(|(alerts, _)| alerts.iter().any(&is_open));
    }

    pub fn withdraw_all(&mut self) {
        self.open.clear();
    }
}

impl Drop for Notifications {
    fn drop(&mut self) {
        let deadline = Instant::now() + WITHDRAWAL_TIMEOUT;
        for (_, notification) in self.open.drain(..) {
            notification.withdraw_by(deadline);
        }
    }
}

fn has_wait(alerts: &[Alert]) -> bool {
    alerts.iter().any(|alert| alert.kind == AlertKind::Asked)
}
