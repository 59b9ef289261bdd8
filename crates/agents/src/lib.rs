//! Coding agents: their payloads, their settings and the shell classifier.

mod program;
pub mod quote;

pub use program::find_program;
