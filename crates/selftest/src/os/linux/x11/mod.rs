//! X11 and XWayland: the backdrop, the screen's pixels, and the pointer through XTEST.

mod backdrop;
mod windows;

use codogotchi_core::geometry::point2;
use image::RgbImage;
use x11rb::connection::Connection;
use x11rb::errors::{ConnectionError, ReplyError, ReplyOrIdError};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{self, AtomEnum, ConnectionExt as _, ImageFormat, ImageOrder};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;

use super::tray;
use crate::desktop::{Answer, Area, Button, Desktop, Owner, Spot, Unavailable, Window, unavailable};
use crate::os::image_from_bgrx;

type WindowId = xproto::Window;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        _MOTIF_WM_HINTS,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST,
        _NET_WM_PID,
        _NET_WM_STATE,
        _NET_WM_STATE_SKIP_TASKBAR,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_DIALOG,
    }
}

macro_rules! unavailable_from {
    ($($error:ty),*) => { $(impl From<$error> for Unavailable {
        fn from(error: $error) -> Self {
            Self(format!("the X server refused: {error}"))
        }
    })* };
}
unavailable_from!(ConnectionError, ReplyError, ReplyOrIdError);

pub struct X11 {
    connection: RustConnection,
    root: WindowId,
    atoms: Atoms,
    is_xwayland: bool,
    has_xtest: bool,
    backdrop: Option<WindowId>,
    presses: u32,
    pet: Option<u32>,
}

impl X11 {
    pub fn connect() -> Answer<Self> {
        let (connection, screen) =
            x11rb::connect(None).map_err(|error| Unavailable(format!("the X server does not answer: {error}")))?;
        let atoms = Atoms::new(&connection)?.reply()?;
        let is_xwayland = connection.query_extension(b"XWAYLAND")?.reply()?.present;
        let has_xtest = connection.query_extension(b"XTEST")?.reply()?.present;
        let root = connection.setup().roots[screen].root;
        Ok(Self { connection, root, atoms, is_xwayland, has_xtest, backdrop: None, presses: 0, pet: None })
    }

    /// Empty if it is not set, or the window has gone.
    fn property(&self, window: WindowId, property: xproto::Atom) -> Vec<u32> {
        let request = self.connection.get_property(false, window, property, AtomEnum::ANY, 0, 4096);
        let reply = request.ok().and_then(|cookie| cookie.reply().ok());
        reply.iter().flat_map(|reply| reply.value32().into_iter().flatten()).collect()
    }

    /// Only queues it.
    fn fake_input(&self, kind: u8, button: u8, at: Spot) -> Answer<()> {
        self.connection.xtest_fake_input(kind, button, 0, self.root, at.x as i16, at.y as i16, 0)?;
        Ok(())
    }

    fn sync(&self) -> Answer<()> {
        Ok(self.connection.get_input_focus()?.reply().map(drop)?)
    }
}

impl Desktop for X11 {
    fn show_backdrop(&mut self, frame: Area) -> Answer<()> {
        let window = match self.backdrop {
            Some(window) => window,
            None => self.create_backdrop(frame)?,
        };
        self.backdrop = Some(window);
        self.place_backdrop(window, frame)
    }

    fn backdrop(&mut self) -> Option<Area> {
        self.shown_frame(self.backdrop?)
    }

    fn raise_backdrop(&mut self) {
        if let Some(window) = self.backdrop {
            let _ = self.activate(window);
        }
    }

    fn backdrop_presses(&mut self) -> u32 {
        self.handle_events();
        self.presses
    }

    fn handle_events(&mut self) {
        let _ = self.sync();
        while let Ok(Some(event)) = self.connection.poll_for_event() {
            self.presses += u32::from(matches!(event, Event::ButtonPress(_)));
        }
    }

    fn set_pet(&mut self, pid: u32) {
        self.pet = Some(pid);
    }

    fn windows(&mut self) -> Answer<Vec<Window>> {
        self.windows_in_front()
    }

    fn capture(&mut self, area: Area) -> Answer<RgbImage> {
        if self.is_xwayland {
            return unavailable("XWayland does not let a program read the screen");
        }
        let (corner, size) = (area.origin.cast::<i16>(), area.size.cast::<u16>());
        let request = self.connection.get_image(
            ImageFormat::Z_PIXMAP,
            self.root,
            corner.x,
            corner.y,
            size.width,
            size.height,
            !0,
        );
        let reply = request?.reply()?;
        let is_bgrx =
            matches!(reply.depth, 24 | 32) && self.connection.setup().image_byte_order == ImageOrder::LSB_FIRST;
        let image = image_from_bgrx(size.width.into(), size.height.into(), &reply.data).filter(|_| is_bgrx);
        image.ok_or_else(|| Unavailable(format!("the screen's pixels of {} bits cannot be read", reply.depth)))
    }

    fn owner_at(&mut self, spot: Spot) -> Answer<Owner> {
        self.click_owner(spot)
    }

    fn keyboard_owner(&mut self) -> Answer<Owner> {
        Ok(self.owner_of(self.connection.get_input_focus()?.reply()?.focus))
    }

    fn pointer(&mut self) -> Answer<Spot> {
        if self.is_xwayland {
            return unavailable("XWayland does not let a program move the pointer");
        }
        if !self.has_xtest {
            return unavailable("the X server lacks XTEST, which moves the pointer");
        }
        let pointer = self.connection.query_pointer(self.root)?.reply()?;
        if !pointer.same_screen {
            return unavailable("the pointer is on another X screen");
        }
        Ok(point2(pointer.root_x.into(), pointer.root_y.into()))
    }

    fn move_pointer(&mut self, to: Spot) -> Answer<()> {
        self.fake_input(xproto::MOTION_NOTIFY_EVENT, 0, to)?;
        self.sync()
    }

    fn set_button(&mut self, at: Spot, button: Button, is_down: bool) -> Answer<()> {
        let meaning = match button {
            Button::Primary => 1,
            Button::Secondary => 3,
        };
        // A left-handed user's buttons are swapped.
        let meanings = self.connection.get_pointer_mapping()?.reply()?.map;
        let physical = (1..).zip(meanings).find(|&(_, each)| each == meaning).map_or(meaning, |(button, _)| button);
        let kind = if is_down { xproto::BUTTON_PRESS_EVENT } else { xproto::BUTTON_RELEASE_EVENT };
        self.fake_input(xproto::MOTION_NOTIFY_EVENT, 0, at)?;
        self.fake_input(kind, physical, at)?;
        self.sync()
    }

    fn taskbar_entries(&mut self) -> Answer<usize> {
        let managed = self.property(self.root, self.atoms._NET_CLIENT_LIST);
        if !self.backdrop.is_some_and(|backdrop| managed.contains(&backdrop)) {
            return unavailable("no window manager lists windows for a taskbar");
        }
        let is_listed = |&window: &WindowId| {
            !self.property(window, self.atoms._NET_WM_STATE).contains(&self.atoms._NET_WM_STATE_SKIP_TASKBAR)
        };
        Ok(managed.into_iter().filter(|&window| self.owner_of(window) == Owner::Pet).filter(is_listed).count())
    }

    fn has_tray_icon(&mut self) -> Answer<bool> {
        self.pet.map_or(Ok(false), tray::has_icon)
    }

    fn tray_menu_items(&mut self) -> Option<usize> {
        self.pet.map(tray::menu_items)
    }
}
