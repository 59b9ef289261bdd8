//! Follows the pointer, so that a panel takes clicks only while it is over a solid pixel.

use std::rc::Rc;
use std::time::Instant;

use block2::RcBlock;
use codogotchi_core::geometry::{Desktop, Point};
use objc2::rc::Retained;
use objc2::runtime::AnyObject;
use objc2_app_kit::{NSEvent, NSEventMask};

use super::panel::Panel;
use super::rules::{Watch, rest};
use crate::interface::{Input, PointerAction, Waker};

pub struct Lookout {
    epoch: Instant,
    waker: Waker,
    watch: Watch,
    monitor: Option<Monitor>,
    last_seen: Point<f64, Desktop>,
    /// Where the pointer was when the application asked to hear of its next move.
    awaited_from: Option<Point<f64, Desktop>>,
    inputs: Vec<Input>,
}

impl Lookout {
    pub fn new(waker: Waker) -> Self {
        Self {
            epoch: Instant::now(),
            waker,
            watch: Watch::Off,
            monitor: None,
            last_seen: Point::zero(),
            awaited_from: None,
            inputs: Vec::new(),
        }
    }

    pub fn await_pointer(&mut self, pointer: Point<f64, Desktop>) {
        self.awaited_from.get_or_insert(pointer);
    }

    pub fn take_input(&mut self) -> Vec<Input> {
        std::mem::take(&mut self.inputs)
    }

    /// Runs after every step, so it also notices a pet that moves under a still pointer. Returns when to run again.
    pub fn look(&mut self, panels: &[Rc<Panel>], pointer: Point<f64, Desktop>) -> Option<Instant> {
        if self.awaited_from.take_if(|from| *from != pointer).is_some() {
            self.inputs.push(Input::PointerMovedElsewhere);
        }
        // A press stays with the window that it began on, ours or another's.
        if NSEvent::pressedMouseButtons() == 0 {
            for panel in panels.iter().filter(|panel| panel.follow(pointer)) {
                let action = if panel.takes_pointer() { PointerAction::Moved } else { PointerAction::Left };
                self.inputs.push(Input::Pointer { surface: panel.id, at: pointer, action });
            }
        }
        if !self.inputs.is_empty() {
            (self.waker)();
        }

        let frames = || panels.iter().filter_map(|panel| panel.target());
        let (now, is_needed) = (self.epoch.elapsed(), self.awaited_from.is_some() || frames().next().is_some());
        let watch = self.watch.next(now, is_needed, pointer != self.last_seen, rest(frames(), pointer));
        if std::mem::replace(&mut self.watch, watch) != watch || watch == Watch::Listening {
            self.last_seen = pointer;
        }
        let earlier = self.monitor.take();
        match watch {
            Watch::Off => {}
            Watch::Listening => self.monitor = earlier.or_else(|| Monitor::install(self.waker.clone())),
            Watch::Resting(until) => return Some(self.epoch + until),
        }
        None
    }
}

/// Wakes the loop for the mouse's events in other apps. Unlike those of keys, these need no permission.
struct Monitor(Retained<AnyObject>);

impl Monitor {
    fn install(waker: Waker) -> Option<Self> {
        let events = NSEventMask::MouseMoved
            | NSEventMask::LeftMouseDragged
            | NSEventMask::LeftMouseUp
            | NSEventMask::RightMouseUp
            | NSEventMask::OtherMouseUp;
        NSEvent::addGlobalMonitorForEventsMatchingMask_handler(events, &RcBlock::new(move |_| waker())).map(Self)
    }
}

impl Drop for Monitor {
    fn drop(&mut self) {
        // SAFETY: this is the object that AppKit gave, and it is removed only here.
        unsafe { NSEvent::removeMonitor(&self.0) };
    }
}
