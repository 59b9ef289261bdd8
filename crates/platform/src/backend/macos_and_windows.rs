//! macOS and Windows, which have one back end each.

use super::{Description, Limit};
use crate::error::PlatformError;
use crate::interface::{Application, Waker};
#[cfg(target_os = "macos")]
use crate::macos::{DESCRIPTION, Os};
#[cfg(windows)]
use crate::windows::{DESCRIPTION, Os};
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
