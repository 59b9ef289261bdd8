//! The lock that allows one window, and what that window tells other commands about itself.

use std::fs::{File, Metadata, TryLockError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{io, process, thread};

use codogotchi_core::situation::Mood;
use codogotchi_files::create_private_folder;
use codogotchi_process::ProcessId;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::document::{self, SIZE_LIMIT, StoreError};
use crate::home::{Home, REQUESTS, WINDOW, WINDOW_LOCK};
use crate::requests::{self, Request};
use crate::{lock, reading};

const ATTEMPTS: u32 = 200;
const RETRY_AFTER: Duration = Duration::from_millis(5);
/// On a full disk the window cannot say who it is. The lock file's time, which needs no room, then says how far it
/// has come. These are times in 2001, which every file system can hold.
const MARK_STARTING: Duration = Duration::from_secs(1_000_000_000);
const MARK_DRAWN: Duration = Duration::from_secs(1_000_000_010);

/// What only the window knows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct WindowReport {
    /// An id or an absolute folder.
    pub pet: String,
    pub mood: Mood,
}

/// A running window, as others see it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Window {
    /// Requests are addressed to this, so that none reaches a later window.
    pub(crate) token: String,
    pub process: Option<ProcessId>,
    pub report: Option<WindowReport>,
}

impl Window {
    /// `None` if no window runs, or it has not yet said who it is. Of one that cannot say, nothing is known.
    pub fn find(home: &Home) -> Option<Self> {
        let unknown = || mark(home).map(|_| Self::default());
        Self::last_known(home).or_else(unknown).filter(|_| Instance::is_running(home))
    }

    /// Whether a window runs and has drawn its first frame.
    pub fn is_on_screen(home: &Home) -> bool {
        Self::find(home).is_some_and(|window| window.report.is_some() || mark(home) == Some(MARK_DRAWN))
    }

    /// Whether it runs, but could not write who it is and what it shows.
    pub fn is_unknown(&self) -> bool {
        self.token.is_empty()
    }

    fn last_known(home: &Home) -> Option<Self> {
        reading::read(&home.join(WINDOW), SIZE_LIMIT, reading::fitting).ok()??.contents
    }
}

/// The right to be the window, held until this is dropped or the process ends.
#[derive(Debug)]
pub struct Instance {
    home: Home,
    lock: File,
    window: Window,
}

impl Instance {
    /// `None` if another window runs.
    pub fn acquire(home: &Home) -> Result<Option<Self>, StoreError> {
        let Some(lock) = take_lock(home)? else { return Ok(None) };
        let token = format!("{}-{}", process::id(), Timestamp::now().as_microsecond());
        let window = Window { token, process: ProcessId::current(), report: None };
        let instance = Self { home: home.clone(), lock, window };
        instance.set_mark(None);
        // Whatever waits was meant for an earlier window.
        instance.take_requests();
        // Now, because on a full disk `stop` could not make it.
        let _ = create_private_folder(&home.join(REQUESTS));
        instance.publish();
        Ok(Some(instance))
    }

    pub fn is_running(home: &Home) -> bool {
        lock::is_held(&home.join(WINDOW_LOCK))
    }

    pub fn report(&mut self, report: &WindowReport) {
        if self.window.report.as_ref() != Some(report) {
            self.window.report = Some(report.clone());
            if self.home.path().is_dir() {
                self.publish();
            }
        }
    }

    /// Removes and returns the requests for this window, oldest first.
    pub fn take_requests(&self) -> Vec<Request> {
        self.take_timed_requests().into_iter().map(|(request, _)| request).collect()
    }

    /// The same, each with the moment at which it ends by itself.
    pub fn take_timed_requests(&self) -> Vec<(Request, Option<jiff::Timestamp>)> {
        requests::take(&self.home, &self.window.token)
    }

    /// Takes the lock again if its file was replaced. Returns false if another window has taken it since.
    pub fn renew(&mut self) -> bool {
        // A folder that the user removed stays removed.
        if !self.home.path().is_dir() {
            return true;
        }
        let known = Window::last_known(&self.home);
        match take_lock(&self.home) {
            Ok(Some(lock)) => self.lock = lock,
            Ok(None) if known.as_ref().is_some_and(|window| window.token != self.window.token) => return false,
            Ok(None) => {}
            Err(error) => log::warn!("{error}"),
        }
        if known.as_ref() != Some(&self.window) {
            self.publish();
        }
        true
    }

    fn publish(&self) {
        let Err(error) = self.home.save(WINDOW, &self.window) else { return self.set_mark(None) };
        let progress = if self.window.report.is_some() { MARK_DRAWN } else { MARK_STARTING };
        if mark(&self.home) != Some(progress) {
            log::warn!("{error}");
        }
        // What it holds is no longer true.
        let _ = document::remove(&self.home.join(WINDOW));
        self.set_mark(Some(progress));
    }

    /// Only if it differs, since each change wakes whoever watches the folder.
    fn set_mark(&self, wanted: Option<Duration>) {
        if mark_of(self.lock.metadata()) != wanted {
            let _ = self.lock.set_modified(wanted.map_or_else(SystemTime::now, |mark| UNIX_EPOCH + mark));
        }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if Window::last_known(&self.home).is_some_and(|window| window.token == self.window.token) {
            let _ = document::remove(&self.home.join(WINDOW));
        }
        self.set_mark(None);
        // A child between its fork and its exec would otherwise hold the lock a little longer.
        let _ = self.lock.unlock();
    }
}

fn mark(home: &Home) -> Option<Duration> {
    mark_of(home.join(WINDOW_LOCK).metadata())
}

fn mark_of(lock: io::Result<Metadata>) -> Option<Duration> {
    let time = lock.ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    [MARK_STARTING, MARK_DRAWN].contains(&time).then_some(time)
}

fn take_lock(home: &Home) -> Result<Option<File>, StoreError> {
    let path = home.join(WINDOW_LOCK);
    let file = lock::open(&path).map_err(|error| StoreError::unwritable(&path, error))?;
    for _ in 0..ATTEMPTS {
        match file.try_lock() {
            Ok(()) => return Ok(Some(file)),
            Err(TryLockError::Error(error)) => return Err(StoreError::unwritable(&path, error)),
            Err(TryLockError::WouldBlock) if Instance::is_running(home) => break,
            // `is_running` in another process shares the lock for an instant.
            Err(TryLockError::WouldBlock) => thread::sleep(RETRY_AFTER),
        }
    }
    Ok(None)
}
