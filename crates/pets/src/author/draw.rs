//! Draws rectangles and labels, for templates and previews.

use font8x8::legacy::BASIC_LEGACY;
use image::{Rgba, RgbaImage};

/// The side of a letter at scale 1.
pub const LETTER: u32 = 8;

/// What lies outside the image is left out.
pub fn fill(image: &mut RgbaImage, (left, top): (u32, u32), (width, height): (u32, u32), colour: Rgba<u8>) {
    for y in top..image.height().min(top + height) {
        for x in left..image.width().min(left + width) {
            image.put_pixel(x, y, colour);
        }
    }
}

/// The font has only ASCII.
pub fn label(image: &mut RgbaImage, (left, top): (u32, u32), scale: u32, text: &str, colour: Rgba<u8>) {
    for (index, character) in (0..).zip(text.chars()) {
        let glyph = BASIC_LEGACY.get(character as usize).unwrap_or(&BASIC_LEGACY[usize::from(b'?')]);
        for (y, bits) in (0..).zip(glyph) {
            for x in (0..LETTER).filter(|x| bits >> x & 1 == 1) {
                fill(image, (left + (index * LETTER + x) * scale, top + y * scale), (scale, scale), colour);
            }
        }
    }
}

pub fn label_centred(image: &mut RgbaImage, top: u32, scale: u32, text: &str, colour: Rgba<u8>) {
    let left = image.width().saturating_sub(text.chars().count() as u32 * LETTER * scale) / 2;
    label(image, (left, top), scale, text, colour);
}
