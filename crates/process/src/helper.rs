//! Runs a program in the background, with no terminal to prompt on, and no console window.

use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{io, thread};

use crate::detach;

/// Dropping it ends the program, if that still runs, and on Unix what the program started.
pub struct Helper(Child);

impl Helper {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        detach(command).spawn().map(Self)
    }

    pub fn child(&mut self) -> &mut Child {
        &mut self.0
    }

    /// For a program that has closed its output, and so is about to end.
    pub fn wait_until(&mut self, deadline: Instant) -> Option<ExitStatus> {
        loop {
            match self.0.try_wait().ok()? {
                None if Instant::now() < deadline => thread::sleep(Duration::from_millis(2)),
                status => return status,
            }
        }
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        // Until it is reaped, its number can be no other group's.
        #[cfg(unix)]
        if let Ok(None) = self.0.try_wait() {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        }
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
