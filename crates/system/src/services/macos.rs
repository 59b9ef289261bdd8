//! macOS: the status item and the menu, on the main thread.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::rc::Rc;

use block2::RcBlock;
use codogotchi_core::geometry::{Desktop, Point, Rect};
use codogotchi_platform::{Limit, WindowHandle};
use codogotchi_render::handles::RawWindowHandle;
use objc2::rc::Retained;
use objc2_core_foundation::{CFRunLoop, kCFRunLoopDefaultMode};
use tray_icon::menu::ContextMenu;
use tray_icon::menu::dpi::{LogicalPosition, Position};

use super::macos_reopen::ReopenDelegate;
use super::{Services, TrayBadge, TrayState, native_menu, watch_motion};
use crate::{EventSender, MenuItem, SystemEvent};

pub struct OsServices {
    tray: Rc<RefCell<native_menu::Tray>>,
    _motion: mundy::Subscription,
    _reopen: Option<Retained<ReopenDelegate>>,
}

impl OsServices {
    pub fn start(events: &EventSender) -> Self {
        native_menu::forward_events(events);
        events.send(SystemEvent::TrayAvailable(true));
        Self { tray: Rc::default(), _motion: watch_motion(events), _reopen: ReopenDelegate::install(events) }
    }
}

impl Services for OsServices {
    fn show_tray(&mut self, state: TrayState) {
        let badge = state.usual_badge();
        self.show_tray_with_badge(state, badge);
    }

    fn show_tray_with_badge(&mut self, state: TrayState, badge: TrayBadge) {
        let tray = Rc::clone(&self.tray);
        run_later(move || tray.borrow_mut().show(&state, badge));
    }

    fn pop_up(&mut self, items: Vec<MenuItem>, owner: Box<dyn WindowHandle>) -> Option<Vec<MenuItem>> {
        pop_up(items, owner, None);
        None
    }

    fn pop_up_at(
        &mut self,
        items: Vec<MenuItem>,
        owner: Box<dyn WindowHandle>,
        owner_frame: Rect<i32, Desktop>,
        corner: Point<i32, Desktop>,
    ) -> Option<Vec<MenuItem>> {
        // Half way down the view is the same place whether or not that is flipped. The menu moves up to fit the screen.
        let in_view = LogicalPosition::new(corner.x - owner_frame.min_x(), owner_frame.height() / 2);
        pop_up(items, owner, Some(in_view.into()));
        None
    }
}

/// With no position, at the pointer.
fn pop_up(items: Vec<MenuItem>, owner: Box<dyn WindowHandle>, position: Option<Position>) {
    run_later(move || {
        if let Ok(RawWindowHandle::AppKit(handle)) = owner.window_handle().map(|handle| handle.as_raw()) {
            // SAFETY: `owner` keeps the view, and the window that it is in, alive.
            unsafe { native_menu::menu(&items).show_context_menu_for_nsview(handle.ns_view.as_ptr(), position) };
        }
    });
}

/// Runs outside winit's handler, which must not be entered again, and never while a menu is open.
fn run_later(work: impl Fn() + 'static) {
    let Some(run_loop) = CFRunLoop::current() else { return };
    // SAFETY: the mode is a constant string, and the block is copied and then run on this same thread.
    unsafe { run_loop.perform_block(kCFRunLoopDefaultMode.map(|mode| &**mode), Some(&RcBlock::new(work))) };
    run_loop.wake_up();
}

pub fn limits() -> Vec<Limit> {
    vec![crate::notification::limit()]
}
