//! Reads a file with a limit on its size.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use crate::error::{Cause, FileError};

/// Reads a regular file of at most `limit` bytes.
pub fn read_bounded(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let read = || {
        // Asked before opening, because opening a FIFO blocks.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(Cause::NotAFile);
        }
        if metadata.len() > limit {
            return Err(Cause::TooLarge { limit });
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        crate::in_use::when_free(|| File::open(path))?.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit { Err(Cause::TooLarge { limit }) } else { Ok(bytes) }
    };
    read().map_err(|cause| FileError::new(path, cause))
}
