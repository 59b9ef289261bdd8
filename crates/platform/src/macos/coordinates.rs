//! Converts between AppKit's coordinates and the desktop's, and tests the pointer against a clickable region.
//!
//! It calls no OS function, so it is tested on every system.

use codogotchi_core::geometry::{Desktop, Point, Rect, point2};
use codogotchi_core::region::Region;

/// Points from the bottom left of the primary screen, upwards.
#[derive(Debug)]
pub enum Cocoa {}

/// Turns the y axis over, about the primary screen.
#[derive(Debug, Clone, Copy)]
pub struct Flip {
    pub primary_height: f64,
}

impl Flip {
    pub fn point_to_desktop(self, point: Point<f64, Cocoa>) -> Point<f64, Desktop> {
        point2(point.x, self.primary_height - point.y)
    }

    pub fn rect_to_desktop(self, area: Rect<f64, Cocoa>) -> Rect<i32, Desktop> {
        Rect::new(self.point_to_desktop(point2(area.min_x(), area.max_y())), area.size.cast_unit()).round().to_i32()
    }

    pub fn rect_to_cocoa(self, area: Rect<i32, Desktop>) -> Rect<f64, Cocoa> {
        let area = area.to_f64();
        Rect::new(point2(area.min_x(), self.primary_height - area.max_y()), area.size.cast_unit())
    }
}

pub fn is_hit(frame: Rect<i32, Desktop>, clickable: &Region, pointer: Point<f64, Desktop>) -> bool {
    (pointer - frame.origin.to_f64().to_vector()).floor().try_cast().is_some_and(|pixel| clickable.contains(pixel))
}

#[cfg(test)]
mod tests {
    use codogotchi_core::geometry::{rect, size2};
    use codogotchi_core::mask::Mask;
    use codogotchi_core::region::Cutout;

    use super::*;

    const FRAME: Rect<i32, Desktop> = rect(-300, 100, 100, 100);

    #[test]
    fn screens_above_and_left_of_the_primary_one_turn_over_and_back() {
        let flip = Flip { primary_height: 900.0 };
        let above = rect(-400.0, 900.0, 2560.0, 1440.0);
        assert_eq!(flip.rect_to_desktop(above), rect(-400, -1440, 2560, 1440));
        assert_eq!(flip.rect_to_cocoa(flip.rect_to_desktop(above)), above);
        assert_eq!(flip.rect_to_desktop(rect(0.0, 70.0, 1440.0, 805.0)), rect(0, 25, 1440, 805));
        assert_eq!(flip.point_to_desktop(point2(10.5, 899.5)), point2(10.5, 0.5));
    }

    #[test]
    fn only_solid_points_are_hits() {
        let ring = Mask::from_fn(size2(5, 5), |x, y| (x, y) != (2, 2));
        let cutout = Cutout { mask: &ring, target: rect(0.0, 0.0, 100.0, 100.0), mirrored: false };
        let region = Region::covering(FRAME.size, &[cutout]);
        let hits = [-300.5, -300.0, -260.5, -260.0, -240.0, -200.5, -200.0, f64::NAN]
            .map(|x| is_hit(FRAME, &region, point2(x, 150.0)));
        assert_eq!(hits, [false, true, true, false, true, true, false, false]);
    }
}
