//! macOS: the status item and the menu, on the main thread.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::rc::Rc;

use block2::RcBlock;
use codogotchi_render::handles::RawWindowHandle;
use objc2_core_foundation::{CFRunLoop, kCFRunLoopDefaultMode};
use tray_icon::menu::ContextMenu;

use super::{Event, Face, Post, watch_motion};
use crate::Limit;
use crate::menu::{Item, native};
use crate::platform::WindowHandle;

pub struct Services {
    tray: Rc<RefCell<native::Tray>>,
    _motion: mundy::Subscription,
}

impl Services {
    pub fn start(post: &Post) -> Self {
        native::forward_events(post);
        post.send(Event::Tray(true));
        post.send(Event::ReaderPossible);
        Self { tray: Rc::default(), _motion: watch_motion(post) }
    }

    pub fn show_tray(&mut self, face: Face) {
        let tray = Rc::clone(&self.tray);
        later(move || tray.borrow_mut().show(&face));
    }

    pub fn pop_up(&mut self, items: Vec<Item>, pet: Box<dyn WindowHandle>) -> Option<Vec<Item>> {
        later(move || {
            if let Ok(RawWindowHandle::AppKit(handle)) = pet.window_handle().map(|handle| handle.as_raw()) {
                // SAFETY: `pet` keeps the view, and the window that it is in, alive.
                unsafe { native::menu(&items).show_context_menu_for_nsview(handle.ns_view.as_ptr(), None) };
            }
        });
        None
    }
}

/// Runs outside winit's handler, which must not be entered again, and never while a menu is open.
fn later(work: impl Fn() + 'static) {
    let Some(run_loop) = CFRunLoop::current() else { return };
    // SAFETY: the mode is a constant string, and the block is copied and then run on this same thread.
    unsafe { run_loop.perform_block(kCFRunLoopDefaultMode.map(|mode| &**mode), Some(&RcBlock::new(work))) };
    run_loop.wake_up();
}

pub fn limits() -> Vec<Limit> {
    Vec::new()
}
