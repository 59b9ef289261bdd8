//! The jobs that the pet loader runs on its other thread, and what they deliver.

use std::path::PathBuf;
use std::sync::Arc;

use codogotchi_pets::{CachedAtlas, Library, Pet};
use codogotchi_platform::Waker;

use super::decoder::{BaseSheet, Decoder};
use super::pet_sprites::PetSprites;

/// Has the engine watch a pet's folders and files. It blocks, so only the loading thread calls it.
pub type WatchPet = Arc<dyn Fn(Vec<PathBuf>) + Send + Sync>;

/// The most urgent first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LoadJob {
    /// All that the first frame needs.
    BaseSheet,
    OtherSheets,
    WholePet,
    Accessory,
    Palette,
}

pub enum Loaded {
    BaseSheet(BaseSheet),
    /// One more part of the current pet.
    Part(CachedAtlas),
    /// None is wanted, or it is broken.
    NoAccessory,
    Recoloured(WholePet),
    Pet(WholePet),
    Done,
}

pub struct WholePet {
    pet: Pet,
    base: CachedAtlas,
    rest: Vec<CachedAtlas>,
}

/// What a job is to load, and from where.
#[derive(Clone)]
pub struct Wanted {
    pub library: Library,
    /// An id or a folder; `None` is the bundled pet. It may be broken, and so differ from the current pet.
    pub selector: Option<String>,
    /// Named on the command line, so no other may stand in at launch.
    pub is_required: bool,
    pub decoder: Decoder,
}

impl Wanted {
    /// Where a change, or the repair of a broken pet, would show.
    fn paths_to_watch(&self) -> Vec<PathBuf> {
        self.selector.as_deref().map(|selector| self.library.paths_to_watch(selector)).unwrap_or_default()
    }

    /// `deliver` returns false once nobody wants more.
    pub fn load(&self, job: LoadJob, current: Option<&Pet>, watch: &WatchPet, deliver: &dyn Fn(Loaded) -> bool) {
        let (decoder, open) = (&self.decoder, || self.decoder.open(&self.library, self.selector.as_deref()));
        let Some(current) = current.filter(|_| job != LoadJob::BaseSheet) else {
            // Watching waits for the engine, which may still be starting, so the base sheet is decoded first.
            let opened = open();
            watch(self.paths_to_watch());
            // It may have been mended just before the watch began.
            let opened = if self.is_required { opened } else { decoder.or_bundled(opened.or_else(|_| open())) };
            deliver(Loaded::BaseSheet(opened));
            return;
        };
        if job == LoadJob::WholePet {
            // Each time, because the selector may now mean a pet in another folder.
            watch(self.paths_to_watch());
        }
        let keep_current = |error| log::warn!("{error}. {} stays", current.name());
        match job {
            LoadJob::BaseSheet | LoadJob::OtherSheets => {
                for atlas in decoder.optional(current) {
                    if !deliver(Loaded::Part(atlas)) {
                        return;
                    }
                }
            }
            LoadJob::Accessory => _ = deliver(decoder.accessory(current).map_or(Loaded::NoAccessory, Loaded::Part)),
            LoadJob::Palette if current.palettes().is_empty() => {}
            LoadJob::Palette => match decoder.base(current) {
                Ok((pet, base)) => {
                    let rest = decoder.rest(&pet).collect();
                    deliver(Loaded::Recoloured(WholePet { pet, base, rest }));
                }
                Err(error) => keep_current(error),
            },
            LoadJob::WholePet => match open() {
                Ok((pet, base)) => {
                    let rest = decoder.optional(&pet).collect();
                    deliver(Loaded::Pet(WholePet { pet, base, rest }));
                }
                Err(error) => keep_current(error),
            },
        }
        deliver(Loaded::Done);
    }
}

impl WholePet {
    pub fn into_sprites(self, waker: Waker) -> (Pet, PetSprites) {
        let mut sprites = PetSprites::new(&self.pet, self.base, waker);
        self.rest.into_iter().for_each(|atlas| sprites.add(atlas));
        (self.pet, sprites)
    }
}
