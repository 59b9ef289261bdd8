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
use waiter::{Waiter, Waker};

/// For processes whose end the OS cannot signal.
const CHECK_EVERY: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ProcessEvent {
    Ended(ProcessId),
    /// The clock was set, or the machine woke from sleep, so every timer is wrong.
    ClockJumped,
}

enum Message {
    Follow(ProcessId),
    Forget(ProcessId),
    Quit,
}

pub struct ProcessWatcher {
    messages: Sender<Message>,
    waker: Waker,
}

impl ProcessWatcher {
    pub fn start(on_event: impl Fn(ProcessEvent) + Send + 'static) -> io::Result<Self> {
        let (messages, inbox) = mpsc::channel();
        let (waiter, waker) = Waiter::new()?;
        thread::Builder::new().name("process watcher".into()).spawn(move || run(waiter, &inbox, on_event))?;
        Ok(Self { messages, waker })
    }

    pub fn follow(&self, process: ProcessId) {
        self.send(Message::Follow(process));
    }

    pub fn forget(&self, process: ProcessId) {
        self.send(Message::Forget(process));
    }

    fn send(&self, message: Message) {
        if self.messages.send(message).is_ok() {
            self.waker.wake();
        }
    }
}

impl Drop for ProcessWatcher {
    fn drop(&mut self) {
        self.send(Message::Quit);
    }
}

fn run(mut waiter: Waiter, inbox: &Receiver<Message>, on_event: impl Fn(ProcessEvent)) {
    let mut followed = BTreeSet::new();
    loop {
        loop {
            match inbox.try_recv() {
                Ok(Message::Follow(process)) => _ = followed.insert(process),
                Ok(Message::Forget(process)) => _ = followed.remove(&process),
                Ok(Message::Quit) | Err(TryRecvError::Disconnected) => return,
                Err(TryRecvError::Empty) => break,
            }
        }
        // In this order: a process that is alive after its number was first tracked is the right one.
        waiter.track(&followed);
        let ended: Vec<_> = followed.extract_if(.., |process| process.liveness() == Liveness::Gone).collect();
        if ended.is_empty()
            && let Some(event) = waiter.wait(&followed)
        {
            on_event(event);
        }
        for process in ended {
            on_event(ProcessEvent::Ended(process));
        }
    }
}
