//! One X11 surface: its window's hints, geometry and shapes.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::{Duration, Instant};

use codogotchi_core::geometry::{Desktop, Point, Rect, Size, point2};
use codogotchi_core::region::Region;
use x11rb::connection::Connection;
use x11rb::errors::{ConnectionError, ReplyOrIdError};
use x11rb::properties::{WmHints, WmSizeHints, WmSizeHintsSpecification};
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ClipOrdering, ConfigureWindowAux, ConnectionExt as _,
    CreateWindowAux, EventMask, GrabMode, PropMode, Rectangle, StackMode, Window, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use super::escape_key::EscapeGrab;
use super::pictures::PixmapKeeper;
use super::server::Server;
use super::xwayland_input_window::XwaylandInputWindow;
use crate::interface::{PictureKeeper, Surface, SurfaceSpec, WindowHandle};

const EVERY_WORKSPACE: u32 = u32::MAX;
/// A minimised window is not replaced sooner than this after it opened, in case a rule minimises every new one.
const SHORTEST_LIFE: Duration = Duration::from_secs(1);
/// If the pointer leaves a window during another program's grab, no event says so. So it is looked for this often.
const LOOK_FOR_GRABBED_POINTER_EVERY: Duration = Duration::from_millis(250);

pub struct X11Surface {
    window: Arc<dyn winit::window::Window>,
    state: Rc<SurfaceState>,
    is_unmanaged: bool,
    /// As last set.
    size: Option<Size<i32, Desktop>>,
    /// While a popup shows.
    escape_grab: Option<EscapeGrab>,
}

/// What the event reader needs of a window.
pub struct SurfaceState {
    server: Arc<Server>,
    pub spec: SurfaceSpec,
    pub window_id: Window,
    /// An invisible child that takes the pointer's events for our connection. They carry the pointer's position on
    /// the screen, which winit leaves out and which cannot be worked out while the window moves.
    pub input_child: Window,
    /// The parent of `input_child`, where that is not the window itself.
    xwayland_input: Option<XwaylandInputWindow>,
    clickable: RefCell<Region>,
    opened_at: Instant,
    is_minimised: Cell<bool>,
    /// It was minimised, and with no button in the taskbar only a new window brings it back.
    is_obsolete: Cell<bool>,
    /// Set while the pointer, which was here, is grabbed by another window.
    looks_for_pointer_at: Cell<Option<Instant>>,
}

impl X11Surface {
    pub fn new(
        server: Arc<Server>,
        window: Arc<dyn winit::window::Window>,
        spec: SurfaceSpec,
    ) -> Result<Self, ReplyOrIdError> {
        let connection = &server.connection;
        let window_id = window.id().into_raw() as Window;
        let xwayland_input = if server.is_xwayland && spec.is_draggable() {
            Some(XwaylandInputWindow::new(Arc::clone(&server), window_id)?)
        } else {
            None
        };
        let input_parent = xwayland_input.as_ref().map_or(window_id, |input_window| input_window.id);
        let input_child = create_input_child(&server, input_parent)?;
        // Clear, and not whatever was in memory, until the first frame.
        let events = EventMask::STRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE;
        let attributes = ChangeWindowAttributesAux::new().background_pixel(0).event_mask(events);
        let is_unmanaged = server.must_bypass_manager(spec);
        connection.change_window_attributes(window_id, &attributes.override_redirect(u32::from(is_unmanaged)))?;
        let state = SurfaceState {
            server,
            spec,
            window_id,
            input_child,
            xwayland_input,
            clickable: RefCell::default(),
            opened_at: Instant::now(),
            is_minimised: false.into(),
            is_obsolete: false.into(),
            looks_for_pointer_at: None.into(),
        };
        Ok(Self { window, state: Rc::new(state), is_unmanaged, size: None, escape_grab: None })
    }

    pub fn state(&self) -> Weak<SurfaceState> {
        Rc::downgrade(&self.state)
    }
}

/// As large as a window can be, so that it fills its parent at any size.
fn create_input_child(server: &Server, parent: Window) -> Result<Window, ReplyOrIdError> {
    let child = server.connection.generate_id()?;
    let side = i16::MAX as u16;
    let attributes = CreateWindowAux::new().event_mask(pointer_events());
    server.connection.create_window(0, child, parent, 0, 0, side, side, 0, WindowClass::INPUT_ONLY, 0, &attributes)?;
    server.connection.map_window(child)?;
    Ok(child)
}

fn pointer_events() -> EventMask {
    EventMask::BUTTON_PRESS
        | EventMask::BUTTON_RELEASE
        | EventMask::POINTER_MOTION
        | EventMask::ENTER_WINDOW
        | EventMask::LEAVE_WINDOW
}

impl SurfaceState {
    /// Openbox ignores an input shape that was set before the window was mapped.
    pub fn on_mapped(&self) {
        self.server.send(self.shape(SK::INPUT, &self.clickable.borrow()));
        if self.spec.is_popup() {
            self.server.send(self.grab_pointer());
        } else {
            self.server.send(self.ask_for_hints());
        }
    }

    /// A window manager that was slow to see the last unmapping has removed the hints after they were set again.
    fn ask_for_hints(&self) -> Result<(), ConnectionError> {
        const ADD: u32 = 1;
        const FROM_AN_APPLICATION: u32 = 1;
        let Server { connection, atoms, root, .. } = &*self.server;
        let messages = [
            (atoms._NET_WM_STATE, [ADD, atoms._NET_WM_STATE_ABOVE, atoms._NET_WM_STATE_STICKY, FROM_AN_APPLICATION, 0]),
            (
                atoms._NET_WM_STATE,
                [ADD, atoms._NET_WM_STATE_SKIP_TASKBAR, atoms._NET_WM_STATE_SKIP_PAGER, FROM_AN_APPLICATION, 0],
            ),
            (atoms._NET_WM_DESKTOP, [EVERY_WORKSPACE, FROM_AN_APPLICATION, 0, 0, 0]),
        ];
        let to_the_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        for (kind, data) in messages {
            connection.send_event(
                false,
                *root,
                to_the_manager,
                ClientMessageEvent::new(32, self.window_id, kind, data),
            )?;
        }
        Ok(())
    }

    /// Brings every press to this window until it is unmapped. If another program holds the pointer, the popup still
    /// works, and closes by itself.
    fn grab_pointer(&self) -> Result<(), ConnectionError> {
        let connection = &self.server.connection;
        connection.configure_window(self.window_id, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?;
        let (mode, none, now) = (GrabMode::ASYNC, x11rb::NONE, x11rb::CURRENT_TIME);
        connection.grab_pointer(false, self.input_child, pointer_events(), mode, mode, none, none, now).map(drop)
    }

    pub fn set_minimised(&self, is_minimised: bool) {
        self.is_minimised.set(is_minimised);
    }

    /// When a minimised window is to be replaced.
    pub fn gives_up_at(&self) -> Option<Instant> {
        (self.is_minimised.get() && !self.is_obsolete.get()).then_some(self.opened_at + SHORTEST_LIFE)
    }

    pub fn give_up_if_minimised(&self) {
        if self.gives_up_at().is_some_and(|at| at <= Instant::now()) {
            self.is_obsolete.set(true);
        }
    }

    pub fn set_pointer_grabbed(&self, is_grabbed: bool) {
        self.looks_for_pointer_at.set(is_grabbed.then(|| Instant::now() + LOOK_FOR_GRABBED_POINTER_EVERY));
    }

    pub fn looks_for_pointer_at(&self) -> Option<Instant> {
        self.looks_for_pointer_at.get()
    }

    /// If a look is due, and the pointer has left, returns where it is now.
    pub fn look_for_grabbed_pointer(&self) -> Option<Point<f64, Desktop>> {
        self.looks_for_pointer_at.get().filter(|&at| at <= Instant::now())?;
        self.set_pointer_grabbed(false);
        let input_parent = self.xwayland_input.as_ref().map_or(self.window_id, |input_window| input_window.id);
        let pointer = self.server.connection.query_pointer(input_parent).ok()?.reply().ok()?;
        let is_still_here = pointer.child == self.input_child;
        self.set_pointer_grabbed(is_still_here);
        (!is_still_here).then(|| point2(pointer.root_x.into(), pointer.root_y.into()))
    }

    pub fn set_held(&self, is_held: bool) {
        if let Some(input_window) = &self.xwayland_input {
            self.server.send(input_window.set_held(is_held));
        }
    }

    /// A window manager removes these when a window is unmapped, so they are set before each mapping.
    fn set_hints(&self) -> Result<(), ConnectionError> {
        let Server { connection, atoms, .. } = &*self.server;
        WmHints { input: Some(false), ..WmHints::new() }.set(connection, self.window_id)?;
        let states = [
            atoms._NET_WM_STATE_ABOVE,
            atoms._NET_WM_STATE_STICKY,
            atoms._NET_WM_STATE_SKIP_TASKBAR,
            atoms._NET_WM_STATE_SKIP_PAGER,
        ];
        connection.change_property32(
            PropMode::REPLACE,
            self.window_id,
            atoms._NET_WM_STATE,
            AtomEnum::ATOM,
            &states,
        )?;
        // A user time of 0 asks not to be focused when mapped.
        let properties =
            [(atoms._NET_WM_DESKTOP, EVERY_WORKSPACE), (atoms._NET_WM_USER_TIME, 0), (atoms._COMPTON_SHADOW, 0)];
        for (property, value) in properties {
            connection.change_property32(PropMode::REPLACE, self.window_id, property, AtomEnum::CARDINAL, &[value])?;
        }
        // winit maps the window over another connection, which must not overtake this one.
        connection.get_input_focus().map(|cookie| drop(cookie.reply()))
    }

    fn set_frame(
        &self,
        frame: Rect<i32, Desktop>,
        size_before: Option<Size<i32, Desktop>>,
    ) -> Result<(), ConnectionError> {
        let connection = &self.server.connection;
        let (x, y) = frame.origin.to_tuple();
        // The position is also what a window manager reads when the window is shown again.
        let position = Some((WmSizeHintsSpecification::UserSpecified, x, y));
        let allow_sizes = |one: Size<i32, Desktop>, other| {
            let (min_size, max_size) = (Some(one.min(other).to_tuple()), Some(one.max(other).to_tuple()));
            WmSizeHints { position, min_size, max_size, ..WmSizeHints::new() }
                .set_normal_hints(connection, self.window_id)
                .map(drop)
        };
        // Given only the new size, a window manager would resize the window where it is, and so over the pet.
        let size_before = size_before.unwrap_or(frame.size);
        allow_sizes(size_before, frame.size)?;
        let geometry = ConfigureWindowAux::new().x(x).y(y).width(frame.width() as u32).height(frame.height() as u32);
        connection.configure_window(self.window_id, &geometry)?;
        if size_before == frame.size { Ok(()) } else { allow_sizes(frame.size, frame.size) }
    }

    fn shape(&self, kind: SK, region: &Region) -> Result<(), ConnectionError> {
        let convert = |area: &Rect<i32, Desktop>| Rectangle {
            x: area.min_x() as i16,
            y: area.min_y() as i16,
            width: area.width() as u16,
            height: area.height() as u16,
        };
        let window = match &self.xwayland_input {
            Some(input_window) if kind == SK::INPUT => input_window.id,
            _ => self.window_id,
        };
        let rectangles: Vec<_> = region.rectangles().iter().map(convert).collect();
        self.server
            .connection
            .shape_rectangles(SO::SET, kind, ClipOrdering::YX_BANDED, window, 0, 0, &rectangles)
            .map(drop)
    }
}

impl Surface for X11Surface {
    fn handle(&self) -> Box<dyn WindowHandle> {
        Box::new(Arc::clone(&self.window))
    }

    fn set_frame(&mut self, frame: Rect<i32, Desktop>) {
        self.state.server.send(self.state.set_frame(frame, self.size.replace(frame.size)));
        if let Some(input_window) = &self.state.xwayland_input {
            self.state.server.send(input_window.set_frame(frame));
        }
    }

    fn can_move_to(&self, _: Rect<i32, Desktop>) -> bool {
        !self.state.is_obsolete.get() && self.is_unmanaged == self.state.server.must_bypass_manager(self.state.spec)
    }

    fn set_clickable(&mut self, region: &Region) {
        self.state.server.send(self.state.shape(SK::INPUT, region));
        self.state.clickable.replace(region.clone());
    }

    fn set_outline(&mut self, region: Option<&Region>) {
        let SurfaceState { server, window_id, .. } = &*self.state;
        self.state.server.send(match region {
            Some(region) => self.state.shape(SK::BOUNDING, region),
            None => server.connection.shape_mask(SO::SET, SK::BOUNDING, *window_id, 0, 0, x11rb::NONE).map(drop),
        });
    }

    fn picture_keeper(&self) -> Option<Box<dyn PictureKeeper>> {
        Some(Box::new(PixmapKeeper::new(Arc::clone(&self.state.server), self.state.window_id)?))
    }

    /// Through winit, which unmaps any window that it takes to be hidden.
    fn set_visible(&mut self, visible: bool) {
        if visible {
            self.state.server.send(self.state.set_hints());
        }
        self.window.set_visible(visible);
        self.escape_grab = None;
        if visible && self.state.spec.is_popup() {
            let grab = EscapeGrab::take(Arc::clone(&self.state.server));
            self.escape_grab = grab.inspect_err(|error| log::debug!("Esc will not close the menu: {error}")).ok();
        }
        if let Some(input_window) = &self.state.xwayland_input {
            self.state.server.send(input_window.set_visible(visible));
        }
    }
}
