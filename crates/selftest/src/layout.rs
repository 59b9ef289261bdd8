//! Where the backdrop and the pattern go.

use codogotchi_core::geometry::{Desktop, Vector, point2, rect, vec2};

use crate::desktop::{Area, Spot};
use crate::pattern::{self, Texel};

// In logical pixels.
const BACKDROP: (f64, f64) = (600.0, 420.0);
const SMALLEST_BACKDROP: (f64, f64) = (420.0, 280.0);
/// The backdrop's rim is not looked at, since a desktop may round its corners or draw a border.
const RIM: f64 = 24.0;
/// Around the cell, where a shadow would show.
const SURROUNDINGS: f64 = 12.0;
const DRAG: (f64, f64) = (110.0, -20.0);

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Layout {
    pub backdrop: Area,
    units_per_logical: f64,
}

impl Layout {
    pub fn new(backdrop: Area, units_per_logical: f64) -> Self {
        Self { backdrop, units_per_logical }
    }

    /// The middle of the work area, and then its corners. None if it is too small.
    pub fn choices(work_area: Area, units_per_logical: f64) -> Vec<Self> {
        let whole = Self::new(work_area, units_per_logical);
        let size = whole.units(BACKDROP).min(work_area.size.to_vector());
        let smallest = whole.units(SMALLEST_BACKDROP);
        if size.x < smallest.x || size.y < smallest.y {
            return Vec::new();
        }
        let room = work_area.size.to_vector() - size;
        let at = |(across, down): (i32, i32)| {
            let corner = work_area.origin + vec2(room.x * across / 2, room.y * down / 2);
            Self::new(rect(corner.x, corner.y, size.x, size.y), units_per_logical)
        };
        [(1, 1), (0, 0), (2, 0), (0, 2), (2, 2)].map(at).into()
    }

    /// The first of the choices where these windows cover least of the pattern, and then least of the backdrop.
    pub fn least_covered(choices: &[Self], windows: &[Area]) -> Option<Self> {
        let covered = |area: Area| -> i64 {
            windows.iter().filter_map(|window| window.intersection(&area)).map(|part| part.to_i64().area()).sum()
        };
        choices.iter().copied().min_by_key(|layout| (covered(layout.pattern_room()), covered(layout.backdrop)))
    }

    fn units(&self, (x, y): (f64, f64)) -> Vector<i32, Desktop> {
        (vec2(x, y) * self.units_per_logical).round().to_i32()
    }

    /// All that is ever captured.
    pub fn captured(&self) -> Area {
        let rim = self.units((RIM, RIM));
        self.backdrop.inflate(-rim.x, -rim.y)
    }

    /// Low down, which leaves room for a bubble.
    pub fn first_cell(&self) -> Area {
        let size = self.units(pattern::SIZE);
        let offset = self.units(((pattern::SIZE.0 + DRAG.0) / 2.0, pattern::SIZE.1 + SURROUNDINGS + RIM));
        rect(self.backdrop.center().x - offset.x, self.backdrop.max_y() - offset.y, size.x, size.y)
    }

    pub fn drag(&self) -> Vector<i32, Desktop> {
        self.units(DRAG)
    }

    pub fn with_surroundings(&self, cell: Area) -> Area {
        let margin = self.units((SURROUNDINGS, SURROUNDINGS));
        cell.inflate(margin.x, margin.y)
    }

    /// Everywhere that the pattern goes.
    pub fn pattern_room(&self) -> Area {
        self.with_surroundings(self.first_cell().union(&self.first_cell().translate(self.drag())))
    }

    /// On the rim at the bottom right, where a capture that shows the pointer does not show it.
    pub fn parking(&self) -> Spot {
        self.backdrop.max() - self.units((RIM * 0.75, RIM * 0.75))
    }

    /// Just inside each corner of what is captured.
    pub fn corners(&self) -> [Spot; 4] {
        let area = self.captured().inflate(-4, -4);
        [area.min(), point2(area.max_x(), area.min_y()), point2(area.min_x(), area.max_y()), area.max()]
    }

    /// A grid over [`Self::pattern_room`], finer than any window that might lie there.
    pub fn probe_spots(&self) -> Vec<Spot> {
        let (room, step) = (self.pattern_room(), self.units((RIM, RIM)).x.max(1) as usize);
        room.y_range().step_by(step).flat_map(|y| room.x_range().step_by(step).map(move |x| point2(x, y))).collect()
    }
}

pub fn spot(cell: Area, (x, y): Texel) -> Spot {
    let share = vec2(x / f64::from(pattern::CELL.0), y / f64::from(pattern::CELL.1));
    cell.origin + share.component_mul(cell.size.to_f64().to_vector()).floor().to_i32()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pattern_stays_within_what_is_captured_on_any_screen_that_is_large_enough() {
        for (work_area, scale) in
            [(rect(0, 0, 420, 280), 1.0), (rect(-1920, 30, 1920, 1050), 1.25), (rect(0, 0, 1280, 800), 2.0)]
        {
            let choices = Layout::choices(work_area, scale);
            assert_eq!(choices.len(), 5);
            for layout in choices {
                assert!(work_area.contains_rect(&layout.backdrop));
                assert!(layout.captured().contains_rect(&layout.pattern_room()), "{layout:?}");
                assert!(layout.backdrop.contains(layout.parking()) && !layout.captured().contains(layout.parking()));
            }
        }
        assert_eq!(Layout::choices(rect(0, 0, 800, 500), 2.0), []);
    }

    #[test]
    fn the_backdrop_keeps_away_from_windows_that_stay_on_top() {
        let choices = Layout::choices(rect(0, 0, 1920, 1080), 1.0);
        assert_eq!(Layout::least_covered(&choices, &[]), Some(choices[0]));
        let (in_the_middle, at_top_left) = (rect(900, 600, 144, 156), rect(0, 0, 100, 100));
        assert_eq!(Layout::least_covered(&choices, &[in_the_middle, at_top_left]), Some(choices[2]));
    }
}
