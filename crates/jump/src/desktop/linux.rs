//! What X11 and sway have in common.

use std::collections::BTreeSet;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::{env, fs, thread};

use codogotchi_process::children;

use super::pick::{self, Window};
use super::sway::Sway;
use super::x11::X11;
use super::{Desktop, Sight, Subscription};
use crate::place::Place;
use crate::tools::Tools;

/// Other Wayland desktops let no program see or raise another's windows, except those of XWayland.
pub fn connect() -> Option<Box<dyn Desktop>> {
    let sway = Sway::connect().map(|sway| Box::new(sway) as Box<dyn Desktop>);
    let closed = || env::var_os("WAYLAND_DISPLAY").map(|_| Box::new(Closed) as Box<dyn Desktop>);
    sway.or_else(|| Some(Box::new(X11::connect()?))).or_else(closed)
}

/// There are windows, but we cannot see them.
struct Closed;

impl Desktop for Closed {
    fn raise(&self, _: &Place, _: &dyn Tools) -> bool {
        false
    }

    fn sight(&self, _: &Place, _: &dyn Tools) -> Sight {
        Sight::Unknown
    }

    /// Looking again would show no more.
    fn subscribe(&self, _: Box<dyn Fn() + Send>) -> Option<Subscription> {
        Some(Box::new(()))
    }
}

/// A program has tabs if it, or a helper on the way to the place, serves more terminals than it has windows.
pub fn sight(windows: &[Window], place: &Place) -> Sight {
    pick::sight(windows, place, |window| {
        let Some(owner) = window.pid else { return false };
        let helpers = place.lineage.iter().position(|&pid| pid == owner).and_then(|end| place.lineage.get(1..end));
        let frames = windows.iter().filter(|other| other.pid == window.pid).count();
        helpers.unwrap_or_default().iter().chain([&owner]).any(|&pid| terminals_of_children(pid) > frames)
    })
}

fn terminals_of_children(pid: u32) -> usize {
    let inputs = children(pid).into_iter().flat_map(|child| fs::read_link(format!("/proc/{child}/fd/0")));
    inputs.filter(|input| input.starts_with("/dev/pts")).collect::<BTreeSet<_>>().len()
}

/// Runs `listen`, which reads from the socket until that fails, on a thread.
pub fn listen_on(socket: UnixStream, listen: impl FnOnce() + Send + 'static) -> Option<Subscription> {
    struct HangUp(UnixStream);

    impl Drop for HangUp {
        fn drop(&mut self) {
            let _ = self.0.shutdown(Shutdown::Both);
        }
    }

    thread::Builder::new().name("focus-events".into()).spawn(listen).ok()?;
    Some(Box::new(HangUp(socket)))
}
