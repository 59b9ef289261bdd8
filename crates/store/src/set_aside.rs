//! `NAME.unreadable-N`: what a file held that could not be read whole, kept from before it was replaced.

use std::path::{Path, PathBuf};

use codogotchi_files::{Durability, rename, write_atomic};

use crate::document::StoreError;
use crate::home::{Home, SESSIONS};

const MARK: &str = "unreadable-";
/// Of one file. Beyond this the last is replaced.
const MOST_COPIES: usize = 9;

pub(crate) fn move_away(path: &Path) -> Result<(), StoreError> {
    let copy = free_name(path);
    rename(path, &copy).map_err(|error| StoreError::unwritable(path, error))?;
    log::warn!("{} could not be read; it is kept as {}", path.display(), copy.display());
    Ok(())
}

pub(crate) fn keep_copy(path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
    let copy = free_name(path);
    write_atomic(&copy, bytes, Durability::Fast).map_err(StoreError::Unwritable)?;
    log::warn!("a part of {} could not be read; the file as it was is kept as {}", path.display(), copy.display());
    Ok(())
}

fn free_name(path: &Path) -> PathBuf {
    let copy = |number| path.with_added_extension(format!("{MARK}{number}"));
    (1..MOST_COPIES).map(copy).find(|copy| copy.symlink_metadata().is_err()).unwrap_or_else(|| copy(MOST_COPIES))
}

/// Every such copy, in the order of their names.
pub fn files_set_aside(home: &Home) -> Vec<PathBuf> {
    let is_copy = |path: &PathBuf| path.extension().is_some_and(|it| it.to_string_lossy().starts_with(MARK));
    let mut copies: Vec<_> = home.list("").chain(home.list(SESSIONS)).filter(is_copy).collect();
    copies.sort();
    copies
}
