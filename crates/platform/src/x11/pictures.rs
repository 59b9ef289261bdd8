//! Pictures that the X server keeps as pixmaps, and copies to a window without our sending them again.

use std::rc::Rc;
use std::sync::Arc;

use codogotchi_core::geometry::{Physical, Size};
use x11rb::connection::{Connection, RequestConnection};
use x11rb::errors::ReplyOrIdError;
use x11rb::protocol::xproto::{ConnectionExt as _, CreateGCAux, Gcontext, ImageFormat, ImageOrder, Pixmap, Window};

use super::server::Server;
use crate::error::PlatformError;
use crate::interface::{KeptPicture, PictureKeeper};

const DEPTH: u8 = 32;
/// More than the fixed part of a `PutImage` request.
const REQUEST_HEADER_BYTES: usize = 64;

pub struct PixmapKeeper(Rc<Destination>);

struct Destination {
    server: Arc<Server>,
    window: Window,
    context: Gcontext,
}

struct KeptPixmap {
    destination: Rc<Destination>,
    pixmap: Pixmap,
    width: u16,
    height: u16,
}

impl PixmapKeeper {
    /// `None` unless the window's pixels are BGRA, as they are on every usual server.
    pub fn new(server: Arc<Server>, window: Window) -> Option<Self> {
        let (connection, setup) = (&server.connection, server.connection.setup());
        let visual_id = connection.get_window_attributes(window).ok()?.reply().ok()?.visual;
        let depths = setup.roots.iter().flat_map(|screen| &screen.allowed_depths).filter(|it| it.depth == DEPTH);
        let visual = depths.flat_map(|depth| &depth.visuals).find(|visual| visual.visual_id == visual_id)?;
        let masks = [visual.red_mask, visual.green_mask, visual.blue_mask];
        if masks != [0xFF_0000, 0xFF00, 0xFF] || setup.image_byte_order != ImageOrder::LSB_FIRST {
            return None;
        }
        let context = connection.generate_id().ok()?;
        // Otherwise each copy is answered by an event, which would wake the thread that reads them.
        connection.create_gc(context, window, &CreateGCAux::new().graphics_exposures(0)).ok()?;
        Some(Self(Rc::new(Destination { server, window, context })))
    }

    fn send(&self, size: Size<u32, Physical>, bgra: &[u8]) -> Result<KeptPixmap, ReplyOrIdError> {
        let Destination { server, window, context } = &*self.0;
        let connection = &server.connection;
        let (pixmap, width, height) = (connection.generate_id()?, size.width as u16, size.height as u16);
        connection.create_pixmap(DEPTH, pixmap, *window, width, height)?;
        let kept = KeptPixmap { destination: Rc::clone(&self.0), pixmap, width, height };

        let line_bytes = usize::from(width.max(1)) * 4;
        let lines_a_request = ((connection.maximum_request_bytes() - REQUEST_HEADER_BYTES) / line_bytes).max(1);
        for (index, band) in bgra.chunks(lines_a_request * line_bytes).enumerate() {
            let (top, lines) = ((index * lines_a_request) as i16, (band.len() / line_bytes) as u16);
            connection.put_image(ImageFormat::Z_PIXMAP, pixmap, *context, width, lines, 0, top, 0, DEPTH, band)?;
        }
        Ok(kept)
    }
}

impl PictureKeeper for PixmapKeeper {
    fn keep(&self, size: Size<u32, Physical>, mut pixels: Vec<u8>) -> Result<Box<dyn KeptPicture>, PlatformError> {
        for pixel in pixels.as_chunks_mut().0 {
            let [red, green, blue, alpha] = *pixel;
            *pixel = [blue, green, red, alpha];
        }
        Ok(Box::new(self.send(size, &pixels).map_err(PlatformError::window)?))
    }
}

impl KeptPicture for KeptPixmap {
    fn show(&self) {
        let Destination { server, window, context } = &*self.destination;
        let copied = server.connection.copy_area(self.pixmap, *window, *context, 0, 0, 0, 0, self.width, self.height);
        server.send(copied.map(drop));
    }
}

impl Drop for KeptPixmap {
    fn drop(&mut self) {
        let server = &self.destination.server;
        server.send(server.connection.free_pixmap(self.pixmap).map(drop));
    }
}

impl Drop for Destination {
    fn drop(&mut self) {
        self.server.send(self.server.connection.free_gc(self.context).map(drop));
    }
}
