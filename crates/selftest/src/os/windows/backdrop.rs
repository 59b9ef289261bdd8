//! The backdrop on Windows: an ordinary window without a frame or a taskbar button.

use std::io;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicU32, Ordering};

use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::Graphics::Gdi::CreateSolidBrush;
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DefWindowProcW, DestroyWindow, DispatchMessageW, GetForegroundWindow, HWND_NOTOPMOST,
    HWND_TOPMOST, IDC_ARROW, LoadCursorW, MSG, PM_REMOVE, PeekMessageW, RegisterClassW, SWP_NOACTIVATE, SWP_NOMOVE,
    SWP_NOSIZE, SWP_NOZORDER, SWP_SHOWWINDOW, SetForegroundWindow, SetWindowPos, WM_CLOSE, WM_LBUTTONDOWN,
    WM_RBUTTONDOWN, WNDCLASSW, WS_EX_TOOLWINDOW, WS_POPUP,
};
use windows_sys::w;

use crate::desktop::{Answer, Area, BACKDROP, unavailable};

static PRESSES: AtomicU32 = AtomicU32::new(0);

/// Dropping it closes it, and gives the keyboard back.
pub struct Backdrop {
    window: HWND,
    earlier_foreground: HWND,
}

impl Backdrop {
    pub fn create() -> Answer<Self> {
        let (name, none, [red, green, blue]) = (w!("Self-test backdrop"), null_mut(), BACKDROP);
        // SAFETY: the name is a constant that ends in a zero, and the class owns the brush.
        let (earlier_foreground, window) = unsafe {
            let module = GetModuleHandleW(null());
            RegisterClassW(&WNDCLASSW {
                lpfnWndProc: Some(window_procedure),
                hInstance: module,
                hCursor: LoadCursorW(none, IDC_ARROW),
                hbrBackground: CreateSolidBrush(u32::from_le_bytes([red, green, blue, 0])),
                lpszClassName: name,
                ..WNDCLASSW::default()
            });
            let earlier = GetForegroundWindow();
            (earlier, CreateWindowExW(WS_EX_TOOLWINDOW, name, name, WS_POPUP, 0, 0, 1, 1, none, none, module, null()))
        };
        if window.is_null() {
            return unavailable(format!("Windows refused the backdrop: {}", io::Error::last_os_error()));
        }
        Ok(Self { window, earlier_foreground })
    }

    pub fn handle(&self) -> HWND {
        self.window
    }

    pub fn show(&self, frame: Area) {
        let ((x, y), (width, height)) = (frame.origin.to_tuple(), frame.size.to_tuple());
        // SAFETY: it takes only handles and numbers.
        unsafe { SetWindowPos(self.window, null_mut(), x, y, width, height, SWP_NOZORDER | SWP_SHOWWINDOW) };
        self.raise();
    }

    /// A program that may not take the keyboard gets in front of the one that has it only by way of the topmost ones.
    pub fn raise(&self) {
        // SAFETY: they take only handles and numbers.
        unsafe {
            if SetForegroundWindow(self.window) == 0 {
                for place in [HWND_TOPMOST, HWND_NOTOPMOST] {
                    SetWindowPos(self.window, place, 0, 0, 0, 0, SWP_NOMOVE | SWP_NOSIZE | SWP_NOACTIVATE);
                }
            }
        }
    }
}

impl Drop for Backdrop {
    fn drop(&mut self) {
        // SAFETY: they take only handles, and the raw pointer keeps this value on the thread that made the window.
        unsafe {
            if GetForegroundWindow() == self.window {
                SetForegroundWindow(self.earlier_foreground);
            }
            DestroyWindow(self.window);
        }
    }
}

pub fn presses() -> u32 {
    PRESSES.load(Ordering::Relaxed)
}

pub fn dispatch_messages() {
    let mut message = MSG::default();
    // SAFETY: the pointers are to a local, which the first call fills in.
    unsafe {
        while PeekMessageW(&mut message, null_mut(), 0, 0, PM_REMOVE) != 0 {
            DispatchMessageW(&message);
        }
    }
}

unsafe extern "system" fn window_procedure(window: HWND, message: u32, wparam: WPARAM, lparam: LPARAM) -> LRESULT {
    match message {
        WM_LBUTTONDOWN | WM_RBUTTONDOWN => _ = PRESSES.fetch_add(1, Ordering::Relaxed),
        WM_CLOSE => {}
        // SAFETY: these are the arguments that Windows gave.
        _ => return unsafe { DefWindowProcW(window, message, wparam, lparam) },
    }
    0
}
