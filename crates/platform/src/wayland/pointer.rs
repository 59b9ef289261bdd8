//! Turns the seats' pointer events into input, with positions on the desktop.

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
use super::surface::RoleSurface;
use crate::interface::{Button, Input, PointerAction, SurfaceId};

/// How far a touchpad scrolls for what a wheel calls a notch.
const DISTANCE_PER_NOTCH: f64 = 15.0;
/// How far a press may wander before the compositor is asked to move a window. The application's own limit is no less.
const MOVE_THRESHOLD: f64 = 4.0;

pub struct PointerState {
    seats: SeatState,
    pointers: Vec<(WlSeat, ThemedPointer)>,
    /// The Wayland surface that gets the pointer's events.
    focus: Option<WlSurface>,
    /// A press brings no position, and the last one is stale if the surface has moved since.
    at: Point<f64, Desktop>,
    /// The surface that the application was last told the pointer is on.
    hovered: Option<SurfaceId>,
    press: Option<Press>,
}

struct Press {
    surface: SurfaceId,
    at: Point<f64, Desktop>,
    serial: u32,
}

/// What a Wayland surface that gets pointer events stands for.
pub struct EventSource {
    /// `None` for one that covers an output.
    pub surface: Option<SurfaceId>,
    /// The corner that the events' positions count from.
    pub origin: Point<i32, Desktop>,
}

impl PointerState {
    pub fn new(seats: SeatState) -> Self {
        Self { seats, pointers: Vec::new(), focus: None, at: Point::zero(), hovered: None, press: None }
    }

    /// What the primary button went down on, until it comes up.
    pub fn held(&self) -> Option<SurfaceId> {
        self.press.as_ref().map(|press| press.surface)
    }

    /// Waits for the end of a batch, since the pointer leaves one of our surfaces in order to enter another.
    pub fn report_if_left(&mut self, inputs: &mut Vec<Input>) {
        if !self.focus.as_ref().is_some_and(Proxy::is_alive) {
            self.focus = None;
            self.press = None;
            self.set_hovered(None, inputs);
        }
    }

    fn set_hovered(&mut self, hovered: Option<SurfaceId>, inputs: &mut Vec<Input>) {
        if let Some(surface) = self.hovered
            && self.hovered != hovered
        {
            inputs.push(Input::Pointer { surface, at: self.at, action: PointerAction::Left });
        }
        self.hovered = hovered;
    }

    fn remove(&mut self, seat: &WlSeat) {
        self.pointers.retain(|(other, _)| other != seat);
        self.focus = None;
    }

    fn find(&self, pointer: &WlPointer) -> Option<&(WlSeat, ThemedPointer)> {
        self.pointers.iter().find(|(_, themed)| themed.pointer() == pointer)
    }
}

impl Client {
    fn pointer_event(&mut self, pointer: &WlPointer, event: &PointerEvent) {
        let Some(source) = self.event_source(&event.surface) else { return };
        if let PointerEventKind::Enter { .. } | PointerEventKind::Motion { .. } = event.kind {
            self.pointer.focus = Some(event.surface.clone());
            self.pointer.at = source.origin.to_f64() + vec2(event.position.0, event.position.1);
        }
        let at = self.pointer.at;
        let target = self.target_of(&source);
        let action = match event.kind {
            PointerEventKind::Enter { .. } => {
                self.show_cursor(pointer);
                Some(PointerAction::Moved)
            }
            PointerEventKind::Leave { .. } => {
                self.pointer.focus = None;
                return;
            }
            PointerEventKind::Motion { .. } => {
                if self.let_compositor_drag(pointer) {
                    return;
                }
                Some(PointerAction::Moved)
            }
            PointerEventKind::Press { .. } if target.is_none() && self.has_visible_popup() => {
                self.inputs.push(Input::PopupDismissed);
                return;
            }
            PointerEventKind::Press { button: BTN_LEFT, serial, .. } => {
                self.pointer.press = target.map(|surface| Press { surface, at, serial });
                Some(PointerAction::Pressed(Button::Primary))
            }
            PointerEventKind::Release { button: BTN_LEFT, .. } => {
                self.pointer.press.take().map(|_| PointerAction::Released(Button::Primary))
            }
            PointerEventKind::Press { button: BTN_RIGHT, .. } => Some(PointerAction::Pressed(Button::Secondary)),
            PointerEventKind::Release { button: BTN_RIGHT, .. } => Some(PointerAction::Released(Button::Secondary)),
            PointerEventKind::Press { .. } | PointerEventKind::Release { .. } => None,
            PointerEventKind::Axis { vertical, .. } => notches(vertical).map(PointerAction::Scrolled),
        };
        self.pointer.set_hovered(target, &mut self.inputs);
        if let (Some(surface), Some(action)) = (target, action) {
            self.inputs.push(Input::Pointer { surface, at, action });
        }
    }

    fn event_source(&self, wl_surface: &WlSurface) -> Option<EventSource> {
        if let Some(input_surfaces) = &self.input_surfaces {
            return input_surfaces.event_source(wl_surface);
        }
        let surface = self.surface_with(wl_surface)?;
        Some(EventSource { surface: Some(surface.spec.id), origin: surface.frame.get().origin })
    }

    /// The surface that an event is for. A held one keeps the pointer, and while popups show only they can have it.
    fn target_of(&self, source: &EventSource) -> Option<SurfaceId> {
        if let Some(held) = self.pointer.held() {
            return Some(held);
        }
        if !self.has_visible_popup() {
            return source.surface;
        }
        let under_pointer = self.visible_popups().filter(|popup| popup.frame.get().to_f64().contains(self.pointer.at));
        under_pointer.last().map(|newest| newest.spec.id)
    }

    /// Over a surface the cursor is whatever its owner sets.
    fn show_cursor(&self, pointer: &WlPointer) {
        if let Some((_, themed)) = self.pointer.find(pointer)
            && let Err(error) = themed.set_cursor(&self.globals.connection, CursorIcon::Default)
        {
            log::debug!("the cursor cannot be set: {error}");
        }
    }

    /// Only the compositor can move a window, and it keeps the release, which the application then finds lost.
    /// True while a window is held, as the application must not move it too.
    fn let_compositor_drag(&mut self, pointer: &WlPointer) -> bool {
        let Some(press) = &self.pointer.press else { return false };
        let Some(held) = self.surface(press.surface) else { return false };
        let RoleSurface::Window(window) = &*held.role_surface else { return false };
        if self.pointer.at.distance_to(press.at) > MOVE_THRESHOLD
            && let Some((seat, _)) = self.pointer.find(pointer)
        {
            window.move_(seat, press.serial);
            self.pointer.press = None;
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
        for event in events {
            self.pointer_event(pointer, event);
        }
    }
}

impl SeatHandler for Client {
    fn seat_state(&mut self) -> &mut SeatState {
        &mut self.pointer.seats
    }

    fn new_seat(&mut self, _: &Connection, _: &QueueHandle<Self>, _: WlSeat) {}

    fn new_capability(&mut self, _: &Connection, queue: &QueueHandle<Self>, seat: WlSeat, capability: Capability) {
        if capability == Capability::Pointer {
            let shm = self.shm.wl_shm();
            let cursor = self.globals.compositor.create_surface(queue);
            match self.pointer.seats.get_pointer_with_theme::<_, ()>(queue, &seat, shm, cursor, ThemeSpec::System) {
                Ok(pointer) => self.pointer.pointers.push((seat, pointer)),
                Err(error) => log::warn!("the pet cannot be clicked: {error}"),
            }
        } else if capability == Capability::Keyboard {
            self.keyboards.add(seat, queue);
        }
    }

    fn remove_capability(&mut self, _: &Connection, _: &QueueHandle<Self>, seat: WlSeat, capability: Capability) {
        if capability == Capability::Pointer {
            self.pointer.remove(&seat);
        } else if capability == Capability::Keyboard {
            self.keyboards.remove(&seat);
        }
    }

    fn remove_seat(&mut self, _: &Connection, _: &QueueHandle<Self>, seat: WlSeat) {
        self.pointer.remove(&seat);
        self.keyboards.remove(&seat);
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
