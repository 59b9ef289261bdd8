//! Which pet is worn. Sheets decode on another thread, and the old pet stays until a new one is whole.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError};
use std::thread;

use codogotchi_core::gate::SoaOrder;
use codogotchi_pets::{Alpha, Library, Pet};
use codogotchi_render::{RenderError, Renderer};
use codogotchi_store::{Config, Home};

use crate::costume::{Costume, Decoded};
use crate::error::DesktopError;
use crate::loading::{self, Base, Style};
use crate::platform::Waker;

enum Delivery {
    /// One more part of the pet that is worn.
    Part(Decoded),
    /// Nothing, if none is wanted or it is broken.
    Accessory(Option<Decoded>),
    /// The whole body of the pet that is worn.
    Recoloured(Pet, Decoded, Vec<Decoded>),
    Pet(Pet, Decoded, Vec<Decoded>),
    Done,
}

/// The most urgent first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Errand {
    Rest,
    WholePet,
    Accessory,
    Palette,
}

pub struct Wardrobe {
    library: Library,
    our_pets: PathBuf,
    /// An id or a folder; `None` is the bundled pet. It may be broken, and so differ from the pet that is worn.
    wanted: Option<String>,
    /// Named on the command line, so no other may stand in at launch.
    is_required: bool,
    style: Style,
    /// Nothing before the first base sheet is.
    worn: Option<Pet>,
    head_start: Option<Receiver<Base>>,
    /// One job runs at a time, however fast an artist saves.
    job: Option<Receiver<Delivery>>,
    waiting: BTreeSet<Errand>,
}

impl Wardrobe {
    /// Starts decoding the base sheet.
    pub fn open(home: &Home, required: Option<String>, config: &Config) -> Self {
        let (library, is_required) = (Library::new(home.pets()), required.is_some());
        let wanted = required.or_else(|| config.pet.clone());
        let style = Style::new(config, Alpha::Premultiplied);
        let (in_library, selector, in_style) = (library.clone(), wanted.clone(), style.clone());
        let head_start =
            in_background(move |sender| drop(sender.send(in_style.open(&in_library, selector.as_deref()))));
        let (our_pets, waiting) = (home.pets(), BTreeSet::new());
        Self { library, our_pets, wanted, is_required, style, worn: None, head_start, job: None, waiting }
    }

    /// The base sheet on a new device. The rest follows through [`Self::receive`].
    pub fn dress(&mut self, renderer: &mut Renderer) -> Result<Costume, DesktopError> {
        let loaded = self.head_start.take().and_then(|base| base.recv().ok());
        let loaded = loaded.unwrap_or_else(|| self.style.open(&self.library, self.wanted.as_deref()));
        let (pet, base) =
            if std::mem::take(&mut self.is_required) { loaded? } else { self.style.or_bundled(loaded)? };
        self.job = None;
        self.waiting.insert(Errand::Rest);
        Ok(Costume::new(renderer, self.worn.insert(pet), base)?)
    }

    /// Follows the settings for the palette and the accessory. Only a change loads one, so a broken one is tried once.
    pub fn restyle(&mut self, config: &Config) {
        if self.style.palette != config.palette {
            self.style.palette.clone_from(&config.palette);
            self.waiting.insert(Errand::Palette);
        }
        if self.style.accessory != config.accessory {
            self.style.accessory.clone_from(&config.accessory);
            self.waiting.insert(Errand::Accessory);
        }
    }

    pub fn choose(&mut self, selector: Option<String>) {
        self.wanted = selector;
        self.reload();
    }

    pub fn reload(&mut self) {
        self.waiting.insert(Errand::WholePet);
    }

    /// Starts whatever is waiting to be decoded. Call it after a frame, which this would otherwise delay.
    pub fn work(&mut self, waker: &Waker) {
        let Some(worn) = self.worn.as_ref().filter(|_| self.job.is_none()) else { return };
        let Some(errand) = self.waiting.pop_first() else { return };
        let (library, wanted, style) = (self.library.clone(), self.wanted.clone(), self.style.clone());
        let (worn, waker) = (worn.clone(), Arc::clone(waker));
        self.job = in_background(move |sender| {
            let deliver = |delivery| sender.send(delivery).inspect(|()| waker()).is_ok();
            let whole = match errand {
                Errand::Rest => {
                    style.optional(&worn).map(Delivery::Part).all(deliver);
                    None
                }
                Errand::Accessory => Some(Ok(Delivery::Accessory(style.accessory(&worn)))),
                Errand::Palette if worn.palettes().is_empty() => None,
                Errand::Palette => Some(style.base(&worn).map(|(pet, base)| {
                    let rest = style.rest(&pet).collect();
                    Delivery::Recoloured(pet, base, rest)
                })),
                Errand::WholePet => Some(style.open(&library, wanted.as_deref()).map(|(pet, base)| {
                    let rest = style.optional(&pet).collect();
                    Delivery::Pet(pet, base, rest)
                })),
            };
            whole
                .and_then(|whole| whole.inspect_err(|error| log::warn!("{error}. {} stays", worn.name())).ok())
                .map(deliver);
            deliver(Delivery::Done);
        });
    }

    /// Changes the costume in place, so that its animation goes on, or returns the one that replaces it.
    pub fn receive(&mut self, renderer: &mut Renderer, costume: &mut Costume) -> Result<Option<Costume>, RenderError> {
        let mut replacement = None;
        while let Some(job) = &self.job {
            let uploaded = match job.try_recv() {
                Ok(Delivery::Part(atlas) | Delivery::Accessory(Some(atlas))) => costume.add(renderer, atlas),
                Ok(Delivery::Accessory(None)) => {
                    costume.take_off_accessory();
                    Ok(())
                }
                Ok(Delivery::Recoloured(pet, base, rest)) => whole(renderer, &pet, base, rest).map(|new| {
                    costume.recolour(new);
                    self.worn = Some(pet);
                }),
                Ok(Delivery::Pet(pet, base, rest)) => {
                    whole(renderer, &pet, base, rest).map(|new| (self.worn, replacement) = (Some(pet), Some(new)))
                }
                Ok(Delivery::Done) | Err(TryRecvError::Disconnected) => {
                    self.job = None;
                    #[cfg(all(target_os = "linux", target_env = "gnu"))]
                    crate::glibc::return_free_pages();
                    break;
                }
                Err(TryRecvError::Empty) => break,
            };
            match uploaded {
                Err(error @ RenderError::TooLarge { .. }) => log::warn!("a sheet cannot be drawn: {error}"),
                other => other?,
            }
        }
        Ok(replacement)
    }

    /// The folder of the pet that is wanted, even if it is broken, so that a repair is seen.
    pub fn folder(&self) -> Option<PathBuf> {
        let wanted = self.wanted.as_deref()?;
        match self.library.open(wanted) {
            Ok(pet) => pet.folder().map(Path::to_owned),
            Err(_) => Some(self.our_pets.join(wanted)),
        }
    }

    /// What `status` needs to open the pet that is worn.
    pub fn selector(&self) -> &str {
        self.worn.as_ref().map_or("", |worn| worn.folder().and_then(Path::to_str).unwrap_or(worn.id()))
    }

    pub fn name(&self) -> &str {
        self.worn.as_ref().map_or("", Pet::name)
    }

    pub fn soa_order(&self, config: &Config) -> SoaOrder {
        self.worn.as_ref().map(|worn| loading::soa_order(worn, config)).unwrap_or_default()
    }
}

fn whole(renderer: &mut Renderer, pet: &Pet, base: Decoded, rest: Vec<Decoded>) -> Result<Costume, RenderError> {
    let mut costume = Costume::new(renderer, pet, base)?;
    rest.into_iter().try_for_each(|atlas| costume.add(renderer, atlas)).map(|()| costume)
}

fn in_background<T: Send + 'static>(work: impl FnOnce(SyncSender<T>) + Send + 'static) -> Option<Receiver<T>> {
    let (sender, receiver) = mpsc::sync_channel(1);
    let started = thread::Builder::new().name("decode".into()).spawn(move || work(sender));
    started.inspect_err(|error| log::warn!("cannot start a thread to decode the pet: {error}")).ok().map(|_| receiver)
}
