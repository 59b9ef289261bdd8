//! A hidden window that hears of changes to the desktop, of the lock screen and of the pointer moving elsewhere.

use std::cell::Cell;
use std::io;
use std::ptr::null_mut;
use std::sync::LazyLock;

use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::System::RemoteDesktop::{
    NOTIFY_FOR_THIS_SESSION, WTSRegisterSessionNotification, WTSUnRegisterSessionNotification,
};
use windows_sys::Win32::UI::Accessibility::{HWINEVENTHOOK, SetWinEventHook, UnhookWinEvent};
use windows_sys::Win32::UI::Input::{RAWINPUTDEVICE, RIDEV_INPUTSINK, RIDEV_REMOVE, RegisterRawInputDevices};
use windows_sys::Win32::UI::Shell::{ABM_NEW, ABM_REMOVE, APPBARDATA, SHAppBarMessage};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    ChangeWindowMessageFilterEx, DefWindowProcW, EVENT_SYSTEM_FOREGROUND, KillTimer, MSGFLT_ALLOW,
    RegisterWindowMessageW, SetTimer, WINEVENT_OUTOFCONTEXT, WINEVENT_SKIPOWNPROCESS, WM_APP, WM_CLOSE,
    WM_DISPLAYCHANGE, WM_INPUT, WM_POWERBROADCAST, WM_SETTINGCHANGE, WM_TIMER, WM_WTSSESSION_CHANGE, WS_EX_NOACTIVATE,
    WS_EX_TOOLWINDOW, WTS_SESSION_LOCK, WTS_SESSION_UNLOCK,
};

use super::raw_window::RawWindow;
use super::{foreground, input_queue, surface};
use crate::interface::Input;

/// What Explorer sends a registered bar when an app enters or leaves full screen, or the taskbar moves.
const APP_BAR_MESSAGE: u32 = WM_APP;
const RECHECK_TIMER: usize = 1;
/// A window often takes its size, and its position in the stack, a little after it is announced.
const RECHECK_MILLISECONDS: u32 = 500;

/// What Explorer tells every window when it has started again, and so has forgotten our bar.
static TASKBAR_CREATED: LazyLock<u32> = LazyLock::new(|| {
    // SAFETY: the name is a constant that ends in a zero.
    unsafe { RegisterWindowMessageW(windows_sys::w!("TaskbarCreated")) }
});

thread_local! {
    static WINDOW: Cell<HWND> = const { Cell::new(null_mut()) };
    static IS_AWAITING_POINTER: Cell<bool> = const { Cell::new(false) };
}

pub struct DesktopObserver {
    window: RawWindow,
    foreground_hook: HWINEVENTHOOK,
}

impl DesktopObserver {
    /// Without any one of these subscriptions all else works, and only such changes are missed.
    pub fn start() -> io::Result<Self> {
        let window = RawWindow::new("codogotchi listener", window_procedure, WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE)?;
        WINDOW.set(window.handle());
        send_app_bar_message(ABM_NEW, window.handle());
        let (event, flags) = (EVENT_SYSTEM_FOREGROUND, WINEVENT_OUTOFCONTEXT | WINEVENT_SKIPOWNPROCESS);
        // SAFETY: the window is alive, and a hook out of context is called on this thread and in no other process.
        let foreground_hook = unsafe {
            // An elevated pet would not hear Explorer otherwise.
            ChangeWindowMessageFilterEx(window.handle(), *TASKBAR_CREATED, MSGFLT_ALLOW, null_mut());
            WTSRegisterSessionNotification(window.handle(), NOTIFY_FOR_THIS_SESSION);
            SetWinEventHook(event, event, null_mut(), Some(foreground_changed), 0, 0, flags)
        };
        Ok(Self { window, foreground_hook })
    }

    pub fn await_pointer(&self) {
        if !IS_AWAITING_POINTER.replace(true) {
            register_mouse(RIDEV_INPUTSINK, self.window.handle());
        }
    }
}

impl Drop for DesktopObserver {
    fn drop(&mut self) {
        send_app_bar_message(ABM_REMOVE, self.window.handle());
        // SAFETY: both undo what `start` did, and refuse a handle that it did not get.
        unsafe {
            UnhookWinEvent(self.foreground_hook);
            WTSUnRegisterSessionNotification(self.window.handle());
        }
    }
}

/// A bar that never asks for room takes none from the work area.
fn send_app_bar_message(message: u32, window: HWND) {
    let size = size_of::<APPBARDATA>() as u32;
    let mut bar = APPBARDATA { cbSize: size, hWnd: window, uCallbackMessage: APP_BAR_MESSAGE, ..APPBARDATA::default() };
    // SAFETY: the structure is ours and states its size.
    unsafe { SHAppBarMessage(message, &mut bar) };
}

/// Raw input is the one report of motion over other programs' windows that puts no hook in their way.
fn register_mouse(flags: u32, window: HWND) {
    let mouse = RAWINPUTDEVICE { usUsagePage: 1, usUsage: 2, dwFlags: flags, hwndTarget: window };
    // SAFETY: it reads the one structure, of the size given.
    unsafe { RegisterRawInputDevices(&mouse, 1, size_of::<RAWINPUTDEVICE>() as u32) };
}

fn desktop_changed() {
    input_queue::post(Input::DesktopChanged);
    // SAFETY: a timer without a callback only posts a message. Setting it again puts it off.
    unsafe { SetTimer(WINDOW.get(), RECHECK_TIMER, RECHECK_MILLISECONDS, None) };
}

unsafe extern "system" fn foreground_changed(_: HWINEVENTHOOK, _: u32, _: HWND, _: i32, _: i32, _: u32, _: u32) {
    desktop_changed();
}

unsafe extern "system" fn window_procedure(window: HWND, message: u32, wparam: WPARAM, lparam: LPARAM) -> LRESULT {
    match (message, wparam as u32) {
        (WM_INPUT, _) if IS_AWAITING_POINTER.replace(false) => {
            register_mouse(RIDEV_REMOVE, null_mut());
            input_queue::post(Input::PointerMovedElsewhere);
        }
        (WM_DISPLAYCHANGE | WM_SETTINGCHANGE | WM_POWERBROADCAST | APP_BAR_MESSAGE, _) => desktop_changed(),
        (WM_WTSSESSION_CHANGE, WTS_SESSION_LOCK) => {
            for id in surface::draggable_ids() {
                input_queue::post(Input::Covered(id, true));
            }
        }
        (WM_WTSSESSION_CHANGE, WTS_SESSION_UNLOCK) => {
            for id in surface::draggable_ids() {
                input_queue::post(Input::Covered(id, false));
                input_queue::post(Input::Exposed(id));
            }
            desktop_changed();
        }
        (WM_TIMER, _) => {
            // SAFETY: it takes only a handle and a number.
            unsafe { KillTimer(window, RECHECK_TIMER) };
            input_queue::post(Input::DesktopChanged);
            if foreground::may_be_covered() {
                surface::raise_all();
            }
        }
        (WM_CLOSE, _) => {
            input_queue::post(Input::CloseRequested);
            return 0;
        }
        _ if message == *TASKBAR_CREATED => {
            send_app_bar_message(ABM_NEW, window);
            desktop_changed();
        }
        _ => {}
    }
    // SAFETY: these are the arguments that Windows gave.
    unsafe { DefWindowProcW(window, message, wparam, lparam) }
}
