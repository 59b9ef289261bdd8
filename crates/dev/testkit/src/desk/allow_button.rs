//! Finds a request's Allow on the screen.

use super::Desk;

const AMBER: [u8; 3] = [0xFF, 0xC5, 0x3D];

impl Desk {
    /// A spot near the right end of a live Allow, which is the only large area of its colour.
    pub fn allow_button(&self) -> Option<(i32, i32)> {
        let screen = self.screenshot();
        // Wine can dim a window by a level.
        let is_near = |pixel: [u8; 3]| pixel.into_iter().zip(AMBER).all(|(level, wanted)| level.abs_diff(wanted) <= 1);
        let is_amber = |x: u32, y: u32| screen.get_pixel_checked(x, y).is_some_and(|pixel| is_near(pixel.0));
        let is_inside = |&(x, y): &(u32, u32)| (0..20).all(|step| is_amber(x + step, y) && is_amber(x + step, y + 15));
        let mut spots = (0..screen.height()).flat_map(|y| (0..screen.width()).rev().map(move |x| (x, y)));
        spots.find(is_inside).map(|(x, y)| (x as i32 + 10, y as i32 + 10))
    }
}
