//! One module a desktop. This file alone chooses between them.

mod plain;
mod winit_loop;
#[cfg(all(unix, not(target_os = "macos")))]
mod x11;

use crate::app::Launch;
use crate::error::DesktopError;

#[cfg(all(unix, not(target_os = "macos")))]
pub fn run(launch: Launch) -> Result<(), DesktopError> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if is_set("DISPLAY") {
        winit_loop::run::<x11::X11>(launch)
    } else if is_set("WAYLAND_DISPLAY") {
        winit_loop::run::<plain::Plain>(launch)
    } else {
        Err(DesktopError::NoDisplay("neither DISPLAY nor WAYLAND_DISPLAY is set".into()))
    }
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
pub fn run(launch: Launch) -> Result<(), DesktopError> {
    winit_loop::run::<plain::Plain>(launch)
}
