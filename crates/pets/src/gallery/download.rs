//! Fetches one pet of a gallery, to look at or to install.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use codogotchi_core::geometry::{Sheet, Size};
use codogotchi_files::json::Object;

use super::client::without_advice_for_makers;
use super::{Files, Galleries, Gallery, GalleryPet};
use crate::error::{Fault, PetError};
use crate::image_file::ImageFile;
use crate::install::Installed;
use crate::install::download::{Progress, receive, receive_file};
use crate::library::Library;
use crate::limits;
use crate::manifest::Manifest;
use crate::package::{InMemory, MANIFEST_NAMES, Package, SingleFile};
use crate::pet::Pet;
use crate::row_preview::RowPreview;
use crate::sheets::SheetKind;

impl Library {
    /// From whatever the user names: a path, an HTTPS address, or `GALLERY:SLUG`.
    pub fn add_named(
        &self,
        source: &Path,
        galleries: &Galleries,
        progress: impl FnMut(Progress),
    ) -> Result<Installed, PetError> {
        let text = source.to_str().unwrap_or_default();
        match Gallery::split(text).filter(|_| !source.exists()) {
            Some((gallery, slug)) => galleries.install(&galleries.find(gallery, slug)?, self, progress),
            None if text.contains("://") => self.add_url(text, progress),
            None => self.add(source),
        }
    }
}

impl Galleries {
    /// The pet goes by its slug, since ids repeat in a gallery, and its manifest gets the maker and the licence.
    pub fn install(
        &self,
        pet: &GalleryPet,
        library: &Library,
        progress: impl FnMut(Progress),
    ) -> Result<Installed, PetError> {
        let (id, source) = (Some(pet.slug.clone()), Some(pet.selector()));
        let keys =
            [("id", id), ("author", pet.maker.clone()), ("license", pet.licence.clone()), ("gallerySource", source)];
        let mut keys: Object =
            keys.into_iter().filter_map(|(key, text)| Some((key.to_owned(), text?.into()))).collect();
        let package = match &pet.files {
            Files::Zip { url } => {
                let (response, label) = self.client.get(pet.gallery, url)?;
                let file = receive_file(response, &label, progress).map_err(without_advice_for_makers)?;
                Package::in_file(SingleFile::downloaded(file, label))?
            }
            Files::Manifest { url } => {
                let (manifest, _) = self.client.read(pet.gallery, url, limits::MANIFEST_BYTES)?;
                let sheet = self.sheet(pet, limits::FILE_BYTES, progress)?;
                let sheet_name = format!("spritesheet.{}", sheet.format.extensions_str()[0]);
                keys.insert("spritesheetPath".to_owned(), sheet_name.as_str().into());
                package_of(pet, [(MANIFEST_NAMES[0].to_owned(), manifest), (sheet_name, sheet.bytes.into_owned())])
            }
        };
        let (package, manifest_name) = package.with_manifest_name()?;
        library.install(package, &manifest_name, keys)
    }

    /// Its idle row, as large as fits in `room`. Nothing of it is written to disk.
    pub fn preview(&self, pet: &GalleryPet, room: Size<u32, Sheet>) -> Result<Option<RowPreview>, PetError> {
        let fetch = || {
            let sheet = self.sheet(pet, limits::PREVIEW_BYTES, drop)?;
            if sheet.pixels() > limits::PREVIEW_PIXELS {
                let cause = "it is too large for a preview";
                return Err(PetError::new(Fault::Limit, sheet.path, cause, "add the pet to see it"));
            }
            Ok(sheet.bytes.into_owned())
        };
        let sheet = self.recent_sheets.get_or_fetch(&pet.selector(), fetch)?;
        let package = package_of(pet, [(SheetKind::Codex.file_name().to_owned(), sheet)]);
        let _only_one = self.decoding.lock();
        Pet::new(package, Manifest::default()).preview_idle(room)
    }

    fn sheet(&self, pet: &GalleryPet, limit: u64, progress: impl FnMut(Progress)) -> Result<ImageFile, PetError> {
        let no_sheet = || PetError::new(Fault::Missing, pet.selector(), "it has no preview", "add the pet to see it");
        let (response, label) = self.client.get(pet.gallery, pet.sheet_url.as_ref().ok_or_else(no_sheet)?)?;
        let mut bytes = Vec::new();
        receive(response, &label, limit, &mut bytes, progress).map_err(without_advice_for_makers)?;
        ImageFile::new(label, bytes.into())
    }
}

fn package_of<const N: usize>(pet: &GalleryPet, files: [(String, Vec<u8>); N]) -> Package {
    let (label, name) = (PathBuf::from(pet.selector()), pet.slug.clone());
    Package::InMemory(InMemory { label, name, files: BTreeMap::from(files) })
}
