//! Rewrites a text file where it is, for one that a rename would cut off from its hard links, owner or mount.

use std::fs::{File, Metadata};
use std::io::{Seek, Write};
use std::path::Path;

use crate::atomic::Expected;
use crate::error::Cause;

/// Returns false, having written nothing, if the file is not as expected.
///
/// Between its steps the file is the old text or the new, followed by blank lines, so a kill or a full disk leaves
/// one that parses.
pub fn write(path: &Path, expected: Expected, bytes: &[u8]) -> Result<bool, Cause> {
    let mut file = File::options().write(true).open(path)?;
    if !expected.holds_of(path)? {
        return Ok(false);
    }
    let old_length = file.seek(std::io::SeekFrom::End(0))?;
    let mut padded = bytes.to_vec();
    padded.resize(bytes.len().max(old_length as usize), b'\n');
    // Takes the room that the new text needs before any of the old is lost.
    if let Err(error) = file.write_all(&vec![b'\n'; padded.len() - old_length as usize]) {
        let _ = file.set_len(old_length);
        return Err(error.into());
    }
    file.rewind()?;
    file.write_all(&padded)?;
    if padded.len() > bytes.len() {
        file.set_len(bytes.len() as u64)?;
    }
    file.sync_all()?;
    Ok(true)
}

#[cfg(unix)]
pub fn has_other_names(_path: &Path, metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 1
}

#[cfg(windows)]
pub fn has_other_names(path: &Path, _metadata: &Metadata) -> bool {
    File::open(path).and_then(|file| winapi_util::file::information(&file)).is_ok_and(|it| it.number_of_links() > 1)
}
