//! The application's only source of time.

use std::time::{Duration, Instant};

use jiff::Timestamp;

pub trait Clock {
    /// Monotonic time since the start, for animation and timers.
    fn elapsed(&self) -> Duration;

    /// Wall time, for the ages of sessions.
    fn wall_time(&self) -> Timestamp;

    /// When [`Self::elapsed`] reaches this. `None` if it never will.
    fn instant_at(&self, elapsed: Duration) -> Option<Instant>;
}

pub struct SystemClock {
    started: Instant,
}

impl SystemClock {
    pub fn start() -> Self {
        Self { started: Instant::now() }
    }
}

impl Clock for SystemClock {
    fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    fn wall_time(&self) -> Timestamp {
        Timestamp::now()
    }

    fn instant_at(&self, elapsed: Duration) -> Option<Instant> {
        self.started.checked_add(elapsed)
    }
}
