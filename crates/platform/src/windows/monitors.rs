//! Asks Windows for the monitors.

use std::ptr::{null, null_mut};

use codogotchi_core::geometry::{Desktop, Rect, rect};
use codogotchi_core::placement::Monitor;
use windows_sys::Win32::Foundation::{LPARAM, RECT, TRUE};
use windows_sys::Win32::Graphics::Gdi::{EnumDisplayMonitors, GetMonitorInfoW, HDC, HMONITOR, MONITORINFO};
use windows_sys::Win32::UI::HiDpi::{GetDpiForMonitor, MDT_EFFECTIVE_DPI};
use windows_sys::core::BOOL;

use super::conversions::scale_of;

/// The primary monitor first, which is the one at the origin.
pub fn all() -> Vec<Monitor> {
    unsafe extern "system" fn collect(monitor: HMONITOR, _: HDC, _: *mut RECT, handles: LPARAM) -> BOOL {
        // SAFETY: this is the list below, which nothing else touches until the enumeration returns.
        unsafe { &mut *(handles as *mut Vec<HMONITOR>) }.push(monitor);
        TRUE
    }
    let mut handles: Vec<HMONITOR> = Vec::new();
    // SAFETY: the callback runs only during this call.
    unsafe { EnumDisplayMonitors(null_mut(), null(), Some(collect), &raw mut handles as LPARAM) };
    let mut monitors: Vec<_> = handles.into_iter().filter_map(describe).collect();
    monitors.sort_by_key(|monitor| monitor.bounds.origin.to_tuple() != (0, 0));
    monitors
}

pub fn describe(monitor: HMONITOR) -> Option<Monitor> {
    let mut info = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..MONITORINFO::default() };
    let (mut dpi_x, mut dpi_y) = (0, 0);
    // SAFETY: both write only into these variables, and refuse a monitor that is gone.
    let is_known = unsafe {
        GetDpiForMonitor(monitor, MDT_EFFECTIVE_DPI, &mut dpi_x, &mut dpi_y);
        GetMonitorInfoW(monitor, &mut info) != 0
    };
    is_known.then(|| Monitor {
        bounds: from_edges(info.rcMonitor),
        work_area: from_edges(info.rcWork),
        units_per_logical: scale_of(dpi_x),
        pixels_per_unit: 1.0,
    })
}

pub fn from_edges(RECT { left, top, right, bottom }: RECT) -> Rect<i32, Desktop> {
    rect(left, top, right.saturating_sub(left), bottom.saturating_sub(top))
}
