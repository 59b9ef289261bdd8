//! The seats' keyboards, which only close a popup.
//!
//! Wayland cannot lend a single key, so an open popup has the whole keyboard. Any key closes it, so that someone who
//! types on loses no more than that one.

use smithay_client_toolkit::dispatch2::Dispatch2;
use smithay_client_toolkit::reexports::client::protocol::wl_keyboard::{self, KeyState, WlKeyboard};
use smithay_client_toolkit::reexports::client::protocol::wl_seat::WlSeat;
use smithay_client_toolkit::reexports::client::{Connection, Proxy, QueueHandle, WEnum};

use super::client::Client;
use crate::interface::Input;

#[derive(Default)]
pub struct Keyboards(Vec<(WlSeat, WlKeyboard)>);

impl Keyboards {
    pub fn add(&mut self, seat: WlSeat, queue: &QueueHandle<Client>) {
        let keyboard = seat.get_keyboard(queue, KeyEvents);
        self.0.push((seat, keyboard));
    }

    pub fn remove(&mut self, seat: &WlSeat) {
        for (_, keyboard) in self.0.extract_if(.., |(other, _)| other == seat) {
            if keyboard.version() >= wl_keyboard::REQ_RELEASE_SINCE {
                keyboard.release();
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

struct KeyEvents;

impl Dispatch2<WlKeyboard, Client> for KeyEvents {
    fn event(
        &self,
        client: &mut Client,
        _: &WlKeyboard,
        event: wl_keyboard::Event,
        _: &Connection,
        _: &QueueHandle<Client>,
    ) {
        let is_press = matches!(event, wl_keyboard::Event::Key { state: WEnum::Value(KeyState::Pressed), .. });
        if is_press && client.has_visible_popup() {
            client.inputs.push(Input::PopupDismissed);
        }
    }
}
