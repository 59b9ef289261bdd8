//! When the pointer tracker listens for the pointer's moves, and when it pauses to save wake-ups.
//!
//! It calls no OS function, so it is tested on every system.

use std::time::Duration;

use codogotchi_core::geometry::{Desktop, Point, Rect};

/// In points a second, about the most that a hand which then stops on a target does.
const FASTEST_POINTER: f64 = 6000.0;
/// A pause shorter than this saves less than it costs.
const SHORTEST_PAUSE: Duration = Duration::from_millis(25);
const LONGEST_PAUSE: Duration = Duration::from_millis(200);

/// How long the pointer need not be watched, since it cannot reach any of these frames sooner.
pub fn safe_pause(frames: impl Iterator<Item = Rect<i32, Desktop>>, pointer: Point<f64, Desktop>) -> Option<Duration> {
    let distance = |frame: Rect<f64, Desktop>| pointer.distance_to(pointer.min(frame.max()).max(frame.min()));
    let nearest = frames.map(|frame| distance(frame.to_f64())).fold(f64::INFINITY, f64::min);
    let pause = Duration::try_from_secs_f64(nearest / FASTEST_POINTER).unwrap_or(LONGEST_PAUSE).min(LONGEST_PAUSE);
    (pause >= SHORTEST_PAUSE).then_some(pause)
}

/// How the pointer is followed over other programs' windows. An `NSPanel` takes all clicks or none, so it must be told
/// which before the click comes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Tracking {
    /// Nothing is shown and nobody asks.
    Off,
    /// Every move wakes us, and so a still pointer costs nothing.
    Listening,
    /// It is moving far away, so it is looked at only at this time.
    PausedUntil(Duration),
}

impl Tracking {
    /// `has_moved` is since the tracking last changed or was due.
    pub fn next(self, now: Duration, is_needed: bool, has_moved: bool, pause: Option<Duration>) -> Self {
        match (self, pause) {
            _ if !is_needed => Self::Off,
            (_, None) => Self::Listening,
            (Self::PausedUntil(until), _) if until > now => self,
            (_, Some(pause)) if has_moved => Self::PausedUntil(now + pause),
            _ => Self::Listening,
        }
    }
}

#[cfg(test)]
mod tests {
    use codogotchi_core::geometry::{point2, rect};

    use super::*;

    const FRAME: Rect<i32, Desktop> = rect(-300, 100, 100, 100);

    #[test]
    fn the_pause_grows_with_the_distance() {
        let at = |x| safe_pause([FRAME].into_iter(), point2(x, 150.0)).map(|pause| pause.as_millis());
        assert_eq!([-250.0, -100.0, 400.0, 5000.0].map(at), [None, None, Some(100), Some(200)]);
        assert_eq!(safe_pause(std::iter::empty(), point2(0.0, 0.0)), Some(LONGEST_PAUSE));
    }

    #[test]
    fn a_busy_pointer_far_away_costs_a_few_looks_and_a_still_one_none() {
        let (mut tracking, mut looks) = (Tracking::Listening, 0);
        for millisecond in 0..3000 {
            let (now, is_moving) = (Duration::from_millis(millisecond), millisecond < 1000);
            if tracking == Tracking::PausedUntil(now) || (tracking == Tracking::Listening && is_moving) {
                looks += 1;
                tracking = tracking.next(now, true, is_moving, Some(LONGEST_PAUSE));
            }
        }
        assert_eq!((looks, tracking), (6, Tracking::Listening));
    }

    #[test]
    fn a_pause_ends_when_a_surface_comes_near_or_goes() {
        let (paused, now) = (Tracking::PausedUntil(LONGEST_PAUSE), Duration::ZERO);
        assert_eq!(paused.next(now, true, true, Some(SHORTEST_PAUSE)), paused);
        assert_eq!(paused.next(now, true, false, None), Tracking::Listening);
        assert_eq!(paused.next(now, false, true, None), Tracking::Off);
    }
}
