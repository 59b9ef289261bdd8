//! macOS and Windows, which have one back end each.

#[cfg(target_os = "macos")]
use super::macos::{DESCRIPTION, Os};
#[cfg(windows)]
use super::windows::{DESCRIPTION, Os};
use super::{Description, Limit, Program, winit_loop};
use crate::error::DesktopError;
use crate::platform::Waker;

pub struct Backend;

impl Backend {
    pub fn choose() -> Result<Self, DesktopError> {
        Ok(Self)
    }

    pub fn describe(&self) -> Description {
        DESCRIPTION
    }

    pub fn notice(&self) -> Option<Limit> {
        None
    }

    pub fn run<P: Program>(self, start: impl FnOnce(Waker) -> P) -> Result<(), DesktopError> {
        winit_loop::run::<Os, P>(start)
    }
}
