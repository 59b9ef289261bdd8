//! One set of sounds: the bundled one, or an OpenPeon pack in a folder or a zip.

use std::collections::BTreeMap;
use std::path::Path;

use codogotchi_core::alert::AlertKind;

use super::manifest::{Manifest, Sound, category};
use super::{Audio, MANIFEST_NAME, PACK};
use crate::checksum;
use crate::error::{Fault, PetError};
use crate::image_file::file_type;
use crate::limits::{self, in_mib};
use crate::package::{Archive, Package, SingleFile};

#[derive(Debug)]
pub struct SoundPack {
    /// `None` for the bundled sounds.
    package: Option<Package>,
    manifest: Manifest,
}

/// What came of decoding every sound that an alert could play.
#[derive(Debug)]
pub struct PackCheck {
    /// How many play, for each kind that has any.
    pub counts: BTreeMap<AlertKind, usize>,
    pub warnings: Vec<PetError>,
    /// The manifest, and the sounds that play.
    pub(super) files: BTreeMap<String, Vec<u8>>,
}

impl SoundPack {
    pub const BUNDLED_NAME: &str = "chimes";

    pub fn bundled() -> Self {
        let sound = |&kind: &AlertKind| Sound { kind, file: format!("{kind}.wav"), sha256: None };
        let (name, sounds) = (Self::BUNDLED_NAME.to_owned(), AlertKind::ALL.iter().map(sound).collect());
        Self { package: None, manifest: Manifest { name, display_name: "Chimes".into(), sounds, warnings: Vec::new() } }
    }

    /// From a folder, its manifest or a zip. Reads the manifest and decodes nothing.
    pub fn open(path: &Path) -> Result<Self, PetError> {
        let metadata = path.metadata().map_err(|error| PetError::reading(path, &error))?;
        if metadata.is_dir() {
            Self::of(Package::folder(path))
        } else if !metadata.is_file() {
            Err(PetError::new(Fault::FileType, path, "it is not a regular file", "name a pack's folder or zip"))
        } else if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(MANIFEST_NAME)) {
            Self::of(Package::folder(&path.with_file_name(".")))
        } else {
            Self::in_zip(SingleFile::at(path))
        }
    }

    pub(super) fn in_zip(file: SingleFile) -> Result<Self, PetError> {
        let start = file.start()?;
        if !file_type::is_zip(&start) {
            return Err(file_type::wrong_type(&file.label, &start, "a zip"));
        }
        Self::of(Package::Zip(Archive::open(file, &PACK)?))
    }

    fn of(package: Package) -> Result<Self, PetError> {
        Ok(Self { manifest: Manifest::read(&package)?, package: Some(package) })
    }

    /// As its manifest has it.
    pub fn name(&self) -> &str {
        &self.manifest.name
    }

    pub fn display_name(&self) -> &str {
        &self.manifest.display_name
    }

    /// Of its folder or its zip.
    pub fn path(&self) -> Option<&Path> {
        self.package.as_ref()?.path()
    }

    /// The names of its sounds for this kind. With none, that kind is silent.
    pub fn files(&self, kind: AlertKind) -> Vec<&str> {
        self.manifest.sounds.iter().filter(|sound| sound.kind == kind).map(|sound| sound.file.as_str()).collect()
    }

    /// One of [`Self::files`].
    pub fn load(&self, file: &str) -> Result<Audio, PetError> {
        let sound = self.manifest.sounds.iter().find(|sound| sound.file == file);
        self.read(sound.ok_or_else(|| PetError::missing(Path::new(file)))?).map(|(audio, _)| audio)
    }

    /// A sound that is wrong costs only itself. A symlink, or having no sound that plays, refuses the pack.
    pub fn check(&self) -> Result<PackCheck, PetError> {
        let mut check =
            PackCheck { counts: BTreeMap::new(), warnings: self.manifest.warnings.clone(), files: BTreeMap::new() };
        for sound in &self.manifest.sounds {
            match self.read(sound) {
                Ok((_, bytes)) => {
                    *check.counts.entry(sound.kind).or_default() += 1;
                    check.files.insert(sound.file.clone(), bytes);
                }
                Err(error) if error.fault == Fault::Symlink => return Err(error),
                Err(warning) if check.warnings.contains(&warning) => {}
                Err(warning) => check.warnings.push(warning),
            }
        }
        let Some(package) = &self.package else { return Ok(check) };
        let name = package.find(MANIFEST_NAME).unwrap_or_else(|| MANIFEST_NAME.to_owned());
        let manifest = package.path_of(&name);
        if check.counts.is_empty() {
            let wanted = AlertKind::ALL.iter().map(|&kind| category(kind)).collect::<Vec<_>>().join(", ");
            let silent = PetError::new(Fault::Blank, manifest, format!("it has no sound for {wanted}"), "add one");
            return Err(check.warnings.into_iter().next().unwrap_or(silent));
        }
        if check.files.values().map(|bytes| bytes.len() as u64).sum::<u64>() > limits::PACK_BYTES {
            let cause = format!("its sounds together are larger than the limit of {}", in_mib(limits::PACK_BYTES));
            return Err(PetError::new(Fault::Limit, manifest, cause, "leave some out"));
        }
        for &kind in AlertKind::ALL.iter().filter(|kind| !check.counts.contains_key(kind)) {
            let cause = format!("it has no sound for {}", category(kind));
            check.warnings.push(PetError::new(Fault::Blank, &manifest, cause, format!("\"{kind}\" is silent with it")));
        }
        check.files.insert(MANIFEST_NAME.to_owned(), package.read(&name, limits::MANIFEST_BYTES)?.into_owned());
        Ok(check)
    }

    fn read(&self, sound: &Sound) -> Result<(Audio, Vec<u8>), PetError> {
        let Some(package) = &self.package else {
            let bytes = bundled_sound(sound.kind);
            return Ok((Audio::decode(Path::new(&sound.file), bytes)?, bytes.to_vec()));
        };
        let name = package.find(&sound.file).ok_or_else(|| PetError::missing(&package.path_of(&sound.file)))?;
        let path = package.path_of(&name);
        if let Package::Folder(folder) = package
            && let Some(symlink) = path.ancestors().take_while(|part| part != folder).find(|part| part.is_symlink())
        {
            let cause = "it is a symlink, which a pack may not hold";
            return Err(PetError::new(Fault::Symlink, symlink, cause, "put the file itself there"));
        }
        let bytes = package.read(&name, limits::SOUND_BYTES)?.into_owned();
        let audio = Audio::decode(&path, &bytes)?;
        if sound.sha256.as_ref().is_some_and(|stated| *stated != checksum::sha256(&bytes)) {
            let cause = "its SHA-256 is not the one that the manifest gives";
            return Err(PetError::new(Fault::Damaged, path, cause, "download the pack again, or correct the manifest"));
        }
        Ok((audio, bytes))
    }
}

const fn bundled_sound(kind: AlertKind) -> &'static [u8] {
    match kind {
        AlertKind::Asked => include_bytes!("../../../../assets/sounds/asked.wav"),
        AlertKind::Failed => include_bytes!("../../../../assets/sounds/failed.wav"),
        AlertKind::Finished => include_bytes!("../../../../assets/sounds/finished.wav"),
    }
}
