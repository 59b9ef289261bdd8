//! Writes a file whole or not at all, and creates private folders.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use crate::error::FileError;

/// Readers of the home folder, the macOS app among them, skip every name that contains this.
const TEMPORARY_MARK: &str = ".tmp-";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    /// Survives a killed process, but a power cut may leave it empty. For state that ends with the machine's programs.
    Fleeting,
    /// Survives a killed process, and a power cut on most file systems.
    Fast,
    /// Survives a power cut too. For what a person wrote.
    Synced,
}

pub fn is_temporary(file_name: &str) -> bool {
    file_name.contains(TEMPORARY_MARK)
}

/// Creates a folder and its parents, readable by the user alone.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Replaces a file whole or not at all, creating its folder if need be.
///
/// A symlink stays one, and an existing file keeps its permissions. A new file is private to the user.
pub fn write_atomic(path: &Path, bytes: &[u8], durability: Durability) -> Result<(), FileError> {
    let target = symlink_target(path);
    let temporary = temporary_beside(&target);
    write_and_rename(&temporary, &target, bytes, durability).map_err(|error| {
        let _ = fs::remove_file(&temporary);
        FileError::new(path, error)
    })
}

fn write_and_rename(temporary: &Path, target: &Path, bytes: &[u8], durability: Durability) -> io::Result<()> {
    let mut file = create_private_file(temporary)?;
    file.write_all(bytes)?;
    let existing = fs::metadata(target).ok();
    if let Some(existing) = &existing {
        file.set_permissions(existing.permissions())?;
    }
    if durability == Durability::Synced {
        file.sync_all()?;
    }
    drop(file);
    let replaces_a_file = existing.is_some_and(|existing| existing.is_file());
    if durability == Durability::Fleeting && replaces_a_file && swap(temporary, target) {
        let _ = fs::remove_file(temporary);
        return Ok(());
    }
    crate::rename(temporary, target)
}

fn create_private_file(path: &Path) -> io::Result<File> {
    open_private(path, OpenOptions::new().write(true).truncate(true))
}

/// Opens a file with these options. If it or its folder is missing, that is created for this user alone.
pub fn open_private(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    options.create(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    match (options.open(path), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == io::ErrorKind::NotFound => {
            create_private_folder(folder)?;
            options.open(path)
        }
        (opened, _) => opened,
    }
}

/// Renaming over a file makes ext4 and Btrfs write to the disk at once, which a swap does not.
#[cfg(target_os = "linux")]
fn swap(one: &Path, other: &Path) -> bool {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn swap(_one: &Path, _other: &Path) -> bool {
    false
}

/// Where a chain of symlinks ends, even if nothing is there yet.
fn symlink_target(path: &Path) -> PathBuf {
    const MOST_SYMLINKS: usize = 40;
    let mut target = path.to_owned();
    for _ in 0..MOST_SYMLINKS {
        let Ok(next) = fs::read_link(&target) else { break };
        target = target.parent().unwrap_or(Path::new("")).join(next);
    }
    target
}

fn temporary_beside(target: &Path) -> PathBuf {
    static WRITES: AtomicU32 = AtomicU32::new(0);
    let mut name = target.as_os_str().to_owned();
    name.push(format!("{TEMPORARY_MARK}{}-{}", std::process::id(), WRITES.fetch_add(1, Ordering::Relaxed)));
    name.into()
}
