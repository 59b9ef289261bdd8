//! Finds, raises and watches windows, with a module for each desktop.

#[cfg(not(target_os = "macos"))]
mod editor_titles;
#[cfg(not(target_os = "macos"))]
mod find_window;
#[cfg(target_os = "linux")]
mod hyprland;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(target_os = "macos", test))]
mod macos;
#[cfg(any(target_os = "macos", test))]
mod macos_editors;
#[cfg(target_os = "linux")]
mod niri;
#[cfg(target_os = "linux")]
mod sway;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod x11;

use codogotchi_core::overview::Reached;
#[cfg(target_os = "linux")]
pub use linux::{connect, listen_on};
#[cfg(target_os = "macos")]
pub use macos::connect;
#[cfg(windows)]
pub use windows::connect;

use crate::clues::TerminalClues;
use crate::programs::Programs;

/// What has the focus, as far as the desktop can tell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WindowFocus {
    /// It knows of no window for these clues.
    Unknown,
    Elsewhere,
    /// The terminal's program, which may be showing another tab or window.
    Program,
    Terminal,
}

/// It ends when this is dropped.
pub type Subscription = Box<dyn Send>;

pub trait Desktop {
    /// `None` if no window was raised.
    fn raise(&self, clues: &TerminalClues, programs: &dyn Programs) -> Option<Reached>;

    fn window_focus(&self, clues: &TerminalClues, programs: &dyn Programs) -> WindowFocus;

    /// Has `on_focus_change` called whenever the focus moves, if this desktop announces that.
    fn subscribe(&self, _on_focus_change: Box<dyn Fn() + Send>) -> Option<Subscription> {
        None
    }
}
