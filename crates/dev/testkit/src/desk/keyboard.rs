//! The desk's keyboard.

use x11rb::protocol::xproto::{KEY_PRESS_EVENT, KEY_RELEASE_EVENT};

use super::Desk;

/// Each is its code in Xvfb's keymap.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Key {
    Escape = 9,
    Shift = 50,
    NumLock = 77,
}

impl Desk {
    pub fn tap_key(&self, key: Key) {
        self.fake_input(KEY_PRESS_EVENT, key as u8, (0, 0));
        self.fake_input(KEY_RELEASE_EVENT, key as u8, (0, 0));
    }
}
