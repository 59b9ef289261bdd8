//! Finds the package that a path means: the pet may be in a file, or some folders down.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Package, SingleFile, file_name, is_left_by_file_manager};
use crate::error::{Fault, PetError};
use crate::{advice, limits};

/// The package at a path, and the name of its manifest.
pub fn locate(path: &Path) -> Result<(Package, String), PetError> {
    let metadata = path.metadata().map_err(|error| PetError::reading(path, &error))?;
    if metadata.is_dir() {
        return in_folder(path);
    }
    if !metadata.is_file() {
        return Err(PetError::new(Fault::FileType, path, "it is not a regular file", "name a pet's folder or zip"));
    }
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        return Ok((Package::folder(&path.with_file_name(".")), file_name(path)));
    }
    Package::in_file(SingleFile::at(path))?.with_manifest_name()
}

/// The folder's own pet, or else the only one at the least depth, where unzipping leaves it.
fn in_folder(folder: &Path) -> Result<(Package, String), PetError> {
    let no_manifest = match Package::folder(folder).with_manifest_name() {
        Ok(located) => return Ok(located),
        Err(error) => error,
    };
    let mut level = vec![folder.to_owned()];
    let mut entries_left = limits::ENTRIES;
    for _ in 0..limits::DEPTH {
        level = level.iter().flat_map(|parent| subfolders(parent, &mut entries_left)).collect();
        level.sort();
        let has_manifest = |folder: &&PathBuf| Package::folder(folder).with_manifest_name().is_ok();
        match level.iter().filter(has_manifest).collect::<Vec<_>>()[..] {
            [] => {}
            [only] => return Package::folder(only).with_manifest_name(),
            ref several => {
                let add = advice::command(&["pet", "add", &advice::argument(several[0])]);
                let remedy = format!("name the folder of one, as in {add}");
                return Err(PetError::new(Fault::FileType, folder, format!("it holds {} pets", several.len()), remedy));
            }
        }
    }
    Err(no_manifest)
}

/// Not the hidden ones, and none by a symlink.
fn subfolders(parent: &Path, entries_left: &mut usize) -> Vec<PathBuf> {
    let entries: Vec<_> = fs::read_dir(parent).into_iter().flatten().flatten().take(*entries_left).collect();
    *entries_left -= entries.len();
    let folders = entries.iter().filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let is_hidden = |name: &str| name.starts_with('.') || is_left_by_file_manager(name);
    folders.map(fs::DirEntry::path).filter(|folder| !is_hidden(&file_name(folder))).collect()
}
