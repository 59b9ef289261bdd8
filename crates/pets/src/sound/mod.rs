//! Sounds: the three that are bundled, and OpenPeon packs, which are found, checked and installed as pets are.

mod audio;
mod library;
mod manifest;
mod pack;
mod vorbis;

pub use audio::Audio;
pub use library::{InstalledPack, ListedPack, SoundLibrary};
pub use pack::{PackCheck, SoundPack};

use crate::package::Contents;

const MANIFEST_NAME: &str = "openpeon.json";
const PACK: Contents = Contents { noun: "pack", manifest_names: &[MANIFEST_NAME], media: "sounds" };
