//! Processes and their locks on Windows.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use windows_sys::Win32::Foundation::{ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION};

use super::Lock;

pub fn pids() -> Vec<u32> {
    crate::os::pids_with_parents().into_iter().map(|(pid, _)| pid).collect()
}

pub fn working_folder(_pid: u32) -> Option<PathBuf> {
    None
}

pub fn may_read_terminal(_pid: u32) -> bool {
    true
}

pub fn is_unchanged_fork(_pid: u32) -> bool {
    false
}

pub fn local_ports(_pid: u32) -> Vec<u16> {
    Vec::new()
}

/// Looks at other programs' locks. It takes none, which could make theirs fail.
#[derive(Default)]
#[non_exhaustive]
pub struct FileLocks {}

impl FileLocks {
    /// A lock here makes others' reads fail.
    pub fn state(&self, path: &Path) -> Lock {
        let read = File::open(path).and_then(|mut file| file.read(&mut [0]));
        match read.err().and_then(|error| error.raw_os_error()).map(|code| code as u32) {
            Some(ERROR_LOCK_VIOLATION | ERROR_SHARING_VIOLATION) => Lock::Held(None),
            _ => Lock::Free,
        }
    }
}
