//! A Unix socket in a private folder, or a named pipe that only its owner may open. Both have the same functions.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod current;

pub use current::*;

pub const NAME_START: &str = "codogotchi-requests-";
