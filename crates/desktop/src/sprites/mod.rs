//! A pet's art, from its files through the frame cache to the graphics device.

mod decoder;
mod image_slot;
mod load_job;
mod pet_loader;
mod pet_sprites;
mod sprite_sets;

pub use decoder::Decoder;
pub use load_job::WatchPet;
pub use pet_sprites::PetSprites;
pub use sprite_sets::{Appearance, SpriteFolders, SpriteSets};
