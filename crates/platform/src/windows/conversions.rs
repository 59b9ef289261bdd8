//! Converts between Windows' packed numbers and our types. It calls no OS function, so it is tested on every system.

use codogotchi_core::geometry::{Desktop, Point, Rect, point2};

/// The two halves are signed: a monitor can lie left of or above the primary one.
pub fn unpack_point(packed: u32) -> Point<f64, Desktop> {
    point2((packed as i16).into(), ((packed >> 16) as i16).into())
}

pub fn wheel_notches(parameter: usize) -> f64 {
    f64::from((parameter >> 16) as i16) / 120.0
}

pub fn scale_of(dots_per_inch: u32) -> f64 {
    if dots_per_inch == 0 { 1.0 } else { f64::from(dots_per_inch) / 96.0 }
}

/// An `RGNDATA`: a header with the count and bounds, and then each rectangle's four edges.
pub fn region_data(rectangles: &[Rect<i32, Desktop>]) -> Vec<i32> {
    const HEADER_BYTES: i32 = 32;
    const RECTANGLES: i32 = 1;
    let edges = |area: &Rect<i32, Desktop>| [area.min_x(), area.min_y(), area.max_x(), area.max_y()];
    let bounds = rectangles.iter().copied().reduce(|bounds, area| bounds.union(&area)).unwrap_or_default();
    let count = rectangles.len() as i32;
    let mut data = vec![HEADER_BYTES, RECTANGLES, count, count * 16];
    data.extend(edges(&bounds));
    data.extend(rectangles.iter().flat_map(edges));
    data
}

#[cfg(test)]
mod tests {
    use codogotchi_core::geometry::rect;

    use super::*;

    #[test]
    fn packed_numbers_keep_their_sign() {
        assert_eq!(unpack_point(0x0064_F880), point2(-1920.0, 100.0));
        assert_eq!(unpack_point(0xFFFF_0005), point2(5.0, -1.0));
        assert_eq!(wheel_notches(0xFF88_0008), -1.0);
        assert_eq!(wheel_notches(0x003C_0000), 0.5);
        assert_eq!([0, 120, 144].map(scale_of), [1.0, 1.25, 1.5]);
    }

    #[test]
    fn a_region_has_its_header_and_edges() {
        let data = region_data(&[rect(2, 1, 3, 1), rect(0, 2, 1, 4)]);
        assert_eq!(data, [32, 1, 2, 32, 0, 1, 5, 6, 2, 1, 5, 2, 0, 2, 1, 6]);
        assert_eq!(region_data(&[]), [32, 1, 0, 0, 0, 0, 0, 0]);
    }
}
