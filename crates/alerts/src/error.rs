//! Why an alert did not get out. No message holds a topic, a token or a command's arguments.

use std::io;
use std::process::ExitStatus;

use codogotchi_pets::PetError;
use codogotchi_system::{NotifyError, SoundError};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AlertError {
    #[error(transparent)]
    Pack(#[from] PetError),
    #[error(transparent)]
    Sound(#[from] SoundError),
    #[error(transparent)]
    Notify(#[from] NotifyError),
    #[error(
        "alert_command: {program} did not start: {cause}; give its full path, and each argument as a word of its own"
    )]
    CommandDidNotStart { program: String, cause: io::Error },
    #[error("alert_command: {program} failed ({status}); `codogotchi alert test` shows what it prints")]
    CommandFailed { program: String, status: ExitStatus },
    #[error("alert_command: {program} was ended after {seconds} s; have it hand slow work to another program")]
    CommandTimedOut { program: String, seconds: u64 },
    #[error("ntfy: {key} is not set; set it, or unset the other ntfy keys")]
    NtfyUnset { key: &'static str },
    #[error("ntfy: ntfy.token has characters that no token has; copy it again")]
    NtfyToken,
    #[error("ntfy: {server} answered {status}; {remedy}")]
    NtfyRefused { server: String, status: u16, remedy: &'static str },
    /// With `is_offline` nothing was sent, and the network may be back in a moment.
    #[error("ntfy: {server} cannot be reached ({cause}); check ntfy.server and your connection")]
    NtfyUnreachable { server: String, cause: String, is_offline: bool },
}
