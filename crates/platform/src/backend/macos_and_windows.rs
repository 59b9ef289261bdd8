//! `Backend` on macOS and Windows, which have one each and so nothing to choose.

use super::{Description, Limit};
use crate::error::PlatformError;
use crate::interface::{Application, Waker};
#[cfg(target_os = "macos")]
use crate::macos::{DESCRIPTION, MacOs as Os};
#[cfg(windows)]
use crate::windows::{DESCRIPTION, Windows as Os};
use crate::winit_loop;

pub struct Backend;

impl Backend {
    pub fn choose() -> Result<Self, PlatformError> {
        Ok(Self)
    }

    pub fn describe(&self) -> Description {
        DESCRIPTION
    }

    pub fn notice(&self) -> Option<Limit> {
        None
    }

    pub fn run<A: Application>(self, start: impl FnOnce(Waker) -> A) -> Result<(), A::Error> {
        winit_loop::run::<Os, A>(start)
    }
}
