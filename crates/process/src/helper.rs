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

    /// Returns at once. The program is ended if it outlasts this time, unless this process has ended first.
    pub fn leave_running_for(mut self, timeout: Duration) {
        let deadline = Instant::now() + timeout;
        let _ = thread::Builder::new().name("helper".into()).spawn(move || {
            while matches!(self.0.try_wait(), Ok(None)) && Instant::now() < deadline {
                thread::sleep(Duration::from_millis(500));
            }
        });
    }

    /// `None` if it still runs after this time. It looks less and less often, so a long wait costs little.
    pub fn wait_for(&mut self, timeout: Duration) -> Option<ExitStatus> {
        let began = Instant::now();
        loop {
            match self.0.try_wait().ok()? {
                None if began.elapsed() < timeout => thread::sleep(began.elapsed() / 8 + Duration::from_millis(2)),
                status => return status,
            }
        }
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

#[cfg(all(test, unix))]
mod tests {
    use std::io::{Read, Write};
    use std::process::Stdio;

    use super::*;

    fn cat() -> Helper {
        Helper::start(Command::new("cat").stdin(Stdio::piped()).stdout(Stdio::piped())).unwrap()
    }

    #[test]
    fn a_program_that_is_left_running_goes_on_until_its_time_is_up() {
        let mut helper = cat();
        let (mut input, mut output) = (helper.0.stdin.take().unwrap(), helper.0.stdout.take().unwrap());
        helper.leave_running_for(Duration::from_secs(600));
        input.write_all(b"later").unwrap();
        drop(input);
        let mut echoed = String::new();
        output.read_to_string(&mut echoed).unwrap();
        assert_eq!(echoed, "later");

        // Its input stays open, so its output ends only because it was ended.
        let mut helper = cat();
        let (_input, mut output) = (helper.0.stdin.take(), helper.0.stdout.take().unwrap());
        helper.leave_running_for(Duration::ZERO);
        assert_eq!(output.read(&mut [0]).unwrap(), 0);
    }
}
