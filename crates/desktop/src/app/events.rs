//! What other threads have to tell the application.

use std::sync::mpsc::{self, Receiver, Sender};

use codogotchi_engine::{Action, ActionResult};
use codogotchi_platform::Waker;
use codogotchi_system::SystemEvent;

use crate::menu::MenuData;
use crate::pet::PetId;

pub enum Event {
    System(SystemEvent),
    MenuDataRead(Box<MenuData>),
    /// Any notice about the result is shown beside `pet`.
    ActionDone {
        action: Action,
        trigger: Trigger,
        pet: PetId,
        result: ActionResult,
    },
}

/// How the user asked for an action.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    /// Or the tray, or a screen reader.
    Menu,
    Click,
    Wheel,
}

/// Sends an event, and wakes the application.
#[derive(Clone)]
pub struct EventQueue {
    sender: Sender<Event>,
    waker: Waker,
}

impl EventQueue {
    pub fn open(waker: Waker) -> (Self, Receiver<Event>) {
        let (sender, events) = mpsc::channel();
        (Self { sender, waker }, events)
    }

    pub fn send(&self, event: Event) {
        if self.sender.send(event).is_ok() {
            (self.waker)();
        }
    }
}
