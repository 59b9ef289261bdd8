//! Takes Esc, and no other key, from the window that has the keyboard.

use std::sync::Arc;

use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::protocol::xproto::{ConnectionExt, GrabMode, Keycode, Keysym, ModMask};

use super::server::Server;

const ESCAPE: Keysym = 0xFF1B;

/// The key is given back when this is dropped.
pub struct EscapeGrab {
    server: Arc<Server>,
    /// Caps Lock is often made a second Esc.
    keycodes: Vec<Keycode>,
}

impl EscapeGrab {
    pub fn take(server: Arc<Server>) -> Result<Self, ReplyError> {
        let (first, last) = (server.connection.setup().min_keycode, server.connection.setup().max_keycode);
        let mapping = server.connection.get_keyboard_mapping(first, last - first + 1)?.reply()?;
        let keys = (first..=last).zip(mapping.keysyms.chunks(mapping.keysyms_per_keycode.max(1).into()));
        let keycodes = keys.filter(|(_, symbols)| symbols[0] == ESCAPE).map(|(keycode, _)| keycode).collect();
        let grab = Self { server, keycodes };
        let Server { connection, root, .. } = &*grab.server;
        // With and without Caps Lock and Num Lock. "Any" would be refused wherever a window manager has Alt+Esc.
        for modifiers in [ModMask::default(), ModMask::LOCK, ModMask::M2, ModMask::LOCK | ModMask::M2] {
            for &keycode in &grab.keycodes {
                connection.grab_key(false, *root, modifiers, keycode, GrabMode::ASYNC, GrabMode::ASYNC)?;
            }
        }
        connection.flush()?;
        Ok(grab)
    }
}

impl Drop for EscapeGrab {
    fn drop(&mut self) {
        let Server { connection, root, .. } = &*self.server;
        for &keycode in &self.keycodes {
            let _ = connection.ungrab_key(keycode, *root, ModMask::ANY);
        }
        let _ = connection.flush();
    }
}
