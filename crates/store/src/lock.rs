//! Locks that put writers of one file in a queue. The OS releases them when their holder dies.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{io, thread};

use codogotchi_files::open_private;

use crate::home::Home;

/// A holder that changes nothing for this long is taken to be frozen.
const STALL_TIMEOUT: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(3);
const RETRY_AFTER: Duration = Duration::from_millis(2);

/// Waits for the lock on `guarded`, and holds it until the result is dropped.
///
/// `None` means that the lock cannot be had. The caller writes anyway: writes are atomic, so that risks one
/// simultaneous change, where giving up would surely lose this one.
#[must_use]
pub(crate) fn acquire(home: &Home, name: &str, guarded: &Path) -> Option<File> {
    let file = open(&path(home, name)).ok()?;
    let began = Instant::now();
    let (mut version, mut changed_at) = (None, began);
    loop {
        match file.try_lock() {
            Ok(()) => return Some(file),
            Err(TryLockError::WouldBlock) => {}
            Err(TryLockError::Error(_)) => return None,
        }
        let current = fs::metadata(guarded).and_then(|metadata| metadata.modified()).ok();
        if current != version {
            (version, changed_at) = (current, Instant::now());
        }
        if changed_at.elapsed() > STALL_TIMEOUT || began.elapsed() > LONGEST_WAIT {
            return file.try_lock().ok().map(|()| file);
        }
        thread::sleep(RETRY_AFTER);
    }
}

/// The lock, if nobody holds it. For work that can be left for later.
pub(crate) fn try_acquire(home: &Home, name: &str) -> Option<File> {
    open(&path(home, name)).ok().filter(|file| file.try_lock().is_ok())
}

/// It shares the lock for an instant, if nobody holds it.
pub(crate) fn is_held(path: &Path) -> bool {
    path.is_file() && File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

pub(crate) fn path(home: &Home, name: &str) -> PathBuf {
    home.join("locks").join(name)
}

/// Opens a private file without emptying it, creating it and its folder if need be.
pub(crate) fn open(path: &Path) -> io::Result<File> {
    open_with(path, OpenOptions::new())
}

/// As [`open`], on top of these options.
pub(crate) fn open_with(path: &Path, mut options: OpenOptions) -> io::Result<File> {
    // Opening for both reading and writing does not block on a FIFO.
    open_private(path, options.read(true).write(true).truncate(false))
}
