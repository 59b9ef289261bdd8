//! The home folder: its formats, locks and watcher.

pub mod config;
mod home;
mod lock;

pub use config::Config;
pub use home::{Home, NoHome};
