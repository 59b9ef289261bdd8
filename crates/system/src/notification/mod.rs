//! Desktop notifications.

#[cfg(target_os = "macos")]
mod app_nap;
mod faulty_files;
#[cfg(any(target_os = "macos", test))]
mod macos_sender;
mod reminder;
#[cfg(target_os = "macos")]
mod script_host;

#[cfg(all(unix, not(target_os = "macos")))]
#[path = "linux.rs"]
mod os;
#[cfg(target_os = "macos")]
#[path = "macos.rs"]
mod os;
#[cfg(windows)]
#[path = "script_host.rs"]
mod os;

use std::time::Duration;

use codogotchi_core::text::shortened;
use codogotchi_files::{left_to_right, plain_text};

pub use faulty_files::FaultyFileNotifier;
#[cfg(target_os = "macos")]
pub(crate) use os::limit;
pub use reminder::WaitReminder;

const TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
#[error("cannot show a desktop notification: {0}")]
pub struct NotifyError(String);

/// Blocks until the desktop has it. Both texts may be anyone's.
pub fn notify(summary: &str, body: &str) -> Result<(), NotifyError> {
    let [summary, body] = [summary, body].map(|text| left_to_right(shortened(&plain_text(text), 300)));
    os::send(&summary, &body).map_err(|error| NotifyError(error.to_string()))
}
