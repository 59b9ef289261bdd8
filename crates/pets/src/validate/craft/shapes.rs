//! Finds the separate shapes in a frame: the body, its props and effects, and stray specks.

use codogotchi_core::geometry::{Point, Rect, STANDARD_CELL, Sheet, point2, size2};
use codogotchi_core::mask::Mask;
use image::RgbaImage;

/// In a standard cell. The smallest spark of pixel art at 4x4 is larger.
const LARGEST_SPECK: u64 = 9;
/// A small shape this close to another shape is part of its soft edge.
const EDGE_REACH: u32 = 3;
/// Fainter specks cannot be seen.
const FAINTEST_SPECK: u8 = 48;

#[derive(Clone, Copy)]
pub struct Shape {
    pub start: Point<u32, Sheet>,
    pub pixels: u64,
    /// The first line below it.
    pub floor: u32,
    most_alpha: u8,
    is_alone: bool,
}

impl Shape {
    pub fn is_speck(&self, frame: &RgbaImage) -> bool {
        self.is_alone && self.most_alpha >= FAINTEST_SPECK && self.pixels <= largest_speck(frame)
    }
}

fn largest_speck(frame: &RgbaImage) -> u64 {
    LARGEST_SPECK * u64::from(frame.width()) * u64::from(frame.height()) / STANDARD_CELL.to_u64().area()
}

/// Pixels that touch, even at a corner, are one shape.
pub fn shapes(frame: &RgbaImage) -> Vec<Shape> {
    let whole = Rect::<u32, Sheet>::from_size(size2(frame.width(), frame.height()));
    let around = |centre: Point<u32, Sheet>, reach: u32| {
        let span = |middle: u32, end: u32| middle.saturating_sub(reach)..end.min(middle + reach + 1);
        let columns = span(centre.x, whole.size.width);
        span(centre.y, whole.size.height).flat_map(move |y| columns.clone().map(move |x| point2(x, y)))
    };
    let alpha = |point: Point<u32, Sheet>| frame.get_pixel(point.x, point.y)[3];
    let index = |point: Point<u32, Sheet>| (point.y * whole.size.width + point.x) as usize;

    // 0 is for no shape yet.
    let mut labels = vec![0_u32; whole.size.to_usize().area()];
    let (mut shapes, mut members) = (Vec::new(), Vec::new());
    for start in whole.y_range().flat_map(|y| whole.x_range().map(move |x| point2(x, y))) {
        if labels[index(start)] != 0 || alpha(start) <= Mask::FAINT {
            continue;
        }
        let label = shapes.len() as u32 + 1;
        let mut shape = Shape { start, pixels: 0, floor: 0, most_alpha: 0, is_alone: false };
        labels[index(start)] = label;
        members.clear();
        members.push(start);
        while let Some(&point) = members.get(shape.pixels as usize) {
            shape.pixels += 1;
            (shape.floor, shape.most_alpha) = (shape.floor.max(point.y + 1), shape.most_alpha.max(alpha(point)));
            for next in around(point, 1).filter(|&next| alpha(next) > Mask::FAINT) {
                if std::mem::replace(&mut labels[index(next)], label) == 0 {
                    members.push(next);
                }
            }
        }
        let mut nearby = members.iter().flat_map(|&point| around(point, EDGE_REACH));
        shape.is_alone = shape.pixels <= largest_speck(frame)
            && nearby.all(|point| alpha(point) <= Mask::FAINT || labels[index(point)] == label);
        shapes.push(shape);
    }
    shapes
}
