//! The user's idle time on Windows.
#![allow(unsafe_code)]

use std::time::Duration;

use windows_sys::Win32::System::SystemInformation::GetTickCount;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{GetLastInputInfo, LASTINPUTINFO};

use super::UserInput;

pub fn connect() -> Option<Box<dyn UserInput>> {
    Some(Box::new(Win32))
}

struct Win32;

impl UserInput for Win32 {
    fn idle_time(&self) -> Option<Duration> {
        let mut last_input = LASTINPUTINFO { cbSize: size_of::<LASTINPUTINFO>() as u32, dwTime: 0 };
        // SAFETY: the pointer is to a local that states its own size, and the second call takes no argument.
        let (is_known, now) = unsafe { (GetLastInputInfo(&mut last_input) != 0, GetTickCount()) };
        // The count of milliseconds wraps after 49 days.
        is_known.then(|| Duration::from_millis(now.wrapping_sub(last_input.dwTime).into()))
    }
}
