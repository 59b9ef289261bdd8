//! Builds an atlas: collects cells where they lie in their decoded images, and copies each distinct one once.

use std::collections::{BTreeMap, HashMap};

use codogotchi_core::geometry::{Point, Rect, Sheet, Size, size2, vec2};
use codogotchi_core::mask::Mask;
use codogotchi_core::rows::Row;
use image::RgbaImage;

use super::pixels::{self, lines};
use super::{Alpha, Atlas, Fittings, Page, Palette, Sprite, packing};
use crate::manifest::extras::Extras;

/// An image that an [`AtlasBuilder`] holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ImageIndex(usize);

/// A part of one of those images.
type Area = (ImageIndex, Rect<u32, Sheet>);

/// A sprite whose pixels are not on a page yet.
#[derive(Clone, PartialEq, Eq, Hash)]
struct PendingSprite {
    /// An index into `patches`, or nothing for a clear cell.
    patch: Option<usize>,
    offset: Point<i32, Sheet>,
    /// Nothing if the offset is measured from a point within the cell.
    cell: Option<Size<u32, Sheet>>,
    fittings: Fittings,
}

pub struct AtlasBuilder {
    alpha: Alpha,
    palette: Palette,
    images: Vec<RgbaImage>,
    origins: HashMap<ImageIndex, Point<i32, Sheet>>,
    fittings_by_cell: HashMap<Area, Fittings>,
    stills: BTreeMap<Row, usize>,
    /// Distinct trimmed pictures. Frames that only move one share it.
    patches: Vec<Area>,
    patch_by_checksum: HashMap<(u32, Size<u32, Sheet>), usize>,
    sprites: Vec<PendingSprite>,
    sprite_by_content: HashMap<PendingSprite, usize>,
    sprite_by_cell: HashMap<Area, usize>,
    blank_by_cell: HashMap<Area, bool>,
}

impl AtlasBuilder {
    pub fn new(alpha: Alpha, palette: Palette) -> Self {
        Self {
            alpha,
            palette,
            images: Vec::new(),
            origins: HashMap::new(),
            fittings_by_cell: HashMap::new(),
            stills: BTreeMap::new(),
            patches: Vec::new(),
            patch_by_checksum: HashMap::new(),
            sprites: Vec::new(),
            sprite_by_content: HashMap::new(),
            sprite_by_cell: HashMap::new(),
            blank_by_cell: HashMap::new(),
        }
    }

    pub fn add(&mut self, mut image: RgbaImage) -> ImageIndex {
        self.palette.apply(&mut image);
        match self.alpha {
            Alpha::Premultiplied => pixels::premultiply(&mut image),
            Alpha::Straight => pixels::clear_hidden_colour(&mut image),
        }
        self.images.push(image);
        ImageIndex(self.images.len() - 1)
    }

    /// Counts the offsets of an image's sprites from this point of each cell.
    pub fn measure_from(&mut self, source: ImageIndex, origin: Point<i32, Sheet>) {
        self.origins.insert(source, origin);
    }

    /// Call this before the cell becomes a sprite.
    pub fn decorate(&mut self, cell: Area, decorations: Vec<usize>) {
        self.fittings_by_cell.entry(cell).or_default().decorations = decorations;
    }

    /// Gives a row's cells what the manifest says about them. Call this before they become sprites.
    pub fn apply_row_options(&mut self, row: Row, cells: &[Area], extras: &Extras) {
        let Some(options) = extras.row_options.get(&row) else { return };
        for (frame, &cell) in cells.iter().enumerate() {
            let fittings = self.fittings_by_cell.entry(cell).or_default();
            *fittings = Fittings { decorations: std::mem::take(&mut fittings.decorations), ..options.fittings(frame) };
        }
        let still =
            options.still.and_then(|still| cells.get(still)).and_then(|&(source, cell)| self.visible(source, cell));
        if let Some(sprite) = still {
            self.stills.insert(row, sprite);
        }
    }

    pub fn whole(&self, source: ImageIndex) -> Rect<u32, Sheet> {
        Rect::from_size(size2(self.images[source.0].width(), self.images[source.0].height()))
    }

    pub fn is_blank(&mut self, source: ImageIndex, cell: Rect<u32, Sheet>) -> bool {
        *self.blank_by_cell.entry((source, cell)).or_insert_with(|| pixels::is_blank(&self.images[source.0], cell))
    }

    /// The sprite of a cell that is not blank.
    pub fn visible(&mut self, source: ImageIndex, cell: Rect<u32, Sheet>) -> Option<usize> {
        (!self.is_blank(source, cell)).then(|| self.sprite(source, cell))
    }

    /// Cells that look the same get the same sprite, so a clip sees them as one hold.
    pub fn sprite(&mut self, source: ImageIndex, cell: Rect<u32, Sheet>) -> usize {
        if let Some(&sprite) = self.sprite_by_cell.get(&(source, cell)) {
            return sprite;
        }
        let bounds = pixels::bounds(&self.images[source.0], cell, 0);
        let origin = self.origins.get(&source).copied();
        let corner = cell.origin.to_i32() + origin.unwrap_or_default().to_vector();
        let pending = PendingSprite {
            patch: bounds.map(|bounds| self.patch((source, bounds))),
            offset: bounds.map_or(Point::zero(), |bounds| (bounds.origin.to_i32() - corner).to_point()),
            cell: origin.is_none().then_some(cell.size),
            fittings: self.fittings_by_cell.remove(&(source, cell)).unwrap_or_default(),
        };
        let sprite = *self.sprite_by_content.entry(pending).or_insert_with_key(|pending| {
            self.sprites.push(pending.clone());
            self.sprites.len() - 1
        });
        self.sprite_by_cell.insert((source, cell), sprite);
        sprite
    }

    fn patch(&mut self, area: Area) -> usize {
        let lines_of = |(source, rect): Area| lines(&self.images[source.0], rect);
        let mut checksum = crc32fast::Hasher::new();
        for line in lines_of(area) {
            checksum.update(line.as_flattened());
        }
        let first = *self.patch_by_checksum.entry((checksum.finalize(), area.1.size)).or_insert(self.patches.len());
        if self.patches.get(first).is_some_and(|&other| lines_of(other).eq(lines_of(area))) {
            return first;
        }
        self.patches.push(area);
        self.patches.len() - 1
    }

    /// The pages and the sprites, with no clips yet.
    pub fn finish(self) -> Atlas {
        let packed = packing::pack(&self.patches.iter().map(|(_, rect)| rect.size).collect::<Vec<_>>());
        let blank_page = |&size: &Size<u32, Sheet>| Page { size, rgba: vec![0; size.to_usize().area() * 4] };
        let mut pages: Vec<_> = packed.pages.iter().map(blank_page).collect();
        let mut masks = Vec::with_capacity(self.patches.len());
        for (&(source, rect), &(page, corner)) in self.patches.iter().zip(&packed.positions) {
            let page = &mut pages[page];
            for (y, line) in (corner.y..).zip(lines(&self.images[source.0], rect)) {
                let start = (y * page.size.width + corner.x) as usize * 4;
                page.rgba[start..][..line.len() * 4].copy_from_slice(line.as_flattened());
            }
            masks.push(page.mask(Rect::new(corner, rect.size), Mask::FAINT));
        }

        let cell = self.sprites.iter().filter_map(|sprite| sprite.cell).fold(Size::zero(), Size::max);
        let sprite = |PendingSprite { patch, offset, cell: own, fittings }| match patch {
            Some(patch) => {
                let (page, corner) = packed.positions[patch];
                // The images of a pi-sprite pet may differ in size. They stand on one floor.
                let slack = cell - own.unwrap_or(cell);
                let offset = offset + vec2(slack.width / 2, slack.height).to_i32();
                let source = Rect::new(corner, self.patches[patch].1.size);
                Sprite { page, source, offset, mask: masks[patch].clone(), fittings }
            }
            None => Sprite { page: 0, source: Rect::zero(), offset, mask: Mask::default(), fittings },
        };
        let sprites = self.sprites.into_iter().map(sprite).collect();
        Atlas { cell, pages, sprites, stills: self.stills, ..Atlas::default() }
    }
}
