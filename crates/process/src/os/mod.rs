//! What each OS says about a process. Every module has the same functions.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod current;

pub use current::*;

pub struct Facts {
    pub parent: u32,
    pub started: u64,
    /// The program's file name, which some systems cut short.
    pub name: String,
}
