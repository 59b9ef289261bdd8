//! Counts for health the work that no hook here has counted: that of followed sessions, and that over links.

use std::thread;

use codogotchi_store::Home;
use jiff::{SignedDuration, Timestamp};

/// Older work was done while nothing watched, and the minute that would be counted now is not its.
const RECENT: SignedDuration = SignedDuration::from_secs(30);

#[derive(Default)]
pub struct ActiveMinutes {
    /// The minute of the newest work that was counted, from the Unix epoch.
    counted: Option<i64>,
}

impl ActiveMinutes {
    pub fn count(&mut self, home: &Home, worked_at: Timestamp, now: Timestamp) {
        let minute = worked_at.as_second().div_euclid(60);
        let is_recent = now.duration_since(worked_at).abs() < RECENT;
        if !is_recent || self.counted.is_some_and(|counted| (minute..=minute + 1).contains(&counted)) {
            return;
        }
        self.counted = Some(minute);
        // On a thread of its own, since it may wait for a lock.
        let home = home.clone();
        let count = move || {
            if let Err(error) = codogotchi_recorder::health::count_minute(&home, now) {
                log::warn!("{error}");
            }
        };
        if let Err(error) = thread::Builder::new().name("health".into()).spawn(count) {
            log::warn!("cannot start a thread to count health: {error}");
        }
    }
}
