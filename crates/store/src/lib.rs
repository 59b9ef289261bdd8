//! The home folder: its formats, locks and watcher.

pub mod acknowledgements;
pub mod config;
mod document;
pub mod gates;
pub mod health;
mod home;
mod instance;
pub mod links;
mod lock;
mod logger;
mod requests;
pub mod sessions;
pub mod watcher;

pub use config::Config;
pub use document::StoreError;
pub use home::{Home, NoHome};
pub use instance::{Instance, Window, WindowReport};
pub use logger::Logger;
pub use requests::{Request, Stopped, send, stop};
pub use sessions::record;
