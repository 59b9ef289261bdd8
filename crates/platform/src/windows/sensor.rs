//! An all but invisible window, cut to a surface's clickable shape, that takes the pointer in its place.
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

use super::helper::Helper;
use super::inbox;
use super::rules::{SENSOR_EXTENDED_STYLE, unpack_point, wheel_notches};
use crate::interface::{Button, Input, PointerAction, SurfaceId};

/// At 0 it would take no clicks.
const LEAST_OPACITY: u8 = 1;

thread_local! {
    static SENSORS: RefCell<Vec<State>> = const { RefCell::new(Vec::new()) };
}

struct State {
    window: HWND,
    surface: SurfaceId,
    /// Where the pointer is, while it is over this.
    pointer: Option<Point<f64, Desktop>>,
}

pub struct Sensor(Helper);

impl Sensor {
    pub fn new(surface: SurfaceId) -> io::Result<Self> {
        let window = Helper::new("codogotchi sensor", procedure, SENSOR_EXTENDED_STYLE)?;
        // SAFETY: the window is alive and layered.
        unsafe { SetLayeredWindowAttributes(window.handle(), 0, LEAST_OPACITY, LWA_ALPHA) };
        SENSORS.with_borrow_mut(|sensors| sensors.push(State { window: window.handle(), surface, pointer: None }));
        Ok(Self(window))
    }

    pub fn handle(&self) -> HWND {
        self.0.handle()
    }
}

impl Drop for Sensor {
    fn drop(&mut self) {
        SENSORS.with_borrow_mut(|sensors| sensors.retain(|sensor| sensor.window != self.handle()));
    }
}

fn report(window: HWND, action: PointerAction) {
    // SAFETY: it takes nothing. Its answer is on the screen, and so holds however the window has moved since.
    let now = unpack_point(unsafe { GetMessagePos() });
    let input = SENSORS.with_borrow_mut(|sensors| {
        let sensor = sensors.iter_mut().find(|sensor| sensor.window == window)?;
        let at = match action {
            PointerAction::Left => sensor.pointer.take()?,
            // Windows also reports a window that moves under a still pointer.
            PointerAction::Moved if sensor.pointer == Some(now) => return None,
            _ => *sensor.pointer.insert(now),
        };
        Some(Input::Pointer { surface: sensor.surface, at, action })
    });
    input.into_iter().for_each(inbox::post);
}

unsafe extern "system" fn procedure(window: HWND, message: u32, word: WPARAM, long: LPARAM) -> LRESULT {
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
        WM_MOUSEWHEEL => report(window, PointerAction::Scrolled(wheel_notches(word))),
        WM_CLOSE => inbox::post(Input::CloseRequested),
        // SAFETY: these are the arguments that Windows gave.
        _ => return unsafe { DefWindowProcW(window, message, word, long) },
    }
    0
}
