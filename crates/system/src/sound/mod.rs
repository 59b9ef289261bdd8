//! Plays a sound through the system's own player, so that no audio device is held between sounds.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;

use std::time::Duration;

#[derive(Debug, thiserror::Error)]
#[error("cannot play a sound: {0}")]
pub struct SoundError(String);

/// Plays a 16-bit WAV file of this length, and blocks until it is over.
pub fn play_wav(wav: &[u8], length: Duration) -> Result<(), SoundError> {
    os::play(wav, length).map_err(SoundError)
}

/// What would play a sound here. Whether it reaches a loudspeaker shows only by trying.
pub fn sound_player() -> Result<&'static str, SoundError> {
    os::player().map_err(SoundError)
}
