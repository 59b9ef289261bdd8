//! The report's picture, with everything that may be another program's blanked out.

use std::collections::HashSet;

use image::{Rgb, RgbImage, imageops};

use crate::comparison::Expected;
use crate::desktop::Area;
use crate::pattern::Colour;
use crate::screenshot::Screenshot;

pub const BLANK: Colour = [150; 3];
/// Whole squares of this many pixels a side are blanked, so that no outline of a letter is left.
const SQUARE: u32 = 16;
const COLUMNS: u32 = 2;
const GAP: u32 = 8;

/// Within the areas where other windows may be, only squares that are wholly as expected are kept.
pub fn without_other_windows(screenshot: &Screenshot, expected: Expected, others: &[Area]) -> RgbImage {
    let square_of = |(x, y): (u32, u32)| (x / SQUARE, y / SQUARE);
    let suspects = others.iter().flat_map(|&other| screenshot.pixels_in(other));
    let blanked: HashSet<_> = suspects.filter(|&pixel| !expected.allows(screenshot, pixel)).map(square_of).collect();
    let mut image = screenshot.image.clone();
    let blank = RgbImage::from_pixel(SQUARE, SQUARE, Rgb(BLANK));
    for (column, row) in blanked {
        imageops::replace(&mut image, &blank, (column * SQUARE).into(), (row * SQUARE).into());
    }
    image
}

/// Lays pictures of one size out in rows, from the left.
pub fn side_by_side(pictures: &[RgbImage]) -> Option<RgbImage> {
    let (width, height) = (pictures.first()?.width() + GAP, pictures.first()?.height() + GAP);
    let count = pictures.len() as u32;
    let mut sheet = RgbImage::new(count.min(COLUMNS) * width - GAP, count.div_ceil(COLUMNS) * height - GAP);
    for (index, picture) in (0..).zip(pictures) {
        imageops::replace(&mut sheet, picture, (index % COLUMNS * width).into(), (index / COLUMNS * height).into());
    }
    Some(sheet)
}
