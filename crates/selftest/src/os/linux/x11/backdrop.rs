//! The backdrop on X11: an ordinary window without a frame. It closes with the connection.

use x11rb::connection::Connection;
use x11rb::properties::{WmSizeHints, WmSizeHintsSpecification};
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConfigureWindowAux, ConnectionExt as _, CreateWindowAux, EventMask, PropMode,
    StackMode, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use super::{WindowId, X11};
use crate::desktop::{Answer, Area, BACKDROP};

/// Of a request to activate a window. A window manager may refuse an application, but not a pager.
const FROM_PAGER: u32 = 2;

impl X11 {
    pub(super) fn create_backdrop(&self, frame: Area) -> Answer<WindowId> {
        let (connection, atoms) = (&self.connection, &self.atoms);
        let [red, green, blue] = BACKDROP.map(|level| u16::from(level) * 257);
        let colours = connection.get_window_attributes(self.root)?.reply()?.colormap;
        let pixel = connection.alloc_color(colours, red, green, blue)?.reply()?.pixel;
        let attributes = CreateWindowAux::new().background_pixel(pixel).event_mask(EventMask::BUTTON_PRESS);
        let (window, class) = (connection.generate_id()?, WindowClass::INPUT_OUTPUT);
        let ((x, y), (width, height)) = (frame.origin.cast().to_tuple(), frame.size.cast().to_tuple());
        connection.create_window(0, window, self.root, x, y, width, height, 0, class, 0, &attributes)?;

        let text =
            |name, text: &[u8]| connection.change_property8(PropMode::REPLACE, window, name, AtomEnum::STRING, text);
        text(AtomEnum::WM_NAME, b"Self-test backdrop")?;
        // Not the pet's class, which users' window rules match.
        text(AtomEnum::WM_CLASS, b"self-test-backdrop\0self-test-backdrop\0")?;
        let (motif, no_frame) = (atoms._MOTIF_WM_HINTS, [2, 0, 0, 0, 0]);
        connection.change_property32(PropMode::REPLACE, window, motif, motif, &no_frame)?;
        // Tiling window managers float a dialog.
        let dialog = [atoms._NET_WM_WINDOW_TYPE_DIALOG];
        connection.change_property32(PropMode::REPLACE, window, atoms._NET_WM_WINDOW_TYPE, AtomEnum::ATOM, &dialog)?;
        Ok(window)
    }

    pub(super) fn place_backdrop(&self, window: WindowId, frame: Area) -> Answer<()> {
        let ((x, y), size) = (frame.origin.to_tuple(), Some(frame.size.to_tuple()));
        let position = Some((WmSizeHintsSpecification::UserSpecified, x, y));
        WmSizeHints { position, min_size: size, max_size: size, ..WmSizeHints::new() }
            .set_normal_hints(&self.connection, window)?;
        self.connection.configure_window(window, &ConfigureWindowAux::new().x(x).y(y))?;
        self.connection.map_window(window)?;
        self.activate(window)
    }

    pub(super) fn activate(&self, window: WindowId) -> Answer<()> {
        self.connection.configure_window(window, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?;
        let request = ClientMessageEvent::new(32, window, self.atoms._NET_ACTIVE_WINDOW, [FROM_PAGER, 0, 0, 0, 0]);
        let window_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.connection.send_event(false, self.root, window_manager, request)?;
        self.sync()
    }
}
