//! Surfaces and input on X11, Wayland, Windows and macOS.
//!
//! [`Backend::choose`] picks the back end, and [`Backend::run`] drives an [`Application`] with it. This crate knows
//! neither the application nor what a surface is for, and any number of surfaces of each kind can be open at once.

mod backend;
mod error;
mod interface;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(all(unix, not(target_os = "macos")))]
mod wayland;
#[cfg(windows)]
mod windows;
mod winit_loop;
#[cfg(all(unix, not(target_os = "macos")))]
mod x11;

// The modules that call no OS function are tested on every system.
#[cfg(all(test, not(target_os = "macos")))]
mod macos {
    mod coordinates;
    mod full_screen;
    mod tracking_schedule;
}
#[cfg(all(test, not(windows)))]
mod windows {
    mod conversions;
    mod styles;
}

pub use backend::{Backend, Description, Limit};
pub use error::PlatformError;
pub use interface::{
    Application, Button, Input, KeptPicture, Next, PictureKeeper, Platform, PointerAction, Surface, SurfaceId,
    SurfaceKind, SurfaceSpec, Waker, WindowHandle,
};
