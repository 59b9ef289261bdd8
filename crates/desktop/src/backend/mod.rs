//! One module a desktop, and the choice between them.

#[cfg(all(unix, not(target_os = "macos")))]
mod choice;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(any(windows, target_os = "macos"))]
mod only;
#[cfg(all(unix, not(target_os = "macos")))]
mod wayland;
#[cfg(windows)]
mod windows;
mod winit_loop;
#[cfg(all(unix, not(target_os = "macos")))]
mod x11;

// What those back ends decide is tested on every system.
#[cfg(all(test, not(target_os = "macos")))]
#[path = "macos/rules.rs"]
mod macos_rules;
#[cfg(all(test, not(windows)))]
#[path = "windows/rules.rs"]
mod windows_rules;

#[cfg(all(unix, not(target_os = "macos")))]
pub use self::choice::Backend;
#[cfg(any(windows, target_os = "macos"))]
pub use self::only::Backend;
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
