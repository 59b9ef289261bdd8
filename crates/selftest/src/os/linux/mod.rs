//! Linux: X11 or Wayland, whichever the pet chose, and the tray on the session bus.

mod tray;
mod wayland;
mod x11;

use crate::desktop::{Answer, Desktop, unavailable};

/// `backend` is the name that `doctor` prints.
pub fn connect(backend: &str) -> Answer<Box<dyn Desktop>> {
    match backend {
        "X11" | "XWayland" => Ok(Box::new(x11::X11::connect()?)),
        "Wayland layer shell" => Ok(Box::new(wayland::Wayland::connect()?)),
        _ => unavailable("the pet is a plain Wayland window here, and no program is told where that is"),
    }
}
