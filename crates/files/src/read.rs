//! Reads a file with a limit on its size.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use crate::error::{Cause, FileError};

const RETRY_AFTER: Duration = Duration::from_millis(10);
/// Of a read that the system fails.
const ATTEMPTS: u32 = 3;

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

/// Up to `most` bytes of an open file, from `offset` to where it ends now.
pub fn read_part(file: &mut File, offset: u64, most: u64) -> io::Result<Vec<u8>> {
    // A buffer that has to grow costs a system call for each doubling.
    let length = most.min(file.metadata()?.len().saturating_sub(offset));
    let mut bytes = Vec::with_capacity(length as usize);
    file.seek(SeekFrom::Start(offset))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The last `most` bytes of an open file, or all of a shorter one.
pub fn read_end(file: &mut File, most: u64) -> io::Result<Vec<u8>> {
    read_part(file, file.metadata()?.len().saturating_sub(most), most)
}

/// As [`read_bounded`], for a file that is about to be rewritten and that its owner may be saving in place.
///
/// While it fails `is_whole` and changed less than `patience` ago, it is read again, for `patience` at most. So is
/// one that the system fails to read, a few times.
pub fn read_settled(
    path: &Path,
    limit: u64,
    patience: Duration,
    is_whole: impl Fn(&[u8]) -> bool,
) -> Result<Vec<u8>, FileError> {
    let began = Instant::now();
    let is_fresh = || {
        let modified = fs::metadata(path).and_then(|metadata| metadata.modified());
        began.elapsed() < patience && modified.is_ok_and(|at| at.elapsed().unwrap_or_default() < patience)
    };
    let mut retries = 1..ATTEMPTS;
    loop {
        match read_bounded(path, limit) {
            Ok(bytes) if !is_whole(&bytes) && is_fresh() => {}
            Err(error) if error.may_pass() && retries.next().is_some() => {}
            read => return read,
        }
        thread::sleep(RETRY_AFTER);
    }
}
