//! Sound on Windows, through `PlaySound`.
#![allow(unsafe_code)]

use std::ptr;
use std::time::Duration;

use windows_sys::Win32::Media::Audio::{PlaySoundW, SND_MEMORY, SND_NODEFAULT, SND_SYNC};

pub fn player() -> Result<&'static str, String> {
    Ok("Windows")
}

pub fn play(wav: &[u8], _length: Duration) -> Result<(), String> {
    let stated_size = wav.get(4..).and_then(<[u8]>::first_chunk).map(|size| u32::from_le_bytes(*size));
    if stated_size.is_none_or(|size| u64::from(size) + 8 != wav.len() as u64) {
        return Err("it is not a whole WAV file".to_owned());
    }
    // SAFETY: with `SND_MEMORY` the pointer is to a file's image, which is as long as its header says, and with
    // `SND_SYNC` it is not used once the call returns.
    let played = unsafe { PlaySoundW(wav.as_ptr().cast(), ptr::null_mut(), SND_MEMORY | SND_NODEFAULT | SND_SYNC) };
    if played == 0 { Err("Windows refused it; check that there is an output device".to_owned()) } else { Ok(()) }
}
