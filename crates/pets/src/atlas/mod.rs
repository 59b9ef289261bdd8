//! An atlas is a sheet's cells as the renderer wants them: trimmed, deduplicated and packed into pages.

mod builder;
mod frame_cache;
mod packing;
mod palette;
pub(crate) mod pixels;
mod stills;

use std::collections::BTreeMap;

use codogotchi_core::clip::Clip;
use codogotchi_core::geometry::{Point, Rect, Sheet, Size};
use codogotchi_core::mask::Mask;
use codogotchi_core::rows::Row;

use self::pixels::Pixel;
use crate::error::PetError;
pub(crate) use builder::{AtlasBuilder, ImageIndex};
pub use frame_cache::{CachedAtlas, CachedImage, SpriteImage, SpriteMasks};
pub(crate) use palette::Palette;

/// Colour under alpha 0 is cleared in both.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Alpha {
    Premultiplied,
    /// The file's own values.
    Straight,
}

/// What an atlas holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum AtlasRole {
    #[default]
    Sheet,
    /// The rows that a manifest adds.
    Animations,
    Eyes,
    Accessory,
}

#[derive(Debug, Clone, Default)]
pub struct Atlas {
    pub role: AtlasRole,
    pub cell: Size<u32, Sheet>,
    pub pages: Vec<Page>,
    pub sprites: Vec<Sprite>,
    /// A row with no visible cell has no clip.
    pub clips: BTreeMap<Row, Clip>,
    /// The frames that stand for their rows, where that is not the first.
    pub stills: BTreeMap<Row, usize>,
    /// The sprites of eyes or of an accessory, row by row.
    pub pieces: Vec<usize>,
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
    /// Of `source`, from the corner of the body's cell or from the anchor that it hangs on.
    pub offset: Point<i32, Sheet>,
    /// Covers `source`.
    pub mask: Mask,
    pub fittings: Fittings,
}

/// What is drawn with one frame of the body.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Fittings {
    pub head: Option<Anchor>,
    pub eyes: Option<Anchor>,
    pub has_live_eyes: bool,
    /// As drawn, so what it wears is mirrored.
    pub faces_left: bool,
    /// Sprites of the same atlas that move with a mirrored body, but are never flipped.
    pub decorations: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Anchor {
    /// In the base sheet's cell.
    pub at: Point<i32, Sheet>,
    /// A column of an accessory's image.
    pub pose: usize,
}

impl Sprite {
    pub(crate) fn area(&self) -> Rect<f32, Sheet> {
        Rect::new(self.offset.to_f32(), self.source.size.to_f32())
    }
}

impl Page {
    /// The lines of an area, from the top.
    pub(crate) fn lines(&self, area: Rect<u32, Sheet>) -> impl Iterator<Item = &[Pixel]> {
        let start = move |y| (y * self.size.width + area.min_x()) as usize;
        area.y_range().map(move |y| &self.rgba.as_chunks().0[start(y)..][..area.width() as usize])
    }

    /// The pixels of an area whose alpha is above `floor`.
    pub fn mask(&self, area: Rect<u32, Sheet>, floor: u8) -> Mask {
        Mask::of_lines(area.size, self.lines(area), floor)
    }

    fn cut_out(&self, area: Rect<u32, Sheet>) -> Self {
        Self { size: area.size, rgba: self.lines(area).collect::<Vec<_>>().concat().into_flattened() }
    }

    /// Undoes [`Self::shrink`].
    fn enlarged(&self, block_side: u32) -> Self {
        let (size, side) = (self.size * block_side, block_side as usize);
        let mut pixels = Vec::with_capacity(size.to_usize().area());
        for line in self.lines(Rect::from_size(self.size)) {
            let start = pixels.len();
            pixels.extend(line.iter().flat_map(|&pixel| std::iter::repeat_n(pixel, side)));
            for _ in 1..side {
                pixels.extend_from_within(start..start + size.width as usize);
            }
        }
        Self { size, rgba: pixels.into_flattened() }
    }

    /// Keeps one pixel of each block of enlarged pixel art, and returns the side of a block: 1 for any other art.
    pub fn shrink(&mut self) -> u32 {
        let (pixels, width) = (self.rgba.as_chunks::<4>().0, self.size.width as usize);
        let is_made_of = |&side: &usize| {
            let is_flat = |block: &[[u8; 4]]| block.len() == side && block.iter().all(|pixel| *pixel == block[0]);
            let is_one_line = |band: &[[u8; 4]]| {
                let first = &band[..width];
                band.len() == width * side
                    && band.chunks(width).all(|line| line == first)
                    && first.chunks(side).all(is_flat)
            };
            pixels.chunks(width * side).all(is_one_line)
        };
        let Some(side) = (2..=8).rev().find(is_made_of) else { return 1 };
        let kept = pixels.chunks(width).step_by(side).flat_map(|line| line.iter().step_by(side));
        (self.rgba, self.size) = (kept.flatten().copied().collect(), self.size / side as u32);
        side as u32
    }
}

impl AsRef<Self> for Atlas {
    fn as_ref(&self) -> &Self {
        self
    }
}
