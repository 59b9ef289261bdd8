//! Finds agents' running sessions in their own files, and follows what those say of them.
//!
//! It only reads: no file there is written or locked, and no credential is opened. It keeps none of their text.

mod agent;
mod find;
mod follower;
mod session;
mod tail;
mod watcher;

pub use follower::Follower;
pub use session::{FollowedSession, HookedSession};
