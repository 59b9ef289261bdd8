//! Sleeps on process descriptors and a timer that clock changes cancel, so it never wakes for nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::os::fd::OwnedFd;

use rustix::event::{EventfdFlags, PollFd, PollFlags, Timespec, eventfd, poll};
use rustix::process::{Pid, PidfdFlags, pidfd_open};
use rustix::time::{Itimerspec, TimerfdClockId, TimerfdFlags, TimerfdTimerFlags, timerfd_create, timerfd_settime};

use super::{CHECK_EVERY, ProcessEvent};
use crate::ProcessId;

/// Leaves descriptors for the rest of the program. Further processes are checked on a timer.
const MOST_DESCRIPTORS: usize = 256;

pub struct Waker(OwnedFd);

impl Waker {
    pub fn wake(&self) {
        let _ = rustix::io::write(&self.0, &1_u64.to_ne_bytes());
    }
}

pub struct Waiter {
    wake_event: OwnedFd,
    clock: Option<OwnedFd>,
    /// `None` where the kernel gives no descriptor, or one has fired too early to be of use.
    processes: BTreeMap<ProcessId, Option<OwnedFd>>,
}

impl Waiter {
    pub fn new() -> io::Result<(Self, Waker)> {
        let wake_event = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?;
        let waker = Waker(wake_event.try_clone()?);
        Ok((Self { wake_event, clock: clock_change_timer(), processes: BTreeMap::new() }, waker))
    }

    pub fn track(&mut self, followed: &BTreeSet<ProcessId>) {
        self.processes.retain(|process, _| followed.contains(process));
        for process in followed {
            let has_room = self.processes.len() < MOST_DESCRIPTORS;
            let pid = i32::try_from(process.pid).ok().and_then(Pid::from_raw).filter(|_| has_room);
            self.processes.entry(process.clone()).or_insert_with(|| pidfd_open(pid?, PidfdFlags::empty()).ok());
        }
    }

    pub fn wait(&mut self, _followed: &BTreeSet<ProcessId>) -> Option<ProcessEvent> {
        let needs_timer = self.processes.values().any(Option::is_none);
        let timeout = if needs_timer { Timespec::try_from(CHECK_EVERY).ok() } else { None };
        let descriptors = self.processes.values().flatten().chain([&self.wake_event]).chain(&self.clock);
        let mut polled: Vec<_> = descriptors.map(|descriptor| PollFd::new(descriptor, PollFlags::IN)).collect();
        if poll(&mut polled, timeout.as_ref()).is_err_and(|error| error != rustix::io::Errno::INTR) {
            std::thread::sleep(CHECK_EVERY);
        }
        let fired: Vec<_> = polled.iter().map(|descriptor| !descriptor.revents().is_empty()).collect();
        let held = self.processes.values_mut().filter(|descriptor| descriptor.is_some());
        for (descriptor, &has_fired) in held.zip(&fired) {
            if has_fired {
                *descriptor = None;
            }
        }
        let _ = rustix::io::read(&self.wake_event, &mut [0; 8]);
        if self.clock.is_some() && fired.last() == Some(&true) {
            self.clock = clock_change_timer();
            return Some(ProcessEvent::ClockJumped);
        }
        None
    }
}

/// A timer that never expires, but becomes readable when the clock is set or the machine resumes.
fn clock_change_timer() -> Option<OwnedFd> {
    let timer = timerfd_create(TimerfdClockId::Realtime, TimerfdFlags::CLOEXEC).ok()?;
    let at = |tv_sec| Timespec { tv_sec, tv_nsec: 0 };
    let never = Itimerspec { it_interval: at(0), it_value: at(i64::MAX) };
    timerfd_settime(&timer, TimerfdTimerFlags::ABSTIME | TimerfdTimerFlags::CANCEL_ON_SET, &never).ok()?;
    Some(timer)
}
