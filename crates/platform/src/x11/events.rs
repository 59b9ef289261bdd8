//! Reads the events of our own X11 connection on a thread, and turns them into input.

use std::rc::{Rc, Weak};
use std::sync::{Arc, mpsc};
use std::thread;

use codogotchi_core::geometry::point2;
use x11rb::connection::Connection;
use x11rb::errors::ConnectionError;
use x11rb::protocol::Event;
use x11rb::protocol::randr::{ConnectionExt as _, NotifyMask};
use x11rb::protocol::xfixes::{ConnectionExt as _, SelectionEventMask};
use x11rb::protocol::xinput::{self, ConnectionExt as _, XIEventMask};
use x11rb::protocol::xproto::{
    ButtonPressEvent, ChangeWindowAttributesAux, ConnectionExt as _, EventMask, NotifyMode, Window,
};

use super::server::Server;
use super::surface::SurfaceState;
use crate::interface::{Button, Input, PointerAction, Waker};

/// The `WM_STATE` of a window that is minimised.
const ICONIC: u32 = 3;

pub struct EventReader {
    receiver: mpsc::Receiver<X11Event>,
    surfaces: Vec<Weak<SurfaceState>>,
}

/// An event that is worth waking the application for.
enum X11Event {
    Pointer {
        input_child: Window,
        root_x: i16,
        root_y: i16,
        action: PointerAction,
    },
    Entered {
        input_child: Window,
        root_x: i16,
        root_y: i16,
    },
    /// Another window's grab has begun or ended, with the pointer on this input child.
    PointerGrabbed(Window, bool),
    Mapped(Window),
    Minimised(Window, bool),
    Other(Input),
}

impl EventReader {
    pub fn start(server: Arc<Server>, waker: Waker) -> Result<Self, ConnectionError> {
        subscribe(&server)?;
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().name("x11".into()).spawn(move || {
            while let Ok(event) = server.connection.wait_for_event() {
                let Some(event) = filter_event(&server, event) else { continue };
                if sender.send(event).is_err() {
                    break;
                }
                waker();
            }
        })?;
        Ok(Self { receiver, surfaces: Vec::new() })
    }

    pub fn register(&mut self, surface: Weak<SurfaceState>) {
        self.surfaces.retain(|surface| surface.strong_count() > 0);
        self.surfaces.push(surface);
    }

    pub fn take_input(&self) -> Vec<Input> {
        let left_during_a_grab = self.surfaces().filter_map(|surface| {
            let at = surface.look_for_grabbed_pointer()?;
            Some(Input::Pointer { surface: surface.spec.id, at, action: PointerAction::Left })
        });
        self.receiver.try_iter().filter_map(|event| self.translate(event)).chain(left_during_a_grab).collect()
    }

    /// For a release that never came.
    pub fn release_all(&self) {
        for surface in self.surfaces() {
            surface.set_held(false);
        }
    }

    pub fn surfaces(&self) -> impl Iterator<Item = Rc<SurfaceState>> + use<'_> {
        self.surfaces.iter().filter_map(Weak::upgrade)
    }

    fn translate(&self, event: X11Event) -> Option<Input> {
        match event {
            X11Event::Pointer { input_child, root_x, root_y, action } => {
                let surface = self.find_surface(input_child)?;
                surface.set_pointer_grabbed(false);
                match action {
                    PointerAction::Pressed(Button::Primary) => surface.set_held(true),
                    PointerAction::Released(Button::Primary) => surface.set_held(false),
                    _ => {}
                }
                Some(Input::Pointer { surface: surface.spec.id, at: point2(root_x.into(), root_y.into()), action })
            }
            X11Event::Entered { input_child, root_x, root_y } => {
                // A menu's page that comes under a still pointer must not take it for a choice.
                self.find_surface(input_child).filter(|surface| !surface.spec.is_popup())?;
                self.translate(X11Event::Pointer { input_child, root_x, root_y, action: PointerAction::Moved })
            }
            X11Event::PointerGrabbed(input_child, is_grabbed) => {
                self.find_surface(input_child)?.set_pointer_grabbed(is_grabbed);
                None
            }
            X11Event::Minimised(id, is_minimised) => {
                self.find_surface(id)?.set_minimised(is_minimised);
                None
            }
            X11Event::Mapped(id) => {
                let surface = self.find_surface(id)?;
                surface.on_mapped();
                Some(Input::Exposed(surface.spec.id))
            }
            X11Event::Other(input) => Some(input),
        }
    }

    fn find_surface(&self, id: Window) -> Option<Rc<SurfaceState>> {
        self.surfaces().find(|surface| surface.window_id == id || surface.input_child == id)
    }
}

fn subscribe(server: &Server) -> Result<(), ConnectionError> {
    let Server { connection, root, .. } = server;
    connection
        .change_window_attributes(*root, &ChangeWindowAttributesAux::new().event_mask(EventMask::PROPERTY_CHANGE))?;
    // Without these extensions all else works, and only such changes are missed.
    if connection.randr_query_version(1, 5).is_ok() {
        connection.randr_select_input(*root, NotifyMask::SCREEN_CHANGE | NotifyMask::CRTC_CHANGE)?;
    }
    if connection.xfixes_query_version(5, 0).is_ok() {
        let changes = SelectionEventMask::SET_SELECTION_OWNER
            | SelectionEventMask::SELECTION_WINDOW_DESTROY
            | SelectionEventMask::SELECTION_CLIENT_CLOSE;
        connection.xfixes_select_selection_input(*root, server.compositor_selection, changes)?;
    }
    if let Ok(cookie) = connection.xinput_xi_query_version(2, 2) {
        cookie.discard_reply_and_errors();
    }
    connection.flush()
}

/// Raw events are the only ones that tell of motion over other programs' windows.
pub fn set_raw_motion_reports(server: &Server, wanted: bool) {
    let mask = if wanted { XIEventMask::RAW_MOTION } else { XIEventMask::default() };
    let masks = [xinput::EventMask { deviceid: xinput::Device::ALL_MASTER.into(), mask: vec![mask] }];
    if let Err(error) =
        server.connection.xinput_xi_select_events(server.root, &masks).and_then(|_| server.connection.flush())
    {
        log::debug!("the pointer cannot be followed: {error}");
    }
}

fn filter_event(server: &Server, event: Event) -> Option<X11Event> {
    let click = |event: ButtonPressEvent, is_press: bool| {
        let press_or_release = if is_press { PointerAction::Pressed } else { PointerAction::Released };
        let action = match event.detail {
            1 => press_or_release(Button::Primary),
            3 => press_or_release(Button::Secondary),
            4 if is_press => PointerAction::Scrolled(1.0),
            5 if is_press => PointerAction::Scrolled(-1.0),
            _ => return None,
        };
        Some(X11Event::Pointer { input_child: event.event, root_x: event.root_x, root_y: event.root_y, action })
    };
    let atoms = &server.atoms;
    let watched = [atoms._NET_WORKAREA, atoms._NET_ACTIVE_WINDOW, atoms._NET_WM_STATE, atoms._NET_SHOWING_DESKTOP];
    match event {
        Event::ButtonPress(event) => click(event, true),
        Event::ButtonRelease(event) => click(event, false),
        Event::MotionNotify(event) => Some(X11Event::Pointer {
            input_child: event.event,
            root_x: event.root_x,
            root_y: event.root_y,
            action: PointerAction::Moved,
        }),
        // With no motion, this is the only word that a window which passed over the pointer has gone again.
        Event::EnterNotify(event) if event.mode == NotifyMode::NORMAL => {
            Some(X11Event::Entered { input_child: event.event, root_x: event.root_x, root_y: event.root_y })
        }
        // The pointer has not left when a window manager grabs a click.
        Event::LeaveNotify(event) if event.mode == NotifyMode::GRAB => {
            Some(X11Event::PointerGrabbed(event.event, true))
        }
        Event::EnterNotify(event) => Some(X11Event::PointerGrabbed(event.event, false)),
        Event::LeaveNotify(event) => Some(X11Event::Pointer {
            input_child: event.event,
            root_x: event.root_x,
            root_y: event.root_y,
            action: PointerAction::Left,
        }),
        Event::XinputRawMotion(_) => {
            set_raw_motion_reports(server, false);
            Some(X11Event::Other(Input::PointerMovedElsewhere))
        }
        // The only key that we are ever sent is a popup's Esc.
        Event::KeyPress(_) => Some(X11Event::Other(Input::PopupDismissed)),
        Event::PropertyNotify(event) if event.atom == atoms.WM_STATE => {
            let state = server.property32(event.window, atoms.WM_STATE).ok()?;
            Some(X11Event::Minimised(event.window, state.first() == Some(&ICONIC)))
        }
        Event::MapNotify(event) => Some(X11Event::Mapped(event.window)),
        Event::PropertyNotify(event) if watched.contains(&event.atom) => Some(X11Event::Other(Input::DesktopChanged)),
        Event::RandrScreenChangeNotify(_) | Event::RandrNotify(_) | Event::XfixesSelectionNotify(_) => {
            Some(X11Event::Other(Input::DesktopChanged))
        }
        _ => None,
    }
}
