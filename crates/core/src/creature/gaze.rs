//! Turns the head of an idle pet towards the pointer.

use std::time::Duration;

use crate::geometry::{Desktop, Point};
use crate::placement::Place;

/// In logical pixels from the middle of the cell.
const RANGE: f64 = 400.0;
/// A share of the cell's height. So near the middle, a tremor would swing the gaze right round.
const DEAD_ZONE: f64 = 0.12;
/// How far, in logical pixels, the pointer must cross either limit to end a gaze.
const DISTANCE_SLACK: f64 = 8.0;
/// How far into the next of the 16 directions the pointer must go to turn the head.
const DIRECTION_SLACK: f64 = 0.2;
/// After the pointer has come to rest.
const GAZE_DURATION: Duration = Duration::from_secs(3);

const SHORTEST_POLL_INTERVAL: Duration = Duration::from_millis(33);
const LONGEST_POLL_INTERVAL: Duration = Duration::from_millis(250);
/// In logical pixels a second: a fast pointer.
const APPROACH_SPEED: f64 = 1500.0;

#[derive(Debug, Clone, Copy, Default)]
pub struct Gaze {
    current: Option<GazeDirection>,
}

#[derive(Debug, Clone, Copy)]
pub struct GazeDirection {
    /// One of 16: 0 is up, then clockwise.
    pub direction: u8,
    pub until: Duration,
}

impl Gaze {
    pub fn follow(&mut self, now: Duration, pointer: Point<f64, Desktop>, place: Place) {
        let before = self.at(now).map(|gaze| gaze.direction);
        let slack = if before.is_some() { DISTANCE_SLACK } else { 0.0 };
        let dead_zone = DEAD_ZONE * f64::from(place.cell.height()) / place.monitor.units_per_logical;
        let is_seen = ((dead_zone - slack).max(1.0)..=RANGE + slack).contains(&distance(pointer, place));

        let offset = pointer - place.cell.to_f64().center();
        let bearing = (offset.x.atan2(-offset.y) / std::f64::consts::TAU * 16.0).rem_euclid(16.0);
        let is_near = |&direction: &u8| {
            // The short way round, from -8 to 8.
            let difference = (bearing - f64::from(direction) + 24.0) % 16.0 - 8.0;
            difference.abs() <= 0.5 + DIRECTION_SLACK
        };
        let direction = before.filter(is_near).unwrap_or(bearing.round() as u8 % 16);
        self.current = is_seen.then_some(GazeDirection { direction, until: now + GAZE_DURATION });
    }

    pub fn at(&self, now: Duration) -> Option<GazeDirection> {
        self.current.filter(|gaze| now < gaze.until)
    }
}

/// How soon a moving pointer is worth finding again. Far away that is seldom, whatever the mouse's own rate.
pub fn next_glance(pointer: Point<f64, Desktop>, place: Place) -> Duration {
    let beyond_range = (distance(pointer, place) - RANGE).max(0.0);
    Duration::try_from_secs_f64(beyond_range / APPROACH_SPEED)
        .unwrap_or(LONGEST_POLL_INTERVAL)
        .clamp(SHORTEST_POLL_INTERVAL, LONGEST_POLL_INTERVAL)
}

fn distance(pointer: Point<f64, Desktop>, place: Place) -> f64 {
    pointer.distance_to(place.cell.to_f64().center()) / place.monitor.units_per_logical
}
