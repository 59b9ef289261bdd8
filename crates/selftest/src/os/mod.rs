//! Each OS's backdrop, capture and input.

#[cfg(all(unix, not(target_os = "macos")))]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod unseen;
#[cfg(windows)]
mod windows;

#[cfg(all(unix, not(target_os = "macos")))]
use self::linux::connect;
#[cfg(target_os = "macos")]
use self::macos::connect;
use self::unseen::Unseen;
#[cfg(windows)]
use self::windows::connect;
use crate::desktop::{Desktop, Unavailable};
use crate::survey::Survey;

/// The desktop that the pet's back end is on.
pub fn open(survey: &Survey) -> Box<dyn Desktop> {
    let connected = match (&survey.backend, &survey.failure) {
        (Some(backend), None) => connect(backend),
        _ => Err(Unavailable("there is no display".into())),
    };
    connected.unwrap_or_else(|reason| Box::new(Unseen(reason)))
}

/// Pixels of four bytes, blue first, as X11 and Windows give them.
#[cfg(not(target_os = "macos"))]
fn image_from_bgrx(width: u32, height: u32, bytes: &[u8]) -> Option<image::RgbImage> {
    let mut levels = Vec::with_capacity(bytes.len());
    for &[blue, green, red, _] in bytes.as_chunks().0 {
        levels.extend_from_slice(&[red, green, blue]);
    }
    image::RgbImage::from_raw(width, height, levels)
}
