//! Throw-away homes and desktops for tests of the real programs.

mod sandbox;

pub use sandbox::{Outcome, Running, Sandbox, wait_for};

/// A [`Sandbox`] for the binaries of the package under test.
#[macro_export]
macro_rules! sandbox {
    () => {
        $crate::Sandbox::new(env!("CARGO_BIN_EXE_codogotchi"))
    };
}
