//! Connects to sway, Hyprland, niri or X11, and holds the code that they share.

use std::collections::BTreeSet;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::{env, fs, thread};

use codogotchi_core::overview::Reached;
use codogotchi_process::children;

use super::find_window::{self, Window};
use super::hyprland::Hyprland;
use super::niri::Niri;
use super::sway::Sway;
use super::x11::X11;
use super::{Desktop, Subscription, WindowFocus};
use crate::clues::TerminalClues;
use crate::programs::Programs;

/// Of a compositor.
pub const LONGEST_MESSAGE: u32 = 16 << 20;

/// Other Wayland desktops let no program see or raise another's windows, except those of XWayland.
pub fn connect() -> Option<Box<dyn Desktop>> {
    if let Some(sway) = Sway::connect() {
        return Some(Box::new(sway));
    }
    if let Some(hyprland) = Hyprland::connect() {
        return Some(Box::new(hyprland));
    }
    if let Some(niri) = Niri::connect() {
        return Some(Box::new(niri));
    }
    if let Some(x11) = X11::connect() {
        return Some(Box::new(x11));
    }
    if env::var_os("WAYLAND_DISPLAY").is_some() { Some(Box::new(OpaqueDesktop)) } else { None }
}

/// There are windows, but we cannot see them.
struct OpaqueDesktop;

impl Desktop for OpaqueDesktop {
    fn raise(&self, _: &TerminalClues, _: &dyn Programs) -> Option<Reached> {
        None
    }

    fn window_focus(&self, _: &TerminalClues, _: &dyn Programs) -> WindowFocus {
        WindowFocus::Unknown
    }

    /// Looking again would show no more.
    fn subscribe(&self, _: Box<dyn Fn() + Send>) -> Option<Subscription> {
        Some(Box::new(()))
    }
}

/// `focus` returns whether the desktop obeyed.
pub fn raise(windows: &[Window], clues: &TerminalClues, focus: impl FnOnce(&Window) -> bool) -> Option<Reached> {
    let window = find_window::choose(windows, clues)?;
    focus(window).then(|| find_window::reached(window, clues, has_tabs(window, windows, clues)))
}

pub fn window_focus(windows: &[Window], clues: &TerminalClues) -> WindowFocus {
    find_window::window_focus(windows, clues, |window| has_tabs(window, windows, clues))
}

/// A program has tabs if it, or a helper between it and the process, serves more terminals than it has windows.
fn has_tabs(window: &Window, windows: &[Window], clues: &TerminalClues) -> bool {
    let Some(owner) = window.pid else { return false };
    let helpers = clues.lineage.iter().position(|&pid| pid == owner).and_then(|end| clues.lineage.get(1..end));
    let window_count = windows.iter().filter(|other| other.pid == window.pid).count();
    helpers.unwrap_or_default().iter().chain([&owner]).any(|&pid| terminals_of_children(pid) > window_count)
}

fn terminals_of_children(pid: u32) -> usize {
    let inputs = children(pid).into_iter().flat_map(|child| fs::read_link(format!("/proc/{child}/fd/0")));
    inputs.filter(|input| input.starts_with("/dev/pts")).collect::<BTreeSet<_>>().len()
}

/// Runs `listen`, which reads from the socket until that fails, on a thread.
pub fn listen_on(
    thread_name: &str,
    socket: UnixStream,
    listen: impl FnOnce() + Send + 'static,
) -> Option<Subscription> {
    struct ShutDownOnDrop(UnixStream);

    impl Drop for ShutDownOnDrop {
        fn drop(&mut self) {
            let _ = self.0.shutdown(Shutdown::Both);
        }
    }

    thread::Builder::new().name(thread_name.into()).spawn(listen).ok()?;
    Some(Box::new(ShutDownOnDrop(socket)))
}
