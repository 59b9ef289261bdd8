//! What lies in one of a library's folders: a pet's own folder, or a zip or a sheet that was dropped there.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use image::ImageFormat;

use super::Origin;
use crate::error::PetError;
use crate::id;
use crate::package::{Package, file_name};
use crate::pet::Pet;

pub(crate) struct LibraryEntry {
    pub id: String,
    pub origin: Origin,
    /// The folder or the file. The pet's own folder may be further down, and the bundled pet has none.
    pub path: Option<PathBuf>,
    /// A file is read where it lies, and never changed.
    pub is_file: bool,
    pub pet: Result<Pet, PetError>,
}

impl LibraryEntry {
    pub fn bundled() -> Self {
        let pet = Pet::bundled();
        Self { id: pet.id.clone(), origin: Origin::Bundled, path: None, is_file: false, pet: Ok(pet) }
    }

    /// In the order of precedence.
    pub fn all_in(origin: Origin, root: &Path) -> Vec<Self> {
        let paths = fs::read_dir(root).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut all: Vec<_> = paths.filter_map(|path| Self::at(origin, path)).collect();
        all.sort_by_cached_key(|it| (it.is_file, it.id_by_name() != it.id, it.is_further_down(), it.path.clone()));
        // A copied folder keeps the id of the original, and is another pet all the same.
        let mut taken = HashSet::new();
        for entry in &mut all {
            if !taken.insert(entry.id.clone()) {
                entry.id = entry.id_by_name();
                if let Ok(pet) = &mut entry.pet {
                    pet.id.clone_from(&entry.id);
                    pet.earlier_id = id::earlier(None, &entry.path.as_deref().map(file_name).unwrap_or_default());
                }
            }
        }
        all
    }

    pub fn at(origin: Origin, path: PathBuf) -> Option<Self> {
        if file_name(&path).starts_with('.') {
            return None;
        }
        let is_file = !path.is_dir();
        let pet = if is_file { dropped_pet(origin, &path)? } else { Pet::open(&path) };
        let mut entry = Self { id: String::new(), origin, path: Some(path), is_file, pet };
        entry.id = entry.pet.as_ref().map_or_else(|_| entry.id_by_name(), |pet| pet.id.clone());
        Some(entry)
    }

    /// Of the folder or the file.
    pub fn name(&self) -> String {
        self.path.as_deref().map(file_name).unwrap_or_default()
    }

    /// The id that it had in earlier versions.
    pub fn earlier_id(&self) -> String {
        self.pet.as_ref().map_or_else(|_| id::earlier(None, &self.name()), |pet| pet.earlier_id.clone())
    }

    fn id_by_name(&self) -> String {
        let stem = self.path.as_deref().filter(|_| self.is_file).and_then(Path::file_stem);
        id::choose(None, &stem.map_or_else(|| self.name(), |stem| stem.to_string_lossy().into_owned()))
    }

    fn is_further_down(&self) -> bool {
        let (Ok(pet), Some(path)) = (&self.pet, &self.path) else { return false };
        pet.folder() != Package::folder(path).path()
    }
}

/// A zip is meant as a pet, and so is listed even if it is broken. A picture may be anything.
fn dropped_pet(origin: Origin, file: &Path) -> Option<Result<Pet, PetError>> {
    if origin != Origin::Ours {
        None
    } else if file.extension()?.eq_ignore_ascii_case("zip") {
        Some(Pet::open(file))
    } else if ImageFormat::from_path(file).is_ok() {
        Pet::open(file).ok().map(Ok)
    } else {
        None
    }
}
