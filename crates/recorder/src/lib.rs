//! Applies events to the stored sessions, the journal and health: `core`'s state machines, run against `store`'s files.
//!
//! `store/src/deprecated.rs` compiles this source as one of its modules, so paths here begin with `super::`, never
//! with `crate::`.

pub mod health;
mod history;
mod prune;
mod sessions;

pub use prune::prune_file;
pub use sessions::{CommandSession, Recorded, close, emit, record, record_with_details};
