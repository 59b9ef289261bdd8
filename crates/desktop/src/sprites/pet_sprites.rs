//! A pet's sprites and how they lie in a window. Only those of the rows in use are on the graphics device.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use codogotchi_core::extras::{Art, Facing, Look};
use codogotchi_core::geometry::{Desktop, Overhang, Physical, Rect, Sheet, Size};
use codogotchi_core::mask::Mask;
use codogotchi_core::region::{Cutout, Region};
use codogotchi_core::rows::Row;
use codogotchi_core::scene::Quad;
use codogotchi_pets::{Atlas, CachedAtlas, Layer, Pet, SpriteLayers, SpriteMasks};
use codogotchi_platform::Waker;
use codogotchi_render::RenderError;
use codogotchi_store::Config;

use super::image_slot::{ImageSlot, read_in_background};
use crate::graphics::Device;

/// Pictures that are out of use stay up to this size, about one painted row: the last row is the likeliest next.
const MOST_UNUSED_BYTES: usize = 1300 << 10;

/// An atlas, with a slot for each of its pictures.
struct SlottedAtlas {
    cached: CachedAtlas,
    slots: Vec<ImageSlot>,
}

impl From<CachedAtlas> for SlottedAtlas {
    fn from(mut cached: CachedAtlas) -> Self {
        Self { slots: cached.images.drain(..).map(ImageSlot::new).collect(), cached }
    }
}

impl AsRef<Atlas> for SlottedAtlas {
    fn as_ref(&self) -> &Atlas {
        self.cached.as_ref()
    }
}

fn slot_of<'a>(layer: &Layer<'a, SlottedAtlas>) -> Option<&'a ImageSlot> {
    layer.atlas.slots.get(layer.atlas.cached.image_of(layer.sprite)?)
}

pub struct PetSprites {
    layers: SpriteLayers<SlottedAtlas>,
    waker: Waker,
    /// Since unused pictures were last unloaded.
    has_wanted_more: Cell<bool>,
    /// It stays through a change of palette or accessory.
    pub identity: u64,
    revision: u64,
}

impl PetSprites {
    /// `waker` is called when pictures have come from the disk.
    pub fn new(pet: &Pet, base: CachedAtlas, waker: Waker) -> Self {
        let layers = SpriteLayers::new(pet.clone(), base.into());
        Self { layers, waker, has_wanted_more: Cell::new(false), identity: next_revision(), revision: next_revision() }
    }

    /// An accessory replaces the one before.
    pub fn add(&mut self, atlas: CachedAtlas) {
        self.layers.add(atlas.into());
        self.revision = next_revision();
    }

    pub fn remove_accessory(&mut self) {
        self.layers.take_accessory();
        self.revision = next_revision();
    }

    /// Takes the body of the same pet in other colours, and keeps its accessory.
    pub fn recolour(&mut self, mut other: Self) {
        if let Some(accessory) = self.layers.take_accessory() {
            other.layers.add(accessory);
        }
        self.layers = other.layers;
        self.revision = next_revision();
    }

    pub fn art(&self) -> &impl Art {
        &self.layers
    }

    pub fn follow_soa_order(&mut self, config: &Config) {
        self.layers.soa_order = self.layers.pet().soa_order_in(&config.soa_order);
    }

    pub fn pet_id(&self) -> &str {
        self.layers.pet().id()
    }

    /// The base sheet decides for all, so that the edges do not change with the row.
    pub fn is_pixel_art(&self) -> bool {
        self.layers.atlases()[0].cached.is_pixel_art
    }

    /// The base sheet's cell, which gives the window its shape.
    pub fn cell(&self) -> Size<u32, Sheet> {
        self.layers.base().cell
    }

    /// The cell of the sheet that holds this row.
    pub fn cell_of(&self, row: Row) -> Size<u32, Sheet> {
        self.layers.cell_of(row)
    }

    /// Changes whenever regions that were worked out before would be stale.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Loads this frame and the rest of its row, and returns whether they are all there. If not, the waker follows.
    pub fn load(&self, look: Look, now: Duration) -> bool {
        let (mut reads, mut is_loaded) = (Vec::new(), true);
        for look in self.layers.frames(look.row, look.facing).chain([look]) {
            for slot in self.layers.layers(look, self.cell()).iter().filter_map(slot_of) {
                if slot.masks().is_none() {
                    self.has_wanted_more.set(true);
                }
                is_loaded &= slot.want(now, &mut reads);
            }
        }
        if !reads.is_empty() {
            read_in_background(reads, &self.waker);
        }
        is_loaded
    }

    /// Of the pictures that were not wanted at `now`, keeps only the latest few.
    pub fn unload_unused(&self, now: Duration) {
        if !self.has_wanted_more.take() {
            return;
        }
        let mut unused: Vec<_> =
            self.slots().filter(|slot| slot.bytes_held() > 0 && slot.last_wanted() < now).collect();
        unused.sort_by_key(|slot| slot.last_wanted());
        let mut bytes = 0;
        for slot in unused.into_iter().rev() {
            bytes += slot.bytes_held();
            if bytes > MOST_UNUSED_BYTES {
                slot.unload();
            }
        }
    }

    pub fn unload_all(&self) {
        self.slots().for_each(ImageSlot::unload);
    }

    pub fn has_lost_its_cache(&self) -> bool {
        self.has_wanted_more.get() && self.slots().any(ImageSlot::is_unreadable)
    }

    #[cfg(test)]
    pub fn bytes_held(&self) -> usize {
        self.slots().map(ImageSlot::bytes_held).sum()
    }

    fn slots(&self) -> impl Iterator<Item = &ImageSlot> {
        self.layers.atlases().iter().flat_map(|atlas| &atlas.slots)
    }

    /// A frame that has loaded, from back to front, with the body's cell lying at `cell`. That is shaped like `shape`.
    pub fn quads(
        &self,
        device: &mut dyn Device,
        look: Look,
        cell: Rect<f32, Physical>,
        shape: Size<u32, Sheet>,
    ) -> Result<Vec<Quad>, RenderError> {
        let mut quads = Vec::new();
        for layer in self.layers.layers(look, shape) {
            if let Some(slot) = slot_of(&layer)
                && let Some(image) = slot.upload(device)?
            {
                let source = Rect::from_size(layer.sprite().source.size);
                quads.push(Quad { mirrored: layer.mirrored, ..Quad::new(image, source, layer.target(cell)) });
            }
        }
        Ok(quads)
    }

    /// How far a row's frames reach beyond the cell. A sheet's rows never do.
    pub fn overhang(&self, row: Row, facing: Facing) -> Overhang {
        self.layers.overhang(row, facing)
    }

    /// Every frame of the row at once, so that the pet does not slip from under a click.
    pub fn clickable(&self, row: Row, facing: Facing, window: Size<i32, Desktop>, cell: Rect<f32, Desktop>) -> Region {
        self.region(self.layers.frames(row, facing), window, cell, |masks| &masks.clickable)
    }

    pub fn outline(&self, look: Look, window: Size<i32, Desktop>, cell: Rect<f32, Desktop>) -> Region {
        self.region([look].into_iter(), window, cell, |masks| &masks.silhouette)
    }

    fn region(
        &self,
        looks: impl Iterator<Item = Look>,
        window: Size<i32, Desktop>,
        cell: Rect<f32, Desktop>,
        choose_mask: fn(&SpriteMasks) -> &Mask,
    ) -> Region {
        let layers = looks.flat_map(|look| self.layers.layers(look, self.cell()));
        let layers: Vec<_> = layers.filter_map(|layer| Some((slot_of(&layer)?.masks()?, layer))).collect();
        let cutouts = layers.iter().map(|(masks, layer)| Cutout {
            mask: choose_mask(masks),
            target: layer.target(cell),
            mirrored: layer.mirrored,
        });
        Region::covering(window, &cutouts.collect::<Vec<_>>())
    }
}

/// No two sets of sprites share one, so a cache may outlive its sprites.
fn next_revision() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}
