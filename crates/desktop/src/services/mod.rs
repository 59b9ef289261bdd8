//! What a desktop offers besides windows: a tray, menus, and word of screen readers and of reduced motion.

#[cfg_attr(all(unix, not(target_os = "macos")), path = "bus/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;

use std::sync::mpsc::{self, Receiver, Sender};

use image::{ImageFormat, RgbaImage};

pub use self::os::{Services, limits};
use crate::menu::{Action, Inventory, Item, Notice};
use crate::platform::Waker;

/// What other threads and the OS have to tell the window.
pub enum Event {
    Chosen(Action),
    /// Whether there is anywhere to put an icon.
    Tray(bool),
    /// Its menu may be about to open.
    TrayVisited,
    /// From now on a screen reader may ask about the pet.
    ReaderPossible,
    ReducesMotion(bool),
    Stocked(Box<Inventory>),
    ErrandDone(Option<Notice>),
}

#[derive(Clone)]
pub struct Post {
    sender: Sender<Event>,
    waker: Waker,
}

impl Post {
    pub fn open(waker: Waker) -> (Self, Receiver<Event>) {
        let (sender, events) = mpsc::channel();
        (Self { sender, waker }, events)
    }

    pub fn send(&self, event: Event) {
        if self.sender.send(event).is_ok() {
            (self.waker)();
        }
    }
}

/// All that the tray shows.
#[derive(Debug, Clone, PartialEq)]
pub struct Face {
    pub items: Vec<Item>,
    pub needs_you: bool,
    pub tooltip: String,
}

/// The tray icon in each size, the smallest first.
pub fn icons(needs_you: bool) -> Vec<RgbaImage> {
    macro_rules! files {
        ($($name:literal),+) => { [$(&include_bytes!(concat!("../../../../assets/icons/", $name, ".png"))[..]),+] };
    }
    let files = if needs_you { files!("tray-needs-you-16", "tray-needs-you-32") } else { files!("tray-16", "tray-32") };
    let decode = |file: &&[u8]| Some(image::load_from_memory_with_format(file, ImageFormat::Png).ok()?.into_rgba8());
    files.iter().filter_map(decode).collect()
}

#[cfg(any(windows, target_os = "macos"))]
fn watch_motion(post: &Post) -> mundy::Subscription {
    let post = post.clone();
    mundy::Preferences::subscribe(mundy::Interest::ReducedMotion, move |preferences: mundy::Preferences| {
        post.send(Event::ReducesMotion(preferences.reduced_motion == mundy::ReducedMotion::Reduce));
    })
}
