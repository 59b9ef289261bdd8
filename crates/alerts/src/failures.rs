//! Reports that an outlet fails: once, and not again until it has worked or the settings have changed.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{AlertError, Outlet};

/// Copies share what has been reported.
#[derive(Clone)]
pub struct Failures {
    reported: Arc<Mutex<BTreeSet<Outlet>>>,
    /// Nobody watches the window's log, so there a failure is also a notification.
    notifies: bool,
}

impl Failures {
    pub fn new(notifies: bool) -> Self {
        Self { reported: Arc::default(), notifies }
    }

    /// It may block, so it belongs on the thread that made the attempt.
    pub fn note(&self, outlet: Outlet, outcome: Result<(), AlertError>) {
        let Err(error) = outcome else {
            self.reported().remove(&outlet);
            return;
        };
        if !self.reported().insert(outlet) {
            return;
        }
        log::warn!("{error}");
        if self.notifies && outlet != Outlet::Notification {
            // It names no path or server, since the user may be presenting.
            let summary = format!("Codogotchi's alerts: {} does not work", outlet.title());
            let body = "The command `codogotchi alert test` says why.";
            codogotchi_system::notify(&summary, body).unwrap_or_else(|error| log::debug!("{error}"));
        }
    }

    pub fn forget(&self) {
        self.reported().clear();
    }

    fn reported(&self) -> MutexGuard<'_, BTreeSet<Outlet>> {
        self.reported.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
