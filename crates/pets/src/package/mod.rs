//! Where a pet's files come from: a folder, a zip or the program itself.

mod archive;
mod inventory;

use std::borrow::Cow;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use codogotchi_files::read_bounded;

use crate::error::{Fault, PetError};
pub use archive::Archive;
pub use inventory::Item;

/// In the order in which they are tried.
pub const MANIFEST_NAMES: [&str; 2] = ["pet.json", "avatar.json"];

const BUNDLED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

/// Files are named by relative paths with `/` between their parts.
#[derive(Debug)]
pub enum Package {
    Folder(PathBuf),
    Zip(Archive),
    Bundled,
}

impl Package {
    pub fn folder(path: &Path) -> Self {
        Self::Folder(std::path::absolute(path).map_or_else(|_| path.to_owned(), |path| path.components().collect()))
    }

    pub fn zip(path: &Path) -> Result<Self, PetError> {
        let file = File::open(path).map_err(|error| PetError::reading(path, &error))?;
        Archive::open(file, path).map(Self::Zip)
    }

    /// The path that messages show for a file.
    pub fn path_of(&self, name: &str) -> PathBuf {
        match self {
            Self::Folder(folder) => name.split('/').fold(folder.clone(), |path, part| path.join(part)),
            Self::Zip(archive) => archive.path_of(name),
            Self::Bundled => Path::new("the bundled pet").join(name),
        }
    }

    /// What the pet is called if its manifest has no id.
    pub fn name(&self) -> String {
        match self {
            Self::Folder(folder) => match folder.file_name() {
                Some(name) => name.to_string_lossy().into_owned(),
                None => file_name(&folder.canonicalize().unwrap_or_default()),
            },
            Self::Zip(archive) => archive.name(),
            Self::Bundled => String::new(),
        }
    }

    /// The name under which a file is stored. Pets made on macOS and Windows get the case wrong unnoticed.
    pub fn find(&self, name: &str) -> Option<String> {
        match self {
            Self::Folder(_) if self.path_of(name).symlink_metadata().is_ok() => Some(name.to_owned()),
            Self::Folder(folder) => {
                let mut found = Vec::new();
                for part in name.split('/') {
                    let entries = fs::read_dir(folder.join(found.join("/"))).ok()?.flatten();
                    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
                    found.push(names.filter(|other| other.eq_ignore_ascii_case(part)).min()?);
                }
                Some(found.join("/"))
            }
            Self::Zip(archive) => archive.find(name),
            Self::Bundled => BUNDLED.iter().any(|(other, _)| *other == name).then(|| name.to_owned()),
        }
    }

    pub fn read(&self, name: &str, limit: u64) -> Result<Cow<'static, [u8]>, PetError> {
        match self {
            Self::Folder(_) => Ok(read_bounded(&self.path_of(name), limit)?.into()),
            Self::Zip(archive) => archive.read(name, limit).map(Cow::Owned),
            Self::Bundled => match BUNDLED.iter().find(|(other, _)| *other == name) {
                Some((_, bytes)) => Ok(Cow::Borrowed(bytes)),
                None => Err(PetError::missing(&self.path_of(name))),
            },
        }
    }

    pub fn manifest_name(&self) -> Result<String, PetError> {
        MANIFEST_NAMES.iter().find_map(|name| self.find(name)).ok_or_else(|| {
            let remedy = "a pet is a folder with a pet.json and its images";
            PetError::new(Fault::Missing, self.path_of(MANIFEST_NAMES[0]), "there is no such file", remedy)
        })
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A path from a manifest or a zip in its plain form, or why it would not stay inside the pet's folder on some OS.
pub fn inner_path(path: &str) -> Result<String, &'static str> {
    if path.starts_with(['/', '\\']) || matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic()) {
        return Err("is an absolute path");
    }
    let parts: Vec<_> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    // Windows drops the spaces at the end of a name.
    if parts.iter().any(|part| part.trim_end() == ".." || (cfg!(windows) && part.contains(':'))) {
        return Err("leaves the pet's folder");
    }
    Ok(parts.join("/"))
}
