//! Opens the pet or the lone image to validate. A broken manifest does not stop the images from being checked too.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use codogotchi_files::json::Object;
use image::{ImageFormat, RgbaImage};

use super::report::{Layer, Profile, Report, Rule, Severity};
use crate::base_sheet::idle_image;
use crate::error::Fault;
use crate::image_file::{ImageFile, file_type};
use crate::limits;
use crate::manifest::{Manifest, parse_json};
use crate::package::{MANIFEST_NAMES, Package, SingleFile, file_name, locate};
use crate::pet::Pet;
use crate::sheets::{OptionalSheet, SheetKind};

const EXTENSION: Rule = Rule::new("extension").warning().layer(Layer::Bytes).source(super::Source::Ours);

pub struct Input {
    pub pet: Pet,
    /// Absent if it cannot be read, or if only an image was given.
    pub manifest: Option<RawManifest>,
    pub lone_image: Option<OptionalSheet>,
    /// If not, nobody knows which images the pet has.
    manifest_is_usable: bool,
}

pub struct RawManifest {
    pub file: PathBuf,
    pub bytes: Cow<'static, [u8]>,
    pub json: Object,
}

/// An image file and its first frame.
pub struct Decoded {
    pub image_file: ImageFile,
    pub image: RgbaImage,
}

impl Input {
    pub fn open(path: &Path, report: &mut Report) -> Option<Self> {
        if is_lone_image(path) {
            return Some(Self::of_image(path, report.profile));
        }
        let (package, name) = match locate(path) {
            Err(error) if path.is_dir() && error.fault == Fault::Missing => {
                (Package::folder(path), MANIFEST_NAMES[0].to_owned())
            }
            located => report.require(located)?,
        };
        let file = package.path_of(&name);
        let bytes = package.read(&name, limits::MANIFEST_BYTES);
        let raw =
            bytes.and_then(|bytes| Ok(RawManifest { json: parse_json(&file, &bytes)?, bytes, file: file.clone() }));
        let parsed = raw.as_ref().map_err(Clone::clone).and_then(|raw| Manifest::new(file.clone(), raw.json.clone()));
        if let Err(error) = &parsed {
            // An upload is the sheet alone.
            let is_needed = report.profile != Profile::WebUpload || SheetKind::Codex.find(&package).is_none();
            report.add_fault(if is_needed { Severity::Error } else { Severity::Warning }, error);
        }
        let manifest_is_usable = parsed.is_ok();
        let pet = Pet::new(package, parsed.unwrap_or(Manifest { file, ..Manifest::default() }));
        Some(Self { pet, manifest: raw.ok(), lone_image: None, manifest_is_usable })
    }

    fn of_image(path: &Path, profile: Profile) -> Self {
        let name = file_name(path);
        let kind = SheetKind::of_file(path).unwrap_or(SheetKind::Codex);
        let mut manifest = Manifest { sheet: Some(name.clone()), ..Manifest::default() };
        if profile == Profile::PiSprite {
            manifest.sprites[0] = Some(name.clone());
        }
        let pet = Pet::new(Package::folder(&path.with_file_name(".")), manifest);
        Self { pet, manifest: None, lone_image: Some(OptionalSheet { kind, name }), manifest_is_usable: true }
    }

    /// The name of the base image, unless there is none to check.
    pub fn base_name(&self, report: &mut Report) -> Option<String> {
        let found = idle_image(&self.pet.package, &self.pet.manifest).map(|(name, _)| name);
        if self.manifest_is_usable { report.require(found) } else { found.ok() }
    }

    pub fn decode(&self, name: &str, report: &mut Report) -> Option<Decoded> {
        let image_file = report.require(ImageFile::open(&self.pet.package, name))?;
        if ImageFormat::from_path(name).ok() != Some(image_file.format) {
            let message = format!("its bytes are a {} image, which its name does not say", image_file.format_name());
            report.add(EXTENSION, &image_file.path, message, "convert it, or rename it");
        }
        Some(Decoded { image: report.require(image_file.decode())?, image_file })
    }
}

fn is_lone_image(path: &Path) -> bool {
    let has_extension = |wanted| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
    let is_zip = || SingleFile::at(path).start().is_ok_and(|start| file_type::is_zip(&start));
    path.is_file() && !has_extension("json") && !has_extension("zip") && !is_zip()
}
