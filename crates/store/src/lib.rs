//! The home folder: its formats, locks and watcher.

// For the source that `deprecated` takes from `recorder`.
extern crate self as codogotchi_store;

pub mod acknowledgements;
pub mod alert_record;
pub mod config;
mod deprecated;
mod document;
pub mod gates;
pub mod health;
mod home;
mod inspection;
mod instance;
pub mod journal;
pub mod level;
pub mod limits;
pub mod link_extras;
pub mod links;
mod lock;
pub mod log_file;
mod logger;
pub mod places;
mod reading;
pub mod removal;
mod requests;
pub mod sessions;
mod set_aside;
pub mod settings_window;
pub mod watcher;
pub mod welcome;

pub use config::Config;
#[allow(deprecated)]
pub use deprecated::record;
pub use document::StoreError;
pub use home::{Home, NoHome};
pub use inspection::problems_with_files;
pub use instance::{Instance, Window, WindowReport};
pub use logger::{BackgroundLog, DivertedLog, Logger};
pub use reading::Reading;
pub use requests::{Request, Stopped, hide_until, send, stop};
pub use set_aside::files_set_aside;
