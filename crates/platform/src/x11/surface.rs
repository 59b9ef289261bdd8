//! The hints and shapes of one window.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use codogotchi_core::geometry::{Desktop, Rect};
use codogotchi_core::region::Region;
use x11rb::connection::Connection;
use x11rb::errors::{ConnectionError, ReplyOrIdError};
use x11rb::properties::{WmHints, WmSizeHints, WmSizeHintsSpecification};
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClipOrdering, ConfigureWindowAux, ConnectionExt as _, CreateWindowAux,
    EventMask, GrabMode, PropMode, Rectangle, StackMode, Window, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use super::pad::Pad;
use super::server::Server;
use crate::interface::{Surface, SurfaceSpec, WindowHandle};

const EVERY_WORKSPACE: u32 = u32::MAX;

pub struct X11Surface {
    window: Arc<dyn winit::window::Window>,
    state: Rc<WindowState>,
    is_unmanaged: bool,
}

/// What the event listener needs of a window.
pub struct WindowState {
    server: Arc<Server>,
    pub spec: SurfaceSpec,
    pub id: Window,
    /// An invisible child that takes the pointer's events for our connection. They carry the pointer's place on the
    /// screen, which winit leaves out and which cannot be worked out while the window moves.
    pub sensor: Window,
    /// The sensor's parent, where that is not the window itself.
    pad: Option<Pad>,
    clickable: RefCell<Region>,
}

impl X11Surface {
    pub fn new(
        server: Arc<Server>,
        window: Arc<dyn winit::window::Window>,
        spec: SurfaceSpec,
    ) -> Result<Self, ReplyOrIdError> {
        let (connection, id) = (&server.connection, window.id().into_raw() as Window);
        let pad = (server.is_xwayland && spec.is_draggable()).then(|| Pad::new(Arc::clone(&server), id)).transpose()?;
        let (sensor, parent) = (connection.generate_id()?, pad.as_ref().map_or(id, |pad| pad.id));
        let (listening, side) = (CreateWindowAux::new().event_mask(pointer_events()), i16::MAX as u16);
        connection.create_window(0, sensor, parent, 0, 0, side, side, 0, WindowClass::INPUT_ONLY, 0, &listening)?;
        connection.map_window(sensor)?;
        // Clear, and not whatever was in memory, until the first frame.
        let attributes = ChangeWindowAttributesAux::new().background_pixel(0).event_mask(EventMask::STRUCTURE_NOTIFY);
        let is_unmanaged = server.must_bypass_manager(spec);
        connection.change_window_attributes(id, &attributes.override_redirect(u32::from(is_unmanaged)))?;
        let state = WindowState { server, spec, id, sensor, pad, clickable: RefCell::default() };
        Ok(Self { window, state: Rc::new(state), is_unmanaged })
    }

    pub fn state(&self) -> Weak<WindowState> {
        Rc::downgrade(&self.state)
    }
}

fn pointer_events() -> EventMask {
    EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE | EventMask::POINTER_MOTION | EventMask::LEAVE_WINDOW
}

impl WindowState {
    /// Openbox ignores an input shape that was set before the window was mapped.
    pub fn mapped(&self) {
        self.send(self.shape(SK::INPUT, &self.clickable.borrow()));
        if self.spec.is_popup() {
            self.send(self.take_the_pointer());
        }
    }

    /// Brings every press to this window until it is unmapped. If another program holds the pointer, the menu still
    /// works, and closes by itself.
    fn take_the_pointer(&self) -> Result<(), ConnectionError> {
        let (connection, free) = (&self.server.connection, GrabMode::ASYNC);
        connection.configure_window(self.id, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?;
        let (none, now) = (x11rb::NONE, x11rb::CURRENT_TIME);
        connection.grab_pointer(false, self.sensor, pointer_events(), free, free, none, none, now).map(drop)
    }

    pub fn set_held(&self, is_held: bool) {
        self.pad.iter().for_each(|pad| self.send(pad.set_held(is_held)));
    }

    /// A window manager removes these when a window is unmapped, so they are set before each mapping.
    fn set_hints(&self) -> Result<(), ConnectionError> {
        let Server { connection, atoms, .. } = &*self.server;
        WmHints { input: Some(false), ..WmHints::new() }.set(connection, self.id)?;
        let states = [
            atoms._NET_WM_STATE_ABOVE,
            atoms._NET_WM_STATE_STICKY,
            atoms._NET_WM_STATE_SKIP_TASKBAR,
            atoms._NET_WM_STATE_SKIP_PAGER,
        ];
        connection.change_property32(PropMode::REPLACE, self.id, atoms._NET_WM_STATE, AtomEnum::ATOM, &states)?;
        // A user time of 0 asks not to be focused when mapped.
        let numbers =
            [(atoms._NET_WM_DESKTOP, EVERY_WORKSPACE), (atoms._NET_WM_USER_TIME, 0), (atoms._COMPTON_SHADOW, 0)];
        for (property, value) in numbers {
            connection.change_property32(PropMode::REPLACE, self.id, property, AtomEnum::CARDINAL, &[value])?;
        }
        // winit maps the window over another connection, which must not overtake this one.
        connection.get_input_focus().map(|cookie| drop(cookie.reply()))
    }

    fn place(&self, frame: Rect<i32, Desktop>) -> Result<(), ConnectionError> {
        let (connection, ((x, y), size)) = (&self.server.connection, (frame.origin.to_tuple(), frame.size.to_tuple()));
        // The position is also what a window manager reads when the window is shown again.
        let position = Some((WmSizeHintsSpecification::UserSpecified, x, y));
        WmSizeHints { position, min_size: Some(size), max_size: Some(size), ..WmSizeHints::new() }
            .set_normal_hints(connection, self.id)?;
        let geometry = ConfigureWindowAux::new().x(x).y(y).width(size.0 as u32).height(size.1 as u32);
        connection.configure_window(self.id, &geometry).map(drop)
    }

    fn shape(&self, kind: SK, region: &Region) -> Result<(), ConnectionError> {
        let convert = |area: &Rect<i32, Desktop>| Rectangle {
            x: area.min_x() as i16,
            y: area.min_y() as i16,
            width: area.width() as u16,
            height: area.height() as u16,
        };
        let window = self.pad.as_ref().filter(|_| kind == SK::INPUT).map_or(self.id, |pad| pad.id);
        let rectangles: Vec<_> = region.rectangles().iter().map(convert).collect();
        self.server
            .connection
            .shape_rectangles(SO::SET, kind, ClipOrdering::YX_BANDED, window, 0, 0, &rectangles)
            .map(drop)
    }

    /// A broken connection ends winit's loop as well, so there is nothing more to do about one.
    fn send(&self, queued: Result<(), ConnectionError>) {
        if let Err(error) = queued.and_then(|()| self.server.connection.flush()) {
            log::debug!("a request to the X server failed: {error}");
        }
    }
}

impl Surface for X11Surface {
    fn handle(&self) -> Box<dyn WindowHandle> {
        Box::new(Arc::clone(&self.window))
    }

    fn set_frame(&mut self, frame: Rect<i32, Desktop>) {
        self.state.send(self.state.place(frame));
        self.state.pad.iter().for_each(|pad| self.state.send(pad.follow(frame)));
    }

    fn can_move_to(&self, _: Rect<i32, Desktop>) -> bool {
        self.is_unmanaged == self.state.server.must_bypass_manager(self.state.spec)
    }

    fn set_clickable(&mut self, region: &Region) {
        self.state.send(self.state.shape(SK::INPUT, region));
        self.state.clickable.replace(region.clone());
    }

    fn set_outline(&mut self, region: Option<&Region>) {
        let WindowState { server, id, .. } = &*self.state;
        self.state.send(match region {
            Some(region) => self.state.shape(SK::BOUNDING, region),
            None => server.connection.shape_mask(SO::SET, SK::BOUNDING, *id, 0, 0, x11rb::NONE).map(drop),
        });
    }

    /// Through winit, which unmaps any window that it takes to be hidden.
    fn set_visible(&mut self, visible: bool) {
        if visible {
            self.state.send(self.state.set_hints());
        }
        self.window.set_visible(visible);
        self.state.pad.iter().for_each(|pad| self.state.send(pad.set_visible(visible)));
    }
}
