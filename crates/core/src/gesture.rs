//! Tells a click from a drag, and which way a drag goes.

use crate::geometry::{Desktop, Point, Rect, Size, Vector, vec2};
use crate::rows::Hand;

/// How far, in logical pixels, a press may wander and still be a click.
const DRAG_THRESHOLD: f64 = 4.0;
/// How far, in logical pixels, a drag must go back before the pet turns round.
const TURN_THRESHOLD: f64 = 6.0;

/// One press on the pet, until its release.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grip {
    pressed_at: Point<f64, Desktop>,
    pointer: Point<f64, Desktop>,
    /// A share of the cell, so that it holds when the pet changes size on another monitor.
    held_by: Vector<f64, Desktop>,
    units_per_logical: f64,
    is_drag: bool,
    hand: Hand,
    /// The farthest that the pointer has gone the way the pet runs.
    farthest_x: f64,
}

impl Grip {
    pub fn new(pointer: Point<f64, Desktop>, cell: Rect<i32, Desktop>, units_per_logical: f64) -> Self {
        let cell = cell.to_f64();
        Self {
            pressed_at: pointer,
            pointer,
            held_by: (pointer - cell.origin).component_div(cell.size.to_vector().max(vec2(1.0, 1.0))),
            units_per_logical,
            is_drag: false,
            hand: Hand::Holding,
            farthest_x: pointer.x,
        }
    }

    pub fn move_to(&mut self, pointer: Point<f64, Desktop>) {
        self.pointer = pointer;
        self.is_drag |= (pointer - self.pressed_at).length() > DRAG_THRESHOLD * self.units_per_logical;
        let travel = (pointer.x - self.farthest_x) / self.units_per_logical;
        self.hand = match self.hand {
            Hand::DraggingRight if travel > 0.0 => Hand::DraggingRight,
            Hand::DraggingLeft if travel < 0.0 => Hand::DraggingLeft,
            _ if travel > TURN_THRESHOLD => Hand::DraggingRight,
            _ if travel < -TURN_THRESHOLD => Hand::DraggingLeft,
            _ => return,
        };
        self.farthest_x = pointer.x;
    }

    pub fn hand(&self) -> Hand {
        self.hand
    }

    pub fn pointer(&self) -> Point<f64, Desktop> {
        self.pointer
    }

    /// Once true it stays true, so a drag never ends in a click.
    pub fn is_drag(&self) -> bool {
        self.is_drag
    }

    /// Where a cell of this size is when it hangs from the pointer.
    pub fn cell(&self, size: Size<i32, Desktop>) -> Rect<i32, Desktop> {
        Rect::new((self.pointer - self.held_by.component_mul(size.to_f64().to_vector())).round().to_i32(), size)
    }
}
