//! Another machine's sessions and gates, over the standard streams of any command.
//!
//! ```text
//! far engine -> serve -> stream -> Channel -> Runner -> mirror file -> this machine's engines
//! ```

mod channel;
mod clock;
mod runner;
mod serve;
pub mod stream;

pub use channel::{LinkError, try_once};
pub use runner::Runner;
pub use serve::serve;
