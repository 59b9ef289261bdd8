//! One picture of a pet, on its way from the frame cache to the graphics device and back.

use std::cell::{Cell, Ref, RefCell};
use std::io;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread;
use std::time::Duration;

use codogotchi_core::scene::ImageId;
use codogotchi_pets::{CachedImage, Page, SpriteImage, SpriteMasks};
use codogotchi_platform::Waker;
use codogotchi_render::RenderError;

use crate::graphics::{Device, Texture};

/// Pets that look alike share their sprites, so a slot changes behind a shared reference.
pub struct ImageSlot {
    cached: CachedImage,
    state: RefCell<State>,
    last_wanted: Cell<Duration>,
}

enum State {
    OnlyInCache,
    BeingRead(Receiver<io::Result<SpriteImage>>),
    Loaded { pixels: Pixels, masks: SpriteMasks },
    Unreadable,
}

enum Pixels {
    /// With the side of a block. It is uploaded when first drawn.
    InMemory(Page, u32),
    OnDevice(Texture),
    TooLarge,
}

/// A picture for another thread to read, and where to send it.
pub struct ReadRequest(CachedImage, Sender<io::Result<SpriteImage>>);

impl ImageSlot {
    pub fn new(cached: CachedImage) -> Self {
        Self { cached, state: State::OnlyInCache.into(), last_wanted: Cell::default() }
    }

    /// Returns whether it can be drawn. If it must first come from the disk, that is added to `reads`.
    pub fn want(&self, now: Duration, reads: &mut Vec<ReadRequest>) -> bool {
        self.last_wanted.set(now);
        let mut state = self.state.borrow_mut();
        match &*state {
            State::OnlyInCache if self.cached.is_on_disk() => {
                let (sender, receiver) = mpsc::channel();
                reads.push(ReadRequest(self.cached.clone(), sender));
                *state = State::BeingRead(receiver);
            }
            State::OnlyInCache => *state = State::after_reading(self.cached.read()),
            State::BeingRead(receiver) => match receiver.try_recv() {
                Ok(read) => *state = State::after_reading(read),
                Err(TryRecvError::Disconnected) => *state = State::Unreadable,
                Err(TryRecvError::Empty) => {}
            },
            State::Loaded { .. } | State::Unreadable => {}
        }
        matches!(*state, State::Loaded { .. })
    }

    /// `None` unless it has loaded, and the device can take it.
    pub fn upload(&self, device: &mut dyn Device) -> Result<Option<ImageId>, RenderError> {
        let State::Loaded { pixels, .. } = &mut *self.state.borrow_mut() else { return Ok(None) };
        if let Pixels::InMemory(page, block_side) = pixels {
            *pixels = match device.upload(page.size, &page.rgba, *block_side) {
                Ok(texture) => Pixels::OnDevice(texture),
                Err(error @ RenderError::TooLarge { .. }) => {
                    log::warn!("a frame of the pet cannot be drawn: {error}");
                    Pixels::TooLarge
                }
                Err(error) => return Err(error),
            };
        }
        Ok(if let Pixels::OnDevice(texture) = pixels { Some(texture.id) } else { None })
    }

    /// `None` unless it has loaded.
    pub fn masks(&self) -> Option<Ref<'_, SpriteMasks>> {
        let masks = Ref::filter_map(self.state.borrow(), |state| match state {
            State::Loaded { masks, .. } => Some(masks),
            _ => None,
        });
        masks.ok()
    }

    pub fn is_unreadable(&self) -> bool {
        matches!(*self.state.borrow(), State::Unreadable)
    }

    /// What its pixels take outside the cache.
    pub fn bytes_held(&self) -> usize {
        if matches!(*self.state.borrow(), State::OnlyInCache) { 0 } else { self.cached.bytes() }
    }

    pub fn last_wanted(&self) -> Duration {
        self.last_wanted.get()
    }

    pub fn unload(&self) {
        self.state.replace(State::OnlyInCache);
    }
}

impl State {
    fn after_reading(read: io::Result<SpriteImage>) -> Self {
        match read {
            Ok(SpriteImage { pixels, block_side, masks }) => {
                Self::Loaded { pixels: Pixels::InMemory(pixels, block_side), masks }
            }
            Err(error) => {
                log::debug!("cannot read a frame from the cache: {error}");
                Self::Unreadable
            }
        }
    }
}

/// Reads on another thread, and then wakes the application. If no thread starts, the slots become unreadable.
pub fn read_in_background(reads: Vec<ReadRequest>, waker: &Waker) {
    let wake = Waker::clone(waker);
    let started = thread::Builder::new().name("read frames".into()).spawn(move || {
        for ReadRequest(image, sender) in reads {
            let _ = sender.send(image.read());
        }
        wake();
    });
    if started.is_err() {
        waker();
    }
}
