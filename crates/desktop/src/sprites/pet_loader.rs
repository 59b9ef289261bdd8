//! Loads one pet on another thread. The old pet stays on screen until a new one is whole.

use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use codogotchi_pets::{Alpha, Library, Pet};
use codogotchi_platform::Waker;
use codogotchi_store::Config;
use codogotchi_system::allocator;

use super::SpriteFolders;
use super::decoder::Decoder;
use super::load_job::{LoadJob, Loaded, Wanted, WatchPet};
use super::pet_sprites::PetSprites;
use crate::error::DesktopError;

pub struct PetLoader {
    wanted: Wanted,
    watch_pet: WatchPet,
    waker: Waker,
    /// Nothing before the first base sheet has loaded.
    current: Option<Pet>,
    /// One job runs at a time, however fast an artist saves.
    running: Option<(LoadJob, Receiver<Loaded>)>,
    waiting: BTreeSet<LoadJob>,
}

impl PetLoader {
    /// `required` overrides the settings.
    pub fn new(
        folders: SpriteFolders,
        required: Option<String>,
        config: &Config,
        watch: WatchPet,
        waker: Waker,
    ) -> Self {
        let wanted = Wanted {
            library: Library::new(folders.pets),
            is_required: required.is_some(),
            selector: required.or_else(|| config.pet.clone()),
            decoder: Decoder::new(config, Alpha::Premultiplied, folders.frame_cache),
        };
        let waiting = [LoadJob::BaseSheet].into();
        Self { wanted, watch_pet: watch, waker, current: None, running: None, waiting }
    }

    /// Decodes the pet again, and from now on keeps its frames in memory.
    pub fn replace_lost_cache(&mut self) {
        if let Some(folder) = self.wanted.decoder.cache_folder.take() {
            log::warn!("cannot read the pet's frames back from {}; keeping them in memory", folder.display());
            self.running = None;
            self.waiting.insert(LoadJob::BaseSheet);
        }
    }

    /// For another pet or palette, with the same accessory.
    pub fn for_another(&self, selector: String, palette: Option<String>, watch_pet: WatchPet) -> Self {
        let mut wanted = Wanted { selector: Some(selector), is_required: false, ..self.wanted.clone() };
        wanted.decoder.palette = palette;
        let (waker, waiting) = (Arc::clone(&self.waker), [LoadJob::BaseSheet].into());
        Self { wanted, watch_pet, waker, current: None, running: None, waiting }
    }

    /// Only a change loads one, so a broken one is tried once.
    pub fn set_palette(&mut self, palette: Option<&str>) {
        if self.wanted.decoder.palette.as_deref() != palette {
            self.wanted.decoder.palette = palette.map(str::to_owned);
            self.waiting.insert(LoadJob::Palette);
        }
    }

    pub fn set_accessory(&mut self, accessory: Option<&str>) {
        if self.wanted.decoder.accessory.as_deref() != accessory {
            self.wanted.decoder.accessory = accessory.map(str::to_owned);
            self.waiting.insert(LoadJob::Accessory);
        }
    }

    pub fn choose(&mut self, selector: Option<String>) {
        self.wanted.selector = selector;
        self.reload();
    }

    pub fn reload(&mut self) {
        self.waiting.insert(LoadJob::WholePet);
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn next_job(&self) -> Option<LoadJob> {
        self.waiting.first().copied()
    }

    /// No job may be running.
    pub fn start_next_job(&mut self) -> Result<(), DesktopError> {
        let Some(job) = self.waiting.pop_first() else { return Ok(()) };
        let (wanted, current, waker) = (self.wanted.clone(), self.current.clone(), Arc::clone(&self.waker));
        let watch_pet = Arc::clone(&self.watch_pet);
        let (sender, results) = mpsc::sync_channel(1);
        let started = thread::Builder::new().name("decode".into()).spawn(move || {
            let deliver = |loaded| sender.send(loaded).inspect(|()| waker()).is_ok();
            let load = || wanted.load(job, current.as_ref(), &watch_pet, &deliver);
            if panic::catch_unwind(AssertUnwindSafe(load)).is_err() {
                deliver(Loaded::Done);
            }
        });
        match started {
            Ok(_) => self.running = Some((job, results)),
            Err(error) if job == LoadJob::BaseSheet => return Err(DesktopError::no_thread(error)),
            Err(error) => log::warn!("cannot start a thread to decode the pet: {error}"),
        }
        Ok(())
    }

    /// Takes in what has been decoded. Only another pet replaces the sprites, so that the animation goes on.
    pub fn receive(&mut self, sprites: &mut Option<PetSprites>) -> Result<(), DesktopError> {
        while let Some((job, results)) = &self.running {
            let loaded = match results.try_recv() {
                Ok(loaded) => loaded,
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => Loaded::Done,
            };
            if *job == LoadJob::BaseSheet && matches!(loaded, Loaded::Done) {
                self.running = None;
                return Err(DesktopError::Window("the thread that decodes the pet has failed".into()));
            }
            self.apply(loaded, sprites)?;
        }
        Ok(())
    }

    fn apply(&mut self, loaded: Loaded, sprites: &mut Option<PetSprites>) -> Result<(), DesktopError> {
        let waker = Arc::clone(&self.waker);
        match (loaded, sprites.as_mut()) {
            (Loaded::BaseSheet(result), _) => {
                self.running = None;
                self.wanted.is_required = false;
                let (pet, base) = result?;
                *sprites = Some(PetSprites::new(self.current.insert(pet), base, waker));
                self.waiting.insert(LoadJob::OtherSheets);
            }
            (Loaded::Pet(whole), _) => {
                let (pet, new_sprites) = whole.into_sprites(waker);
                self.current = Some(pet);
                *sprites = Some(new_sprites);
            }
            (Loaded::Recoloured(whole), Some(sprites)) => {
                let (pet, recoloured) = whole.into_sprites(waker);
                self.current = Some(pet);
                sprites.recolour(recoloured);
            }
            (Loaded::Part(atlas), Some(sprites)) => sprites.add(atlas),
            (Loaded::NoAccessory, Some(sprites)) => sprites.remove_accessory(),
            (Loaded::Done, _) => {
                self.running = None;
                allocator::return_free_pages();
            }
            (_, None) => {}
        }
        Ok(())
    }

    pub fn current(&self) -> Option<&Pet> {
        self.current.as_ref()
    }

    /// What `status` needs to open the current pet.
    pub fn selector(&self) -> &str {
        self.current.as_ref().map_or("", |pet| pet.path().and_then(Path::to_str).unwrap_or(pet.id()))
    }

    pub fn name(&self) -> &str {
        self.current.as_ref().map_or("", Pet::name)
    }
}
