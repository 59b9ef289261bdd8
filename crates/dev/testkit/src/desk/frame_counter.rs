//! Counts the frames drawn in a window, even those that change no pixel.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::damage::{ConnectionExt as _, ReportLevel};
use x11rb::protocol::xproto::Window;
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::Desk;

pub struct FrameCounter {
    x11: RustConnection,
}

impl FrameCounter {
    pub fn start(desk: &Desk, window: Window) -> Self {
        let x11 = desk.server.connect();
        x11.damage_query_version(1, 1).unwrap().reply().unwrap();
        x11.damage_create(x11.generate_id().unwrap(), window, ReportLevel::RAW_RECTANGLES).unwrap().check().unwrap();
        let counter = Self { x11 };
        // The server begins by reporting the whole window.
        counter.take();
        counter
    }

    /// How often the window was drawn in since this was last asked.
    pub fn take(&self) -> usize {
        /// Set on every rectangle of a drawing but its last.
        const MORE_FOLLOW: u8 = 0x80;
        self.x11.sync().unwrap();
        let mut frames = 0;
        while let Some(event) = self.x11.poll_for_event().unwrap() {
            if matches!(event, Event::DamageNotify(damage) if u8::from(damage.level) & MORE_FOLLOW == 0) {
                frames += 1;
            }
        }
        frames
    }
}
