//! An all but invisible window, cut to a surface's clickable shape, that takes the pointer for it.
//!
//! Windows itself then decides each click, so nothing is polled and no click-through state can get stuck. Cutting the
//! surface's own window would cut its soft edges off too.

use std::cell::RefCell;
use std::io;

use codogotchi_core::geometry::{Desktop, Point};
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::UI::Controls::WM_MOUSELEAVE;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    ReleaseCapture, SetCapture, TME_LEAVE, TRACKMOUSEEVENT, TrackMouseEvent,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    DefWindowProcW, GetMessagePos, LWA_ALPHA, MA_NOACTIVATE, PA_NOACTIVATE, SetLayeredWindowAttributes, WM_CLOSE,
    WM_LBUTTONDOWN, WM_LBUTTONUP, WM_MOUSEACTIVATE, WM_MOUSEMOVE, WM_MOUSEWHEEL, WM_POINTERACTIVATE, WM_RBUTTONDOWN,
    WM_RBUTTONUP,
};

use super::conversions::{unpack_point, wheel_notches};
use super::input_queue;
use super::raw_window::RawWindow;
use super::styles::INPUT_EXTENDED_STYLE;
use crate::interface::{Button, Input, PointerAction, SurfaceId};

/// At 0 it would take no clicks.
const LEAST_OPACITY: u8 = 1;

thread_local! {
    static INPUT_WINDOWS: RefCell<Vec<InputWindowState>> = const { RefCell::new(Vec::new()) };
}

struct InputWindowState {
    window: HWND,
    surface: SurfaceId,
    /// Where the pointer is, while it is over this.
    pointer: Option<Point<f64, Desktop>>,
}

pub struct InputWindow(RawWindow);

impl InputWindow {
    pub fn new(surface: SurfaceId) -> io::Result<Self> {
        let window = RawWindow::new("codogotchi sensor", window_procedure, INPUT_EXTENDED_STYLE)?;
        // SAFETY: the window is alive and layered.
        unsafe { SetLayeredWindowAttributes(window.handle(), 0, LEAST_OPACITY, LWA_ALPHA) };
        INPUT_WINDOWS.with_borrow_mut(|states| {
            states.push(InputWindowState { window: window.handle(), surface, pointer: None })
        });
        Ok(Self(window))
    }

    pub fn handle(&self) -> HWND {
        self.0.handle()
    }
}

impl Drop for InputWindow {
    fn drop(&mut self) {
        INPUT_WINDOWS.with_borrow_mut(|states| states.retain(|state| state.window != self.handle()));
    }
}

fn report(window: HWND, action: PointerAction) {
    // SAFETY: it takes nothing. Its answer is on the screen, and so holds however the window has moved since.
    let position = unpack_point(unsafe { GetMessagePos() });
    let input = INPUT_WINDOWS.with_borrow_mut(|states| {
        let state = states.iter_mut().find(|state| state.window == window)?;
        let at = match action {
            PointerAction::Left => state.pointer.take()?,
            // Windows also reports a window that moves under a still pointer.
            PointerAction::Moved if state.pointer == Some(position) => return None,
            _ => *state.pointer.insert(position),
        };
        Some(Input::Pointer { surface: state.surface, at, action })
    });
    if let Some(input) = input {
        input_queue::post(input);
    }
}

unsafe extern "system" fn window_procedure(window: HWND, message: u32, wparam: WPARAM, lparam: LPARAM) -> LRESULT {
    match message {
        WM_MOUSEACTIVATE => return MA_NOACTIVATE as LRESULT,
        WM_POINTERACTIVATE => return PA_NOACTIVATE as LRESULT,
        WM_MOUSEMOVE => {
            let size = size_of::<TRACKMOUSEEVENT>() as u32;
            let mut request = TRACKMOUSEEVENT { cbSize: size, dwFlags: TME_LEAVE, hwndTrack: window, dwHoverTime: 0 };
            // SAFETY: the structure is ours and states its size.
            unsafe { TrackMouseEvent(&mut request) };
            report(window, PointerAction::Moved);
        }
        WM_MOUSELEAVE => report(window, PointerAction::Left),
        WM_LBUTTONDOWN => {
            // SAFETY: the window is alive. One in the background keeps the capture only while the button is down.
            unsafe { SetCapture(window) };
            report(window, PointerAction::Pressed(Button::Primary));
        }
        WM_LBUTTONUP => {
            report(window, PointerAction::Released(Button::Primary));
            // SAFETY: it takes nothing.
            unsafe { ReleaseCapture() };
        }
        WM_RBUTTONDOWN => report(window, PointerAction::Pressed(Button::Secondary)),
        WM_RBUTTONUP => report(window, PointerAction::Released(Button::Secondary)),
        WM_MOUSEWHEEL => report(window, PointerAction::Scrolled(wheel_notches(wparam))),
        WM_CLOSE => input_queue::post(Input::CloseRequested),
        // SAFETY: these are the arguments that Windows gave.
        _ => return unsafe { DefWindowProcW(window, message, wparam, lparam) },
    }
    0
}
