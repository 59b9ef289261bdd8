//! Looks at processes and the clock on a slow timer.

use std::collections::BTreeSet;
use std::io;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, SystemTime};

use super::{CHECK_EVERY, Notice};
use crate::ProcessId;

const CHECK_CLOCK_EVERY: Duration = Duration::from_secs(20);
const LATENESS: Duration = Duration::from_secs(2);

pub struct Bell(SyncSender<()>);

impl Bell {
    pub fn ring(&self) {
        let _ = self.0.try_send(());
    }
}

pub struct Waiter(Receiver<()>);

impl Waiter {
    pub fn new() -> io::Result<(Self, Bell)> {
        let (sender, receiver) = mpsc::sync_channel(1);
        Ok((Self(receiver), Bell(sender)))
    }

    pub fn hold(&mut self, _followed: &BTreeSet<ProcessId>) {}

    pub fn wait(&mut self, followed: &BTreeSet<ProcessId>) -> Option<Notice> {
        let length = if followed.is_empty() { CHECK_CLOCK_EVERY } else { CHECK_EVERY };
        let began = SystemTime::now();
        let least = if self.0.recv_timeout(length).is_ok() { Duration::ZERO } else { length.saturating_sub(LATENESS) };
        let as_expected = began.elapsed().is_ok_and(|slept| (least..length + LATENESS).contains(&slept));
        (!as_expected).then_some(Notice::ClockJumped)
    }
}
