//! Temporary files, named `NAME.tmp-PROCESS-COUNT`, and the removal of those that a killed writer left.

use std::fs::{self, DirEntry, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use crate::atomic::symlink_target;
use crate::private::open_private;

/// Readers of the home folder, the macOS app among them, skip every name that contains this.
const MARK: &str = ".tmp-";
/// One this old is left over even if some process has its writer's number.
const ABANDONED_AFTER: Duration = Duration::from_mins(10);

pub fn is_temporary(file_name: &str) -> bool {
    file_name.contains(MARK)
}

/// A name that is removed when this is dropped.
pub(crate) struct Temporary {
    path: PathBuf,
    is_renamed: bool,
}

impl Temporary {
    pub fn create_beside(target: &Path) -> io::Result<(Self, File)> {
        static WRITES: AtomicU32 = AtomicU32::new(0);
        loop {
            let mut name = target.as_os_str().to_owned();
            name.push(format!("{MARK}{}-{}", std::process::id(), WRITES.fetch_add(1, Ordering::Relaxed)));
            let path = PathBuf::from(name);
            match open_private(&path, File::options().write(true).create_new(true)) {
                // A process in another container can have the same number.
                Err(error) if error.kind() == ErrorKind::AlreadyExists && path.symlink_metadata().is_ok() => {}
                created => return created.map(|file| (Self { path, is_renamed: false }, file)),
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn rename_to(mut self, target: &Path) -> io::Result<()> {
        crate::rename(&self.path, target)?;
        self.is_renamed = true;
        Ok(())
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        if !self.is_renamed {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Removes what killed writers of this one file left beside it. The folder may be anyone's.
pub fn remove_leftovers_of(file: &Path) {
    let target = symlink_target(file);
    let (Some(folder), Some(name)) = (target.parent(), target.file_name()) else { return };
    let prefix = format!("{}{MARK}", name.display());
    for entry in entries(folder) {
        // Other programs end such a name with the time, which is too large for a count.
        let writer = entry.file_name().to_string_lossy().strip_prefix(&prefix).and_then(|numbers| {
            let (process, count) = numbers.split_once('-')?;
            count.parse::<u16>().ok().and(process.parse().ok())
        });
        if writer.is_some_and(|writer| is_abandoned(&entry, writer)) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Removes the files and folders that killed writers left in a folder of our own.
pub fn remove_leftovers_in(folder: &Path) {
    for entry in entries(folder) {
        let name = entry.file_name();
        let writer =
            name.to_string_lossy().rsplit_once(MARK).and_then(|(_, rest)| rest.split('-').next()?.parse().ok());
        if writer.is_some_and(|writer| is_abandoned(&entry, writer)) {
            let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        }
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn is_abandoned(entry: &DirEntry, writer: i32) -> bool {
    let age = entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|at| at.elapsed().ok());
    has_ended(writer) || age.is_some_and(|age| age > ABANDONED_AFTER)
}

#[cfg(unix)]
fn has_ended(process: i32) -> bool {
    use rustix::process::{Pid, test_kill_process};
    process > 0 && Pid::from_raw(process).is_some_and(|pid| test_kill_process(pid) == Err(rustix::io::Errno::SRCH))
}

#[cfg(not(unix))]
fn has_ended(_process: i32) -> bool {
    false
}
