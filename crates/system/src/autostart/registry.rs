//! A login entry that is a value of the user's `Run` key.

use std::io;
use std::path::{Path, PathBuf};

use codogotchi_files::FileError;
use windows_registry::CURRENT_USER;

const RUN: &str = r"Software\Microsoft\Windows\CurrentVersion\Run";
/// Where Task Manager switches an entry off, with an odd first byte.
const APPROVED: &str = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run";
const NAME: &str = "codogotchi";

pub struct Entry(PathBuf);

impl Entry {
    pub fn of(_user_home: &Path) -> Self {
        Self(format!(r"HKEY_CURRENT_USER\{RUN}\{NAME}").into())
    }

    pub fn location(&self) -> &Path {
        &self.0
    }

    pub fn read(&self) -> Result<Option<String>, FileError> {
        let approval = CURRENT_USER.open(APPROVED).and_then(|key| key.get_value(NAME));
        let is_switched_off = approval.is_ok_and(|bytes| bytes.first().is_some_and(|flags| flags % 2 == 1));
        Ok(CURRENT_USER.open(RUN).and_then(|key| key.get_string(NAME)).ok().filter(|_| !is_switched_off))
    }

    pub fn write(&self, text: &str) -> Result<(), FileError> {
        CURRENT_USER.create(RUN).and_then(|key| key.set_string(NAME, text)).map_err(|error| self.failed(error))?;
        self.remove_from(APPROVED)
    }

    pub fn remove(&self) -> Result<(), FileError> {
        self.remove_from(RUN).and_then(|()| self.remove_from(APPROVED))
    }

    fn remove_from(&self, path: &str) -> Result<(), FileError> {
        if CURRENT_USER.open(path).and_then(|key| key.get_type(NAME)).is_err() {
            return Ok(());
        }
        CURRENT_USER.create(path).and_then(|key| key.remove_value(NAME)).map_err(|error| self.failed(error))
    }

    fn failed(&self, error: impl ToString) -> FileError {
        FileError::new(&self.0, io::Error::other(error.to_string()))
    }
}
