//! The raw pointers that a graphics driver needs, with their owners kept alive beside them.
#![expect(unsafe_code)]

use std::ptr::NonNull;
use std::sync::Arc;

use codogotchi_render::handles::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WaylandDisplayHandle, WaylandWindowHandle,
    WindowHandle,
};
use smithay_client_toolkit::reexports::client::{Connection, Proxy};

use super::surface::RoleSurface;

pub struct DisplayOwner(pub Connection);

pub struct SurfaceOwner {
    pub role_surface: Arc<RoleSurface>,
    pub display: DisplayOwner,
}

impl HasDisplayHandle for DisplayOwner {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        let display = NonNull::new(self.0.backend().display_ptr().cast()).ok_or(HandleError::Unavailable)?;
        // SAFETY: the connection stays open for as long as `self`, which holds it, is borrowed.
        Ok(unsafe { DisplayHandle::borrow_raw(WaylandDisplayHandle::new(display).into()) })
    }
}

impl HasDisplayHandle for SurfaceOwner {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.display.display_handle()
    }
}

impl HasWindowHandle for SurfaceOwner {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        let surface =
            NonNull::new(self.role_surface.wl_surface().id().as_ptr().cast()).ok_or(HandleError::Unavailable)?;
        // SAFETY: the surface is destroyed only with its `RoleSurface`, which `self` holds.
        Ok(unsafe { WindowHandle::borrow_raw(WaylandWindowHandle::new(surface).into()) })
    }
}
