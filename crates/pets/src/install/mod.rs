//! Adding pets to our own folder, and taking them out of it.

pub(crate) mod download;
pub(crate) mod staging;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use codogotchi_files::json::Object;
use codogotchi_files::rename;
use serde_json::Value;

use crate::advice;
use crate::base_sheet::idle_image;
use crate::error::{Fault, PetError};
use crate::image_file::ImageFile;
use crate::library::{Library, LibraryEntry, Origin, unknown_pet_error};
use crate::limits::{self, in_mib};
use crate::manifest::Manifest;
use crate::package::{LoneSheet, MANIFEST_NAMES, Package, SingleFile, file_name, locate};
use crate::pet::Pet;
use crate::picture::Pictures;
pub use download::Progress;
use staging::Staging;
pub(crate) use staging::recover;

#[derive(Debug)]
#[non_exhaustive]
pub struct Installed {
    pub pet: Pet,
    /// Where the pet that it replaced now is.
    pub backup: Option<PathBuf>,
    pub warnings: Vec<PetError>,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Removed {
    pub id: String,
    pub backup: PathBuf,
    was_at: PathBuf,
}

impl Library {
    /// From a folder, a manifest, a zip, a lone sheet, a picture, or a folder of pictures that are named for states.
    pub fn add(&self, source: &Path) -> Result<Installed, PetError> {
        let source = folder_of_sheet(source).unwrap_or_else(|| source.to_owned());
        let is_manifest = source.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        if source.is_file() && !is_manifest {
            return self.add_file(SingleFile::at(&source));
        }
        match locate(&source) {
            Ok((package, manifest_name)) => self.install(package, &manifest_name, Object::new()),
            Err(error) if error.fault == Fault::Missing => {
                self.add_pictures(Pictures::in_folder(&source)?.ok_or(error)?)
            }
            Err(error) => Err(error),
        }
    }

    /// From a zip, a lone sheet or a picture behind an HTTPS URL.
    pub fn add_url(&self, url: &str, progress: impl FnMut(Progress)) -> Result<Installed, PetError> {
        let (file, label) = download::fetch(url, progress)?;
        self.add_file(SingleFile::downloaded(file, label))
    }

    fn add_file(&self, file: SingleFile) -> Result<Installed, PetError> {
        let package = if image::guess_format(&file.start()?).is_ok() {
            let image_file = file.read_image()?;
            match LoneSheet::unless_picture(file, &image_file)? {
                Some(sheet) => Package::Sheet(sheet),
                None => return self.add_pictures(Pictures::in_file(&image_file)?),
            }
        } else {
            Package::in_file(file)?
        };
        let (package, manifest_name) = package.with_manifest_name()?;
        self.install(package, &manifest_name, Object::new())
    }

    fn add_pictures(&self, pictures: Pictures) -> Result<Installed, PetError> {
        let (package, warnings) = pictures.make_pet()?;
        let mut installed = self.install(package, MANIFEST_NAMES[0], Object::new())?;
        installed.warnings.extend(warnings);
        Ok(installed)
    }

    /// Moves a pet of ours to the backups.
    pub fn remove(&self, id: &str) -> Result<Removed, PetError> {
        let found = self.find(id).ok_or_else(|| unknown_pet_error(id))?;
        match (found.origin, found.path) {
            (Origin::Ours, Some(path)) => {
                Ok(Removed { id: found.id, backup: staging::back_up(&self.ours, &path)?, was_at: path })
            }
            (origin, Some(folder)) => {
                let cause = format!("it belongs to {origin}, whose folder this program never changes");
                Err(PetError::new(Fault::Protected, folder, cause, "remove it with that app"))
            }
            (_, None) => {
                let remedy = format!("choose another of those that {} shows", advice::command(&["pet", "list"]));
                Err(PetError::new(Fault::Protected, id, "it is the bundled pet", remedy))
            }
        }
    }

    /// Undoes [`Self::remove`], unless something else has taken the place since.
    pub fn restore(&self, Removed { backup, was_at, .. }: &Removed) -> Result<(), PetError> {
        if was_at.symlink_metadata().is_ok() {
            let remedy = format!("the removed one is still in {}", backup.display());
            return Err(PetError::new(Fault::Duplicate, was_at, "another pet is there now", remedy));
        }
        rename(backup, was_at).map_err(|error| PetError::writing(was_at, error))?;
        // A single file had a folder to itself.
        if let Some(folder) = backup.parent().filter(|_| was_at.is_file()) {
            let _ = std::fs::remove_dir(folder);
        }
        Ok(())
    }

    /// `more_keys` go into its manifest, in place of any of the same names.
    pub(crate) fn install(
        &self,
        package: Package,
        manifest_name: &str,
        more_keys: Object,
    ) -> Result<Installed, PetError> {
        if let Some(symlink) = package.inventory()?.iter().find(|item| item.is_symlink) {
            return Err(symlink_error(&package.path_of(&symlink.name)));
        }
        let mut manifest = Manifest::read(&package, manifest_name)?;
        let is_amended = !more_keys.is_empty();
        if is_amended {
            manifest.json.extend(more_keys);
            manifest = Manifest::new(manifest.file, manifest.json)?;
        }
        let source = Pet::new(package, manifest);
        let NeededFiles { mut files, warnings } = NeededFiles::of(&source)?;
        if is_amended {
            let text = format!("{:#}\n", Value::Object(source.manifest.json.clone()));
            files.insert(MANIFEST_NAMES[0].to_owned(), text.into_bytes().into());
        }

        let target = self.folder_for(&source);
        let staging = Staging::new(&self.ours, &file_name(&target))?;
        for (name, bytes) in files {
            staging.write(&name, &bytes)?;
        }
        // The source may have changed since it was checked.
        Pet::open(&staging.folder())?.check()?;
        let backup = staging.commit()?;
        // Its id depends on its neighbours.
        let installed = self.our_folders().into_iter().find(|found| found.path.as_ref() == Some(&target));
        Ok(Installed { pet: installed.map_or_else(|| Pet::open(&target), |found| found.pet)?, backup, warnings })
    }

    /// The folder of the pet that this one replaces, or else a free one.
    fn folder_for(&self, pet: &Pet) -> PathBuf {
        let ours = self.our_folders();
        let with_its_id = ours.iter().find(|found| found.id == pet.id);
        let replaced = with_its_id.into_iter().chain(&ours).find(|found| is_replaced_by(found, pet));
        replaced.and_then(|found| found.path.clone()).unwrap_or_else(|| {
            let id = if with_its_id.is_some() { &pet.full_id } else { &pet.id };
            let stem = if is_reserved_on_windows(id) { format!("{id}-pet") } else { id.clone() };
            staging::free_name(&self.ours, &stem)
        })
    }

    /// Without dropped files, which an install never moves.
    fn our_folders(&self) -> Vec<LibraryEntry> {
        recover(&self.ours);
        let mut ours = LibraryEntry::all_in(Origin::Ours, &self.ours);
        ours.retain(|found| !found.is_file);
        ours
    }
}

/// An id that leaves letters out may be shared by two pets, and one pet may have either of its ids.
fn is_replaced_by(installed: &LibraryEntry, new: &Pet) -> bool {
    let Ok(old) = &installed.pet else { return installed.id == new.id };
    let is_same_pet = old.full_id == new.full_id;
    if installed.id == new.id {
        is_same_pet || (old.full_id.is_ascii() && new.full_id.is_ascii())
    } else {
        is_same_pet && (installed.id == old.full_id || new.id == new.full_id)
    }
}

/// A sheet that the manifest beside it names is not alone: the whole pet is meant.
fn folder_of_sheet(path: &Path) -> Option<PathBuf> {
    let folder = path.is_file().then(|| path.with_file_name("."))?;
    let (package, manifest_name) = Package::folder(&folder).with_manifest_name().ok()?;
    let (sheet, _) = idle_image(&package, &Manifest::read(&package, &manifest_name).ok()?).ok()?;
    (sheet == file_name(path)).then_some(folder)
}

/// The files that a pet needs and that load, by name.
pub(crate) struct NeededFiles {
    pub files: BTreeMap<String, Cow<'static, [u8]>>,
    pub warnings: Vec<PetError>,
}

impl NeededFiles {
    pub fn of(pet: &Pet) -> Result<Self, PetError> {
        // Headers first, so that a pet past a limit costs no decoding.
        let base_images = pet.base_images()?;
        let mut names: Vec<_> = base_images.all().map(|base_image| base_image.name.clone()).collect();
        let base_warnings = base_images.warnings.clone();
        // It holds the bytes of its images.
        drop(base_images);
        let optional = pet.optional_sheets();
        let extras: Vec<_> = pet.manifest.extras.images().filter_map(|name| pet.package.find(name)).collect();
        let in_sheets = optional.iter().filter_map(|sheet| pet.open_optional(sheet).err());
        let in_extras = extras.iter().filter_map(|name| ImageFile::open(&pet.package, name).err());
        let mut problems = base_warnings.into_iter().chain(in_sheets).chain(in_extras);
        if let Some(past_limit) = problems.find(|problem| problem.fault == Fault::Limit) {
            return Err(past_limit);
        }
        names.extend(optional.iter().map(|sheet| &sheet.name).chain(&extras).cloned());

        let warnings = pet.check()?;
        let is_left_out = |name: &String| {
            let file = pet.package.path_of(name);
            warnings.iter().any(|warning| warning.file == file && leaves_file_out(pet, warning))
        };
        // An extra that fails may name the base sheet, which stays.
        let base = names[0].clone();
        names.retain(|name| *name == base || !is_left_out(name));

        let manifest = pet.package.read(&file_name(&pet.manifest.file), limits::MANIFEST_BYTES)?;
        let mut needed = Self { files: BTreeMap::from([(MANIFEST_NAMES[0].to_owned(), manifest)]), warnings };
        for name in names {
            needed.add(pet, name, limits::FILE_BYTES)?;
        }
        Ok(needed)
    }

    pub fn add(&mut self, pet: &Pet, name: String, limit: u64) -> Result<(), PetError> {
        refuse_symlinks(pet, &name)?;
        let bytes = pet.package.read(&name, limit)?;
        self.files.insert(name, bytes);
        if self.files.values().map(|bytes| bytes.len() as u64).sum::<u64>() > limits::TOTAL_BYTES {
            let cause = format!("its files together are larger than the limit of {}", in_mib(limits::TOTAL_BYTES));
            return Err(PetError::new(Fault::Limit, pet.package.path_of(""), cause, "make them smaller"));
        }
        Ok(())
    }
}

/// Whether a warning is about an image that cannot be used.
pub(crate) fn leaves_file_out(pet: &Pet, warning: &PetError) -> bool {
    warning.file != pet.manifest.file && warning.fault != Fault::Deprecated
}

/// Catches a symlink in a hidden folder too, which an inventory does not enter.
fn refuse_symlinks(pet: &Pet, name: &str) -> Result<(), PetError> {
    let Some(folder) = pet.folder() else { return Ok(()) };
    for path in pet.package.path_of(name).ancestors().take_while(|path| *path != folder) {
        if path.is_symlink() {
            return Err(symlink_error(path));
        }
    }
    Ok(())
}

fn symlink_error(path: &Path) -> PetError {
    PetError::new(
        Fault::Symlink,
        path,
        "it is a symlink, which a pet may not hold",
        "put the file itself there, or remove it",
    )
}

pub(crate) fn is_reserved_on_windows(name: &str) -> bool {
    matches!(
        name.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    )
}
