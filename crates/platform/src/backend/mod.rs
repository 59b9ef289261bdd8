//! `Backend`, which chooses and runs this desktop's back end, and how it describes itself.

#[cfg(all(unix, not(target_os = "macos")))]
mod linux;
#[cfg(any(windows, target_os = "macos"))]
mod macos_and_windows;

#[cfg(all(unix, not(target_os = "macos")))]
pub use self::linux::Backend;
#[cfg(any(windows, target_os = "macos"))]
pub use self::macos_and_windows::Backend;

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
