//! Waiting for a condition, which tests do instead of sleeping.

use std::thread;
use std::time::{Duration, Instant};

/// It only ends a test that is failing, so it is long enough for a very busy machine.
pub const TIMEOUT: Duration = Duration::from_secs(120);
const POLL_INTERVAL: Duration = Duration::from_millis(10);
const MISSED_AFTER: Duration = Duration::from_secs(20);

/// The first `Some` that `read` gives.
#[track_caller]
pub fn wait_for<T>(what: &str, mut read: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + TIMEOUT;
    loop {
        if let Some(value) = read() {
            return value;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        thread::sleep(POLL_INTERVAL);
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}

/// As [`wait_for`], for something that shows only for some seconds after `cause`. If a slow machine has missed it, it
/// is caused again.
#[track_caller]
pub fn wait_for_brief<T>(what: &str, mut cause: impl FnMut(), mut read: impl FnMut() -> Option<T>) -> T {
    let mut caused_at: Option<Instant> = None;
    wait_for(what, || {
        if caused_at.is_none_or(|at| at.elapsed() > MISSED_AFTER) {
            cause();
            caused_at = Some(Instant::now());
        }
        read()
    })
}
