//! Follows the pointer, so that a surface takes clicks only while it is over a solid pixel.

use std::rc::Rc;
use std::time::Instant;

use block2::RcBlock;
use codogotchi_core::geometry::{Desktop, Point};
use objc2::rc::Retained;
use objc2::runtime::AnyObject;
use objc2_app_kit::{NSEvent, NSEventMask};

use super::surface::SurfaceState;
use super::tracking_schedule::{Tracking, safe_pause};
use crate::interface::{Input, PointerAction, SurfaceId, Waker};

pub struct PointerTracker {
    epoch: Instant,
    waker: Waker,
    tracking: Tracking,
    hook: Option<MouseEventHook>,
    last_seen: Point<f64, Desktop>,
    /// Where the pointer was when the application asked to hear of its next move.
    awaited_from: Option<Point<f64, Desktop>>,
    /// The surfaces that took the pointer at the last update.
    entered: Vec<SurfaceId>,
    inputs: Vec<Input>,
}

impl PointerTracker {
    pub fn new(waker: Waker) -> Self {
        Self {
            epoch: Instant::now(),
            waker,
            tracking: Tracking::Off,
            hook: None,
            last_seen: Point::zero(),
            awaited_from: None,
            entered: Vec::new(),
            inputs: Vec::new(),
        }
    }

    pub fn await_pointer(&mut self, pointer: Point<f64, Desktop>) {
        self.awaited_from.get_or_insert(pointer);
    }

    pub fn take_input(&mut self) -> Vec<Input> {
        std::mem::take(&mut self.inputs)
    }

    /// Runs after every step, so it also notices a surface that moves under a still pointer. Returns when to run again.
    pub fn update(&mut self, surfaces: &[Rc<SurfaceState>], pointer: Point<f64, Desktop>) -> Option<Instant> {
        if self.awaited_from.take_if(|from| *from != pointer).is_some() {
            self.inputs.push(Input::PointerMovedElsewhere);
        }
        for closed in self.entered.drain(..).filter(|id| surfaces.iter().all(|surface| surface.id != *id)) {
            self.inputs.push(Input::Pointer { surface: closed, at: pointer, action: PointerAction::Left });
        }
        // A press stays with the window that it began on, ours or another's.
        if NSEvent::pressedMouseButtons() == 0 {
            for surface in surfaces {
                if surface.update_click_through(pointer) {
                    let action = if surface.takes_pointer() { PointerAction::Moved } else { PointerAction::Left };
                    self.inputs.push(Input::Pointer { surface: surface.id, at: pointer, action });
                }
            }
        }
        self.entered.extend(surfaces.iter().filter(|surface| surface.takes_pointer()).map(|surface| surface.id));
        if !self.inputs.is_empty() {
            (self.waker)();
        }

        let frames = || surfaces.iter().filter_map(|surface| surface.clickable_frame());
        let is_needed = self.awaited_from.is_some() || frames().next().is_some();
        let has_moved = pointer != self.last_seen;
        let tracking = self.tracking.next(self.epoch.elapsed(), is_needed, has_moved, safe_pause(frames(), pointer));
        if tracking != self.tracking || tracking == Tracking::Listening {
            self.last_seen = pointer;
        }
        self.tracking = tracking;
        let earlier = self.hook.take();
        match tracking {
            Tracking::Off => {}
            Tracking::Listening => self.hook = earlier.or_else(|| MouseEventHook::install(self.waker.clone())),
            Tracking::PausedUntil(until) => return Some(self.epoch + until),
        }
        None
    }
}

/// Wakes the loop for the mouse's events in other apps. Unlike those of keys, these need no permission.
struct MouseEventHook(Retained<AnyObject>);

impl MouseEventHook {
    fn install(waker: Waker) -> Option<Self> {
        let events = NSEventMask::MouseMoved
            | NSEventMask::LeftMouseDragged
            | NSEventMask::LeftMouseUp
            | NSEventMask::RightMouseUp
            | NSEventMask::OtherMouseUp;
        NSEvent::addGlobalMonitorForEventsMatchingMask_handler(events, &RcBlock::new(move |_| waker())).map(Self)
    }
}

impl Drop for MouseEventHook {
    fn drop(&mut self) {
        // SAFETY: this is the object that AppKit gave, and it is removed only here.
        unsafe { NSEvent::removeMonitor(&self.0) };
    }
}
