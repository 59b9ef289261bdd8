//! Desktop notifications.

mod faulty_files;
#[cfg(target_os = "macos")]
mod macos_clicks;
#[cfg(any(target_os = "macos", test))]
mod macos_sender;
mod open;
#[cfg_attr(all(unix, not(target_os = "macos")), path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
#[cfg(target_os = "macos")]
mod script_host;

use codogotchi_core::text::shortened;
use codogotchi_files::{left_to_right, plain_text};

pub use faulty_files::FaultyFileNotifier;
pub use open::OpenNotification;
#[cfg(target_os = "macos")]
pub(crate) use os::limit;

#[cfg(unix)]
const TIMEOUT: std::time::Duration = std::time::Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
#[error("cannot show a desktop notification: {0}")]
pub struct NotifyError(String);

type OnClick = Box<dyn Fn() + Send + Sync>;

#[derive(Clone)]
struct Content {
    summary: String,
    body: String,
    #[cfg_attr(target_os = "macos", expect(dead_code, reason = "there the user chooses how long they stay"))]
    stays: bool,
}

impl Content {
    fn new(summary: &str, body: &str, stays: bool) -> Self {
        let [summary, body] = [summary, body].map(|text| left_to_right(shortened(&plain_text(text), 300)));
        Self { summary, body, stays }
    }
}

/// Blocks until the desktop has it. Both texts may be anyone's.
pub fn notify(summary: &str, body: &str) -> Result<(), NotifyError> {
    os::send(&Content::new(summary, body, false)).map_err(|error| NotifyError(error.to_string()))
}

#[cfg(not(target_os = "macos"))]
fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
