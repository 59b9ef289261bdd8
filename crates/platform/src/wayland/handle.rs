//! The raw pointers that a graphics driver needs, with their owners kept alive beside them.
#![expect(unsafe_code)]

use std::ptr::NonNull;
use std::sync::Arc;

use codogotchi_render::handles::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WaylandDisplayHandle, WaylandWindowHandle,
    WindowHandle,
};
use smithay_client_toolkit::reexports::client::{Connection, Proxy};

use super::pane::Canvas;

pub struct Connected(pub Connection);

pub struct Drawable {
    pub canvas: Arc<Canvas>,
    pub connection: Connected,
}

impl HasDisplayHandle for Connected {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        let display = NonNull::new(self.0.backend().display_ptr().cast()).ok_or(HandleError::Unavailable)?;
        // SAFETY: the connection stays open for as long as `self`, which holds it, is borrowed.
        Ok(unsafe { DisplayHandle::borrow_raw(WaylandDisplayHandle::new(display).into()) })
    }
}

impl HasDisplayHandle for Drawable {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.connection.display_handle()
    }
}

impl HasWindowHandle for Drawable {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        let surface = NonNull::new(self.canvas.surface().id().as_ptr().cast()).ok_or(HandleError::Unavailable)?;
        // SAFETY: the surface is destroyed only with its canvas, which `self` holds.
        Ok(unsafe { WindowHandle::borrow_raw(WaylandWindowHandle::new(surface).into()) })
    }
}
