//! Parses a part, which is a piece of the body, a prop or an effect, and turns and stretches it.

use std::collections::HashSet;
use std::sync::OnceLock;

use crate::ArtError;
use crate::palette::Palette;
use crate::pixel_map::{CLEAR, PixelMap, Point, SIDES};
use crate::source_format::{self, Section};

/// How much finer than a pixel a turned or stretched part is sampled.
const FINE: i32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PartStyle {
    Outlined,
    Bare,
    /// Bare, and cut to the last outlined shape, as a marking is to the head.
    Inlay,
}

pub struct Part {
    pub pixel_map: PixelMap,
    pub pivot: Point,
    pub style: PartStyle,
    /// A mirrored slot leaves it as drawn, so that both eyes catch the same light.
    pub unmirrored: bool,
    fine: OnceLock<PixelMap>,
}

/// A stretch and then a clockwise turn about a pivot.
#[derive(Clone, Copy, PartialEq)]
pub struct Transform {
    pub degrees: i32,
    pub scale: (f64, f64),
}

impl Transform {
    pub const NONE: Self = Self { degrees: 0, scale: (1.0, 1.0) };

    /// Rounded, because the last bits of a sine differ between systems and the pixels must not.
    fn sin_cos(self) -> (f64, f64) {
        let (sin, cos) = f64::from(self.degrees).to_radians().sin_cos();
        ((sin * 4096.0).round() / 4096.0, (cos * 4096.0).round() / 4096.0)
    }

    pub fn apply(self, (x, y): Point) -> Point {
        let (sin, cos) = self.sin_cos();
        let (x, y) = (f64::from(x) * self.scale.0, f64::from(y) * self.scale.1);
        ((x * cos - y * sin).round() as i32, (x * sin + y * cos).round() as i32)
    }
}

impl Part {
    pub fn parse(section: &Section, palette: &Palette) -> Result<Self, ArtError> {
        let width =
            section.lines.first().ok_or_else(|| section.heading.error("draw the part below this line"))?.text.len();
        for line in &section.lines {
            if let Some(letter) = line.text.chars().find(|&letter| !is_pixel_letter(letter, palette)) {
                return Err(line.error(format!("{letter:?} is not in the palette; add it there, or use . for clear")));
            }
            if line.text.len() != width {
                return Err(
                    line.error(format!("this row has {} pixels; give it {width}, as the first", line.text.len()))
                );
            }
        }
        let letter = |(x, y): Point| section.lines[y as usize].text.as_bytes()[x as usize];
        let pixel_map = PixelMap::from_fn(width as i32, section.lines.len() as i32, letter);
        let pivot = (pixel_map.width / 2, pixel_map.height / 2);
        let mut part = Self { pixel_map, pivot, style: PartStyle::Outlined, unmirrored: false, fine: OnceLock::new() };
        for option in &section.options {
            match option.as_str() {
                "bare" => part.style = PartStyle::Bare,
                "inlay" => part.style = PartStyle::Inlay,
                "unmirrored" => part.unmirrored = true,
                other => {
                    let problem = || format!("{other:?} is not an option; use x,y or bare, inlay or unmirrored");
                    part.pivot = source_format::point(other).ok_or_else(|| section.heading.error(problem()))?;
                }
            }
        }
        Ok(part)
    }

    /// The painted pixels, as offsets from the pivot.
    pub fn pixels(&self, flipped: bool, transform: Transform) -> Vec<(Point, u8)> {
        let side = if flipped { -1 } else { 1 };
        let (pivot_x, pivot_y) = self.pivot;
        if transform == Transform::NONE {
            return self
                .pixel_map
                .painted()
                .map(|((x, y), letter)| (((x - pivot_x) * side, y - pivot_y), letter))
                .collect();
        }
        let fine = self.fine.get_or_init(|| self.pixel_map.doubled().doubled());
        // Turning before the flip keeps a left and a right part exact mirror images.
        let (sin, cos) = Transform { degrees: transform.degrees * side, ..transform }.sin_cos();
        let sample = |offset: f64, pivot: i32| ((offset + f64::from(pivot) + 0.5) * f64::from(FINE)).floor() as i32;
        let reach = self.pixel_map.width.max(self.pixel_map.height) * 3 / 2 + pivot_x.abs().max(pivot_y.abs()) / 2;
        let mut pixels = Vec::new();
        for y in -reach..=reach {
            for x in -reach..=reach {
                let across = (f64::from(x) * cos + f64::from(y) * sin) / transform.scale.0;
                let down = (f64::from(y) * cos - f64::from(x) * sin) / transform.scale.1;
                let letter = fine.get((sample(across, pivot_x), sample(down, pivot_y)));
                if letter != CLEAR {
                    pixels.push(((x * side, y), letter));
                }
            }
        }
        if self.style == PartStyle::Outlined { without_stray_pixels(pixels) } else { pixels }
    }
}

/// Sampling leaves single pixels sticking out, which an outline would turn into bumps.
fn without_stray_pixels(mut pixels: Vec<(Point, u8)>) -> Vec<(Point, u8)> {
    let painted: HashSet<Point> = pixels.iter().map(|&(point, _)| point).collect();
    pixels.retain(|&((x, y), _)| SIDES.iter().filter(|(dx, dy)| painted.contains(&(x + dx, y + dy))).count() > 1);
    pixels
}

pub fn is_pixel_letter(letter: char, palette: &Palette) -> bool {
    letter.is_ascii() && (letter as u8 == CLEAR || palette.has(letter as u8))
}
