//! Appending to a log file of bounded size.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use crate::lock;

/// A file this large becomes `.1`, in place of the one before.
const FILE_LIMIT: u64 = 256 << 10;

/// Opens the file for each line, since the folder may have been replaced. A folder that is gone stays gone.
pub fn append(path: &Path, line: &str) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => return Ok(()),
        Ok(metadata) if metadata.len() >= FILE_LIMIT => fs::rename(path, path.with_added_extension("1"))?,
        Err(error) if !path.parent().is_some_and(Path::is_dir) => return Err(error),
        _ => {}
    }
    // Several hooks can write at once, and only in this mode does none overwrite another's line.
    let mut options = OpenOptions::new();
    options.append(true);
    lock::open_with(path, options)?.write_all(line.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_stays_bounded_and_keeps_the_newest_lines() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log");
        for number in 0..2000 {
            append(&path, &format!("{number:999}\n")).unwrap();
        }
        let sizes: Vec<_> =
            fs::read_dir(&folder).unwrap().map(|file| file.unwrap().metadata().unwrap().len()).collect();
        assert!(sizes.len() == 2 && sizes.iter().all(|&size| size < FILE_LIMIT + 1000), "{sizes:?}");
        assert!(fs::read_to_string(path).unwrap().ends_with(" 1999\n"));
    }
}
