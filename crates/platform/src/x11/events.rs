//! The events of our own connection: the pointer, and changes to the desktop.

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
use super::surface::WindowState;
use crate::interface::{Button, Input, PointerAction, Waker};

pub struct Listener {
    news: mpsc::Receiver<News>,
    windows: Vec<Weak<WindowState>>,
}

/// An event that is worth waking the application for.
enum News {
    Pointer { sensor: Window, x: i16, y: i16, action: PointerAction },
    Mapped(Window),
    Other(Input),
}

impl Listener {
    pub fn start(server: Arc<Server>, waker: Waker) -> Result<Self, ConnectionError> {
        subscribe(&server)?;
        let (sender, news) = mpsc::channel();
        thread::Builder::new().name("x11".into()).spawn(move || {
            while let Ok(event) = server.connection.wait_for_event() {
                match sift(&server, event).map(|news| sender.send(news)) {
                    Some(Ok(())) => waker(),
                    Some(Err(_)) => break,
                    None => {}
                }
            }
        })?;
        Ok(Self { news, windows: Vec::new() })
    }

    pub fn follow(&mut self, window: Weak<WindowState>) {
        self.windows.retain(|window| window.strong_count() > 0);
        self.windows.push(window);
    }

    pub fn take_input(&self) -> Vec<Input> {
        self.news.try_iter().filter_map(|news| self.translate(news)).collect()
    }

    /// For a release that never came.
    pub fn let_go(&self) {
        self.windows.iter().filter_map(Weak::upgrade).for_each(|window| window.set_held(false));
    }

    fn translate(&self, news: News) -> Option<Input> {
        match news {
            News::Pointer { sensor, x, y, action } => {
                let window = self.window(sensor)?;
                if let PointerAction::Pressed(Button::Primary) | PointerAction::Released(Button::Primary) = action {
                    window.set_held(matches!(action, PointerAction::Pressed(_)));
                }
                Some(Input::Pointer { surface: window.spec.id, at: point2(x.into(), y.into()), action })
            }
            News::Mapped(id) => {
                let window = self.window(id)?;
                window.mapped();
                Some(Input::Exposed(window.spec.id))
            }
            News::Other(input) => Some(input),
        }
    }

    fn window(&self, id: Window) -> Option<Rc<WindowState>> {
        self.windows.iter().filter_map(Weak::upgrade).find(|window| window.id == id || window.sensor == id)
    }
}

fn subscribe(server: &Server) -> Result<(), ConnectionError> {
    let Server { connection, root, .. } = server;
    connection
        .change_window_attributes(*root, &ChangeWindowAttributesAux::new().event_mask(EventMask::PROPERTY_CHANGE))?;
    // Without these extensions the pet works, and only misses such changes.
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
pub fn report_motion(server: &Server, wanted: bool) {
    let mask = if wanted { XIEventMask::RAW_MOTION } else { XIEventMask::default() };
    let masks = [xinput::EventMask { deviceid: xinput::Device::ALL_MASTER.into(), mask: vec![mask] }];
    if let Err(error) =
        server.connection.xinput_xi_select_events(server.root, &masks).and_then(|_| server.connection.flush())
    {
        log::debug!("the pointer cannot be followed: {error}");
    }
}

fn sift(server: &Server, event: Event) -> Option<News> {
    let click = |event: ButtonPressEvent, is_press: bool| {
        let press_or_release = if is_press { PointerAction::Pressed } else { PointerAction::Released };
        let action = match event.detail {
            1 => press_or_release(Button::Primary),
            3 => press_or_release(Button::Secondary),
            4 if is_press => PointerAction::Scrolled(1.0),
            5 if is_press => PointerAction::Scrolled(-1.0),
            _ => return None,
        };
        Some(News::Pointer { sensor: event.event, x: event.root_x, y: event.root_y, action })
    };
    let watched = [server.atoms._NET_WORKAREA, server.atoms._NET_ACTIVE_WINDOW, server.atoms._NET_WM_STATE];
    match event {
        Event::ButtonPress(event) => click(event, true),
        Event::ButtonRelease(event) => click(event, false),
        Event::MotionNotify(event) => {
            Some(News::Pointer { sensor: event.event, x: event.root_x, y: event.root_y, action: PointerAction::Moved })
        }
        // A window manager's grab of a click is no departure.
        Event::LeaveNotify(event) if event.mode != NotifyMode::GRAB => {
            Some(News::Pointer { sensor: event.event, x: event.root_x, y: event.root_y, action: PointerAction::Left })
        }
        Event::XinputRawMotion(_) => {
            report_motion(server, false);
            Some(News::Other(Input::PointerMovedElsewhere))
        }
        Event::MapNotify(event) => Some(News::Mapped(event.window)),
        Event::PropertyNotify(event) if watched.contains(&event.atom) => Some(News::Other(Input::DesktopChanged)),
        Event::RandrScreenChangeNotify(_) | Event::RandrNotify(_) | Event::XfixesSelectionNotify(_) => {
            Some(News::Other(Input::DesktopChanged))
        }
        _ => None,
    }
}
