//! Finds, raises and watches windows on X11, through the window manager's standard hints.

use std::os::fd::AsFd;

use codogotchi_core::overview::Reached;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt, EventMask, GetPropertyReply,
};
use x11rb::rust_connection::RustConnection;

use super::find_window::Window;
use super::{Desktop, Subscription, WindowFocus, linux};
use crate::clues::TerminalClues;
use crate::programs::Programs;

/// Window managers obey a pager, where they would only flash the window for an application.
const FROM_A_PAGER: u32 = 2;
const EVERY_WORKSPACE: u32 = u32::MAX;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST,
        _NET_CURRENT_DESKTOP,
        _NET_WM_DESKTOP,
        _NET_WM_NAME,
        _NET_WM_PID,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_NORMAL,
    }
}

pub struct X11 {
    connection: RustConnection,
    root: u32,
    atoms: Atoms,
}

impl X11 {
    pub fn connect() -> Option<Self> {
        let (connection, screen) = RustConnection::connect(None).ok()?;
        let atoms = Atoms::new(&connection).ok()?.reply().ok()?;
        Some(Self { root: connection.setup().roots.get(screen)?.root, connection, atoms })
    }

    fn property(&self, window: u32, name: Atom) -> Option<GetPropertyReply> {
        let reply = self.connection.get_property(false, window, name, AtomEnum::ANY, 0, 4096).ok()?.reply().ok()?;
        (!reply.value.is_empty()).then_some(reply)
    }

    fn numbers(&self, window: u32, name: Atom) -> Vec<u32> {
        self.property(window, name).and_then(|reply| Some(reply.value32()?.collect())).unwrap_or_default()
    }

    /// Task bars and the like are left out: they start terminals, and so are their ancestors.
    fn windows(&self) -> Vec<Window> {
        let atoms = &self.atoms;
        let active = self.numbers(self.root, atoms._NET_ACTIVE_WINDOW);
        let is_ordinary = |&id: &u32| {
            let types = self.numbers(id, atoms._NET_WM_WINDOW_TYPE);
            types.is_empty() || types.contains(&atoms._NET_WM_WINDOW_TYPE_NORMAL)
        };
        let describe = |id| {
            let title = self.property(id, atoms._NET_WM_NAME).or_else(|| self.property(id, AtomEnum::WM_NAME.into()));
            Window {
                id: id.into(),
                pid: self.numbers(id, atoms._NET_WM_PID).first().copied(),
                x11_id: Some(id),
                title: title.map(|title| String::from_utf8_lossy(&title.value).into_owned()).unwrap_or_default(),
                has_focus: active.first() == Some(&id),
            }
        };
        self.numbers(self.root, atoms._NET_CLIENT_LIST).into_iter().filter(is_ordinary).map(describe).collect()
    }

    fn ask_manager(&self, window: u32, request: Atom, argument: u32) -> bool {
        let message = ClientMessageEvent::new(32, window, request, [argument, 0, 0, 0, 0]);
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.connection.send_event(false, self.root, mask, message).is_ok_and(|sent| sent.check().is_ok())
    }

    fn activate(&self, id: u32) -> bool {
        // Some window managers would bring the window to this workspace instead.
        if let &[workspace] = self.numbers(id, self.atoms._NET_WM_DESKTOP).as_slice()
            && workspace != EVERY_WORKSPACE
            && self.numbers(self.root, self.atoms._NET_CURRENT_DESKTOP) != [workspace]
        {
            self.ask_manager(self.root, self.atoms._NET_CURRENT_DESKTOP, workspace);
        }
        self.ask_manager(id, self.atoms._NET_ACTIVE_WINDOW, FROM_A_PAGER)
    }
}

impl Desktop for X11 {
    fn raise(&self, clues: &TerminalClues, _: &dyn Programs) -> Option<Reached> {
        linux::raise(&self.windows(), clues, |window| window.x11_id.is_some_and(|id| self.activate(id)))
    }

    fn window_focus(&self, clues: &TerminalClues, _: &dyn Programs) -> WindowFocus {
        linux::window_focus(&self.windows(), clues)
    }

    fn subscribe(&self, on_focus_change: Box<dyn Fn() + Send>) -> Option<Subscription> {
        let Self { connection, root, atoms } = Self::connect()?;
        let properties = ChangeWindowAttributesAux::new().event_mask(EventMask::PROPERTY_CHANGE);
        connection.change_window_attributes(root, &properties).ok()?.check().ok()?;
        linux::listen_on("focus-events", connection.stream().as_fd().try_clone_to_owned().ok()?.into(), move || {
            while let Ok(event) = connection.wait_for_event() {
                if matches!(event, Event::PropertyNotify(change) if change.atom == atoms._NET_ACTIVE_WINDOW) {
                    on_focus_change();
                }
            }
        })
    }
}
