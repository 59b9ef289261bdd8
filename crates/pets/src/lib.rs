//! Pet packages: manifests, sheets, atlases, validation and installation.
//!
//! A pet is never trusted: [`limits`] are checked before anything is decoded or inflated.

mod atlas;
pub mod author;
mod base;
mod deprecated;
mod error;
mod extras;
mod grid;
mod id;
mod install;
mod library;
pub mod limits;
mod listing;
mod manifest;
mod outfit;
mod package;
mod pet;
mod picture;
mod sheets;
mod survey;
pub mod validate;

pub use atlas::{Alpha, Anchor, Atlas, Fittings, Page, Role, Sprite};
#[allow(deprecated)]
pub use deprecated::Outfit;
pub use error::{Fault, PetError};
pub use install::{Installed, Progress, Removed};
pub use library::{Library, Origin};
pub use listing::{Listed, Location};
pub use outfit::{Layer, SpriteLayers};
pub use pet::Pet;
pub use sheets::{OptionalSheet, SheetKind};
pub use survey::Survey;
