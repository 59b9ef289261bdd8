//! Pet packages: manifests, sheets, atlases, validation and installation. Sound packs share that last part.
//!
//! A pet is never trusted: [`limits`] are checked before anything is decoded or inflated.

mod advice;
mod atlas;
pub mod author;
mod base_sheet;
mod checksum;
mod deprecated;
mod error;
mod extra_images;
pub mod gallery;
mod grid;
mod id;
mod image_file;
mod install;
mod lazy_rows;
mod library;
pub mod limits;
mod listing;
mod manifest;
mod package;
mod pet;
mod picture;
mod pixel_art;
mod row_preview;
mod sheets;
pub mod sound;
mod sprite_layers;
mod tls;
pub mod validate;

pub use advice::spell_commands_with;
pub use atlas::{
    Alpha, Anchor, Atlas, AtlasRole, CachedAtlas, CachedImage, Fittings, Page, Sprite, SpriteImage, SpriteMasks,
};
#[allow(deprecated)]
pub use deprecated::{Outfit, Role, Survey};
pub use error::{Fault, PetError};
pub use install::{Installed, Progress, Removed};
pub use lazy_rows::LazyRows;
pub use library::{Library, Origin};
pub use listing::{Listed, Location};
pub use pet::Pet;
pub use row_preview::RowPreview;
pub use sheets::{OptionalSheet, SheetKind};
pub use sprite_layers::{CompactAtlas, Layer, SpriteLayers};
pub use tls::tls_config;
