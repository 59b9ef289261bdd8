//! Removes session files that the caller no longer wants, and what killed writers left behind.

use std::path::Path;
use std::time::{Duration, SystemTime};

use codogotchi_files::is_temporary;
use jiff::Timestamp;

use super::file::SessionFile;
use super::{has_session_name, last_events, paths};
use crate::home::{Home, SESSIONS};
use crate::{document, lock};

/// The pause after a scan grows with the folder, which keeps a hook's average cost the same at any size.
const PAUSE_PER_FILE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_hours(1);
/// A temporary file this old belongs to a writer that was killed.
const ABANDONED_AFTER: Duration = Duration::from_mins(10);

/// Removes a session's file if nobody is writing to it and `is_removable` holds, also once it is locked.
///
/// Returns what it held.
pub fn remove_if(home: &Home, path: &Path, is_removable: impl Fn(&SessionFile) -> bool) -> Option<SessionFile> {
    let read_removable = || SessionFile::read(path).ok().flatten().filter(&is_removable);
    if is_in_sessions_folder(home, path)
        && let Some(file) = read_removable()
        && let Some(_lock) = lock::try_acquire(home, &paths::lock_name(&file.key))
        && read_removable().is_some()
    {
        last_events::remember(home, &file);
        return document::remove(path).ok().map(|()| file);
    }
    None
}

/// Offers every session's file to [`remove_if`] and removes abandoned files, unless that was done a moment ago.
pub fn clean_up_if_due(
    home: &Home,
    now: Timestamp,
    is_removable: impl Fn(&SessionFile) -> bool,
    on_removal: impl Fn(&SessionFile),
) {
    // The lock file's own time says when the next scan is due.
    let Some(schedule) = lock::try_acquire(home, "prune") else { return };
    let Ok(system_now) = SystemTime::try_from(now) else { return };
    let due = schedule.metadata().and_then(|metadata| metadata.modified());
    if due.is_ok_and(|due| due.duration_since(system_now).is_ok_and(|wait| wait <= LONGEST_PAUSE)) {
        return;
    }
    let paths: Vec<_> = home.list(SESSIONS).collect();
    let pause = PAUSE_PER_FILE.saturating_mul(paths.len() as u32).min(LONGEST_PAUSE);
    let _ = schedule.set_modified(system_now + pause);
    for path in paths.iter().filter(|path| has_session_name(path)) {
        remove_if(home, path, &is_removable).inspect(&on_removal);
    }
    for path in paths.into_iter().chain(home.list("")) {
        if is_unfinished(home, &path) && document::age(&path, now).is_some_and(|age| age > ABANDONED_AFTER) {
            let _ = document::remove(&path);
        }
    }
}

/// A writer's temporary file, or a session's file that a power cut has left empty.
fn is_unfinished(home: &Home, path: &Path) -> bool {
    if path.file_name().is_some_and(|name| is_temporary(&name.to_string_lossy())) {
        return true;
    }
    is_in_sessions_folder(home, path)
        && has_session_name(path)
        && path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() == 0)
}

fn is_in_sessions_folder(home: &Home, path: &Path) -> bool {
    path.parent() == Some(&home.join(SESSIONS))
}
