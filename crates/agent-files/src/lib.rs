//! Finds agents' running sessions in their own files, and follows what those say of them.
//!
//! It only reads: no file there is written or locked, and no credential is opened. Of their text it keeps only
//! titles, in memory.

mod agent;
mod find;
mod follower;
mod session;
mod tail;
mod title_file;
mod tokens;
mod watcher;

pub use follower::Follower;
pub use session::{FollowedSession, HookedSession};
pub use tokens::{TranscriptFolder, count_tokens};
