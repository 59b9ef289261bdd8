//! Throw-away homes and desktops for tests of the real programs.

#[cfg(target_os = "linux")]
mod desk;
pub mod probe;
mod sandbox;
#[cfg(target_os = "linux")]
pub mod sway;

#[cfg(target_os = "linux")]
pub use desk::{BACKDROP, Desk};
pub use sandbox::{Outcome, Running, Sandbox, wait_for};

/// A [`Sandbox`] for the binaries of the package under test.
#[macro_export]
macro_rules! sandbox {
    () => {
        $crate::Sandbox::new(env!("CARGO_BIN_EXE_codogotchi"))
    };
}
