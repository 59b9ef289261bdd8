//! Old names of public items, kept so that code written against them still compiles.

use codogotchi_core::geometry::point2;
use image::{Rgba, RgbaImage};

/// Deprecated: renamed to `AtlasRole`. Variants can be imported only through a re-export, and that takes no attribute.
pub use crate::atlas::AtlasRole as Role;
use crate::{Atlas, LazyRows, Pet, PetError, SpriteLayers};

#[deprecated(note = "renamed to `SpriteLayers`")]
pub type Outfit<A> = SpriteLayers<A>;

#[deprecated(note = "renamed to `LazyRows`")]
pub type Survey = LazyRows;

impl Pet {
    #[deprecated(note = "renamed to `load_layers`")]
    pub fn load_outfit(&self) -> Result<(SpriteLayers<Atlas>, Vec<PetError>), PetError> {
        self.load_layers()
    }

    #[deprecated(note = "renamed to `available_rows`")]
    pub fn survey(&self) -> LazyRows {
        self.available_rows()
    }
}

impl Atlas {
    /// One sprite of a sheet in its whole cell.
    #[deprecated(note = "`SpriteLayers::picture` draws a frame")]
    pub fn cell_image(&self, sprite: usize) -> RgbaImage {
        let sprite = &self.sprites[sprite];
        RgbaImage::from_fn(self.cell.width, self.cell.height, |x, y| Rgba(self.pixel(sprite, point2(x, y).to_i32())))
    }
}
