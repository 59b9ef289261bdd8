//! Processes, their folders and their locks on Linux, read from `/proc`.

use std::cell::OnceCell;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::Lock;

pub fn pids() -> Vec<u32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

pub fn working_folder(pid: u32) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{pid}/cwd")).ok()
}

/// Looks at other programs' locks, as they stand at its first use. It takes none, which could make theirs fail.
#[derive(Default)]
pub struct FileLocks {
    held: OnceCell<Vec<HeldLock>>,
}

struct HeldLock {
    inode: u64,
    pid: u32,
}

impl FileLocks {
    pub fn state(&self, path: &Path) -> Lock {
        let Ok(file) = path.symlink_metadata() else { return Lock::Free };
        let held = self.held.get_or_init(|| {
            fs::read_to_string("/proc/locks").unwrap_or_default().lines().filter_map(HeldLock::parse).collect()
        });
        // Btrfs and overlays list another device than the file's, so it is the holder's open files that confirm it.
        let has_it_open = |lock: &&HeldLock| match fs::read_dir(format!("/proc/{}/fd", lock.pid)) {
            Ok(open) => {
                open.flatten().flat_map(|it| it.path().read_link()).any(|it| it.file_name() == path.file_name())
            }
            // A process can close itself to inspection.
            Err(error) => error.kind() == std::io::ErrorKind::PermissionDenied,
        };
        let holder = held.iter().filter(|lock| lock.inode == file.ino()).find(has_it_open);
        holder.map_or(Lock::Free, |lock| Lock::Held(Some(lock.pid)))
    }
}

impl HeldLock {
    /// A line is like `3: FLOCK  ADVISORY  WRITE 166 00:2f:282 0 EOF`. That of a waiter has `->` after its number.
    fn parse(line: &str) -> Option<Self> {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [_, "FLOCK", _, _, pid, file, ..] => {
                Some(Self { inode: file.rsplit(':').next()?.parse().ok()?, pid: pid.parse().ok()? })
            }
            _ => None,
        }
    }
}
