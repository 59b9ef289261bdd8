//! A login entry that is a file: macOS's launch agent, or everyone else's desktop entry.

use std::path::{Path, PathBuf};
use std::{env, fs};

use codogotchi_files::{Durability, FileError, read_bounded, write_atomic};

use super::entry::MARK;

const SIZE_LIMIT: u64 = 1 << 20;

pub struct Entry(PathBuf);

impl Entry {
    pub fn of(user_home: &Path) -> Self {
        if cfg!(target_os = "macos") {
            return Self(user_home.join("Library/LaunchAgents/codogotchi.plist"));
        }
        let chosen = env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
        Self(chosen.unwrap_or_else(|| user_home.join(".config")).join("autostart/codogotchi.desktop"))
    }

    #[cfg(test)]
    pub fn at(path: PathBuf) -> Self {
        Self(path)
    }

    pub fn location(&self) -> &Path {
        &self.0
    }

    pub fn read(&self) -> Result<Option<String>, FileError> {
        match read_bounded(&self.0, SIZE_LIMIT) {
            Err(error) if error.is_not_found() => Ok(None),
            read => read.map(|bytes| Some(String::from_utf8_lossy(&bytes).into_owned())),
        }
    }

    pub fn write(&self, text: &str) -> Result<(), FileError> {
        if self.read()?.is_some_and(|earlier| !earlier.contains(MARK)) {
            self.remove()?;
        }
        write_atomic(&self.0, text.as_bytes(), Durability::Synced)
    }

    /// A file that we did not write moves aside, to a name that no system starts.
    pub fn remove(&self) -> Result<(), FileError> {
        let removed = match self.read()? {
            None => Ok(()),
            Some(text) if text.contains(MARK) => fs::remove_file(&self.0),
            Some(_) => fs::rename(&self.0, self.free_backup_path()),
        };
        removed.map_err(|error| FileError::new(&self.0, error))
    }

    fn free_backup_path(&self) -> PathBuf {
        let (mut path, mut number) = (self.0.with_added_extension("bak"), 1);
        while path.symlink_metadata().is_ok() {
            number += 1;
            path = self.0.with_added_extension(format!("bak-{number}"));
        }
        path
    }
}
