//! A pet's atlases on the graphics device, and how their sprites lie in a window.

use std::sync::atomic::{AtomicU64, Ordering};

use codogotchi_core::clip::Clip;
use codogotchi_core::extras::{Art, Facing, Look, Reaction, Special};
use codogotchi_core::gate::SoaOrder;
use codogotchi_core::geometry::{Desktop, Overhang, Physical, Rect, Sheet, Size};
use codogotchi_core::mask::Mask;
use codogotchi_core::region::{Cutout, Region};
use codogotchi_core::rows::{AvailableRows, Row};
use codogotchi_core::scene::Quad;
use codogotchi_pets::{Atlas, Layer, Page, Pet, Sprite, SpriteLayers};
use codogotchi_render::{Image, RenderError, Renderer};

/// An atlas whose pixels are still in memory. Making one is slow enough to keep off the window's thread.
pub struct Decoded {
    atlas: Atlas,
    silhouettes: Vec<Mask>,
    /// Each with the number of texels a side that one of its pixels stands for.
    pages: Vec<(u32, Page)>,
}

impl From<Atlas> for Decoded {
    fn from(mut atlas: Atlas) -> Self {
        let silhouettes = atlas.sprites.iter().map(|sprite| silhouette(sprite, &atlas.pages)).collect();
        let pages = atlas.pages.drain(..).map(|mut page| (page.shrink(), page)).collect();
        Self { atlas, silhouettes, pages }
    }
}

/// The pixels that are at least half opaque, which are all that shows without a compositor.
fn silhouette(sprite: &Sprite, pages: &[Page]) -> Mask {
    let Some(page) = pages.get(sprite.page) else { return Mask::default() };
    page.mask(sprite.source, 127)
}

/// An atlas whose pages have moved to the device.
struct Uploaded {
    atlas: Atlas,
    silhouettes: Vec<Mask>,
    images: Vec<Image>,
}

impl Uploaded {
    fn new(renderer: &mut Renderer, Decoded { atlas, silhouettes, pages }: Decoded) -> Result<Self, RenderError> {
        let upload = |(zoom, page): (u32, Page)| renderer.upload_enlarged(page.size, &page.rgba, zoom);
        Ok(Self { atlas, silhouettes, images: pages.into_iter().map(upload).collect::<Result<_, _>>()? })
    }
}

impl AsRef<Atlas> for Uploaded {
    fn as_ref(&self) -> &Atlas {
        &self.atlas
    }
}

pub struct Costume {
    outfit: SpriteLayers<Uploaded>,
    pub soa_order: SoaOrder,
    revision: u64,
}

impl Costume {
    pub fn new(renderer: &mut Renderer, pet: &Pet, base: Decoded) -> Result<Self, RenderError> {
        let outfit = SpriteLayers::new(pet.clone(), Uploaded::new(renderer, base)?);
        Ok(Self { outfit, soa_order: pet.soa_order(), revision: next_revision() })
    }

    /// An accessory takes the place of the one that is worn.
    pub fn add(&mut self, renderer: &mut Renderer, atlas: Decoded) -> Result<(), RenderError> {
        self.outfit.add(Uploaded::new(renderer, atlas)?);
        self.revision = next_revision();
        Ok(())
    }

    pub fn take_off_accessory(&mut self) {
        self.outfit.take_accessory();
        self.revision = next_revision();
    }

    /// Takes the body of the same pet in other colours, and keeps its accessory.
    pub fn recolour(&mut self, mut other: Self) {
        self.outfit.take_accessory().into_iter().for_each(|accessory| other.outfit.add(accessory));
        (self.outfit, self.revision) = (other.outfit, next_revision());
    }

    /// The base sheet's cell, which gives the window its shape.
    pub fn cell(&self) -> Size<u32, Sheet> {
        self.outfit.base().cell
    }

    /// The cell of the sheet that holds this row.
    pub fn cell_of(&self, row: Row) -> Size<u32, Sheet> {
        self.outfit.cell_of(row)
    }

    /// Changes whenever regions that were worked out before would be stale.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// One frame from back to front, with the body's cell lying at `cell`. Empty for a blank frame.
    pub fn quads(&self, look: Look, cell: Rect<f32, Physical>) -> Vec<Quad> {
        self.quads_shaped(look, cell, self.cell())
    }

    /// The same, where `cell` is shaped like another cell than the base sheet's.
    pub fn quads_shaped(&self, look: Look, cell: Rect<f32, Physical>, shape: Size<u32, Sheet>) -> Vec<Quad> {
        let quad = |layer: Layer<Uploaded>| {
            let (image, source) = (layer.atlas.images[layer.sprite().page].id(), layer.sprite().source);
            Quad { mirrored: layer.mirrored, ..Quad::new(image, source, layer.target(cell)) }
        };
        self.outfit.layers(look, shape).into_iter().map(quad).collect()
    }

    /// How far a row's frames reach beyond the cell. A sheet's rows never do.
    pub fn overhang(&self, row: Row, facing: Facing) -> Overhang {
        self.outfit.overhang(row, facing)
    }

    /// Every frame of the row at once, so that the pet does not slip from under a click.
    pub fn clickable(&self, row: Row, facing: Facing, window: Size<i32, Desktop>, cell: Rect<f32, Desktop>) -> Region {
        self.region(self.outfit.frames(row, facing), window, cell, |held, sprite| &held.atlas.sprites[sprite].mask)
    }

    pub fn outline(&self, look: Look, window: Size<i32, Desktop>, cell: Rect<f32, Desktop>) -> Region {
        self.region([look].into_iter(), window, cell, |held, sprite| &held.silhouettes[sprite])
    }

    fn region(
        &self,
        looks: impl Iterator<Item = Look>,
        window: Size<i32, Desktop>,
        cell: Rect<f32, Desktop>,
        mask: fn(&Uploaded, usize) -> &Mask,
    ) -> Region {
        let cutouts = looks.flat_map(|look| self.outfit.layers(look, self.cell())).map(|layer| Cutout {
            mask: mask(layer.atlas, layer.sprite),
            target: layer.target(cell),
            mirrored: layer.mirrored,
        });
        Region::covering(window, &cutouts.collect::<Vec<_>>())
    }
}

/// No two costumes share one, so a cache may outlive its costume.
fn next_revision() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

impl AvailableRows for Costume {
    fn has(&self, row: Row) -> bool {
        self.outfit.clip(row).is_some()
    }

    fn soa_order(&self) -> SoaOrder {
        self.soa_order
    }
}

impl Art for Costume {
    fn clip(&self, row: Row) -> Option<&Clip> {
        self.outfit.clip(row)
    }

    fn looks(&self) -> Option<[usize; 16]> {
        self.outfit.base().looks
    }

    fn special(&self, special: Special) -> Option<Row> {
        self.outfit.special(special)
    }

    fn reactions(&self) -> Vec<Reaction> {
        self.outfit.reactions()
    }

    fn still(&self, row: Row) -> Option<usize> {
        self.outfit.still(row)
    }

    fn has_live_eyes(&self, row: Row, sprite: usize) -> bool {
        self.outfit.has_live_eyes(row, sprite)
    }
}
