//! Finds the pets on this machine: ours, those of other apps, and the bundled one.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::error::{Fault, PetError};
use crate::package::{Package, file_name};
use crate::pet::Pet;
use crate::{id, install};

codogotchi_core::named_enum! {
    /// Whose folder a pet is in. Of two pets with one id, the earlier is used.
    pub enum Origin as "origin" {
        Ours = "codogotchi",
        Codex = "codex",
        Petdex = "petdex",
        PiSprite = "pi-sprite",
        Bundled = "bundled",
    }
}

#[derive(Debug, Clone)]
pub struct Library {
    pub(crate) ours: PathBuf,
    /// Only ever read.
    others: Vec<(Origin, PathBuf)>,
}

/// One folder of a library.
pub(crate) struct LibraryEntry {
    pub id: String,
    pub origin: Origin,
    pub folder: Option<PathBuf>,
    pub pet: Result<Pet, PetError>,
}

impl Library {
    /// Also finds the folders of Codex, Petdex and pi-sprite.
    pub fn new(our_pets_folder: PathBuf) -> Self {
        let in_home = |name: &str| env::home_dir().map(|home| name.split('/').fold(home, |path, part| path.join(part)));
        let variable = |name: &str| env::var_os(name).filter(|value| !value.is_empty()).map(local_path);
        let codex = variable("CODEX_HOME").or_else(|| in_home(".codex"));
        let homes = [
            (Origin::Codex, codex.clone(), "pets"),
            (Origin::Codex, codex, "avatars"),
            (Origin::Petdex, in_home(".petdex"), "pets"),
            (Origin::PiSprite, variable("PI_SPRITE_HOME").or_else(|| in_home(".pi/agent/pi-sprite")), "pets"),
        ];
        let others = homes.into_iter().filter_map(|(origin, home, name)| Some((origin, home?.join(name))));
        Self { ours: our_pets_folder, others: others.collect() }
    }

    /// Every folder that is searched, in the order of precedence. They need not exist.
    pub fn folders(&self) -> impl Iterator<Item = (Origin, &Path)> {
        let others = self.others.iter().map(|(origin, folder)| (*origin, folder.as_path()));
        [(Origin::Ours, self.ours.as_path())].into_iter().chain(others)
    }

    /// Whether a selector is a pet's id, as opposed to a path.
    pub fn knows(&self, selector: &str) -> bool {
        self.find(selector).is_some()
    }

    /// By id, or by the path of a folder. Reads the manifest and decodes nothing.
    pub fn open(&self, selector: &str) -> Result<Pet, PetError> {
        let path = Path::new(selector);
        match self.find(selector) {
            Some(found) => found.pet,
            None if path.exists() => Pet::open(path),
            None => Err(unknown_pet_error(selector)),
        }
    }

    pub(crate) fn find(&self, selector: &str) -> Option<LibraryEntry> {
        if is_path(selector) {
            return None;
        }
        // The usual case, which reads one manifest however many pets there are.
        let direct = LibraryEntry::at(Origin::Ours, self.ours.join(selector)).filter(|found| found.id == selector);
        if direct.is_some() {
            return direct;
        }
        let mut all = self.scan();
        let normalised = id::normalise(selector);
        // The closest kind of match wins.
        let matchers: [&dyn Fn(&LibraryEntry) -> bool; 4] = [
            &|found| found.id == selector,
            &|found| found.folder.as_deref().is_some_and(|folder| file_name(folder) == selector),
            &|found| found.pet.as_ref().is_ok_and(|pet| pet.manifest.id.as_deref() == Some(selector)),
            &|found| normalised.as_ref() == Some(&found.id),
        ];
        matchers.iter().find_map(|matches| all.iter().position(matches)).map(|index| all.swap_remove(index))
    }

    /// In the order of precedence.
    pub(crate) fn scan(&self) -> Vec<LibraryEntry> {
        install::recover(&self.ours);
        let mut all = Vec::new();
        for (origin, root) in self.folders() {
            let folders = fs::read_dir(root).into_iter().flatten().flatten().map(|entry| entry.path());
            let mut found: Vec<_> = folders.filter_map(|folder| LibraryEntry::at(origin, folder)).collect();
            found.sort_by_cached_key(|found| (found.folder_id() != found.id, found.folder.clone()));
            // A copied folder keeps the id of the original, and is another pet all the same.
            let mut taken = HashSet::new();
            for found in &mut found {
                if !taken.insert(found.id.clone()) {
                    found.id = found.folder_id();
                    if let Ok(pet) = &mut found.pet {
                        pet.id.clone_from(&found.id);
                    }
                }
            }
            all.extend(found);
        }
        let bundled = Pet::bundled();
        all.push(LibraryEntry { id: bundled.id.clone(), origin: Origin::Bundled, folder: None, pet: Ok(bundled) });
        all
    }
}

impl LibraryEntry {
    fn at(origin: Origin, folder: PathBuf) -> Option<Self> {
        let name = file_name(&folder);
        if name.starts_with('.') || !folder.is_dir() {
            return None;
        }
        let pet = Pet::open(&folder);
        let id = pet.as_ref().map_or_else(|_| id::choose(None, &name), |pet| pet.id.clone());
        Some(Self { id, origin, folder: Some(folder), pet })
    }

    fn folder_id(&self) -> String {
        id::choose(None, &self.folder.as_deref().map(|folder| Package::folder(folder).name()).unwrap_or_default())
    }
}

/// Under WSL, a variable that Windows set names a drive, which is mounted in `/mnt`.
fn local_path(value: OsString) -> PathBuf {
    if cfg!(target_os = "linux")
        && let Some(text) = value.to_str()
        && let [drive, b':', b'\\' | b'/', ..] = text.as_bytes()
        && drive.is_ascii_alphabetic()
    {
        return format!("/mnt/{}{}", drive.to_ascii_lowercase() as char, text[2..].replace('\\', "/")).into();
    }
    value.into()
}

fn is_path(selector: &str) -> bool {
    selector.contains(std::path::is_separator) || matches!(selector, "" | "." | "..")
}

pub(crate) fn unknown_pet_error(selector: &str) -> PetError {
    PetError::new(Fault::Missing, selector, "there is no such pet or folder", "`pet list` shows the pets that you have")
}
