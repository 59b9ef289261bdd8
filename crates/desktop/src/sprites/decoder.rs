//! Decodes a pet's images, and reports what is wrong with them.

use std::iter;
use std::path::PathBuf;

use codogotchi_pets::{Alpha, Atlas, CachedAtlas, Library, Pet, PetError};
use codogotchi_store::Config;

/// A pet in its palette, and its base sheet.
pub type BaseSheet = Result<(Pet, CachedAtlas), PetError>;

/// Decodes pets with one palette and accessory.
#[derive(Clone, PartialEq, Eq)]
pub struct Decoder {
    pub alpha: Alpha,
    pub palette: Option<String>,
    pub accessory: Option<String>,
    /// Where the decoded frames wait. With none they stay in memory.
    pub cache_folder: Option<PathBuf>,
}

impl Decoder {
    pub fn new(config: &Config, alpha: Alpha, cache_folder: Option<PathBuf>) -> Self {
        Self { alpha, palette: config.palette.clone(), accessory: config.accessory.clone(), cache_folder }
    }

    /// Opens a pet by id or folder, or the bundled one for `None`, and decodes its base sheet.
    pub fn open(&self, library: &Library, selector: Option<&str>) -> BaseSheet {
        let pet = selector.map_or_else(|| Ok(Pet::bundled()), |selector| library.open(selector))?;
        self.base(&pet).inspect(|_| pet.warnings().iter().for_each(|warning| log::warn!("{warning}")))
    }

    /// The pet that the settings name, or the bundled one if it cannot be loaded.
    pub fn or_bundled(&self, loaded: BaseSheet) -> BaseSheet {
        loaded.or_else(|error| {
            let bundled = Pet::bundled();
            log::warn!("{error}. {} stands in", bundled.name());
            self.base(&bundled)
        })
    }

    pub fn base(&self, pet: &Pet) -> BaseSheet {
        if let Some(name) = self.palette.as_deref().filter(|name| !pet.has_palette(name)) {
            warn_of_missing(pet, "palette", name, &pet.palettes());
        }
        let pet = pet.in_palette(self.palette.as_deref());
        pet.load_base(self.alpha).map(|atlas| (pet, self.cache(atlas)))
    }

    /// The rest of the body, each part decoded when the iterator reaches it. A broken one costs that part alone.
    pub fn rest(&self, pet: &Pet) -> impl Iterator<Item = CachedAtlas> {
        pet.load_rest(self.alpha).filter_map(|loaded| self.usable(loaded))
    }

    pub fn accessory(&self, pet: &Pet) -> Option<CachedAtlas> {
        let name = self.accessory.as_deref()?;
        let loaded = pet.load_accessory(name, self.alpha);
        if loaded.is_none() {
            warn_of_missing(pet, "accessory", name, &pet.accessories());
        }
        self.usable(loaded?)
    }

    /// All but the base sheet. The accessory is first, because its absence shows on every frame.
    pub fn optional(&self, pet: &Pet) -> impl Iterator<Item = CachedAtlas> {
        iter::once_with(|| self.accessory(pet)).flatten().chain(self.rest(pet))
    }

    fn usable(&self, loaded: Result<Atlas, PetError>) -> Option<CachedAtlas> {
        loaded.inspect_err(|error| log::warn!("{error}")).ok().map(|atlas| self.cache(atlas))
    }

    fn cache(&self, atlas: Atlas) -> CachedAtlas {
        atlas.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        CachedAtlas::new(atlas, self.cache_folder.as_deref())
    }
}

/// The setting outlives a change of pet, so a pet that has none at all is no cause for a warning.
fn warn_of_missing(pet: &Pet, kind: &str, name: &str, known: &[String]) {
    if !known.is_empty() {
        log::warn!("{} has no {kind} called {name:?}; choose one of: {}", pet.name(), known.join(", "));
    }
}
