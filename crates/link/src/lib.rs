//! Another machine's sessions and gates, over the standard streams of any command.
//!
//! ```text
//! far engine -> serve -> stream -> LinkCommand -> Runner -> mirror file -> this machine's engines
//! ```

mod command;
mod destination;
mod engine_listener;
mod extras;
mod far_call;
mod mirror;
mod runner;
mod serve;
mod show;
pub mod stream;

pub use command::{LinkError, try_once};
pub use destination::{Destination, SshCall};
pub use far_call::FarCall;
pub use runner::Runner;
pub use serve::serve;
pub use show::{Shown, ask_to_show, session_code};
