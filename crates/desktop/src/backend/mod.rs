//! One module a desktop, and the choice between them.

#[cfg(all(unix, not(target_os = "macos")))]
mod choice;
#[cfg(not(all(unix, not(target_os = "macos"))))]
mod plain;
#[cfg(all(unix, not(target_os = "macos")))]
mod wayland;
mod winit_loop;
#[cfg(all(unix, not(target_os = "macos")))]
mod x11;

#[cfg(all(unix, not(target_os = "macos")))]
pub use self::choice::Backend;
use crate::app::{App, Next};
use crate::error::DesktopError;
use crate::platform::{Input, Platform};

/// What a back end drives: the application, or the probe behind `doctor`.
pub trait Program {
    fn input(&mut self, input: Input);

    fn step(&mut self, platform: &mut dyn Platform) -> Result<Next, DesktopError>;
}

impl Program for App {
    fn input(&mut self, input: Input) {
        App::input(self, input);
    }

    fn step(&mut self, platform: &mut dyn Platform) -> Result<Next, DesktopError> {
        App::step(self, platform)
    }
}

/// Which back end was chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Description {
    pub name: &'static str,
    pub reason: &'static str,
    pub limits: &'static [Limit],
}

/// Something that the pet cannot do on a desktop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub struct Limit {
    pub what: &'static str,
    pub remedy: &'static str,
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
pub struct Backend;

#[cfg(not(all(unix, not(target_os = "macos"))))]
impl Backend {
    pub fn choose() -> Result<Self, DesktopError> {
        Ok(Self)
    }

    pub fn describe(&self) -> Description {
        Description { name: "a plain window", reason: "it is this system's only one", limits: &[] }
    }

    pub fn notice(&self) -> Option<Limit> {
        None
    }

    pub fn run<P: Program>(self, start: impl FnOnce(crate::platform::Waker) -> P) -> Result<(), DesktopError> {
        winit_loop::run::<plain::Plain, P>(start)
    }
}
