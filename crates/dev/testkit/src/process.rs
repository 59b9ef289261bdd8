//! The programs that a test starts: one that is running, and the outcome of one that has ended.

use std::io::{self, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;

#[cfg(unix)]
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};

use crate::wait::wait_for;

/// What a pipe takes on every system before anyone reads it.
const PIPE_ROOM: usize = 4000;

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// Runs a command to its end with this standard input.
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        // The hook gives up on input that comes late, so as much as fits is there before the program starts.
        let (reader, mut writer) = io::pipe().expect("a pipe");
        let (first, rest) = input.split_at(input.len().min(PIPE_ROOM));
        writer.write_all(first).expect("room in a new pipe");
        let started = command.stdin(reader).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let child = started.unwrap_or_else(|error| panic!("{command:?} did not start: {error}"));
        // This closes our copy of the reader, or writing to a program that has ended would block.
        command.stdin(Stdio::null());
        let output = thread::scope(|scope| {
            // A program may exit without reading.
            scope.spawn(move || writer.write_all(rest));
            child.wait_with_output().expect("the child's output")
        });
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

/// A child that is ended when the test is.
pub struct Running(pub Child);

impl Running {
    /// Starts a program that the tests need from the system.
    #[track_caller]
    pub fn tool(command: &mut Command) -> Self {
        match command.spawn() {
            Ok(child) => Self(child),
            Err(error) => panic!("cannot start {:?} ({error}); `cargo xtask test` installs it", command.get_program()),
        }
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        wait_for("the program to end", || self.0.try_wait().unwrap())
    }
}

#[cfg(unix)]
impl Running {
    /// Returns once all its threads have stopped, which is later than the signal is sent.
    pub fn suspend(&self) {
        let pid = Pid::from_child(&self.0);
        kill_process(pid, Signal::STOP).unwrap();
        waitid(WaitId::Pid(pid), WaitIdOptions::STOPPED).unwrap();
    }

    pub fn resume(&self) {
        kill_process(Pid::from_child(&self.0), Signal::CONT).unwrap();
    }
}

/// One thread of a running program.
#[cfg(target_os = "linux")]
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Thread {
    pub name: String,
    /// It waits for an event, and not for the processor or the disk.
    pub is_asleep: bool,
    pub wake_ups: u64,
}

#[cfg(target_os = "linux")]
impl Running {
    /// The main thread is the first.
    pub fn threads(&self) -> Vec<Thread> {
        let read = |folder: std::fs::DirEntry| {
            let status = std::fs::read_to_string(folder.path().join("status")).ok()?;
            let field = |key| status.lines().find_map(|line| line.strip_prefix(key)).map(str::trim);
            Some(Thread {
                name: field("Name:")?.to_owned(),
                is_asleep: field("State:")?.starts_with('S'),
                wake_ups: field("voluntary_ctxt_switches:")?.parse().ok()?,
            })
        };
        std::fs::read_dir(format!("/proc/{}/task", self.0.id())).unwrap().flatten().filter_map(read).collect()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
