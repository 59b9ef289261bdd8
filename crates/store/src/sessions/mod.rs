//! `state.d/*.json`: one file a session.

mod file;
mod heard;
mod paths;
mod prune;
mod write;

use std::path::PathBuf;

pub use codogotchi_core::session::SessionKey;
pub use file::SessionFile;
pub use heard::last_events;
pub use prune::prune_file;
pub use write::{CommandSession, close, emit, record};

use crate::home::{Home, OLD_STATE, SESSIONS};
use crate::watcher::Change;

/// Every file that may hold a session.
pub fn files(home: &Home) -> Vec<PathBuf> {
    let sessions = home.list(SESSIONS).filter(|path| matches!(Change::in_sessions(path), Some(Change::Session(_))));
    sessions.chain([home.join(OLD_STATE)]).collect()
}
