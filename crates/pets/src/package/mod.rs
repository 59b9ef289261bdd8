//! Where a pet's files come from: a folder, a zip, a lone sheet, memory or the program itself.

mod archive;
mod contents;
mod in_memory;
mod inventory;
mod lone_sheet;
mod search;
mod single_file;

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use codogotchi_files::read_bounded;

use crate::advice;
use crate::error::{Fault, PetError};
use crate::id::folded;
use crate::image_file::file_type;
use crate::sheets::SheetKind;
pub use archive::Archive;
pub use contents::Contents;
pub use in_memory::InMemory;
pub use inventory::Item;
pub use lone_sheet::LoneSheet;
pub use search::locate;
pub use single_file::SingleFile;

/// In the order in which they are tried.
pub const MANIFEST_NAMES: [&str; 2] = ["pet.json", "avatar.json"];
const PET: Contents = Contents { noun: "pet", manifest_names: &MANIFEST_NAMES, media: "images" };

const BUNDLED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

/// Files are named by relative paths with `/` between their parts.
#[derive(Debug)]
pub enum Package {
    Folder(PathBuf),
    Zip(Archive),
    Sheet(LoneSheet),
    InMemory(InMemory),
    Bundled,
}

impl Package {
    pub fn folder(path: &Path) -> Self {
        Self::Folder(absolute(path))
    }

    /// Its bytes decide what it is, not its name.
    pub fn in_file(file: SingleFile) -> Result<Self, PetError> {
        let start = file.start()?;
        if file_type::is_zip(&start) {
            Archive::open(file, &PET).map(Self::Zip)
        } else if image::guess_format(&start).is_ok() {
            let image_file = file.read_image()?;
            LoneSheet::new(file, &image_file).map(Self::Sheet)
        } else {
            Err(file_type::wrong_type(&file.label, &start, "a zip, a sheet or a picture"))
        }
    }

    /// Of the folder or the file, and absolute.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Folder(folder) => Some(folder),
            Self::Zip(archive) => archive.file.path(),
            Self::Sheet(sheet) => sheet.file.path(),
            Self::InMemory(_) | Self::Bundled => None,
        }
    }

    /// The path that messages show for a file.
    pub fn path_of(&self, name: &str) -> PathBuf {
        match self {
            Self::Folder(folder) => {
                let mut path = folder.clone();
                path.extend(name.split('/'));
                path
            }
            Self::Zip(archive) => archive.path_of(name),
            Self::Sheet(sheet) => sheet.path_of(name),
            Self::InMemory(package) => package.label.join(name),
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
            Self::Sheet(sheet) => sheet.name.clone(),
            Self::InMemory(package) => package.name.clone(),
            Self::Bundled => String::new(),
        }
    }

    /// The name under which a file is stored. Pets made on macOS and Windows get the case wrong unnoticed, and
    /// macOS stores an accent apart from its letter.
    pub fn find(&self, name: &str) -> Option<String> {
        match self {
            Self::Folder(_) if self.path_of(name).symlink_metadata().is_ok() => Some(name.to_owned()),
            Self::Folder(folder) => {
                let mut found = Vec::new();
                for part in name.split('/') {
                    let entries = fs::read_dir(folder.join(found.join("/"))).ok()?.flatten();
                    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
                    let wanted = folded(part);
                    found.push(names.filter(|other| folded(other) == wanted).min()?);
                }
                Some(found.join("/"))
            }
            Self::Zip(archive) => archive.find(name),
            Self::Sheet(sheet) => sheet.sizes().iter().any(|(other, _)| *other == name).then(|| name.to_owned()),
            Self::InMemory(package) => package.files.contains_key(name).then(|| name.to_owned()),
            Self::Bundled => BUNDLED.iter().any(|(other, _)| *other == name).then(|| name.to_owned()),
        }
    }

    pub fn read(&self, name: &str, limit: u64) -> Result<Cow<'static, [u8]>, PetError> {
        match self {
            Self::Folder(_) => Ok(read_bounded(&self.path_of(name), limit)?.into()),
            Self::Zip(archive) => archive.read(name, limit).map(Cow::Owned),
            Self::Sheet(sheet) => sheet.read(name, limit).map(Cow::Owned),
            Self::InMemory(package) => match package.files.get(name) {
                Some(bytes) if bytes.len() as u64 > limit => Err(PetError::too_large(&self.path_of(name), limit)),
                Some(bytes) => Ok(bytes.clone().into()),
                None => Err(PetError::missing(&self.path_of(name))),
            },
            Self::Bundled => match BUNDLED.iter().find(|(other, _)| *other == name) {
                Some((_, bytes)) => Ok(Cow::Borrowed(bytes)),
                None => Err(PetError::missing(&self.path_of(name))),
            },
        }
    }

    pub fn with_manifest_name(self) -> Result<(Self, String), PetError> {
        if let Some(name) = MANIFEST_NAMES.iter().find_map(|name| self.find(name)) {
            return Ok((self, name));
        }
        let remedy = match SheetKind::Codex.find(&self) {
            Some(sheet) => {
                let add = advice::command(&["pet", "add", &advice::argument(&self.path_of(&sheet))]);
                format!("write one, or install the sheet alone with {add}")
            }
            None => "a pet is a folder with a pet.json and its images, or with pictures such as idle.png".to_owned(),
        };
        Err(PetError::new(Fault::Missing, self.path_of(MANIFEST_NAMES[0]), "there is no such file", remedy))
    }
}

pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).map_or_else(|_| path.to_owned(), |path| path.components().collect())
}

pub fn is_left_by_file_manager(name: &str) -> bool {
    name.starts_with("._") || matches!(name, "__MACOSX" | ".DS_Store" | "Thumbs.db" | "desktop.ini")
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A path from a manifest or a zip in its plain form, or why it would not stay inside the pet's folder on some OS.
pub fn inner_path(path: &str) -> Result<String, String> {
    PET.inner_path(path)
}
