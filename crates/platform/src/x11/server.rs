//! Our own connection to the X server, beside winit's, and what we know of that server.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use codogotchi_core::geometry::{Desktop, Rect};
use x11rb::connection::Connection;
use x11rb::errors::{ConnectionError, ReplyError};
use x11rb::protocol::xproto::{Atom, AtomEnum, ConnectionExt, Window};
use x11rb::rust_connection::RustConnection;

use crate::error::PlatformError;
use crate::interface::SurfaceSpec;

x11rb::atom_manager! {
    pub Atoms: AtomsCookie {
        _COMPTON_SHADOW,
        _NET_ACTIVE_WINDOW,
        _NET_CURRENT_DESKTOP,
        _NET_SHOWING_DESKTOP,
        _NET_WM_DESKTOP,
        _NET_WM_STATE,
        _NET_WM_STATE_ABOVE,
        _NET_WM_STATE_FULLSCREEN,
        _NET_WM_STATE_SKIP_PAGER,
        _NET_WM_STATE_SKIP_TASKBAR,
        _NET_WM_STATE_STICKY,
        _NET_WM_USER_TIME,
        _NET_WORKAREA,
        WM_STATE,
    }
}

pub struct Server {
    pub connection: RustConnection,
    pub root: Window,
    pub atoms: Atoms,
    /// Owned by the compositor, if one runs.
    pub compositor_selection: Atom,
    /// XWayland loses sight of the pointer over native windows.
    pub is_xwayland: bool,
    /// The bounds of the app in front, if it was full screen when the desktop last changed.
    full_screen_app: Mutex<Option<Rect<i32, Desktop>>>,
    is_showing_desktop: AtomicBool,
}

impl Server {
    pub fn connect() -> Result<Self, PlatformError> {
        let (connection, screen) = x11rb::connect(None).map_err(|error| PlatformError::NoDisplay(error.to_string()))?;
        Self::from_connection(connection, screen).map_err(PlatformError::window)
    }

    fn from_connection(connection: RustConnection, screen: usize) -> Result<Self, ReplyError> {
        let atoms = Atoms::new(&connection)?.reply()?;
        let compositor_selection =
            connection.intern_atom(false, format!("_NET_WM_CM_S{screen}").as_bytes())?.reply()?.atom;
        let is_xwayland = connection.query_extension(b"XWAYLAND")?.reply()?.present;
        Ok(Self {
            root: connection.setup().roots[screen].root,
            connection,
            atoms,
            compositor_selection,
            is_xwayland,
            full_screen_app: Mutex::new(None),
            is_showing_desktop: AtomicBool::new(false),
        })
    }

    pub fn full_screen_app(&self) -> Option<Rect<i32, Desktop>> {
        *self.full_screen_app.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_full_screen_app(&self, bounds: Option<Rect<i32, Desktop>>) {
        *self.full_screen_app.lock().unwrap_or_else(PoisonError::into_inner) = bounds;
    }

    pub fn refresh_showing_desktop(&self) {
        let is_showing = self.property32(self.root, self.atoms._NET_SHOWING_DESKTOP).is_ok_and(|value| value == [1]);
        self.is_showing_desktop.store(is_showing, Ordering::Relaxed);
    }

    /// No window manager may position, frame or focus a popup. Under XWayland, Mutter would keep a surface on screen,
    /// away from its input window. A full-screen app lies above every managed window, and "show desktop" hides them.
    pub fn must_bypass_manager(&self, spec: SurfaceSpec) -> bool {
        spec.is_popup()
            || self.is_xwayland
            || self.full_screen_app().is_some()
            || self.is_showing_desktop.load(Ordering::Relaxed)
    }

    /// A broken connection ends winit's loop as well, so there is nothing more to do about one.
    pub fn send(&self, queued: Result<(), ConnectionError>) {
        if let Err(error) = queued.and_then(|()| self.connection.flush()) {
            log::debug!("a request to the X server failed: {error}");
        }
    }

    /// A property of 32-bit values; empty if it is not set.
    pub fn property32(&self, window: Window, property: Atom) -> Result<Vec<u32>, ReplyError> {
        let reply = self.connection.get_property(false, window, property, AtomEnum::ANY, 0, 1024)?.reply()?;
        Ok(reply.value32().into_iter().flatten().collect())
    }
}
