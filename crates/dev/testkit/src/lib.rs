//! Throw-away homes and desktops for tests of the real programs.

#[cfg(target_os = "linux")]
mod deprecated;
#[cfg(target_os = "linux")]
mod desk;
#[cfg(target_os = "linux")]
pub mod galleries;
pub mod probe;
mod process;
#[cfg(target_os = "linux")]
mod pty;
mod sandbox;
#[cfg(target_os = "linux")]
mod session_bus;
#[cfg(target_os = "linux")]
pub mod sway;
#[cfg(target_os = "linux")]
pub mod tls_server;
mod wait;

#[cfg(target_os = "linux")]
pub use desk::{BACKDROP, Desk, FrameCounter, Key};
#[cfg(target_os = "linux")]
pub use process::Thread;
pub use process::{Outcome, Running};
#[cfg(target_os = "linux")]
pub use pty::Pty;
pub use sandbox::Sandbox;
#[cfg(target_os = "linux")]
pub use session_bus::SessionBus;
pub use wait::{TIMEOUT, wait_for, wait_for_brief, wait_until};

/// A [`Sandbox`] for the binaries of the package under test.
#[macro_export]
macro_rules! sandbox {
    () => {
        $crate::Sandbox::new(env!("CARGO_BIN_EXE_codogotchi"))
    };
}
