//! The pet's tray icon. A click on it would be input to Explorer, so its own window is told of one instead.

use windows_sys::Win32::Foundation::{HWND, LPARAM, RECT, S_OK};
use windows_sys::Win32::UI::Shell::{
    NIM_MODIFY, NOTIFYICONDATAW, NOTIFYICONIDENTIFIER, Shell_NotifyIconGetRect, Shell_NotifyIconW,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{AllowSetForegroundWindow, PostMessageW, WM_RBUTTONUP};

use super::{taskbar, window_list};
use crate::desktop::{Answer, unavailable};

// As in tray-icon 0.28: the class of an icon's window, and the message that the tray sends it.
const CLASS: &str = "tray_icon_app";
const CALLBACK_MESSAGE: u32 = 6002;
/// It numbers icons from 1, and uses up a number for other things too.
const HIGHEST_ID: u32 = 8;

/// The window and the number of an icon that the tray knows.
fn find(pet_windows: &[HWND]) -> Option<(HWND, u32)> {
    let window = *pet_windows.iter().find(|&&window| window_list::class_of(window) == CLASS)?;
    let exists = |&id: &u32| {
        let size = size_of::<NOTIFYICONDATAW>() as u32;
        let no_change = NOTIFYICONDATAW { cbSize: size, hWnd: window, uID: id, ..NOTIFYICONDATAW::default() };
        // SAFETY: the structure is ours and states its size.
        unsafe { Shell_NotifyIconW(NIM_MODIFY, &no_change) != 0 }
    };
    Some((window, (1..=HIGHEST_ID).find(exists)?))
}

pub fn has_icon(pet_windows: &[HWND]) -> Answer<bool> {
    match find(pet_windows) {
        None if taskbar::window().is_null() => unavailable("there is no taskbar, and so no tray"),
        found => Ok(found.is_some()),
    }
}

/// The menu opens at the pointer.
pub fn open_menu(pet_windows: &[HWND]) -> Answer<()> {
    let Some((window, id)) = find(pet_windows) else { return unavailable("the icon went away") };
    let size = size_of::<NOTIFYICONIDENTIFIER>() as u32;
    let icon = NOTIFYICONIDENTIFIER { cbSize: size, hWnd: window, uID: id, ..NOTIFYICONIDENTIFIER::default() };
    // SAFETY: both structures are ours, and the message carries no pointer.
    unsafe {
        if Shell_NotifyIconGetRect(&icon, &mut RECT::default()) != S_OK {
            return unavailable("the tray does not say where the icon is, and without that the icon ignores clicks");
        }
        // As Explorer does, or the menu would not close on a click elsewhere.
        AllowSetForegroundWindow(window_list::process_of(window));
        PostMessageW(window, CALLBACK_MESSAGE, id as usize, WM_RBUTTONUP as LPARAM);
    }
    Ok(())
}
