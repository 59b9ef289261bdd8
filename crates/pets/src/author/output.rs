//! Writes a set of files together: all are on disk before the first takes its name.

use std::fs::{self, File};
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use image::{ImageFormat, RgbaImage};
use tempfile::TempPath;

use crate::error::PetError;

pub type Files = Vec<(PathBuf, Vec<u8>)>;

pub fn write_together(files: &Files) -> Result<Vec<PathBuf>, PetError> {
    let mut temporaries = Vec::new();
    for (path, bytes) in files {
        temporaries.push(write_temporary(path, bytes).map_err(|error| PetError::writing(path, error))?);
    }
    for (temporary, (path, _)) in temporaries.into_iter().zip(files) {
        temporary.persist(path).map_err(|error| PetError::writing(path, error.error))?;
    }
    Ok(files.iter().map(|(path, _)| path.clone()).collect())
}

fn write_temporary(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let folder = path.with_file_name(".");
    fs::create_dir_all(path.parent().unwrap_or(&folder))?;
    // Created like any other file, because these are meant to be shared: a plain temporary one is private.
    let mut file = tempfile::Builder::new().prefix(".tmp-").make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    Ok(file.into_temp_path())
}

/// Both PNG and WebP are written losslessly. `file` is for the message.
pub fn encode(image: &RgbaImage, format: ImageFormat, file: &Path) -> Result<Vec<u8>, PetError> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).map_err(|error| PetError::writing(file, error))?;
    Ok(bytes.into_inner())
}
