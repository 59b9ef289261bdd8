//! A planned edit of one agent's file: its diff, and the write that makes it.

use std::io;
use std::path::{Path, PathBuf};

use codogotchi_files::{Durability, FileError, plain_text, write_atomic};
use similar::TextDiff;

use super::backup::Backup;
use super::{CurrentFile, SetupError, shown};

pub struct SettingsEdit {
    before: CurrentFile,
    /// `None` if there is to be no file.
    after: Option<String>,
    purpose: Purpose,
    notes: Vec<&'static str>,
}

#[derive(PartialEq, Eq)]
enum Purpose {
    FirstInstall,
    Reinstall,
    Uninstall,
}

impl SettingsEdit {
    pub(super) fn install(before: CurrentFile, after: String, is_first: bool, notes: Vec<&'static str>) -> Self {
        let purpose = if is_first { Purpose::FirstInstall } else { Purpose::Reinstall };
        Self { before, after: Some(after), purpose, notes }
    }

    pub(super) fn uninstall(before: CurrentFile, after: Option<String>) -> Self {
        Self { before, after, purpose: Purpose::Uninstall, notes: Vec::new() }
    }

    pub fn file(&self) -> &Path {
        &self.before.path
    }

    /// Whether the file is already as it should be.
    pub fn is_empty(&self) -> bool {
        self.before.contents == self.after
    }

    /// What is left for the user to do.
    pub fn notes(&self) -> &[&'static str] {
        &self.notes
    }

    /// A unified diff that is safe to print in a terminal.
    pub fn diff(&self) -> String {
        let [old, new] = [&self.before.contents, &self.after].map(|text| text.as_deref());
        let [old_name, new_name] = [old, new].map(|text| text.map_or("/dev/null".to_owned(), |_| shown(self.file())));
        let diff = TextDiff::from_lines(old.unwrap_or_default(), new.unwrap_or_default());
        let text = diff.unified_diff().header(&old_name, &new_name).to_string();
        text.lines().map(|line| line.split('\t').map(plain_text).collect::<Vec<_>>().join("\t") + "\n").collect()
    }

    pub(super) fn needs_hook(&self) -> bool {
        self.purpose != Purpose::Uninstall
    }

    pub(super) fn write(&self, backup: &Backup) -> Result<Option<PathBuf>, SetupError> {
        if self.is_empty() {
            return Ok(None);
        }
        let path = self.file();
        // Replacing it would succeed, but whoever made it read-only meant it.
        if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Err(SetupError::Unwritable(FileError::new(path, io::Error::other("it is read-only"))));
        }
        let bytes = self.before.contents.as_deref().map(str::as_bytes);
        let copy = match self.purpose {
            Purpose::FirstInstall => backup.keep_original(bytes),
            _ => bytes.map(|bytes| backup.keep_previous(bytes)).transpose(),
        };
        let copy = copy.map_err(SetupError::Unwritable)?;
        // Agents write their settings too.
        if CurrentFile::read(path.to_owned())?.contents != self.before.contents {
            return Err(SetupError::ChangedMeanwhile(path.to_owned()));
        }
        match &self.after {
            Some(text) => write_atomic(path, text.as_bytes(), Durability::Synced),
            None => backup.delete_file(),
        }
        .map_err(SetupError::Unwritable)?;
        Ok(copy)
    }
}
