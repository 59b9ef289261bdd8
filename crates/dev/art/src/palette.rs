//! Parses a palette, which gives each letter its colour, and paints with it.

use std::collections::BTreeMap;

use image::{Rgba, RgbaImage};

use crate::ArtError;
use crate::pixel_map::PixelMap;
use crate::source_format::Section;

#[derive(Clone, Copy)]
struct PaletteEntry {
    colour: Rgba<u8>,
    outline: Outline,
}

/// The letters of the line around a colour.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    pub outer: u8,
    /// Softer, where the line crosses another part.
    pub inner: u8,
}

#[derive(Clone, Default)]
pub struct Palette {
    name: String,
    entries: BTreeMap<u8, PaletteEntry>,
}

impl Palette {
    /// A variant may only recolour the letters of `base`, so all palettes share one geometry.
    pub(crate) fn parse(section: &Section, base: Option<&Self>) -> Result<Self, ArtError> {
        let mut palette = Self { name: section.name.clone(), ..base.cloned().unwrap_or_default() };
        for line in &section.lines {
            let mut words = line.text.split_whitespace();
            let letter = words.next().and_then(single_letter);
            let rgb = words.next().filter(|hex| hex.len() == 6).and_then(|hex| u32::from_str_radix(hex, 16).ok());
            let outline = match base {
                Some(base) => letter.and_then(|letter| Some(base.entries.get(&letter)?.outline)),
                None => match words.next().map(str::as_bytes) {
                    Some(&[outer, inner]) => Some(Outline { outer, inner }),
                    _ => None,
                },
            };
            let (Some(letter), Some(rgb), Some(outline)) = (letter, rgb, outline) else {
                return Err(line.error(match base {
                    Some(_) => "write a letter of the first palette and its new colour, such as `o ff9a4d`",
                    None => "write a letter, its colour and the letters of its outer and inner outline, such as `o ff9a4d kD`",
                }));
            };
            palette.entries.insert(letter, PaletteEntry { colour: Rgba((rgb << 8 | 0xff).to_be_bytes()), outline });
        }
        let outlines: Vec<u8> =
            palette.entries.values().flat_map(|entry| [entry.outline.outer, entry.outline.inner]).collect();
        match outlines.into_iter().find(|&letter| !palette.has(letter)) {
            Some(letter) => Err(section.heading.error(format!("give the outline {:?} a colour", letter as char))),
            None => Ok(palette),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn has(&self, letter: u8) -> bool {
        self.entries.contains_key(&letter)
    }

    pub(crate) fn outline_of(&self, letter: u8) -> Outline {
        self.entries.get(&letter).map_or(Outline { outer: letter, inner: letter }, |entry| entry.outline)
    }

    /// The colours of `base` that this palette replaces, and with what.
    pub(crate) fn changes_from(&self, base: &Self) -> impl Iterator<Item = (Rgba<u8>, Rgba<u8>)> {
        let pairs = base.entries.iter().map(|(&letter, entry)| (entry.colour, self.colour(letter)));
        pairs.filter(|(from, to)| from != to)
    }

    /// Each letter becomes a square of `zoom` pixels a side.
    pub fn paint(&self, pixel_map: &PixelMap, zoom: u32) -> RgbaImage {
        let colours: Vec<_> = (0..=u8::MAX).map(|letter| self.colour(letter)).collect();
        let large = pixel_map.enlarged(zoom as i32);
        let mut image = RgbaImage::new(large.width as u32, large.height as u32);
        for (pixel, letter) in image.pixels_mut().zip(large.into_letters()) {
            *pixel = colours[usize::from(letter)];
        }
        image
    }

    /// Clear for a letter that has no colour.
    pub(crate) fn colour(&self, letter: u8) -> Rgba<u8> {
        self.entries.get(&letter).map_or(Rgba([0; 4]), |entry| entry.colour)
    }
}

fn single_letter(word: &str) -> Option<u8> {
    match word.as_bytes() {
        [letter] if letter.is_ascii_alphanumeric() => Some(*letter),
        _ => None,
    }
}
