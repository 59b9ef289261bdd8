//! The one file that holds a zipped pet or a lone sheet.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use crate::error::PetError;
use crate::image_file::ImageFile;
use crate::limits;

#[derive(Debug)]
pub struct SingleFile {
    /// Its path or URL, for messages.
    pub label: PathBuf,
    place: Place,
}

#[derive(Debug)]
enum Place {
    /// Opened for each read: a library may hold more zips than a process may keep open.
    Path(PathBuf),
    /// It has no name.
    Download(File),
}

impl SingleFile {
    pub fn at(path: &Path) -> Self {
        Self { label: path.to_owned(), place: Place::Path(super::absolute(path)) }
    }

    pub fn downloaded(file: File, label: PathBuf) -> Self {
        Self { label, place: Place::Download(file) }
    }

    /// Absolute.
    pub fn path(&self) -> Option<&Path> {
        match &self.place {
            Place::Path(path) => Some(path),
            Place::Download(_) => None,
        }
    }

    /// At its start, if it is no larger than `limit`.
    pub fn open(&self, limit: u64) -> Result<File, PetError> {
        let opened = match &self.place {
            Place::Path(path) => File::open(path),
            Place::Download(file) => file.try_clone().and_then(|mut file| file.rewind().map(|()| file)),
        };
        match opened.and_then(|file| Ok((file.metadata()?.len(), file))) {
            Ok((size, _)) if size > limit => Err(PetError::too_large(&self.label, limit)),
            Ok((_, file)) => Ok(file),
            Err(error) => Err(PetError::reading(&self.label, &error)),
        }
    }

    /// Enough to say what kind of file it is.
    pub fn start(&self) -> Result<Vec<u8>, PetError> {
        self.read_from(self.open(u64::MAX)?.take(512))
    }

    pub fn read(&self, limit: u64) -> Result<Vec<u8>, PetError> {
        self.read_from(self.open(limit)?.take(limit))
    }

    pub fn read_image(&self) -> Result<ImageFile, PetError> {
        ImageFile::new(self.label.clone(), self.read(limits::FILE_BYTES)?.into())
    }

    fn read_from(&self, mut reader: impl Read) -> Result<Vec<u8>, PetError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).map_err(|error| PetError::reading(&self.label, &error))?;
        Ok(bytes)
    }
}
