//! Whether a window has a button in the taskbar: by Windows' rule, and by asking the taskbar.

use std::ptr::null;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use windows::Win32::System::Com::{CLSCTX_INPROC_SERVER, COINIT_MULTITHREADED, CoCreateInstance, CoInitializeEx};
use windows::Win32::UI::Accessibility::{CUIAutomation, IUIAutomation, TreeScope_Descendants};
use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    FindWindowW, GW_OWNER, GWL_EXSTYLE, GetWindow, GetWindowLongW, IsWindowVisible, WS_EX_APPWINDOW, WS_EX_NOACTIVATE,
    WS_EX_TOOLWINDOW,
};
use windows_sys::w;

/// A frozen Explorer never answers.
const TIMEOUT: Duration = Duration::from_secs(2);

/// Null if there is none.
pub fn window() -> HWND {
    // SAFETY: the name is a constant that ends in a zero.
    unsafe { FindWindowW(w!("Shell_TrayWnd"), null()) }
}

pub fn is_due_a_button(window: HWND) -> bool {
    // SAFETY: they take only a handle and numbers.
    let (is_visible, has_owner, style) = unsafe {
        let style = GetWindowLongW(window, GWL_EXSTYLE) as u32;
        (IsWindowVisible(window) != 0, !GetWindow(window, GW_OWNER).is_null(), style)
    };
    is_visible && (style & WS_EX_APPWINDOW != 0 || !has_owner && style & (WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE) == 0)
}

/// `None` where the taskbar does not answer UI Automation.
pub fn our_buttons() -> Option<usize> {
    let (sender, answer) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(count_our_buttons().ok())).ok()?;
    answer.recv_timeout(TIMEOUT).ok()?
}

/// A button's id holds its program's path. Its name would not do: a terminal's title holds ours while this runs.
fn count_our_buttons() -> windows::core::Result<usize> {
    let taskbar = window();
    if taskbar.is_null() {
        return Err(windows::core::Error::empty());
    }
    // SAFETY: COM is started on this thread first, and the calls take only a handle, numbers and each other's results.
    unsafe {
        CoInitializeEx(None, COINIT_MULTITHREADED).ok()?;
        let automation: IUIAutomation = CoCreateInstance(&CUIAutomation, None, CLSCTX_INPROC_SERVER)?;
        let taskbar = automation.ElementFromHandle(windows::Win32::Foundation::HWND(taskbar))?;
        let parts = taskbar.FindAll(TreeScope_Descendants, &automation.CreateTrueCondition()?)?;
        let ids = (0..parts.Length()?).filter_map(|index| parts.GetElement(index).ok()?.CurrentAutomationId().ok());
        Ok(ids.filter(|id| id.to_string().to_lowercase().ends_with("codogotchi.exe")).count())
    }
}
