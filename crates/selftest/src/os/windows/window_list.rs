//! Every top-level window, and what can be asked of one. A window that has gone gives empty answers.

use codogotchi_core::geometry::rect;
use windows_sys::Win32::Foundation::{HWND, LPARAM, RECT, TRUE};
use windows_sys::Win32::Graphics::Dwm::{DWMWA_CLOAKED, DwmGetWindowAttribute};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    EnumWindows, GetClassNameW, GetWindowRect, GetWindowThreadProcessId, IsIconic, IsWindowVisible,
};
use windows_sys::core::BOOL;

use crate::desktop::Area;

/// The one in front first.
pub fn all() -> Vec<HWND> {
    unsafe extern "system" fn add(window: HWND, list: LPARAM) -> BOOL {
        // SAFETY: it is the list below, which nothing else uses meanwhile.
        unsafe { (*(list as *mut Vec<HWND>)).push(window) };
        TRUE
    }
    let mut list = Vec::<HWND>::new();
    // SAFETY: the callback is called only during this call.
    unsafe { EnumWindows(Some(add), &raw mut list as LPARAM) };
    list
}

pub fn process_of(window: HWND) -> u32 {
    let mut pid = 0;
    // SAFETY: it writes one number, into ours.
    unsafe { GetWindowThreadProcessId(window, &mut pid) };
    pid
}

pub fn class_of(window: HWND) -> String {
    let mut name = [0_u16; 64];
    // SAFETY: it writes no more than the length given.
    let length = unsafe { GetClassNameW(window, name.as_mut_ptr(), name.len() as i32) };
    String::from_utf16_lossy(&name[..length.max(0) as usize])
}

/// `None` if it does not show. One on another virtual desktop counts as visible, but is cloaked.
pub fn shown_frame(window: HWND) -> Option<Area> {
    let (mut frame, mut cloaked) = (RECT::default(), 0_u32);
    // SAFETY: each call writes at most one value, of the size given, into ours.
    let shows = unsafe {
        DwmGetWindowAttribute(window, DWMWA_CLOAKED as u32, (&raw mut cloaked).cast(), size_of::<u32>() as u32);
        cloaked == 0 && IsWindowVisible(window) != 0 && IsIconic(window) == 0 && GetWindowRect(window, &mut frame) != 0
    };
    shows.then(|| rect(frame.left, frame.top, frame.right - frame.left, frame.bottom - frame.top))
}
