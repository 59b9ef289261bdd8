//! Which pet is worn. Sheets decode on another thread, and the old pet stays until a new one is whole.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError};
use std::thread;

use codogotchi_core::gate::SoaOrder;
use codogotchi_pets::{Alpha, Library, Pet, PetError};
use codogotchi_render::{RenderError, Renderer};
use codogotchi_store::{Config, Home};

use crate::costume::{Costume, Decoded};
use crate::error::DesktopError;
use crate::loading;
use crate::platform::Waker;

const ALPHA: Alpha = Alpha::Premultiplied;

type Base = Result<(Pet, Decoded), PetError>;

enum Delivery {
    /// One more sheet of the pet that is worn.
    Sheet(Decoded),
    Pet(Pet, Decoded, Vec<Decoded>),
    Done,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Errand {
    OptionalSheets,
    WholePet,
}

pub struct Wardrobe {
    library: Library,
    our_pets: PathBuf,
    /// An id or a folder; `None` is the bundled pet. It may be broken, and so differ from the pet that is worn.
    wanted: Option<String>,
    /// Named on the command line, so no other may stand in at launch.
    is_required: bool,
    worn: Pet,
    head_start: Option<Receiver<Base>>,
    /// One job runs at a time, however fast an artist saves.
    job: Option<Receiver<Delivery>>,
    waiting: Option<Errand>,
}

impl Wardrobe {
    /// Starts decoding the base sheet.
    pub fn open(home: &Home, required: Option<String>, config: &Config) -> Self {
        let (library, is_required) = (Library::new(home.pets()), required.is_some());
        let wanted = required.or_else(|| config.pet.clone());
        let (in_library, selector) = (library.clone(), wanted.clone());
        let head_start =
            in_background(move |sender| drop(sender.send(loading::open(&in_library, selector.as_deref(), ALPHA))));
        Self {
            library,
            our_pets: home.pets(),
            wanted,
            is_required,
            worn: Pet::bundled(),
            head_start,
            job: None,
            waiting: None,
        }
    }

    /// The base sheet on a new device. The other sheets follow through [`Self::receive`].
    pub fn dress(&mut self, renderer: &mut Renderer) -> Result<Costume, DesktopError> {
        let loaded = self.head_start.take().and_then(|base| base.recv().ok());
        let loaded = loaded.unwrap_or_else(|| loading::open(&self.library, self.wanted.as_deref(), ALPHA));
        let (pet, base) =
            if std::mem::take(&mut self.is_required) { loaded? } else { loading::or_bundled(loaded, ALPHA)? };
        (self.worn, self.job, self.waiting) = (pet, None, Some(Errand::OptionalSheets));
        Ok(Costume::new(renderer, base, self.worn.soa_order())?)
    }

    pub fn choose(&mut self, selector: Option<String>) {
        self.wanted = selector;
        self.reload();
    }

    pub fn reload(&mut self) {
        self.waiting = Some(Errand::WholePet);
    }

    /// Starts whatever is waiting to be decoded. Call it after a frame, which this would otherwise delay.
    pub fn work(&mut self, waker: &Waker) {
        let Some(errand) = self.waiting.take_if(|_| self.job.is_none()) else { return };
        let (library, wanted, worn, waker) =
            (self.library.clone(), self.wanted.clone(), self.worn.clone(), Arc::clone(waker));
        self.job = in_background(move |sender| {
            let deliver = |delivery| sender.send(delivery).inspect(|()| waker()).is_ok();
            match errand {
                Errand::OptionalSheets => drop(loading::optional(&worn, ALPHA).map(Delivery::Sheet).all(deliver)),
                Errand::WholePet => match loading::open(&library, wanted.as_deref(), ALPHA) {
                    Ok((pet, base)) => {
                        let rest = loading::optional(&pet, ALPHA).collect();
                        deliver(Delivery::Pet(pet, base, rest));
                    }
                    Err(error) => log::warn!("{error}. {} stays", worn.name()),
                },
            }
            deliver(Delivery::Done);
        });
    }

    /// Adds newly decoded sheets to the costume, or returns the one that replaces it.
    pub fn receive(&mut self, renderer: &mut Renderer, costume: &mut Costume) -> Result<Option<Costume>, RenderError> {
        let mut replacement = None;
        while let Some(job) = &self.job {
            let uploaded = match job.try_recv() {
                Ok(Delivery::Sheet(sheet)) => costume.add(renderer, sheet),
                Ok(Delivery::Pet(pet, base, rest)) => {
                    Costume::new(renderer, base, pet.soa_order()).and_then(|mut new| {
                        rest.into_iter().try_for_each(|sheet| new.add(renderer, sheet))?;
                        (self.worn, replacement) = (pet, Some(new));
                        Ok(())
                    })
                }
                Ok(Delivery::Done) | Err(TryRecvError::Disconnected) => {
                    self.job = None;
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
        self.worn.folder().and_then(Path::to_str).unwrap_or(self.worn.id())
    }

    pub fn soa_order(&self, config: &Config) -> SoaOrder {
        loading::soa_order(&self.worn, config)
    }
}

fn in_background<T: Send + 'static>(work: impl FnOnce(SyncSender<T>) + Send + 'static) -> Option<Receiver<T>> {
    let (sender, receiver) = mpsc::sync_channel(1);
    let started = thread::Builder::new().name("decode".into()).spawn(move || work(sender));
    started.inspect_err(|error| log::warn!("cannot start a thread to decode the pet: {error}")).ok().map(|_| receiver)
}
