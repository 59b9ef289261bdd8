//! Finds and raises windows on Windows.
//!
//! A console's window answers to the program attached to it; under Windows Terminal it is a hidden one that
//! the terminal's window owns.

#![allow(unsafe_code)]

use codogotchi_core::overview::Reached;
use windows_sys::Win32::Foundation::{HWND, LPARAM};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    EnumWindows, GA_ROOTOWNER, GetAncestor, GetClassNameW, GetForegroundWindow, GetShellWindow, GetWindowTextW,
    GetWindowThreadProcessId, IsIconic, IsWindowVisible, SW_RESTORE, SetForegroundWindow, ShowWindowAsync,
    SwitchToThisWindow,
};
use windows_sys::core::BOOL;

use super::find_window::{self, Window};
use super::{Desktop, WindowFocus};
use crate::clues::TerminalClues;
use crate::programs::Programs;

const CONSOLE: &str = "ConsoleWindowClass";
const PSEUDO_CONSOLE: &str = "PseudoConsoleWindow";

pub fn connect() -> Option<Box<dyn Desktop>> {
    Some(Box::new(Win32))
}

struct Win32;

impl Desktop for Win32 {
    fn raise(&self, clues: &TerminalClues, _: &dyn Programs) -> Option<Reached> {
        let (windows, consoles) = list_windows();
        let window = find_window::choose(&windows, clues)?;
        bring_to_front(window.id as HWND)
            .then(|| find_window::reached(window, clues, console_count(window, &consoles) > 1))
    }

    fn window_focus(&self, clues: &TerminalClues, _: &dyn Programs) -> WindowFocus {
        let (windows, consoles) = list_windows();
        find_window::window_focus(&windows, clues, |window| console_count(window, &consoles) != 1)
    }
}

/// It is 0 for an editor, whose terminals cannot be counted.
fn console_count(window: &Window, consoles: &[u64]) -> usize {
    consoles.iter().filter(|&&frame| frame == window.id).count()
}

fn bring_to_front(window: HWND) -> bool {
    // SAFETY: these calls take no pointers, and merely fail on a window that has gone.
    unsafe {
        if IsIconic(window) != 0 {
            ShowWindowAsync(window, SW_RESTORE);
        }
        // The first is refused to a program that a hot key started, as it received no input itself.
        if SetForegroundWindow(window) == 0 {
            SwitchToThisWindow(window, 1);
            return GetForegroundWindow() == window;
        }
    }
    true
}

/// The visible windows, once for each process that has a part in one, and for each console the window that shows it.
fn list_windows() -> (Vec<Window>, Vec<u64>) {
    let (mut windows, mut consoles) = (Vec::<Window>::new(), Vec::new());
    // SAFETY: neither call takes an argument.
    let (explorer, foreground) = unsafe { (pid(GetShellWindow()), GetForegroundWindow()) };
    for part in top_level_windows() {
        // SAFETY: the call takes no pointers.
        let frame = unsafe { GetAncestor(part, GA_ROOTOWNER) };
        let (class, id, pid) = (text(part, GetClassNameW), frame as u64, pid(part));
        // SAFETY: as above.
        let is_shown = unsafe { IsWindowVisible(frame) } != 0 && !(frame == part && class == PSEUDO_CONSOLE);
        // Explorer is every program's ancestor.
        if !is_shown || pid == explorer {
            continue;
        }
        if [CONSOLE, PSEUDO_CONSOLE].contains(&class.as_str()) {
            consoles.push(id);
        }
        if !windows.iter().any(|known| known.id == id && known.pid == Some(pid)) {
            let title = text(frame, GetWindowTextW);
            windows.push(Window { id, pid: Some(pid), x11_id: None, title, has_focus: frame == foreground });
        }
    }
    (windows, consoles)
}

fn top_level_windows() -> Vec<HWND> {
    unsafe extern "system" fn gather(window: HWND, list: LPARAM) -> BOOL {
        // SAFETY: the list is the one below, which nothing else touches meanwhile.
        unsafe { (*(list as *mut Vec<HWND>)).push(window) };
        1
    }

    let mut list = Vec::<HWND>::new();
    // SAFETY: the list outlives the call.
    unsafe { EnumWindows(Some(gather), &raw mut list as LPARAM) };
    list
}

fn pid(window: HWND) -> u32 {
    let mut pid = 0;
    // SAFETY: the pointer is to a local.
    unsafe { GetWindowThreadProcessId(window, &mut pid) };
    pid
}

fn text(window: HWND, read: unsafe extern "system" fn(HWND, *mut u16, i32) -> i32) -> String {
    let mut buffer = [0; 512];
    // SAFETY: the buffer goes with its length.
    let length = unsafe { read(window, buffer.as_mut_ptr(), buffer.len() as i32) };
    String::from_utf16_lossy(buffer.get(..length as usize).unwrap_or_default())
}
