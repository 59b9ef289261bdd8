//! Asks Windows about the window in front: whether it is full screen, and whether we may rise over it.

use codogotchi_core::geometry::{Desktop, Rect};
use windows_sys::Win32::Foundation::RECT;
use windows_sys::Win32::Graphics::Gdi::{MONITOR_DEFAULTTONEAREST, MonitorFromWindow};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    GUI_INMENUMODE, GUITHREADINFO, GWL_EXSTYLE, GWL_STYLE, GetClassNameW, GetForegroundWindow, GetGUIThreadInfo,
    GetWindowLongW, GetWindowRect,
};

use super::monitors::{describe, from_edges};
use super::styles::ForegroundWindow;

pub fn full_screen_app() -> Option<Rect<i32, Desktop>> {
    window().filter(ForegroundWindow::is_full_screen).map(|app| app.bounds)
}

pub fn may_be_covered() -> bool {
    window().is_none_or(|window| window.may_be_covered())
}

fn window() -> Option<ForegroundWindow> {
    // SAFETY: it takes nothing.
    let window = unsafe { GetForegroundWindow() };
    if window.is_null() {
        return None;
    }
    let mut class = [0; 64];
    let mut bounds = RECT::default();
    let mut thread = GUITHREADINFO { cbSize: size_of::<GUITHREADINFO>() as u32, ..GUITHREADINFO::default() };
    // SAFETY: these write only into the buffers given, within their sizes, and refuse a window that is gone.
    let (length, [style, extended_style], monitor) = unsafe {
        GetWindowRect(window, &mut bounds);
        // Zero stands for the thread in front.
        GetGUIThreadInfo(0, &mut thread);
        (
            GetClassNameW(window, class.as_mut_ptr(), class.len() as i32),
            [GWL_STYLE, GWL_EXSTYLE].map(|kind| GetWindowLongW(window, kind) as u32),
            MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST),
        )
    };
    Some(ForegroundWindow {
        class: String::from_utf16_lossy(class.get(..usize::try_from(length).ok()?)?),
        style,
        extended_style,
        has_open_menu: thread.flags & GUI_INMENUMODE != 0,
        bounds: from_edges(bounds),
        monitor: describe(monitor)?.bounds,
    })
}
