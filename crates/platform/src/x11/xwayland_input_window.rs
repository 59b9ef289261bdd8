//! Under XWayland, a clear window that takes a draggable surface's clicks and lies still during a press.
//!
//! XWayland adds a window's newest position to coordinates that the compositor measured from an older one, so a window
//! that is dragged by its own events overshoots.

use std::cell::Cell;
use std::sync::Arc;

use codogotchi_core::geometry::{Desktop, Rect};
use x11rb::connection::Connection;
use x11rb::errors::{ConnectionError, ReplyOrIdError};
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{
    ClipOrdering, ConfigureWindowAux, ConnectionExt as _, CreateWindowAux, Window, WindowClass,
};

use super::server::Server;

pub struct XwaylandInputWindow {
    server: Arc<Server>,
    pub id: Window,
    frame: Cell<Rect<i32, Desktop>>,
    is_held: Cell<bool>,
}

impl XwaylandInputWindow {
    /// Takes the clicks away from `drawn_window`.
    pub fn new(server: Arc<Server>, drawn_window: Window) -> Result<Self, ReplyOrIdError> {
        let connection = &server.connection;
        let id = connection.generate_id()?;
        let model = connection.get_window_attributes(drawn_window)?.reply()?;
        let depth = connection.get_geometry(drawn_window)?.reply()?.depth;
        let clear = CreateWindowAux::new().background_pixel(0).border_pixel(0).colormap(model.colormap);
        let attributes = clear.override_redirect(1);
        let class = WindowClass::INPUT_OUTPUT;
        connection.create_window(depth, id, server.root, 0, 0, 1, 1, 0, class, model.visual, &attributes)?;
        connection.shape_rectangles(SO::SET, SK::INPUT, ClipOrdering::UNSORTED, drawn_window, 0, 0, &[])?;
        Ok(Self { server, id, frame: Cell::default(), is_held: false.into() })
    }

    pub fn set_frame(&self, frame: Rect<i32, Desktop>) -> Result<(), ConnectionError> {
        self.frame.set(frame);
        if self.is_held.get() || frame.is_empty() {
            return Ok(());
        }
        let corner = ConfigureWindowAux::new().x(frame.min_x()).y(frame.min_y());
        let geometry = corner.width(frame.width() as u32).height(frame.height() as u32);
        self.server.connection.configure_window(self.id, &geometry).map(drop)
    }

    pub fn set_held(&self, is_held: bool) -> Result<(), ConnectionError> {
        self.is_held.set(is_held);
        self.set_frame(self.frame.get())
    }

    pub fn set_visible(&self, visible: bool) -> Result<(), ConnectionError> {
        self.set_held(false)?;
        let connection = &self.server.connection;
        let request = if visible { connection.map_window(self.id) } else { connection.unmap_window(self.id) };
        request.map(drop)
    }
}

impl Drop for XwaylandInputWindow {
    fn drop(&mut self) {
        let _ = self.server.connection.destroy_window(self.id).and_then(|_| self.server.connection.flush());
    }
}
