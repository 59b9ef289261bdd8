//! The sprites of every pet on screen. Pets that look alike share one set.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use codogotchi_platform::Waker;
use codogotchi_store::Config;

use super::load_job::WatchPet;
use super::pet_loader::PetLoader;
use super::pet_sprites::PetSprites;
use crate::error::DesktopError;

pub struct SpriteFolders {
    pub pets: PathBuf,
    /// With none, decoded frames stay in memory.
    pub frame_cache: Option<PathBuf>,
}

/// How one pet is to look. The default is the chosen pet in the chosen palette.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Appearance {
    /// The pet that the user has given to its project or its agent.
    pub given_pet: Option<String>,
    /// Counts round that pet's palettes, from the chosen one.
    pub colours: usize,
}

/// A pet's id or folder, and a palette.
type SetKey = (String, Option<String>);

struct SpriteSet {
    loader: PetLoader,
    /// `None` until the base sheet has been decoded.
    sprites: Option<PetSprites>,
}

/// The paths to watch for each given pet, and under `None` for the chosen one.
type WatchedPaths = Arc<Mutex<BTreeMap<Option<String>, Vec<PathBuf>>>>;

pub struct SpriteSets {
    chosen: SpriteSet,
    others: BTreeMap<SetKey, SpriteSet>,
    palette: Option<String>,
    watched: WatchedPaths,
    watch: WatchPet,
}

impl SpriteSets {
    /// `required` overrides the settings.
    pub fn new(
        folders: SpriteFolders,
        required: Option<String>,
        config: &Config,
        watch: WatchPet,
        waker: Waker,
    ) -> Self {
        let watched = WatchedPaths::default();
        let loader = PetLoader::new(folders, required, config, watch_with_others(None, &watched, &watch), waker);
        let chosen = SpriteSet { loader, sprites: None };
        Self { chosen, others: BTreeMap::new(), palette: config.palette.clone(), watched, watch }
    }

    pub fn chosen_loader(&self) -> &PetLoader {
        &self.chosen.loader
    }

    pub fn choose(&mut self, selector: Option<String>) {
        self.chosen.loader.choose(selector);
    }

    pub fn chosen(&self) -> Option<&PetSprites> {
        self.chosen.sprites.as_ref()
    }

    /// `None` while they load.
    pub fn get(&self, appearance: &Appearance) -> Option<&PetSprites> {
        if *appearance == Appearance::default() {
            return self.chosen();
        }
        self.set(&self.key(appearance)?)?.sprites.as_ref()
    }

    /// Starts to load the sets that these need, and drops the rest.
    pub fn keep_for<'a>(&mut self, appearances: impl Iterator<Item = &'a Appearance>) {
        let differing = appearances.filter(|appearance| **appearance != Appearance::default());
        // The set in the chosen palette says which others the pet has.
        let keys = differing.flat_map(|appearance| [Some(self.first_key(appearance)), self.key(appearance)]);
        let keys: Vec<_> = keys.flatten().collect();
        self.others.retain(|key, _| keys.contains(key));
        for key in keys {
            if self.set(&key).is_none() {
                let watch = watch_with_others(Some(key.0.clone()), &self.watched, &self.watch);
                let loader = self.chosen.loader.for_another(key.0.clone(), key.1.clone(), watch);
                self.others.insert(key, SpriteSet { loader, sprites: None });
            }
        }
    }

    fn first_key(&self, appearance: &Appearance) -> SetKey {
        (appearance.given_pet.as_deref().unwrap_or(self.chosen.loader.selector()).to_owned(), self.palette.clone())
    }

    /// `None` until the pet's palettes are known.
    fn key(&self, appearance: &Appearance) -> Option<SetKey> {
        let first = self.first_key(appearance);
        let pet = self.set(&first)?.loader.current()?;
        let palettes: Vec<_> = [None].into_iter().chain(pet.palettes().into_iter().map(Some)).collect();
        let chosen = palettes.iter().position(|palette| *palette == self.palette).unwrap_or(0);
        let index = (chosen + appearance.colours) % palettes.len();
        Some(if index == chosen { first } else { (first.0, palettes[index].clone()) })
    }

    fn set(&self, key: &SetKey) -> Option<&SpriteSet> {
        let is_chosen = key.0 == self.chosen.loader.selector() && key.1 == self.palette;
        if is_chosen { Some(&self.chosen) } else { self.others.get(key) }
    }

    fn all_mut(&mut self) -> impl Iterator<Item = &mut SpriteSet> {
        [&mut self.chosen].into_iter().chain(self.others.values_mut())
    }

    pub fn follow_settings(&mut self, config: &Config) {
        self.palette.clone_from(&config.palette);
        self.chosen.loader.set_palette(config.palette.as_deref());
        self.all_mut().for_each(|set| set.loader.set_accessory(config.accessory.as_deref()));
    }

    pub fn reload(&mut self) {
        self.all_mut().for_each(|set| set.loader.reload());
    }

    /// Call it before the device goes.
    pub fn unload_all(&mut self) {
        self.all_mut().filter_map(|set| set.sprites.as_ref()).for_each(PetSprites::unload_all);
    }

    /// Call it after the frames of the step at `now`.
    pub fn unload_unused(&mut self, now: Duration) {
        for SpriteSet { loader, sprites } in self.all_mut() {
            let Some(sprites) = sprites else { continue };
            if sprites.has_lost_its_cache() {
                loader.replace_lost_cache();
            }
            sprites.unload_unused(now);
        }
    }

    /// Takes in what has been decoded.
    pub fn receive(&mut self, config: &Config) -> Result<(), DesktopError> {
        for SpriteSet { loader, sprites } in self.all_mut() {
            loader.receive(sprites)?;
            if let Some(sprites) = sprites {
                sprites.follow_soa_order(config);
            }
        }
        Ok(())
    }

    /// One job runs at a time, since each holds whole sheets in memory. Call it after a frame.
    pub fn start_next_job(&mut self) -> Result<(), DesktopError> {
        if self.all_mut().any(|set| set.loader.is_running()) {
            return Ok(());
        }
        let waiting = self.all_mut().filter_map(|set| Some((set.loader.next_job()?, &mut set.loader)));
        waiting.min_by_key(|(job, _)| *job).map_or(Ok(()), |(_, loader)| loader.start_next_job())
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        let mut loaders = [&self.chosen].into_iter().chain(self.others.values()).map(|set| &set.loader);
        loaders.any(|loader| loader.is_running() || loader.next_job().is_some())
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        1 + self.others.len()
    }
}

/// The engine takes one list for all pets.
fn watch_with_others(given_pet: Option<String>, watched: &WatchedPaths, watch: &WatchPet) -> WatchPet {
    let (watched, watch) = (Arc::clone(watched), Arc::clone(watch));
    Arc::new(move |paths| {
        let mut watched = watched.lock().unwrap_or_else(PoisonError::into_inner);
        watched.insert(given_pet.clone(), paths);
        watch(watched.values().flatten().cloned().collect());
    })
}
