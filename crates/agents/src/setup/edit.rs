//! A planned edit of one agent's file: its diff, and the write that makes it.

use std::io;
use std::path::{Path, PathBuf};

use codogotchi_files::{FileError, plain_text, remove_if_unchanged, write_if_unchanged};
use codogotchi_specs::Agent;
use similar::TextDiff;

use super::backup::Backup;
use super::current_file::CurrentFile;
use super::version::KnownVersion;
use super::{SetupError, shown};

pub struct SettingsEdit {
    pub(super) agent: Agent,
    pub(super) goal: Goal,
    pub(super) before: CurrentFile,
    /// `None` if there is to be no file.
    pub(super) after: Option<String>,
    /// The file has nothing of ours yet.
    pub(super) is_first_install: bool,
    pub(super) notes: Vec<&'static str>,
}

/// With the agent, all that is needed to plan an edit again.
#[derive(Clone)]
pub(super) enum Goal {
    Install(Option<KnownVersion>),
    Uninstall,
    /// Only the entry for requests is added or removed.
    RequestHooks,
}

impl SettingsEdit {
    pub fn agent(&self) -> Agent {
        self.agent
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

    /// Returns where the file was copied first. One that is no longer as it was planned for is left alone.
    pub(super) fn write(&self, backup: &Backup) -> Result<Option<PathBuf>, SetupError> {
        if self.is_empty() {
            return Ok(None);
        }
        let path = self.file();
        // Replacing it would succeed, but whoever made it read-only meant it.
        if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Err(SetupError::Unwritable(FileError::new(path, io::Error::other("it is read-only"))));
        }
        let before = self.before.contents.as_deref().map(str::as_bytes);
        let copy = match self.is_first_install {
            true => backup.keep_original(before),
            false => before.map(|bytes| backup.keep_previous(bytes)).transpose(),
        };
        let copy = copy.map_err(SetupError::Unwritable)?;
        let is_done = match &self.after {
            Some(text) => write_if_unchanged(path, before, text.as_bytes()),
            None => remove_if_unchanged(path, before.unwrap_or_default()),
        };
        if !is_done.map_err(SetupError::Unwritable)? {
            return Err(SetupError::ChangedMeanwhile(path.to_owned()));
        }
        if self.after.is_none() {
            backup.remove_created_folders();
        }
        Ok(copy)
    }
}
