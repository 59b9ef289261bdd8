//! Finding, raising and watching windows, one module a desktop.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(target_os = "macos", test))]
mod macos;
#[cfg(not(target_os = "macos"))]
mod pick;
#[cfg(target_os = "linux")]
mod sway;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod x11;

#[cfg(target_os = "linux")]
pub use linux::connect;
#[cfg(target_os = "macos")]
pub use macos::connect;
#[cfg(windows)]
pub use windows::connect;

use crate::place::Place;
use crate::tools::Tools;

/// What has the focus, as far as the desktop can tell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    /// It knows of no window for this place.
    Unknown,
    Elsewhere,
    /// The terminal's program, which may be showing another tab or window.
    Program,
    Terminal,
}

/// It ends when this is dropped.
pub type Subscription = Box<dyn Send>;

pub trait Desktop {
    fn raise(&self, place: &Place, tools: &dyn Tools) -> bool;

    fn sight(&self, place: &Place, tools: &dyn Tools) -> Sight;

    /// Has `ring` called whenever the focus moves, if this desktop announces that.
    fn subscribe(&self, _ring: Box<dyn Fn() + Send>) -> Option<Subscription> {
        None
    }
}
