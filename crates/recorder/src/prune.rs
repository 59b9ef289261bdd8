//! Decides which sessions' files can be removed.

use std::path::Path;

use codogotchi_core::session::Evidence;
use codogotchi_store::Home;
use codogotchi_store::sessions::{self, SessionFile};
use jiff::{SignedDuration, Timestamp};

use super::history;

/// The macOS app may still want a session that we no longer show.
const KEEP_OTHERS_FOR: SignedDuration = SignedDuration::from_hours(24);

/// Removes a session's file if the session is over and nobody is writing to it. The journal is left to the caller.
pub fn prune_file(home: &Home, path: &Path, now: Timestamp) {
    sessions::remove_if(home, path, |file| is_removable(home, file, now));
}

/// Prunes every session's file, unless that was done a moment ago.
pub(super) fn prune_all_if_due(home: &Home, now: Timestamp) {
    sessions::clean_up_if_due(
        home,
        now,
        |file| is_removable(home, file, now),
        |file| history::write_removal(home, file),
    );
}

pub(super) fn is_removable(home: &Home, file: &SessionFile, now: Timestamp) -> bool {
    let liveness = file.process.as_ref().map(|process| process.liveness()).unwrap_or_default();
    let is_over = file.session.view(file.key.source(), Evidence { liveness, ..Evidence::default() }, now).is_none();
    if file.is_ours {
        // Without our file, the one that the app's hook leaves behind would bring the session back.
        is_over && !sessions::macos_app_path(home, &file.key).is_some_and(|path| path.exists())
    } else {
        is_over && now.duration_since(file.session.updated_at()) >= KEEP_OTHERS_FOR
    }
}
