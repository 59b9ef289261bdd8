//! The pointer's events, as places on the desktop.

use codogotchi_core::geometry::{Desktop, Point, vec2};
use smithay_client_toolkit::reexports::client::protocol::wl_pointer::WlPointer;
use smithay_client_toolkit::reexports::client::protocol::wl_seat::WlSeat;
use smithay_client_toolkit::reexports::client::protocol::wl_surface::WlSurface;
use smithay_client_toolkit::reexports::client::{Connection, Proxy, QueueHandle};
use smithay_client_toolkit::seat::pointer::{
    AxisScroll, BTN_LEFT, BTN_RIGHT, CursorIcon, PointerEvent, PointerEventKind, PointerHandler, ThemeSpec,
    ThemedPointer,
};
use smithay_client_toolkit::seat::{Capability, SeatHandler, SeatState};

use super::client::Client;
use super::pane::Canvas;
use crate::interface::{Button, Input, PointerAction, SurfaceId};

/// How far a touchpad scrolls for what a wheel calls a notch.
const DISTANCE_PER_NOTCH: f64 = 15.0;
/// How far a press may wander before the compositor is asked to move a window. The application's own limit is no less.
const MOVE_THRESHOLD: f64 = 4.0;

pub struct Mouse {
    seats: SeatState,
    pointers: Vec<(WlSeat, ThemedPointer)>,
    over: Option<WlSurface>,
    /// A press brings no position, and the last one is stale if the surface has moved since.
    at: Point<f64, Desktop>,
    hovered: Option<SurfaceId>,
    press: Option<Press>,
}

struct Press {
    surface: SurfaceId,
    at: Point<f64, Desktop>,
    serial: u32,
}

impl Mouse {
    pub fn new(seats: SeatState) -> Self {
        Self { seats, pointers: Vec::new(), over: None, at: Point::zero(), hovered: None, press: None }
    }

    /// What the primary button went down on, until it comes up.
    pub fn held(&self) -> Option<SurfaceId> {
        self.press.as_ref().map(|press| press.surface)
    }

    /// Waits for the end of a batch, since the pointer leaves one of our surfaces in order to enter another.
    pub fn check_presence(&mut self, inputs: &mut Vec<Input>) {
        if !self.over.as_ref().is_some_and(Proxy::is_alive) {
            (self.over, self.press) = (None, None);
            self.hover(None, inputs);
        }
    }

    fn hover(&mut self, surface: Option<SurfaceId>, inputs: &mut Vec<Input>) {
        let left = std::mem::replace(&mut self.hovered, surface).filter(|&before| Some(before) != surface);
        inputs.extend(left.map(|surface| Input::Pointer { surface, at: self.at, action: PointerAction::Left }));
    }
}

impl Client {
    fn pointer_event(&mut self, pointer: &WlPointer, event: &PointerEvent) {
        let found = match &self.sensors {
            Some(sensors) => sensors.find(&event.surface),
            None => self.pane_of(&event.surface).map(|pane| (Some(pane.spec.id), pane.frame.get().origin)),
        };
        let Some((owner, origin)) = found else { return };
        if let PointerEventKind::Enter { .. } | PointerEventKind::Motion { .. } = event.kind {
            self.mouse.over = Some(event.surface.clone());
            self.mouse.at = origin.to_f64() + vec2(event.position.0, event.position.1);
        }
        let at = self.mouse.at;
        let has_popup = self.visible_popups().next().is_some();
        let under_pointer = if has_popup {
            let popups_here = self.visible_popups().filter(|popup| popup.frame.get().to_f64().contains(at));
            popups_here.last().map(|popup| popup.spec.id)
        } else {
            owner
        };
        let surface = self.mouse.held().or(under_pointer);
        let action = match event.kind {
            PointerEventKind::Enter { .. } => {
                self.show_cursor(pointer);
                Some(PointerAction::Moved)
            }
            PointerEventKind::Leave { .. } => return self.mouse.over = None,
            PointerEventKind::Motion { .. } if self.hand_over_drag(pointer) => return,
            PointerEventKind::Motion { .. } => Some(PointerAction::Moved),
            PointerEventKind::Press { .. } if has_popup && surface.is_none() => {
                return self.inputs.push(Input::PopupDismissed);
            }
            PointerEventKind::Press { button: BTN_LEFT, serial, .. } => {
                self.mouse.press = surface.map(|surface| Press { surface, at, serial });
                Some(PointerAction::Pressed(Button::Primary))
            }
            PointerEventKind::Release { button: BTN_LEFT, .. } => {
                self.mouse.press.take().map(|_| PointerAction::Released(Button::Primary))
            }
            PointerEventKind::Press { button: BTN_RIGHT, .. } => Some(PointerAction::Pressed(Button::Secondary)),
            PointerEventKind::Release { button: BTN_RIGHT, .. } => Some(PointerAction::Released(Button::Secondary)),
            PointerEventKind::Press { .. } | PointerEventKind::Release { .. } => None,
            PointerEventKind::Axis { vertical, .. } => notches(vertical).map(PointerAction::Scrolled),
        };
        self.mouse.hover(surface, &mut self.inputs);
        self.inputs.extend(surface.zip(action).map(|(surface, action)| Input::Pointer { surface, at, action }));
    }

    /// Over a surface the cursor is whatever its owner sets.
    fn show_cursor(&self, pointer: &WlPointer) {
        let themed = self.mouse.pointers.iter().find(|(_, themed)| themed.pointer() == pointer);
        if let Some(Err(error)) = themed.map(|(_, it)| it.set_cursor(&self.kit.connection, CursorIcon::Default)) {
            log::debug!("the cursor cannot be set: {error}");
        }
    }

    /// Only the compositor can move a window, and it keeps the release, which the application then finds lost.
    /// True while the pet is held as a window, whose motion is none of the application's business.
    fn hand_over_drag(&mut self, pointer: &WlPointer) -> bool {
        let Some(press) = &self.mouse.press else { return false };
        let Some(pane) = self.pane(press.surface) else { return false };
        let Canvas::Window(window) = &*pane.canvas else { return false };
        let seat = self.mouse.pointers.iter().find(|(_, themed)| themed.pointer() == pointer);
        if let Some((seat, _)) = seat.filter(|_| self.mouse.at.distance_to(press.at) > MOVE_THRESHOLD) {
            window.move_(seat, press.serial);
            self.mouse.press = None;
        }
        true
    }
}

/// Wayland counts towards the user, and has three measures of which a device may give any.
fn notches(scroll: AxisScroll) -> Option<f64> {
    let measures = [f64::from(scroll.value120) / 120.0, scroll.discrete.into(), scroll.absolute / DISTANCE_PER_NOTCH];
    measures.into_iter().find(|&notches| notches != 0.0).map(|notches| -notches)
}

impl PointerHandler for Client {
    fn pointer_frame(&mut self, _: &Connection, _: &QueueHandle<Self>, pointer: &WlPointer, events: &[PointerEvent]) {
        events.iter().for_each(|event| self.pointer_event(pointer, event));
    }
}

impl SeatHandler for Client {
    fn seat_state(&mut self) -> &mut SeatState {
        &mut self.mouse.seats
    }

    fn new_seat(&mut self, _: &Connection, _: &QueueHandle<Self>, _: WlSeat) {}

    fn new_capability(&mut self, _: &Connection, queue: &QueueHandle<Self>, seat: WlSeat, capability: Capability) {
        if capability == Capability::Pointer {
            let (shm, cursor) = (self.shm.wl_shm(), self.kit.compositor.create_surface(queue));
            match self.mouse.seats.get_pointer_with_theme::<_, ()>(queue, &seat, shm, cursor, ThemeSpec::System) {
                Ok(pointer) => self.mouse.pointers.push((seat, pointer)),
                Err(error) => log::warn!("the pet cannot be clicked: {error}"),
            }
        }
    }

    fn remove_capability(&mut self, connection: &Connection, queue: &QueueHandle<Self>, seat: WlSeat, it: Capability) {
        if it == Capability::Pointer {
            self.remove_seat(connection, queue, seat);
        }
    }

    fn remove_seat(&mut self, _: &Connection, _: &QueueHandle<Self>, seat: WlSeat) {
        self.mouse.pointers.retain(|(other, _)| *other != seat);
        self.mouse.over = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wheel_counts_in_notches_and_a_touchpad_by_distance() {
        let still = AxisScroll::default();
        assert_eq!(notches(AxisScroll { value120: -60, absolute: -7.5, ..still }), Some(0.5));
        assert_eq!(notches(AxisScroll { discrete: 1, absolute: 10.0, ..still }), Some(-1.0));
        assert_eq!(notches(AxisScroll { absolute: -30.0, ..still }), Some(2.0));
        assert_eq!(notches(AxisScroll { stop: true, ..still }), None);
    }
}
