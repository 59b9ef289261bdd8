//! A thread that says when a process ends or the clock jumps.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod waiter;

use std::collections::BTreeSet;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::Duration;
use std::{io, thread};

use codogotchi_core::session::Liveness;

use crate::ProcessId;
use waiter::{Bell, Waiter};

/// For processes whose end the OS cannot signal.
const CHECK_EVERY: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Notice {
    Ended(ProcessId),
    /// The clock was set, or the machine woke from sleep, so every timer is wrong.
    ClockJumped,
}

enum Order {
    Follow(ProcessId),
    Forget(ProcessId),
    Quit,
}

pub struct Monitor {
    orders: Sender<Order>,
    bell: Bell,
}

impl Monitor {
    pub fn start(tell: impl Fn(Notice) + Send + 'static) -> io::Result<Self> {
        let (orders, inbox) = mpsc::channel();
        let (waiter, bell) = Waiter::new()?;
        thread::Builder::new().name("monitor".into()).spawn(move || run(waiter, &inbox, tell))?;
        Ok(Self { orders, bell })
    }

    pub fn follow(&self, process: ProcessId) {
        self.order(Order::Follow(process));
    }

    pub fn forget(&self, process: ProcessId) {
        self.order(Order::Forget(process));
    }

    fn order(&self, order: Order) {
        if self.orders.send(order).is_ok() {
            self.bell.ring();
        }
    }
}

impl Drop for Monitor {
    fn drop(&mut self) {
        self.order(Order::Quit);
    }
}

fn run(mut waiter: Waiter, inbox: &Receiver<Order>, tell: impl Fn(Notice)) {
    let mut followed = BTreeSet::new();
    loop {
        loop {
            match inbox.try_recv() {
                Ok(Order::Follow(process)) => _ = followed.insert(process),
                Ok(Order::Forget(process)) => _ = followed.remove(&process),
                Ok(Order::Quit) | Err(TryRecvError::Disconnected) => return,
                Err(TryRecvError::Empty) => break,
            }
        }
        // In this order: a process that is alive after its number was taken hold of is the right one.
        waiter.hold(&followed);
        let ended: Vec<_> = followed.extract_if(.., |process| process.liveness() == Liveness::Gone).collect();
        if !ended.is_empty() {
            ended.into_iter().for_each(|process| tell(Notice::Ended(process)));
        } else if waiter.wait(&followed) == Some(Notice::ClockJumped) {
            tell(Notice::ClockJumped);
        }
    }
}
