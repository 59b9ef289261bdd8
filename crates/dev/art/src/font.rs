//! Parses and draws the small font of labels.

use std::collections::BTreeMap;

use crate::ArtError;
use crate::pixel_map::{CLEAR, PixelMap, Point};
use crate::source_format::Section;

const SPACE_WIDTH: i32 = 3;

pub struct Font {
    glyphs: BTreeMap<char, PixelMap>,
}

impl Font {
    /// A heading lists characters, and its rows draw them side by side with spaces between.
    pub fn parse(sections: &[Section]) -> Result<Self, ArtError> {
        let mut glyphs = BTreeMap::new();
        for section in sections {
            for (column, character) in section.name.chars().enumerate() {
                let rows: Option<Vec<&str>> =
                    section.lines.iter().map(|line| line.text.split(' ').nth(column)).collect();
                let rows = rows.ok_or_else(|| section.heading.error(format!("draw {character:?} in every row")))?;
                let width = rows.iter().map(|row| row.len()).max().unwrap_or(0);
                let letter = |(x, y): Point| rows[y as usize].as_bytes().get(x as usize).copied().unwrap_or(CLEAR);
                glyphs.insert(character, PixelMap::from_fn(width as i32, rows.len() as i32, letter));
            }
        }
        Ok(Self { glyphs })
    }

    pub fn write(&self, text: &str, ink: u8) -> Result<PixelMap, ArtError> {
        let mut placed = Vec::new();
        let mut left = 0;
        for character in text.chars() {
            if character == ' ' {
                left += SPACE_WIDTH;
                continue;
            }
            let glyph =
                self.glyphs.get(&character).ok_or_else(|| ArtError::unknown("glyph", &character.to_string()))?;
            placed.push((left, glyph));
            left += glyph.width + 1;
        }
        let mut line = PixelMap::clear(left, placed.iter().map(|(_, glyph)| glyph.height).max().unwrap_or(0));
        for (left, glyph) in placed {
            for ((x, y), _) in glyph.painted() {
                line.set((left + x, y), ink);
            }
        }
        Ok(line)
    }
}
