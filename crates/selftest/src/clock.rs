//! The time that the checks wait by, and word of Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{io, thread};

use signal_hook::consts::{SIGINT, SIGTERM};

/// Between two looks at the desktop.
pub const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub trait Clock {
    /// Since the self-test began.
    fn elapsed(&self) -> Duration;

    fn sleep(&self, length: Duration);

    fn is_interrupted(&self) -> bool;
}

pub struct SystemClock {
    began: Instant,
    is_interrupted: Arc<AtomicBool>,
}

impl SystemClock {
    /// From now on Ctrl-C only sets a flag, since ending at once could leave a mouse button down.
    pub fn start() -> io::Result<Self> {
        let is_interrupted = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            // A second one does end it.
            signal_hook::flag::register_conditional_shutdown(signal, 1, Arc::clone(&is_interrupted))?;
            signal_hook::flag::register(signal, Arc::clone(&is_interrupted))?;
        }
        Ok(Self { began: Instant::now(), is_interrupted })
    }
}

impl Clock for SystemClock {
    fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    fn sleep(&self, length: Duration) {
        thread::sleep(length);
    }

    fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }
}
