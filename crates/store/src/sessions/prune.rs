//! Removing the files of sessions that are over.

use std::path::Path;
use std::time::{Duration, SystemTime};

use codogotchi_core::session::Evidence;
use codogotchi_files::is_temporary;
use jiff::{SignedDuration, Timestamp};

use super::file::SessionFile;
use super::paths;
use crate::home::{Home, SESSIONS};
use crate::watcher::Change;
use crate::{document, lock};

/// The pause after a scan grows with the folder, which keeps a hook's average cost the same at any size.
const PAUSE_PER_FILE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_hours(1);
/// A temporary file this old belongs to a writer that was killed.
const ABANDONED_AFTER: Duration = Duration::from_mins(10);
/// The macOS app may still want a session that we no longer show.
const KEEP_OTHERS_FOR: SignedDuration = SignedDuration::from_hours(24);

/// Removes a session's file if the session is over and nobody is writing to it.
pub fn prune_file(home: &Home, path: &Path, now: Timestamp) {
    let over = || SessionFile::read(path).ok().flatten().filter(|file| can_go(home, file, now));
    if path.parent() == Some(&home.join(SESSIONS))
        && let Some(file) = over()
        && let Some(_turn) = lock::try_turn(home, &paths::lock_name(&file.key))
        && over().is_some()
    {
        super::heard::remember(home, &file);
        let _ = document::remove(path);
    }
}

pub(super) fn can_go(home: &Home, file: &SessionFile, now: Timestamp) -> bool {
    let liveness = file.process.as_ref().map(|process| process.liveness()).unwrap_or_default();
    let is_over = file.session.view(file.key.source(), Evidence { liveness, ..Evidence::default() }, now).is_none();
    if file.is_ours {
        // Without our file, the one that the app's hook leaves behind would bring the session back.
        is_over && !paths::twin_path(home, &file.key).is_some_and(|twin| twin.exists())
    } else {
        is_over && now.duration_since(file.session.updated_at()) >= KEEP_OTHERS_FOR
    }
}

pub(super) fn now_and_then(home: &Home, now: Timestamp) {
    // The lock file's own time says when the next scan is due.
    let Some(schedule) = lock::try_turn(home, "prune") else { return };
    let Ok(system_now) = SystemTime::try_from(now) else { return };
    let due = schedule.metadata().and_then(|metadata| metadata.modified());
    if due.is_ok_and(|due| due.duration_since(system_now).is_ok_and(|wait| wait <= LONGEST_PAUSE)) {
        return;
    }
    let paths: Vec<_> = home.list(SESSIONS).collect();
    let _ = schedule.set_modified(system_now + PAUSE_PER_FILE.saturating_mul(paths.len() as u32).min(LONGEST_PAUSE));
    for path in paths.iter().filter(|path| matches!(Change::in_sessions(path), Some(Change::Session(_)))) {
        prune_file(home, path, now);
    }
    for path in paths.into_iter().chain(home.list("")) {
        // A power cut can leave a session's file empty.
        let is_empty_session = || {
            path.parent() == Some(&home.join(SESSIONS))
                && matches!(Change::in_sessions(&path), Some(Change::Session(_)))
                && path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() == 0)
        };
        let is_leftover =
            path.file_name().is_some_and(|name| is_temporary(&name.to_string_lossy())) || is_empty_session();
        if is_leftover && document::age(&path, now).is_some_and(|age| age > ABANDONED_AFTER) {
            let _ = document::remove(&path);
        }
    }
}
