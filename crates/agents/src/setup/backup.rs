//! Backups of an agent's file from before we changed it. They lie in our folder, never among the user's dotfiles.

use std::fs;
use std::path::{Path, PathBuf};

use codogotchi_files::{Durability, FileError, json, read_bounded, write_atomic};

use super::SIZE_LIMIT;
use crate::tools::fingerprint;

pub(super) fn folder(our_folder: &Path) -> PathBuf {
    our_folder.join("backups")
}

/// Every file that has had hooks installed from this folder, by the receipts.
pub(super) fn edited_files(our_folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder(our_folder)).into_iter().flatten().flatten().map(|entry| entry.path());
    let receipts = paths.filter(|path| path.extension().is_some_and(|kind| kind == "receipt"));
    let file = |receipt: PathBuf| Some(json::read_object(&receipt, SIZE_LIMIT).ok()?.get("file")?.as_str()?.into());
    let mut files: Vec<PathBuf> = receipts.filter_map(file).collect();
    files.sort();
    files
}

pub(super) struct Backup {
    file: PathBuf,
    /// The start of the name of each of our copies.
    stem: PathBuf,
}

impl Backup {
    pub fn new(our_folder: &Path, file: &Path) -> Self {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let stem = format!("{name}-{:08x}", fingerprint(&[&file.to_string_lossy()]) as u32);
        Self { file: file.to_owned(), stem: folder(our_folder).join(stem) }
    }

    fn path(&self, kind: &str) -> PathBuf {
        let mut path = self.stem.clone().into_os_string();
        path.push(format!(".{kind}"));
        path.into()
    }

    /// Records the file as it is without us: its bytes, or else that it and perhaps its folders are missing.
    pub fn keep_original(&self, bytes: Option<&[u8]>) -> Result<Option<PathBuf>, FileError> {
        let missing = self.file.ancestors().take_while(|path| !path.exists()).count();
        let receipt = serde_json::json!({"file": self.file.to_string_lossy(), "created": missing});
        let copy = bytes.map(|bytes| self.keep("original", bytes)).transpose()?;
        self.keep("receipt", format!("{receipt:#}\n").as_bytes())?;
        Ok(copy)
    }

    /// Copies the file before any later change.
    pub fn keep_previous(&self, bytes: &[u8]) -> Result<PathBuf, FileError> {
        self.keep("previous", bytes)
    }

    fn keep(&self, kind: &str, bytes: &[u8]) -> Result<PathBuf, FileError> {
        let path = self.path(kind);
        write_atomic(&path, bytes, Durability::Synced).map(|()| path)
    }

    /// How much of the path we made: 0 if the file was there, 1 for the file, 2 for its folder too, and so on.
    pub fn created(&self) -> Option<usize> {
        json::read_object(&self.path("receipt"), SIZE_LIMIT).ok()?.get("created")?.as_u64()?.try_into().ok()
    }

    /// The file before the first install, which is empty if there was none.
    pub fn original(&self) -> Option<String> {
        match self.created()? {
            0 => String::from_utf8(read_bounded(&self.path("original"), SIZE_LIMIT).ok()?).ok(),
            _ => Some(String::new()),
        }
    }

    /// Once the file is gone, removes the folders that we made for it if they are empty.
    pub fn remove_created_folders(&self) {
        for folder in self.file.ancestors().take(self.created().unwrap_or(0)).skip(1) {
            let _ = fs::remove_dir(folder);
        }
    }
}
