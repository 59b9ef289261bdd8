//! Finding a program as a shell would.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

const SUFFIXES: &[&str] = if cfg!(windows) { &[".exe", ".cmd", ".bat"] } else { &[""] };

/// The first program of this name in the absolute folders of a `PATH` value.
pub fn find_program(name: &str, search_path: &OsStr) -> Option<PathBuf> {
    env::split_paths(search_path)
        .filter(|folder| folder.is_absolute())
        .flat_map(|folder| SUFFIXES.iter().map(move |suffix| folder.join(format!("{name}{suffix}"))))
        .find(|path| is_program(path))
}

pub(crate) fn is_program(path: &Path) -> bool {
    let Ok(metadata) = path.metadata() else { return false };
    #[cfg(unix)]
    if std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 == 0 {
        return false;
    }
    metadata.is_file()
}
