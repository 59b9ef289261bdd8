//! `state.d/*.json`: one file a session.

mod closed;
mod file;
mod last_events;
mod locked;
mod paths;
mod removal;

use std::path::{Path, PathBuf};

pub use closed::{closed_at, note_closed};
pub use codogotchi_core::session::SessionKey;
pub use file::SessionFile;
pub use last_events::last_events;
pub use locked::LockedSession;
pub use paths::macos_app_path;
pub use removal::{clean_up_if_due, remove_if};

#[allow(deprecated)]
pub use crate::deprecated::{CommandSession, close, emit, prune_file, record};
use crate::home::{Home, OLD_STATE, SESSIONS};
use crate::watcher::Change;

/// Every file that may hold a session.
pub fn files(home: &Home) -> Vec<PathBuf> {
    let sessions = home.list(SESSIONS).filter(|path| has_session_name(path));
    sessions.chain([home.join(OLD_STATE)]).collect()
}

/// Whether we have written a file for this session.
pub fn exists(home: &Home, key: &SessionKey) -> bool {
    paths::path(home, key).exists()
}

fn has_session_name(path: &Path) -> bool {
    matches!(Change::in_sessions(path), Some(Change::Session(_)))
}
