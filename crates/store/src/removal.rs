//! Which files of the home folder uninstalling removes. The folder is shared, so each is chosen by its name.

use std::fs;
use std::path::{Path, PathBuf};

use codogotchi_files::{is_temporary, remove_file};

use crate::document::StoreError;
use crate::home::*;
use crate::sessions::{self, SessionFile};
use crate::set_aside::files_set_aside;
use crate::{link_extras, links};

/// What only a running pet and its hook need.
const WORKING_FILES: [&str; 20] = [
    ACKNOWLEDGEMENTS,
    ALERT_RECORD,
    DISMISSALS,
    JOURNAL,
    OLDER_JOURNAL,
    LIMITS,
    MOD_REPORT,
    TOKENS,
    WELCOME,
    WINDOW,
    WINDOW_LOCK,
    GALLERIES,
    SETTINGS_REQUEST,
    "jumped.json",
    "locks/closed.json",
    "request-socket.json",
    "codogotchi.log",
    "codogotchi.log.1",
    "hook.log",
    "hook.log.1",
];
/// What the user chose or earned.
const USERS_FILES: [&str; 9] = ["pets", "sounds", "agents", "backups", CONFIG, HEALTH, LINKS, GATE, PLACES];
const FOLDERS: [&str; 5] = ["bin", "locks", MIRRORS, REQUESTS, SESSIONS];

/// The files that nobody would miss: the copy of the hook, our sessions and their history, logs and locks.
pub fn working_files(home: &Home) -> Vec<PathBuf> {
    let is_our_session = |path: &PathBuf| SessionFile::read(path).is_ok_and(|file| file.is_some_and(|it| it.is_ours));
    let is_empty_file = |path: &PathBuf| path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() == 0);
    let is_mirror = |path: &PathBuf| {
        let mut prefixes = link_extras::PREFIXES.into_iter().chain([links::MIRROR_PREFIX]);
        prefixes.any(|prefix| name(path).starts_with(prefix)) && name(path).ends_with(".json")
    };
    let is_leftover = |path: &PathBuf| {
        let name = name(path);
        is_temporary(&name)
            && (name.contains(".json.") || name.starts_with("codogotchi-hook") || name.starts_with("new."))
    };
    let mut files = vec![home.hook_binary()];
    files.extend(WORKING_FILES.map(|name| home.join(name)));
    files.extend(sessions::files(home).into_iter().filter(is_our_session));
    files.extend(home.list("locks").chain(home.list(REQUESTS)).filter(is_empty_file));
    files.extend(home.list(MIRRORS).filter(is_mirror));
    files.extend(FOLDERS.into_iter().chain([""]).flat_map(|folder| home.list(folder)).filter(is_leftover));
    existing(files)
}

/// Pets, sounds, agents' specs, settings, health, links and backups.
pub fn users_files(home: &Home) -> Vec<PathBuf> {
    existing(USERS_FILES.into_iter().map(|name| home.join(name)).chain(files_set_aside(home)).collect())
}

/// Removes files and whole folders, and then our folders that are left empty. Of a symlink only the link goes.
pub fn remove(home: &Home, paths: &[PathBuf]) -> Vec<StoreError> {
    let failure = |path: &PathBuf| {
        let removed = match path.symlink_metadata().ok()?.is_dir() {
            true => fs::remove_dir_all(path),
            // On Windows a link to a folder is removed as a folder.
            false => remove_file(path).or_else(|error| fs::remove_dir(path).map_err(|_| error)),
        };
        removed.err().map(|error| StoreError::unwritable(path, error))
    };
    let failures = paths.iter().filter_map(failure).collect();
    for folder in FOLDERS.map(|name| home.join(name)).iter().map(PathBuf::as_path).chain([home.path()]) {
        let _ = fs::remove_dir(folder);
    }
    failures
}

fn existing(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    paths.retain(|path| path.symlink_metadata().is_ok());
    paths.sort();
    paths.dedup();
    paths
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
