//! Cells as the renderer wants them: trimmed, deduplicated and packed into pages.

mod builder;
pub(crate) mod pixels;
mod shelves;

use std::collections::BTreeMap;

use codogotchi_core::clip::Clip;
use codogotchi_core::geometry::{Point, Rect, Sheet, Size};
use codogotchi_core::mask::Mask;
use codogotchi_core::rows::Row;
use image::RgbaImage;

use crate::error::PetError;
pub(crate) use builder::{Builder, Source};

/// Colour under alpha 0 is cleared in both.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Alpha {
    Premultiplied,
    /// The file's own values.
    Straight,
}

#[derive(Debug, Clone, Default)]
pub struct Atlas {
    pub cell: Size<u32, Sheet>,
    pub pages: Vec<Page>,
    pub sprites: Vec<Sprite>,
    /// A row with no visible cell has no clip.
    pub clips: BTreeMap<Row, Clip>,
    /// The sprites that look up, and then clockwise.
    pub looks: Option<[usize; 16]>,
    pub neutral: Option<usize>,
    /// What was left out, and why.
    pub warnings: Vec<PetError>,
}

/// At most 2048 pixels a side, unless it holds one sprite that is larger. Sprites touch: there is no gutter.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Page {
    pub size: Size<u32, Sheet>,
    pub rgba: Vec<u8>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sprite {
    pub page: usize,
    /// Empty for a blank frame.
    pub source: Rect<u32, Sheet>,
    /// Of `source` within the cell.
    pub offset: Point<u32, Sheet>,
    /// Covers `source`.
    pub mask: Mask,
}

impl Atlas {
    /// One sprite in its whole cell.
    pub fn cell_image(&self, sprite: usize) -> RgbaImage {
        let Sprite { page, source, offset, .. } = &self.sprites[sprite];
        let mut image = RgbaImage::new(self.cell.width, self.cell.height);
        let (samples, length): (&mut [u8], _) = (&mut image, source.size.width as usize * 4);
        for y in 0..source.size.height {
            let page = &self.pages[*page];
            let from = ((source.origin.y + y) * page.size.width + source.origin.x) as usize * 4;
            let to = ((offset.y + y) * self.cell.width + offset.x) as usize * 4;
            samples[to..][..length].copy_from_slice(&page.rgba[from..][..length]);
        }
        image
    }
}
