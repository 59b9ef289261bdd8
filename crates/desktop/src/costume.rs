//! A pet's sheets on the graphics device, and how their sprites lie in a window.

use codogotchi_core::clip::Clip;
use codogotchi_core::extras::{Art, Facing, Look};
use codogotchi_core::gate::SoaOrder;
use codogotchi_core::geometry::{Desktop, Overhang, Physical, Rect, Sheet, Size, vec2};
use codogotchi_core::mask::Mask;
use codogotchi_core::region::{Cutout, Region};
use codogotchi_core::rows::{Repertoire, Row};
use codogotchi_core::scene::Quad;
use codogotchi_pets::{Atlas, Page, Sprite};
use codogotchi_render::{Image, RenderError, Renderer};

/// An atlas whose pixels are still in memory. Making one is slow enough to keep off the window's thread.
pub struct Decoded {
    atlas: Atlas,
    silhouettes: Vec<Mask>,
}

impl From<Atlas> for Decoded {
    fn from(atlas: Atlas) -> Self {
        let silhouettes = atlas.sprites.iter().map(|sprite| silhouette(sprite, &atlas.pages)).collect();
        Self { atlas, silhouettes }
    }
}

/// The pixels that are at least half opaque, which are all that shows without a compositor.
fn silhouette(sprite: &Sprite, pages: &[Page]) -> Mask {
    let Some(page) = pages.get(sprite.page) else { return Mask::default() };
    let (pixels, corner) = (page.rgba.as_chunks::<4>().0, sprite.source.origin);
    Mask::from_fn(sprite.source.size, |x, y| {
        pixels[((corner.y + y) * page.size.width + corner.x + x) as usize][3] >= 128
    })
}

/// An atlas whose pages have moved to the device.
struct Uploaded {
    atlas: Atlas,
    silhouettes: Vec<Mask>,
    images: Vec<Image>,
}

impl Uploaded {
    fn new(renderer: &mut Renderer, Decoded { mut atlas, silhouettes }: Decoded) -> Result<Self, RenderError> {
        let pages = std::mem::take(&mut atlas.pages);
        let images = pages.into_iter().map(|page| renderer.upload(page.size, &page.rgba)).collect::<Result<_, _>>()?;
        Ok(Self { atlas, silhouettes, images })
    }

    /// Where a sprite lies when a cell shaped like `shape` lies at `room`. A cell of another shape stands in the
    /// middle of the floor.
    fn target<Unit>(&self, sprite: &Sprite, room: Rect<f32, Unit>, shape: Size<u32, Sheet>) -> Rect<f32, Unit> {
        let (cell, base) = (self.atlas.cell.to_f32(), shape.to_f32());
        let fit = f32::min(base.width / cell.width, base.height / cell.height);
        let slack = base - cell * fit;
        let in_cell = Rect::new(sprite.offset, sprite.source.size).to_f32();
        let in_base = (in_cell * fit).translate(vec2(slack.width / 2.0, slack.height));
        in_base
            .scale(room.width() / base.width, room.height() / base.height)
            .cast_unit()
            .translate(room.origin.to_vector())
    }
}

pub struct Costume {
    /// The base sheet first.
    sheets: Vec<Uploaded>,
    pub soa_order: SoaOrder,
}

impl Costume {
    pub fn new(renderer: &mut Renderer, base: Decoded, soa_order: SoaOrder) -> Result<Self, RenderError> {
        Ok(Self { sheets: vec![Uploaded::new(renderer, base)?], soa_order })
    }

    pub fn add(&mut self, renderer: &mut Renderer, sheet: Decoded) -> Result<(), RenderError> {
        Uploaded::new(renderer, sheet).map(|sheet| self.sheets.push(sheet))
    }

    /// The base sheet's cell, which gives the window its shape.
    pub fn cell(&self) -> Size<u32, Sheet> {
        self.sheets[0].atlas.cell
    }

    /// The cell of the sheet that holds this row.
    pub fn cell_of(&self, row: Row) -> Size<u32, Sheet> {
        self.sheet(row).map_or(self.cell(), |sheet| sheet.atlas.cell)
    }

    fn sheet(&self, row: Row) -> Option<&Uploaded> {
        self.sheets.iter().find(|sheet| sheet.atlas.clips.contains_key(&row))
    }

    /// Changes whenever regions that were worked out before would be stale.
    pub fn revision(&self) -> u64 {
        self.sheets.len() as u64
    }

    /// One frame from back to front, with the body's cell lying at `cell`. Empty for a blank frame.
    pub fn quads(&self, look: Look, cell: Rect<f32, Physical>) -> Vec<Quad> {
        self.quads_shaped(look, cell, self.cell())
    }

    /// The same, where `cell` is shaped like another cell than the base sheet's.
    pub fn quads_shaped(&self, look: Look, cell: Rect<f32, Physical>, shape: Size<u32, Sheet>) -> Vec<Quad> {
        let quad = |sheet: &Uploaded| {
            let sprite = sheet.atlas.sprites.get(look.sprite)?;
            Some(Quad::new(sheet.images.get(sprite.page)?.id(), sprite.source, sheet.target(sprite, cell, shape)))
        };
        self.sheet(look.row).and_then(quad).into_iter().collect()
    }

    /// How far a row's frames reach beyond the cell, as shares of the cell.
    pub fn overhang(&self, _: Row, _: Facing) -> Overhang {
        Overhang::zero()
    }

    /// Every frame of the row at once, so that the pet does not slip from under a click.
    pub fn clickable(&self, row: Row, _: Facing, window: Size<i32, Desktop>, cell: Rect<f32, Desktop>) -> Region {
        let sprites = self.clip(row).map_or(&[][..], Clip::frames).iter().map(|frame| frame.sprite);
        let mut sprites: Vec<_> = sprites.collect();
        sprites.sort_unstable();
        sprites.dedup();
        self.region(row, &sprites, window, cell, |sheet, index| &sheet.atlas.sprites[index].mask)
    }

    pub fn outline(&self, look: Look, window: Size<i32, Desktop>, cell: Rect<f32, Desktop>) -> Region {
        self.region(look.row, &[look.sprite], window, cell, |sheet, index| &sheet.silhouettes[index])
    }

    fn region(
        &self,
        row: Row,
        sprites: &[usize],
        window: Size<i32, Desktop>,
        cell: Rect<f32, Desktop>,
        mask: fn(&Uploaded, usize) -> &Mask,
    ) -> Region {
        let Some(sheet) = self.sheet(row) else { return Region::default() };
        let cutout = |&index: &usize| {
            let target = sheet.target(sheet.atlas.sprites.get(index)?, cell, self.cell());
            Some(Cutout { mask: mask(sheet, index), target, mirrored: false })
        };
        Region::covering(window, &sprites.iter().filter_map(cutout).collect::<Vec<_>>())
    }
}

impl Repertoire for Costume {
    fn has(&self, row: Row) -> bool {
        self.sheet(row).is_some()
    }

    fn soa_order(&self) -> SoaOrder {
        self.soa_order
    }
}

impl Art for Costume {
    fn clip(&self, row: Row) -> Option<&Clip> {
        self.sheet(row)?.atlas.clips.get(&row)
    }

    fn looks(&self) -> Option<[usize; 16]> {
        self.sheets[0].atlas.looks
    }
}
