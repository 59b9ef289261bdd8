//! Reading and rewriting one session's file under its lock.

use std::fs::File;
use std::path::PathBuf;

use codogotchi_files::json::Object;
use jiff::Timestamp;

use super::{SessionFile, SessionKey, last_events, paths};
use crate::document::{self, StoreError};
use crate::home::Home;
use crate::lock;

/// A session that other writers wait for until it is saved, removed or dropped.
pub struct LockedSession<'a> {
    pub file: SessionFile,
    home: &'a Home,
    path: PathBuf,
    /// All that the file held, so that keys we do not know are kept. `None` if there was no file.
    stored: Option<Object>,
    _lock: Option<File>,
}

impl<'a> LockedSession<'a> {
    /// Waits for the lock and reads the session. One that has no readable file begins at `now`.
    pub fn open(home: &'a Home, key: &SessionKey, now: Timestamp) -> Result<Self, StoreError> {
        let path = paths::path(home, key);
        let lock = lock::acquire(home, &paths::lock_name(key), &path);
        let known = document::read_to_replace(&path, |object| Ok((SessionFile::parse(&path, &object)?, object)))?;
        let (file, stored) = match known {
            Some((file, object)) => (SessionFile { key: key.clone(), ..file }, Some(object)),
            None => (SessionFile::new(key.clone(), now), None),
        };
        Ok(Self { file, home, path, stored, _lock: lock })
    }

    pub fn is_new(&self) -> bool {
        self.stored.is_none()
    }

    pub fn save(self) -> Result<(), StoreError> {
        self.file.write(&self.path, self.stored.unwrap_or_default())
    }

    pub fn remove(self) -> Result<(), StoreError> {
        last_events::remember(self.home, &self.file);
        document::remove(&self.path)
    }
}
