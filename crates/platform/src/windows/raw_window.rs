//! A Win32 window that we create ourselves, without winit.

use std::io;
use std::ptr::{null, null_mut};

use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::Graphics::Gdi::{BLACK_BRUSH, GetStockObject};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DestroyWindow, IDC_ARROW, LoadCursorW, RegisterClassW, WNDCLASSW, WS_POPUP,
};

pub type WindowProcedure = unsafe extern "system" fn(HWND, u32, WPARAM, LPARAM) -> LRESULT;

/// Hidden at first, and closed when this is dropped.
pub struct RawWindow(HWND);

impl RawWindow {
    /// A class keeps the procedure that it was first given.
    pub fn new(class: &str, window_procedure: WindowProcedure, extended_style: u32) -> io::Result<Self> {
        let class: Vec<u16> = class.encode_utf16().chain([0]).collect();
        // SAFETY: the name ends in a zero and outlives both calls, which copy it. The rest are stock objects.
        let window = unsafe {
            let module = GetModuleHandleW(null());
            // This fails only for a class that exists, or else the window fails too.
            RegisterClassW(&WNDCLASSW {
                lpfnWndProc: Some(window_procedure),
                hInstance: module,
                hCursor: LoadCursorW(null_mut(), IDC_ARROW),
                hbrBackground: GetStockObject(BLACK_BRUSH),
                lpszClassName: class.as_ptr(),
                ..WNDCLASSW::default()
            });
            let none = null_mut();
            CreateWindowExW(extended_style, class.as_ptr(), null(), WS_POPUP, 0, 0, 1, 1, none, none, module, null())
        };
        if window.is_null() { Err(io::Error::last_os_error()) } else { Ok(Self(window)) }
    }

    pub fn handle(&self) -> HWND {
        self.0
    }
}

impl Drop for RawWindow {
    fn drop(&mut self) {
        // SAFETY: the window is ours, and the raw pointer keeps this value on the thread that made it.
        unsafe { DestroyWindow(self.0) };
    }
}
