//! Reads and moves the pointer, and with the permission for Accessibility presses its buttons.

use std::thread;
use std::time::Duration;

use codogotchi_core::geometry::point2;
use objc2_core_foundation::CGPoint;
use objc2_core_graphics::{
    CGError, CGEvent, CGEventField, CGEventTapLocation, CGEventType, CGMouseButton, CGPreflightPostEventAccess,
    CGWarpMouseCursorPosition,
};

use crate::desktop::{Answer, Button, Spot, Unavailable, unavailable};

/// A pointer that is moved without an event is noticed only at the pet's next frame, which can be this far off.
const NOTICED_WITHIN: Duration = Duration::from_millis(350);

#[derive(Default)]
pub struct Mouse {
    is_dragging: bool,
    rested_at: Option<Spot>,
}

pub fn may_post_events() -> Answer<()> {
    if CGPreflightPostEventAccess() {
        Ok(())
    } else {
        unavailable("clicking needs the permission for Accessibility; give it to your terminal in System Settings")
    }
}

pub fn position() -> Answer<Spot> {
    let event = CGEvent::new(None).ok_or_else(refused)?;
    let CGPoint { x, y } = CGEvent::location(Some(&event));
    point2(x, y).floor().try_cast().ok_or_else(refused)
}

fn refused() -> Unavailable {
    Unavailable("macOS keeps the pointer from this program".into())
}

fn middle_of(spot: Spot) -> CGPoint {
    CGPoint::new(f64::from(spot.x) + 0.5, f64::from(spot.y) + 0.5)
}

fn post(kind: CGEventType, at: Spot, button: CGMouseButton) -> Answer<()> {
    let event = CGEvent::new_mouse_event(None, kind, middle_of(at), button).ok_or_else(refused)?;
    if kind != CGEventType::MouseMoved {
        CGEvent::set_integer_value_field(Some(&event), CGEventField::MouseEventClickState, 1);
    }
    CGEvent::post(CGEventTapLocation::HIDEventTap, Some(&event));
    Ok(())
}

impl Mouse {
    pub fn move_to(&mut self, to: Spot) -> Answer<()> {
        self.rested_at = self.rested_at.filter(|&spot| spot == to);
        if may_post_events().is_ok() {
            let kind = if self.is_dragging { CGEventType::LeftMouseDragged } else { CGEventType::MouseMoved };
            post(kind, to, CGMouseButton::Left)
        } else if CGWarpMouseCursorPosition(middle_of(to)) == CGError::Success {
            Ok(())
        } else {
            Err(refused())
        }
    }

    /// Returns once the pet has had the time to notice the pointer there.
    pub fn rest_at(&mut self, spot: Spot) -> Answer<()> {
        self.move_to(spot)?;
        if self.rested_at.replace(spot).is_none() {
            thread::sleep(NOTICED_WITHIN);
        }
        Ok(())
    }

    pub fn set_button(&mut self, at: Spot, button: Button, is_down: bool) -> Answer<()> {
        may_post_events()?;
        self.is_dragging = is_down && button == Button::Primary;
        match (button, is_down) {
            (Button::Primary, true) => post(CGEventType::LeftMouseDown, at, CGMouseButton::Left),
            (Button::Primary, false) => post(CGEventType::LeftMouseUp, at, CGMouseButton::Left),
            (Button::Secondary, true) => post(CGEventType::RightMouseDown, at, CGMouseButton::Right),
            (Button::Secondary, false) => post(CGEventType::RightMouseUp, at, CGMouseButton::Right),
        }
    }
}
