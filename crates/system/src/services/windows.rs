//! Windows: the tray icon and the menu, on a thread of their own, because an open menu blocks its thread.
#![allow(unsafe_code)]

use std::os::windows::io::AsRawHandle;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{ptr, thread};

use codogotchi_core::geometry::{Desktop, Point, Rect};
use codogotchi_platform::{Limit, WindowHandle};
use tray_icon::menu::ContextMenu;
use tray_icon::menu::dpi::{PhysicalPosition, Position};
use windows_sys::Win32::System::Threading::GetThreadId;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DestroyWindow, DispatchMessageW, GetForegroundWindow, GetMessageW, MSG, PM_NOREMOVE, PeekMessageW,
    PostThreadMessageW, SetForegroundWindow, WM_APP, WS_EX_TOOLWINDOW, WS_POPUP,
};
use windows_sys::w;

use super::{Services, TrayBadge, TrayState, native_menu, watch_motion};
use crate::{EventSender, MenuItem, SystemEvent};

/// An icon that is not removed stays in the tray until the pointer passes over it.
const QUIT_TIMEOUT: Duration = Duration::from_millis(500);

enum Message {
    ShowTray(TrayState, TrayBadge),
    /// With no position, at the pointer.
    PopUp(Vec<MenuItem>, Option<Position>),
    /// Dropped once the icon is gone.
    Quit(Sender<()>),
}

pub struct OsServices {
    messages: Sender<Message>,
    thread: u32,
    _motion: mundy::Subscription,
}

impl OsServices {
    pub fn start(events: &EventSender) -> Self {
        let (messages, receiver) = mpsc::channel();
        native_menu::forward_events(events);
        let started = thread::Builder::new().name("tray".into()).spawn(move || serve(&receiver));
        // SAFETY: the handle is open for as long as `started` lives.
        let thread = started.as_ref().map_or(0, |thread| unsafe { GetThreadId(thread.as_raw_handle()) });
        events.send(SystemEvent::TrayAvailable(started.is_ok()));
        events.send(SystemEvent::ScreenReaderPossible);
        Self { messages, thread, _motion: watch_motion(events) }
    }

    fn send(&self, message: Message) {
        if self.messages.send(message).is_ok() {
            // SAFETY: the message carries no pointer.
            unsafe { PostThreadMessageW(self.thread, WM_APP, 0, 0) };
        }
    }
}

impl Services for OsServices {
    fn show_tray(&mut self, state: TrayState) {
        let badge = state.usual_badge();
        self.show_tray_with_badge(state, badge);
    }

    fn show_tray_with_badge(&mut self, state: TrayState, badge: TrayBadge) {
        self.send(Message::ShowTray(state, badge));
    }

    fn pop_up(&mut self, items: Vec<MenuItem>, _owner: Box<dyn WindowHandle>) -> Option<Vec<MenuItem>> {
        self.send(Message::PopUp(items, None));
        None
    }

    fn pop_up_at(
        &mut self,
        items: Vec<MenuItem>,
        _owner: Box<dyn WindowHandle>,
        _owner_frame: Rect<i32, Desktop>,
        corner: Point<i32, Desktop>,
    ) -> Option<Vec<MenuItem>> {
        // It counts from the menu's own owner, which lies at the desktop's origin.
        self.send(Message::PopUp(items, Some(PhysicalPosition::new(corner.x, corner.y).into())));
        None
    }
}

impl Drop for OsServices {
    fn drop(&mut self) {
        let (done, finished) = mpsc::channel();
        self.send(Message::Quit(done));
        let _ = finished.recv_timeout(QUIT_TIMEOUT);
    }
}

fn serve(messages: &Receiver<Message>) {
    let (mut tray, mut os_message) = (native_menu::Tray::default(), MSG::default());
    loop {
        // A choice from the tray's menu arrives after it has closed, and must find that menu still there.
        // SAFETY: the pointer is to a local.
        if unsafe { PeekMessageW(&mut os_message, ptr::null_mut(), 0, 0, PM_NOREMOVE) } == 0 {
            for message in messages.try_iter() {
                match message {
                    Message::ShowTray(state, badge) => tray.show(&state, badge),
                    Message::PopUp(items, position) => pop_up(&items, position),
                    Message::Quit(done) => return drop((tray, done)),
                }
            }
        }
        // SAFETY: the pointers are to a local, which the first call fills in.
        unsafe {
            if GetMessageW(&mut os_message, ptr::null_mut(), 0, 0) <= 0 {
                return;
            }
            DispatchMessageW(&os_message);
        }
    }
}

/// A menu closes on a click elsewhere only if its owner is in front, so the keyboard is borrowed and given back.
fn pop_up(items: &[MenuItem], position: Option<Position>) {
    let none = ptr::null_mut();
    // SAFETY: the class is the system's, and the hidden window is made, used and destroyed here, on one thread.
    unsafe {
        let (earlier, class) = (GetForegroundWindow(), w!("STATIC"));
        let owner = CreateWindowExW(WS_EX_TOOLWINDOW, class, w!(""), WS_POPUP, 0, 0, 0, 0, none, none, none, none);
        if !owner.is_null() {
            native_menu::menu(items).show_context_menu_for_hwnd(owner as isize, position);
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
