//! A self-test that is held between two checks, so that a test can break something at a known moment.
//!
//! It prints a line after each check. Its output is a full pipe, from which one line's room is freed at a time.

use std::fs;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::process::Stdio;

use codogotchi_testkit::{Running, Sandbox, wait_until};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::process::{Pid, Signal, kill_process};

use super::{Report, assert_nothing_is_left, command};

const FIRST_CHECKS: [&str; 9] =
    ["start", "on_top", "transparency", "blending", "clear_click", "solid_click", "drag", "hook", "menu"];

pub struct Paused<'a> {
    sandbox: &'a Sandbox,
    process: Running,
    output: PipeReader,
}

impl<'a> Paused<'a> {
    pub fn after(check: &str, sandbox: &'a Sandbox) -> Self {
        let (mut output, mut input) = io::pipe().unwrap();
        // Each write is then a packet, which takes one of the pipe's places whatever its length.
        fcntl_setfl(&input, OFlags::DIRECT).unwrap();
        while !is_full(&input) {
            input.write_all(b"\n").unwrap();
        }
        let process = Running::tool(command(sandbox).stdin(Stdio::null()).stdout(input.try_clone().unwrap()));
        for _ in 0..FIRST_CHECKS.iter().position(|&name| name == check).unwrap() {
            assert!(output.read(&mut [0; 4096]).unwrap() > 0);
            wait_until("the self-test's next line", || is_full(&input));
        }
        let waits_in = format!("/proc/{}/wchan", process.0.id());
        wait_until("the self-test to be held", || fs::read_to_string(&waits_in).unwrap().contains("pipe_w"));
        Self { sandbox, process, output }
    }

    /// The process of the pet under test.
    pub fn pet(&self) -> u32 {
        let pet =
            |&pid: &u32| fs::read_to_string(format!("/proc/{pid}/cmdline")).is_ok_and(|it| it.contains("\0run\0"));
        let pid = self.process.0.id();
        let children = fs::read_to_string(format!("/proc/{pid}/task/{pid}/children")).unwrap();
        children.split_whitespace().map(|pid| pid.parse().unwrap()).find(pet).expect("a pet")
    }

    pub fn signal_pet(&self, signal: Signal) {
        kill_process(Pid::from_raw(self.pet() as i32).unwrap(), signal).unwrap();
    }

    pub fn interrupt(&self) {
        kill_process(Pid::from_child(&self.process.0), Signal::INT).unwrap();
    }

    /// Lets it run to its end, and returns its exit code.
    pub fn release(mut self) -> Option<i32> {
        io::copy(&mut self.output, &mut io::sink()).unwrap();
        let code = self.process.wait_for_exit().code();
        assert_nothing_is_left(self.sandbox);
        code
    }

    pub fn finish(self) -> Report {
        let sandbox = self.sandbox;
        Report::read(sandbox, self.release())
    }
}

fn is_full(pipe: &PipeWriter) -> bool {
    poll(&mut [PollFd::new(pipe, PollFlags::OUT)], Some(&Timespec::default())).unwrap() == 0
}
