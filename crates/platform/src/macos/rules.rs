//! What the macOS back end decides, apart from macOS so that it is tested everywhere.

use std::time::Duration;

use codogotchi_core::geometry::{Desktop, Point, Rect, point2};
use codogotchi_core::region::Region;

/// Points from the bottom left of the primary screen, upwards.
#[derive(Debug)]
pub enum Cocoa {}

/// In points a second, about the most that a hand which then stops on a target does.
const FASTEST_HAND: f64 = 6000.0;
/// A rest shorter than this saves less than it costs.
const SHORTEST_REST: Duration = Duration::from_millis(25);
const LONGEST_REST: Duration = Duration::from_millis(200);

/// Turns coordinates over, given the height of the primary screen.
#[derive(Debug, Clone, Copy)]
pub struct Flip(pub f64);

impl Flip {
    pub fn point(self, point: Point<f64, Cocoa>) -> Point<f64, Desktop> {
        point2(point.x, self.0 - point.y)
    }

    pub fn rect(self, area: Rect<f64, Cocoa>) -> Rect<i32, Desktop> {
        Rect::new(self.point(point2(area.min_x(), area.max_y())), area.size.cast_unit()).round().to_i32()
    }

    pub fn back(self, area: Rect<i32, Desktop>) -> Rect<f64, Cocoa> {
        let area = area.to_f64();
        Rect::new(point2(area.min_x(), self.0 - area.max_y()), area.size.cast_unit())
    }
}

pub fn is_hit(frame: Rect<i32, Desktop>, clickable: &Region, pointer: Point<f64, Desktop>) -> bool {
    (pointer - frame.origin.to_f64().to_vector()).floor().try_cast().is_some_and(|pixel| clickable.contains(pixel))
}

/// How long the pointer need not be watched, since it cannot reach any of these frames sooner.
pub fn rest(frames: impl Iterator<Item = Rect<i32, Desktop>>, pointer: Point<f64, Desktop>) -> Option<Duration> {
    let distance = |frame: Rect<f64, Desktop>| pointer.distance_to(pointer.min(frame.max()).max(frame.min()));
    let nearest = frames.map(|frame| distance(frame.to_f64())).fold(f64::INFINITY, f64::min);
    let rest = Duration::try_from_secs_f64(nearest / FASTEST_HAND).unwrap_or(LONGEST_REST).min(LONGEST_REST);
    (rest >= SHORTEST_REST).then_some(rest)
}

/// How the pointer is followed over other programs' windows. A panel takes all clicks or none, so it must be told
/// which before the click comes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Watch {
    /// Nothing is shown and nobody asks.
    Off,
    /// Every move wakes us, and so a still pointer costs nothing.
    Listening,
    /// It is moving far away, so it is looked at only at this time.
    Resting(Duration),
}

impl Watch {
    /// `has_moved` is since the watch last changed or was due.
    pub fn next(self, now: Duration, is_needed: bool, has_moved: bool, rest: Option<Duration>) -> Self {
        match (self, rest) {
            _ if !is_needed => Self::Off,
            (_, None) => Self::Listening,
            (Self::Resting(until), _) if until > now => self,
            (_, Some(rest)) if has_moved => Self::Resting(now + rest),
            _ => Self::Listening,
        }
    }
}

#[cfg(test)]
mod tests {
    use codogotchi_core::geometry::{rect, size2};
    use codogotchi_core::mask::Mask;
    use codogotchi_core::region::Cutout;

    use super::*;

    const PET: Rect<i32, Desktop> = rect(-300, 100, 100, 100);

    #[test]
    fn screens_above_and_left_of_the_primary_one_turn_over_and_back() {
        let (flip, above) = (Flip(900.0), rect(-400.0, 900.0, 2560.0, 1440.0));
        assert_eq!(flip.rect(above), rect(-400, -1440, 2560, 1440));
        assert_eq!(flip.back(flip.rect(above)), above);
        assert_eq!(flip.rect(rect(0.0, 70.0, 1440.0, 805.0)), rect(0, 25, 1440, 805));
        assert_eq!(flip.point(point2(10.5, 899.5)), point2(10.5, 0.5));
    }

    #[test]
    fn only_solid_points_are_hits() {
        let ring = Mask::from_fn(size2(5, 5), |x, y| (x, y) != (2, 2));
        let cutout = Cutout { mask: &ring, target: rect(0.0, 0.0, 100.0, 100.0), mirrored: false };
        let region = Region::covering(PET.size, &[cutout]);
        let hits = [-300.5, -300.0, -260.5, -260.0, -240.0, -200.5, -200.0, f64::NAN]
            .map(|x| is_hit(PET, &region, point2(x, 150.0)));
        assert_eq!(hits, [false, true, true, false, true, true, false, false]);
    }

    #[test]
    fn the_rest_grows_with_the_distance() {
        let at = |x| rest([PET].into_iter(), point2(x, 150.0)).map(|rest| rest.as_millis());
        assert_eq!([-250.0, -100.0, 400.0, 5000.0].map(at), [None, None, Some(100), Some(200)]);
        assert_eq!(rest(std::iter::empty(), point2(0.0, 0.0)), Some(LONGEST_REST));
    }

    #[test]
    fn a_busy_pointer_far_away_costs_a_few_looks_and_a_still_one_none() {
        let (mut watch, mut looks) = (Watch::Listening, 0);
        for millisecond in 0..3000 {
            let (now, is_moving) = (Duration::from_millis(millisecond), millisecond < 1000);
            if watch == Watch::Resting(now) || (watch == Watch::Listening && is_moving) {
                looks += 1;
                watch = watch.next(now, true, is_moving, Some(LONGEST_REST));
            }
        }
        assert_eq!((looks, watch), (6, Watch::Listening));
    }

    #[test]
    fn a_rest_ends_when_the_pet_comes_near_or_goes() {
        let (resting, now) = (Watch::Resting(LONGEST_REST), Duration::ZERO);
        assert_eq!(resting.next(now, true, true, Some(SHORTEST_REST)), resting);
        assert_eq!(resting.next(now, true, false, None), Watch::Listening);
        assert_eq!(resting.next(now, false, true, None), Watch::Off);
    }
}
