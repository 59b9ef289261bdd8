//! Looks at processes and the clock on a slow timer.

use std::collections::BTreeSet;
use std::io;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, SystemTime};

use super::{CHECK_EVERY, ProcessEvent};
use crate::ProcessId;

const CHECK_CLOCK_EVERY: Duration = Duration::from_secs(20);
const TOLERANCE: Duration = Duration::from_secs(2);

pub struct Waker(SyncSender<()>);

impl Waker {
    pub fn wake(&self) {
        let _ = self.0.try_send(());
    }
}

pub struct Waiter(Receiver<()>);

impl Waiter {
    pub fn new() -> io::Result<(Self, Waker)> {
        let (sender, receiver) = mpsc::sync_channel(1);
        Ok((Self(receiver), Waker(sender)))
    }

    pub fn track(&mut self, _followed: &BTreeSet<ProcessId>) {}

    pub fn wait(&mut self, followed: &BTreeSet<ProcessId>) -> Option<ProcessEvent> {
        let length = if followed.is_empty() { CHECK_CLOCK_EVERY } else { CHECK_EVERY };
        let began = SystemTime::now();
        let least = if self.0.recv_timeout(length).is_ok() { Duration::ZERO } else { length.saturating_sub(TOLERANCE) };
        let as_expected = began.elapsed().is_ok_and(|slept| (least..length + TOLERANCE).contains(&slept));
        (!as_expected).then_some(ProcessEvent::ClockJumped)
    }
}
