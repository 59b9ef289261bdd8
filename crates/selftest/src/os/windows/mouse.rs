//! Reads and moves the pointer, and presses its buttons.

use codogotchi_core::geometry::point2;
use windows_sys::Win32::Foundation::POINT;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    INPUT, INPUT_0, INPUT_MOUSE, MOUSEEVENTF_ABSOLUTE, MOUSEEVENTF_LEFTDOWN, MOUSEEVENTF_LEFTUP, MOUSEEVENTF_MOVE,
    MOUSEEVENTF_RIGHTDOWN, MOUSEEVENTF_RIGHTUP, MOUSEINPUT, SendInput,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    GetCursorPos, GetSystemMetrics, SM_CXSCREEN, SM_CYSCREEN, SM_SWAPBUTTON, SetCursorPos,
};

use crate::desktop::{Answer, Button, Spot, unavailable};

const REFUSED: &str = "Windows keeps the pointer from this program: the screen is locked, or this session has none";

pub fn position() -> Answer<Spot> {
    let mut at = POINT::default();
    // SAFETY: it writes one point, into ours.
    if unsafe { GetCursorPos(&mut at) } == 0 { unavailable(REFUSED) } else { Ok(point2(at.x, at.y)) }
}

pub fn move_to(to: Spot) -> Answer<()> {
    // SAFETY: it takes only numbers.
    if unsafe { SetCursorPos(to.x, to.y) } == 0 { unavailable(REFUSED) } else { Ok(()) }
}

/// The spot is on the primary monitor, as the backdrop is.
pub fn set_button(at: Spot, button: Button, is_down: bool) -> Answer<()> {
    // SAFETY: it takes only a number.
    let metric = |which| unsafe { GetSystemMetrics(which) };
    // The flags name physical buttons, which a left-handed user has swapped.
    let change = match ((button == Button::Primary) == (metric(SM_SWAPBUTTON) == 0), is_down) {
        (true, true) => MOUSEEVENTF_LEFTDOWN,
        (true, false) => MOUSEEVENTF_LEFTUP,
        (false, true) => MOUSEEVENTF_RIGHTDOWN,
        (false, false) => MOUSEEVENTF_RIGHTUP,
    };
    // The middle of the pixel, in 65536ths of the monitor.
    let share = |pixel: i32, whole: i32| ((f64::from(pixel) + 0.5) / f64::from(whole) * 65536.0) as i32;
    let mouse = MOUSEINPUT {
        dx: share(at.x, metric(SM_CXSCREEN)),
        dy: share(at.y, metric(SM_CYSCREEN)),
        dwFlags: MOUSEEVENTF_MOVE | MOUSEEVENTF_ABSOLUTE | change,
        ..MOUSEINPUT::default()
    };
    let input = INPUT { r#type: INPUT_MOUSE, Anonymous: INPUT_0 { mi: mouse } };
    // SAFETY: it reads the one structure, of the size given.
    if unsafe { SendInput(1, &input, size_of::<INPUT>() as i32) } == 1 { Ok(()) } else { unavailable(REFUSED) }
}
