//! Collects cells where they lie in their decoded images, and copies each distinct one once.

use std::collections::HashMap;

use codogotchi_core::geometry::{Point, Rect, Sheet, Size, size2, vec2};
use codogotchi_core::mask::Mask;
use image::RgbaImage;

use super::pixels::{self, lines};
use super::{Alpha, Atlas, Page, Sprite, shelves};

/// An image that a [`Builder`] holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Source(usize);

type Area = (Source, Rect<u32, Sheet>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Placed {
    /// An index into `patches`, or nothing for a clear cell.
    patch: Option<usize>,
    offset: Point<u32, Sheet>,
    cell: Size<u32, Sheet>,
}

pub struct Builder {
    alpha: Alpha,
    images: Vec<RgbaImage>,
    /// Distinct trimmed pictures. Frames that only move one share it.
    patches: Vec<Area>,
    patch_by_checksum: HashMap<(u32, Size<u32, Sheet>), usize>,
    sprites: Vec<Placed>,
    sprite_by_placing: HashMap<Placed, usize>,
    sprite_by_cell: HashMap<Area, usize>,
    blank_by_cell: HashMap<Area, bool>,
}

impl Builder {
    pub fn new(alpha: Alpha) -> Self {
        Self {
            alpha,
            images: Vec::new(),
            patches: Vec::new(),
            patch_by_checksum: HashMap::new(),
            sprites: Vec::new(),
            sprite_by_placing: HashMap::new(),
            sprite_by_cell: HashMap::new(),
            blank_by_cell: HashMap::new(),
        }
    }

    pub fn add(&mut self, mut image: RgbaImage) -> Source {
        match self.alpha {
            Alpha::Premultiplied => pixels::premultiply(&mut image),
            Alpha::Straight => pixels::clear_hidden_colour(&mut image),
        }
        self.images.push(image);
        Source(self.images.len() - 1)
    }

    pub fn whole(&self, source: Source) -> Rect<u32, Sheet> {
        Rect::from_size(size2(self.images[source.0].width(), self.images[source.0].height()))
    }

    pub fn is_blank(&mut self, source: Source, cell: Rect<u32, Sheet>) -> bool {
        *self.blank_by_cell.entry((source, cell)).or_insert_with(|| pixels::is_blank(&self.images[source.0], cell))
    }

    /// The sprite of a cell that is not blank.
    pub fn visible(&mut self, source: Source, cell: Rect<u32, Sheet>) -> Option<usize> {
        (!self.is_blank(source, cell)).then(|| self.sprite(source, cell))
    }

    /// Cells that look the same get the same sprite, so a clip sees them as one hold.
    pub fn sprite(&mut self, source: Source, cell: Rect<u32, Sheet>) -> usize {
        if let Some(&sprite) = self.sprite_by_cell.get(&(source, cell)) {
            return sprite;
        }
        let bounds = pixels::bounds(&self.images[source.0], cell, 0);
        let placed = Placed {
            patch: bounds.map(|bounds| self.patch((source, bounds))),
            offset: bounds.map_or(Point::zero(), |bounds| (bounds.origin - cell.origin).to_point()),
            cell: cell.size,
        };
        let sprite = *self.sprite_by_placing.entry(placed).or_insert_with(|| {
            self.sprites.push(placed);
            self.sprites.len() - 1
        });
        self.sprite_by_cell.insert((source, cell), sprite);
        sprite
    }

    fn patch(&mut self, area: Area) -> usize {
        let lines_of = |(source, rect): Area| lines(&self.images[source.0], rect);
        let mut checksum = crc32fast::Hasher::new();
        lines_of(area).for_each(|line| checksum.update(line.as_flattened()));
        let first = *self.patch_by_checksum.entry((checksum.finalize(), area.1.size)).or_insert(self.patches.len());
        if self.patches.get(first).is_some_and(|&other| lines_of(other).eq(lines_of(area))) {
            return first;
        }
        self.patches.push(area);
        self.patches.len() - 1
    }

    /// The pages and the sprites, with no clips yet.
    pub fn finish(self) -> Atlas {
        let placement = shelves::place(&self.patches.iter().map(|(_, rect)| rect.size).collect::<Vec<_>>());
        let blank_page = |&size: &Size<u32, Sheet>| Page { size, rgba: vec![0; size.to_usize().area() * 4] };
        let mut pages: Vec<_> = placement.pages.iter().map(blank_page).collect();
        let mut masks = Vec::with_capacity(self.patches.len());
        for (&(source, rect), &(page, corner)) in self.patches.iter().zip(&placement.places) {
            let page = &mut pages[page];
            let lines: Vec<_> = lines(&self.images[source.0], rect).collect();
            for (y, line) in (corner.y..).zip(&lines) {
                let start = (y * page.size.width + corner.x) as usize * 4;
                page.rgba[start..][..line.len() * 4].copy_from_slice(line.as_flattened());
            }
            masks.push(Mask::from_fn(rect.size, |x, y| lines[y as usize][x as usize][3] > Mask::FAINT));
        }

        let cell = self.sprites.iter().fold(Size::zero(), |most, sprite| most.max(sprite.cell));
        let sprite = |placed: &Placed| match placed.patch {
            Some(patch) => {
                let (page, corner) = placement.places[patch];
                // The images of a pi-sprite pet may differ in size. They stand on one floor.
                let margin = vec2((cell.width - placed.cell.width) / 2, cell.height - placed.cell.height);
                let source = Rect::new(corner, self.patches[patch].1.size);
                Sprite { page, source, offset: placed.offset + margin, mask: masks[patch].clone() }
            }
            None => Sprite { page: 0, source: Rect::zero(), offset: Point::zero(), mask: Mask::default() },
        };
        Atlas { cell, pages, sprites: self.sprites.iter().map(sprite).collect(), ..Atlas::default() }
    }
}
