//! Takes the steps of the alert rule: sound, notifications, the user's command and ntfy.
//!
//! `core::alert` decides what is due. An [`AlertListener`] gives it the engine's states, on a thread of its own.

mod command;
mod error;
mod failures;
mod listener;
mod notifications;
mod ntfy;
mod outlet;
mod retry;
mod sound;
mod worker;

pub use error::AlertError;
pub use listener::AlertListener;
pub use outlet::Outlet;
