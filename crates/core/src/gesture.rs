//! Recognises the pointer's gestures: a click or a drag, a fling, a shake or a stroke.

use std::collections::VecDeque;
use std::time::Duration;

use crate::geometry::{Desktop, Point, Rect, Size, Vector, vec2};
use crate::rows::Hand;

/// How far, in logical pixels, a press may wander and still be a click.
const DRAG_THRESHOLD: f64 = 4.0;
/// How far, in logical pixels, a drag must go back before the pet turns round.
const TURN_THRESHOLD: f64 = 6.0;
/// A fling is judged by this much of the drag's end.
const FLING_SPAN: Duration = Duration::from_millis(100);
/// A pointer that has rested this long puts the pet down.
const FLING_PAUSE: Duration = Duration::from_millis(60);
/// Over a shorter time, a burst of delayed events would look like a great speed.
const SHORTEST_FLING: Duration = Duration::from_millis(20);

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

/// The last positions of a drag, which give the speed of a throw.
#[derive(Debug, Clone, Default)]
pub struct Trail(VecDeque<(Duration, Point<f64, Desktop>)>);

impl Trail {
    pub fn add(&mut self, now: Duration, pointer: Point<f64, Desktop>) {
        while self.0.front().is_some_and(|&(then, _)| then + FLING_SPAN < now) {
            self.0.pop_front();
        }
        if self.0.back().is_none_or(|&(_, last)| last != pointer) {
            self.0.push_back((now, pointer));
        }
    }

    /// In desktop units a second; zero if the pointer has come to rest.
    pub fn velocity(&self, now: Duration) -> Vector<f64, Desktop> {
        match (self.0.front(), self.0.back()) {
            (Some(&(began, from)), Some(&(ended, to)))
                if now < ended + FLING_PAUSE && ended >= began + SHORTEST_FLING =>
            {
                (to - from) / (ended - began).as_secs_f64()
            }
            _ => Vector::zero(),
        }
    }
}

/// Notices a pointer that goes to and fro.
#[derive(Debug, Clone)]
pub struct Swings {
    /// In logical pixels.
    shortest: f64,
    turns_needed: usize,
    within: Duration,
    heading: Vector<f64, Desktop>,
    farthest: Option<Point<f64, Desktop>>,
    turns: VecDeque<Duration>,
}

impl Swings {
    pub fn of_a_shake() -> Self {
        Self::new(24.0, 5, Duration::from_millis(1200))
    }

    pub fn of_a_stroke() -> Self {
        Self::new(10.0, 3, Duration::from_millis(1800))
    }

    fn new(shortest: f64, turns_needed: usize, within: Duration) -> Self {
        Self { shortest, turns_needed, within, heading: Vector::zero(), farthest: None, turns: VecDeque::new() }
    }

    /// Whether this move makes the last of enough turns in a short enough time.
    pub fn add(&mut self, now: Duration, pointer: Point<f64, Desktop>, units_per_logical: f64) -> bool {
        let travel = pointer - *self.farthest.get_or_insert(pointer);
        let is_onward = travel.dot(self.heading) >= 0.0;
        let is_far = travel.length() >= self.shortest * units_per_logical;
        if !is_far {
            return false;
        }
        (self.heading, self.farthest) = (travel, Some(pointer));
        if is_onward {
            return false;
        }
        self.turns.retain(|&turn| turn + self.within >= now);
        self.turns.push_back(now);
        self.turns.len() >= self.turns_needed
    }
}
