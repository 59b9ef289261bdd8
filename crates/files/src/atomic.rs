//! Writes a file whole or not at all.

use std::fs::{self, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::{Cause, FileError};
use crate::read::read_bounded;
use crate::temporary::{Temporary, remove_leftovers_of};
use crate::{in_place, owner};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    /// Survives a killed process, but a power cut may leave it empty. For state that ends with the machine's programs.
    Fleeting,
    /// Survives a killed process, and a power cut on most file systems.
    Fast,
    /// Survives a power cut too. For text that a person wrote, so it also keeps the file's hard links.
    Synced,
}

/// What a file must hold if it is to be replaced.
#[derive(Clone, Copy)]
pub(crate) enum Expected<'a> {
    Anything,
    NoFile,
    Bytes(&'a [u8]),
}

impl Expected<'_> {
    pub fn holds_of(self, path: &Path) -> Result<bool, Cause> {
        match self {
            Self::Anything => Ok(true),
            Self::NoFile => Ok(!path.try_exists()?),
            Self::Bytes(expected) => match read_bounded(path, expected.len() as u64) {
                Ok(bytes) => Ok(bytes == expected),
                Err(FileError { cause: Cause::TooLarge { .. }, .. }) => Ok(false),
                Err(error) if error.is_not_found() => Ok(false),
                Err(error) => Err(error.cause),
            },
        }
    }
}

/// Replaces a file whole or not at all, creating its folder if need be.
///
/// A symlink stays one, and an existing file keeps its permissions and owner. A new file is private to the user.
pub fn write_atomic(path: &Path, bytes: &[u8], durability: Durability) -> Result<(), FileError> {
    replace(path, Expected::Anything, bytes, durability).map(drop).map_err(|cause| FileError::new(path, cause))
}

/// As [`write_atomic`] with [`Durability::Synced`], for a file that another program may be saving too.
///
/// `before` is what it held when it was read, or `None` if it was missing. If it holds anything else at the last
/// moment, it is left so and the result is false.
pub fn write_if_unchanged(path: &Path, before: Option<&[u8]>, bytes: &[u8]) -> Result<bool, FileError> {
    let expected = before.map_or(Expected::NoFile, Expected::Bytes);
    replace(path, expected, bytes, Durability::Synced).map_err(|cause| FileError::new(path, cause))
}

/// Deletes a file, but not a symlink to it, unless it no longer holds `before`. Returns whether it did.
pub fn remove_if_unchanged(path: &Path, before: &[u8]) -> Result<bool, FileError> {
    let target = symlink_target(path);
    let remove = || -> Result<bool, Cause> {
        let is_unchanged = Expected::Bytes(before).holds_of(&target)?;
        if is_unchanged {
            crate::remove_file(&target)?;
        }
        Ok(is_unchanged)
    };
    remove().map_err(|cause| FileError::new(path, cause))
}

fn replace(path: &Path, expected: Expected, bytes: &[u8], durability: Durability) -> Result<bool, Cause> {
    let target = symlink_target(path);
    let is_synced = durability == Durability::Synced;
    if is_synced {
        remove_leftovers_of(&target);
    }
    let existing = fs::metadata(&target).ok().filter(Metadata::is_file);
    if is_synced && existing.as_ref().is_some_and(|existing| in_place::has_other_names(&target, existing)) {
        return in_place::write(&target, expected, bytes);
    }

    let (temporary, mut file) = Temporary::create_beside(&target)?;
    if let Some(existing) = &existing {
        if owner::copy(existing, &file).is_err() && is_synced {
            return in_place::write(&target, expected, bytes);
        }
        file.set_permissions(existing.permissions())?;
    }
    file.write_all(bytes)?;
    if is_synced {
        file.sync_all()?;
    }
    drop(file);

    // Renaming over a file makes ext4 and Btrfs write to the disk at once, which a swap does not.
    if durability == Durability::Fleeting && existing.is_some() && swap(temporary.path(), &target) {
        return Ok(true);
    }
    match put_in_place(temporary, &target, expected, bytes) {
        // A file that is mounted into a container cannot be renamed over.
        Err(Cause::Io(error)) if is_synced && error.kind() == io::ErrorKind::ResourceBusy => {
            in_place::write(&target, expected, bytes)
        }
        outcome => outcome,
    }
}

/// Looks at the target one last time, and gives its name to the new file, which holds `bytes`.
fn put_in_place(new: Temporary, target: &Path, expected: Expected, bytes: &[u8]) -> Result<bool, Cause> {
    if !expected.holds_of(target)? {
        return Ok(false);
    }
    match expected {
        // After a swap the old file is still there to show a save that came between the look and the swap.
        Expected::Bytes(_) if swap(new.path(), target) => {
            if expected.holds_of(new.path()).unwrap_or(true) {
                return Ok(true);
            }
            // That save goes back, unless a still later one has replaced ours.
            if Expected::Bytes(bytes).holds_of(target).unwrap_or(true) {
                new.rename_to(target)?;
            }
            Ok(false)
        }
        Expected::NoFile => match rename_unless_taken(new.path(), target) {
            Ok(()) => Ok(true),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
            Err(_) => Ok(new.rename_to(target).map(|()| true)?),
        },
        _ => Ok(new.rename_to(target).map(|()| true)?),
    }
}

/// False where the system or the file system cannot.
#[cfg(target_os = "linux")]
fn swap(one: &Path, other: &Path) -> bool {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn swap(_one: &Path, _other: &Path) -> bool {
    false
}

#[cfg(target_os = "linux")]
fn rename_unless_taken(from: &Path, to: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE)?)
}

#[cfg(not(target_os = "linux"))]
fn rename_unless_taken(_from: &Path, _to: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Where a chain of symlinks ends, even if nothing is there yet.
pub(crate) fn symlink_target(path: &Path) -> PathBuf {
    const MOST_SYMLINKS: usize = 40;
    let mut target = path.to_owned();
    for _ in 0..MOST_SYMLINKS {
        let Ok(next) = fs::read_link(&target) else { break };
        target = target.parent().unwrap_or(Path::new("")).join(next);
    }
    target
}
