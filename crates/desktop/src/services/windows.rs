//! Windows: the tray icon and the menu, on a thread of their own, because an open menu blocks its thread.
#![allow(unsafe_code)]

use std::os::windows::io::AsRawHandle;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{ptr, thread};

use tray_icon::menu::ContextMenu;
use windows_sys::Win32::System::Threading::GetThreadId;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DestroyWindow, DispatchMessageW, GetForegroundWindow, GetMessageW, MSG, PM_NOREMOVE, PeekMessageW,
    PostThreadMessageW, SetForegroundWindow, WM_APP, WS_EX_TOOLWINDOW, WS_POPUP,
};
use windows_sys::w;

use super::{Event, Face, Post, watch_motion};
use crate::Limit;
use crate::menu::{Item, native};
use crate::platform::WindowHandle;

/// An icon that is not removed stays in the tray until the pointer passes over it.
const TIME_TO_LEAVE: Duration = Duration::from_millis(500);

enum Order {
    Show(Face),
    PopUp(Vec<Item>),
    /// Dropped once the icon is gone.
    Leave(Sender<()>),
}

pub struct Services {
    orders: Sender<Order>,
    thread: u32,
    _motion: mundy::Subscription,
}

impl Services {
    pub fn start(post: &Post) -> Self {
        let (orders, inbox) = mpsc::channel();
        native::forward_events(post);
        let started = thread::Builder::new().name("tray".into()).spawn(move || serve(&inbox));
        // SAFETY: the handle is open for as long as `started` lives.
        let thread = started.as_ref().map_or(0, |thread| unsafe { GetThreadId(thread.as_raw_handle()) });
        post.send(Event::Tray(started.is_ok()));
        post.send(Event::ReaderPossible);
        Self { orders, thread, _motion: watch_motion(post) }
    }

    pub fn show_tray(&mut self, face: Face) {
        self.order(Order::Show(face));
    }

    pub fn pop_up(&mut self, items: Vec<Item>, _pet: Box<dyn WindowHandle>) -> Option<Vec<Item>> {
        self.order(Order::PopUp(items));
        None
    }

    fn order(&self, order: Order) {
        if self.orders.send(order).is_ok() {
            // SAFETY: the message carries no pointer.
            unsafe { PostThreadMessageW(self.thread, WM_APP, 0, 0) };
        }
    }
}

impl Drop for Services {
    fn drop(&mut self) {
        let (leaving, left) = mpsc::channel();
        self.order(Order::Leave(leaving));
        let _ = left.recv_timeout(TIME_TO_LEAVE);
    }
}

fn serve(orders: &Receiver<Order>) {
    let (mut tray, mut message) = (native::Tray::default(), MSG::default());
    loop {
        // A choice from the tray's menu arrives after it has closed, and must find that menu still there.
        // SAFETY: the pointer is to a local.
        if unsafe { PeekMessageW(&mut message, ptr::null_mut(), 0, 0, PM_NOREMOVE) } == 0 {
            for order in orders.try_iter() {
                match order {
                    Order::Show(face) => tray.show(&face),
                    Order::PopUp(items) => pop_up(&items),
                    Order::Leave(leaving) => return drop((tray, leaving)),
                }
            }
        }
        // SAFETY: the pointers are to a local, which the first call fills in.
        unsafe {
            if GetMessageW(&mut message, ptr::null_mut(), 0, 0) <= 0 {
                return;
            }
            DispatchMessageW(&message);
        }
    }
}

/// A menu closes on a click elsewhere only if its owner is in front, so the keyboard is borrowed and given back.
fn pop_up(items: &[Item]) {
    let none = ptr::null_mut();
    // SAFETY: the class is the system's, and the hidden window is made, used and destroyed here, on one thread.
    unsafe {
        let (earlier, class) = (GetForegroundWindow(), w!("STATIC"));
        let owner = CreateWindowExW(WS_EX_TOOLWINDOW, class, w!(""), WS_POPUP, 0, 0, 0, 0, none, none, none, none);
        if !owner.is_null() {
            native::menu(items).show_context_menu_for_hwnd(owner as isize, None);
            if GetForegroundWindow() == owner {
                SetForegroundWindow(earlier);
            }
            DestroyWindow(owner);
        }
    }
}

pub fn limits() -> Vec<Limit> {
    Vec::new()
}
