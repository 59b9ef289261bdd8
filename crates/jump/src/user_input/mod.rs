//! Tells when the user last used the keyboard or the pointer, with a module for each desktop. It never learns which key.

#[cfg(target_os = "macos")]
mod macos;
#[cfg(target_os = "linux")]
mod wayland;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod x11;

use std::time::Duration;

#[cfg(target_os = "macos")]
pub use macos::connect;
#[cfg(windows)]
pub use windows::connect;

use crate::desktop::Subscription;

pub trait UserInput {
    /// The time since the last use, if this desktop can be asked.
    fn idle_time(&self) -> Option<Duration> {
        None
    }

    /// Has `on_input` called once, at the next use, if this desktop announces that.
    fn subscribe(&self, _on_input: Box<dyn FnOnce() + Send>) -> Option<Subscription> {
        None
    }
}

/// Where the compositor tells nothing, XWayland still knows of the input that goes to its own windows.
#[cfg(target_os = "linux")]
pub fn connect() -> Option<Box<dyn UserInput>> {
    if let Some(wayland) = wayland::Wayland::connect() {
        return Some(Box::new(wayland));
    }
    Some(Box::new(x11::X11::connect()?))
}
