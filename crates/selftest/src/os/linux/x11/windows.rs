//! Which windows are where on X11, and whose they are.

use codogotchi_core::geometry::rect;
use x11rb::protocol::xproto::{ConnectionExt as _, EventMask, GrabMode, GrabStatus, MapState, WindowClass};

use super::{WindowId, X11};
use crate::desktop::{Answer, Area, Owner, Spot, Window, unavailable};

/// How far below a window manager's frame a program's own window may be.
const DEEPEST_FRAME: u32 = 2;

impl X11 {
    /// `None` if it does not show, or has gone.
    pub(super) fn shown_frame(&self, window: WindowId) -> Option<Area> {
        let attributes = self.connection.get_window_attributes(window).ok()?.reply().ok()?;
        if attributes.map_state != MapState::VIEWABLE || attributes.class == WindowClass::INPUT_ONLY {
            return None;
        }
        let size = self.connection.get_geometry(window).ok()?.reply().ok()?;
        let corner = self.connection.translate_coordinates(window, self.root, 0, 0).ok()?.reply().ok()?;
        let (frame, border) =
            (rect(corner.dst_x.into(), corner.dst_y.into(), size.width.into(), size.height.into()), size.border_width);
        Some(if Some(window) == self.backdrop { frame } else { frame.inflate(border.into(), border.into()) })
    }

    fn children(&self, window: WindowId) -> Vec<WindowId> {
        let reply = self.connection.query_tree(window).ok().and_then(|cookie| cookie.reply().ok());
        reply.map(|reply| reply.children).unwrap_or_default()
    }

    pub(super) fn owner_of(&self, window: WindowId) -> Owner {
        if Some(window) == self.backdrop {
            Owner::Backdrop
        } else if self.pet.is_some_and(|pid| self.property(window, self.atoms._NET_WM_PID) == [pid]) {
            Owner::Pet
        } else {
            Owner::Other
        }
    }

    /// The window of ours in a frame.
    fn ours_within(&self, window: WindowId, depth: u32) -> Option<(WindowId, Owner)> {
        match self.owner_of(window) {
            Owner::Other if depth == 0 => None,
            Owner::Other => self.children(window).into_iter().find_map(|child| self.ours_within(child, depth - 1)),
            owner => Some((window, owner)),
        }
    }

    pub(super) fn windows_in_front(&self) -> Answer<Vec<Window>> {
        let mut in_front = Vec::new();
        for top_level in self.children(self.root).into_iter().rev() {
            let Some(outer_frame) = self.shown_frame(top_level) else { continue };
            let (window, owner) = self.ours_within(top_level, DEEPEST_FRAME).unwrap_or((top_level, Owner::Other));
            if owner == Owner::Backdrop {
                return Ok(in_front);
            }
            // A menu bypasses the window manager, and so has no frame and no state.
            let attributes = self.connection.get_window_attributes(window)?.reply();
            let is_menu = !self.is_xwayland && attributes.is_ok_and(|attributes| attributes.override_redirect);
            in_front.push(Window { owner, frame: self.shown_frame(window).unwrap_or(outer_frame), is_menu });
        }
        unavailable("the backdrop does not show")
    }

    pub(super) fn click_owner(&self, spot: Spot) -> Answer<Owner> {
        let in_front = self.windows_in_front().unwrap_or_default();
        let mut pets = in_front.iter().filter(|window| window.owner == Owner::Pet);
        // A program that holds the pointer gets every click, wherever it is.
        if !self.is_xwayland && !pets.clone().any(|window| window.is_menu) && self.is_pointer_grabbed()? {
            return Ok(Owner::Other);
        }
        let mut window = self.root;
        loop {
            let request = self.connection.translate_coordinates(self.root, window, spot.x as i16, spot.y as i16)?;
            let Some(child) = request.reply().ok().map(|reply| reply.child).filter(|&child| child != x11rb::NONE)
            else {
                return Ok(Owner::Other);
            };
            match self.owner_of(child) {
                // There the pet takes clicks through a nameless window that lies exactly over it.
                Owner::Other if self.is_xwayland && pets.any(|pet| Some(pet.frame) == self.frame_of(child)) => {
                    return Ok(Owner::Pet);
                }
                Owner::Other => window = child,
                owner => return Ok(owner),
            }
        }
    }

    fn frame_of(&self, top_level: WindowId) -> Option<Area> {
        let geometry = self.connection.get_geometry(top_level).ok()?.reply().ok()?;
        Some(rect(geometry.x.into(), geometry.y.into(), geometry.width.into(), geometry.height.into()))
    }

    /// The only way to ask is to try. The server serves nobody else meanwhile, or their own grab could fail.
    fn is_pointer_grabbed(&self) -> Answer<bool> {
        let (mode, none, now) = (GrabMode::ASYNC, x11rb::NONE, x11rb::CURRENT_TIME);
        self.connection.grab_server()?;
        let attempt = self.connection.grab_pointer(false, self.root, EventMask::NO_EVENT, mode, mode, none, none, now);
        self.connection.ungrab_pointer(now)?;
        self.connection.ungrab_server()?;
        Ok(attempt?.reply()?.status != GrabStatus::SUCCESS)
    }
}
