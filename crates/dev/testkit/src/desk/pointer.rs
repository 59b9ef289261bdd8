//! The desk's mouse, and where its clicks go.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{self, ConnectionExt as _, EventMask, GrabMode, GrabStatus, Window};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::wrapper::ConnectionExt as _;

use super::Desk;
use crate::wait::wait_until;

impl Desk {
    pub fn move_pointer(&self, spot: (i32, i32)) {
        self.fake_input(xproto::MOTION_NOTIFY_EVENT, 0, spot);
    }

    /// 1 is the left button, 3 the right, and 4 and 5 the wheel.
    pub fn press(&self, button: u8) {
        self.fake_input(xproto::BUTTON_PRESS_EVENT, button, (0, 0));
    }

    pub fn release(&self, button: u8) {
        self.fake_input(xproto::BUTTON_RELEASE_EVENT, button, (0, 0));
    }

    pub(super) fn fake_input(&self, kind: u8, button: u8, (x, y): (i32, i32)) {
        self.x11.xtest_fake_input(kind, button, 0, self.root, x as i16, y as i16, 0).unwrap().check().unwrap();
    }

    /// Returns once it has been delivered. Openbox holds each click up, and passes it on from wherever the pointer is
    /// by then; until it has, it has the pointer grabbed.
    #[track_caller]
    pub fn click(&self, spot: (i32, i32)) {
        self.move_pointer(spot);
        self.press(1);
        self.release(1);
        wait_until("the click to be delivered", || !self.is_pointer_grabbed());
    }

    /// Whether some program has taken all of the pointer's events for itself.
    pub fn is_pointer_grabbed(&self) -> bool {
        // The only way to ask is to try. The server serves nobody else meanwhile, or their own grab could fail.
        self.x11.grab_server().unwrap();
        let (mode, none, now) = (GrabMode::ASYNC, x11rb::NONE, x11rb::CURRENT_TIME);
        let attempt = self.x11.grab_pointer(false, self.root, EventMask::NO_EVENT, mode, mode, none, none, now);
        let status = attempt.unwrap().reply().unwrap().status;
        self.x11.ungrab_pointer(now).unwrap();
        self.x11.ungrab_server().unwrap().check().unwrap();
        status != GrabStatus::SUCCESS
    }

    /// Holds the pointer meanwhile, as a window manager does for a click, or another program for its menu.
    pub fn with_pointer_grabbed(&self, act: impl FnOnce()) {
        let (mode, none, now) = (GrabMode::ASYNC, x11rb::NONE, x11rb::CURRENT_TIME);
        let attempt = self.x11.grab_pointer(false, self.root, EventMask::NO_EVENT, mode, mode, none, none, now);
        assert_eq!(attempt.unwrap().reply().unwrap().status, GrabStatus::SUCCESS);
        act();
        self.x11.ungrab_pointer(now).unwrap().check().unwrap();
    }

    /// Moves the pointer onto one of the pet's windows, which can take it later than their picture shows.
    #[track_caller]
    pub fn hover(&self, spot: (i32, i32)) {
        wait_until(&format!("the pet to take the pointer at {spot:?}"), || self.pet_window_at(spot).is_some());
        // A pointer that is already there must move to be noticed.
        self.move_pointer((spot.0 + 1, spot.1));
        self.move_pointer(spot);
    }

    /// The window of the pet's that would get a click here, if one would.
    pub fn pet_window_at(&self, spot: (i32, i32)) -> Option<Window> {
        self.windows_at(spot).into_iter().find(|&window| self.belongs_to_pet(window))
    }

    /// Whether the backdrop would get a click here.
    pub fn is_backdrop_at(&self, spot: (i32, i32)) -> bool {
        self.windows_at(spot).contains(&self.backdrop)
    }

    /// The window that would get a click here, after its ancestors.
    fn windows_at(&self, (x, y): (i32, i32)) -> Vec<Window> {
        let mut windows = vec![self.root];
        loop {
            let parent = windows[windows.len() - 1];
            match self.x11.translate_coordinates(self.root, parent, x as i16, y as i16).unwrap().reply() {
                Ok(reply) if reply.child != x11rb::NONE => windows.push(reply.child),
                _ => return windows,
            }
        }
    }

    /// Where the backdrop was clicked since this was last asked.
    pub fn backdrop_clicks(&self) -> Vec<(i32, i32)> {
        self.x11.sync().unwrap();
        let mut clicks = Vec::new();
        while let Some(event) = self.x11.poll_for_event().unwrap() {
            if let Event::ButtonPress(press) = event {
                clicks.push((press.root_x.into(), press.root_y.into()));
            }
        }
        clicks
    }
}
