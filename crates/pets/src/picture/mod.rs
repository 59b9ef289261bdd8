//! Makes an ordinary pet of one picture, or of a folder of pictures that are named for states.

mod backdrop;
mod figure;
mod motion;
mod sheets;
mod states;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use image::ImageFormat;
use serde_json::json;

use crate::error::{Fault, PetError};
use crate::image_file::ImageFile;
use crate::package::{InMemory, MANIFEST_NAMES, Package, SingleFile, absolute, file_name, is_left_by_file_manager};
use crate::sheets::SheetKind;
use crate::{id, limits};
use figure::Figure;
use states::{IDLE, STATES};

pub struct Pictures {
    /// The file or the folder.
    label: PathBuf,
    name: String,
    /// By their state's name.
    figures: BTreeMap<&'static str, Figure>,
    warnings: Vec<PetError>,
}

impl Pictures {
    pub fn in_file(image_file: &ImageFile) -> Result<Self, PetError> {
        let name = image_file.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut warnings = Vec::new();
        let figures = BTreeMap::from([(IDLE, Figure::new(image_file, &mut warnings)?)]);
        Ok(Self { label: image_file.path.clone(), name, figures, warnings })
    }

    /// `None` if no picture in it is named for a state.
    pub fn in_folder(folder: &Path) -> Result<Option<Self>, PetError> {
        let mut figures = BTreeMap::new();
        let mut warnings = Vec::new();
        for path in pictures_in(folder) {
            match states::named_by(&path.file_stem().unwrap_or_default().to_string_lossy()) {
                Some(state) if figures.contains_key(state) => {
                    let cause = format!("it is left out, because another picture is for {state} too");
                    warnings.push(PetError::new(Fault::Duplicate, path, cause, "keep one of them"));
                }
                Some(state) => {
                    figures.insert(state, Figure::new(&SingleFile::at(&path).read_image()?, &mut warnings)?);
                }
                None => {
                    let names: Vec<_> = STATES.iter().map(|state| state.name).collect();
                    let remedy = format!("name it one of {}", names.join(", "));
                    warnings.push(PetError::new(
                        Fault::Value,
                        path,
                        "it is left out, because it is named for no state",
                        remedy,
                    ));
                }
            }
        }
        let Some(first) = STATES.iter().find(|state| figures.contains_key(state.name)) else { return Ok(None) };
        if first.name != IDLE {
            figures.insert(IDLE, figures[first.name].first_frame());
            let cause = format!("it has no idle picture, so that of {} stands in", first.name);
            warnings.push(PetError::new(Fault::Missing, folder, cause, "add one, such as idle.png"));
        }
        let name = Package::folder(folder).name();
        Ok(Some(Self { label: absolute(folder), name, figures, warnings }))
    }

    /// The pet, and what was wrong with the pictures.
    pub fn make_pet(self) -> Result<(Package, Vec<PetError>), PetError> {
        let Self { label, name, figures, warnings } = self;
        let sheets::Sheets { mut files, manifest_keys } = sheets::draw(&figures)?;
        let mut manifest = json!({
            "id": id::full(None, &name),
            "displayName": name,
            "description": format!("Made from {}.", file_name(&label)),
            "spritesheetPath": SheetKind::Codex.file_name(),
        });
        for (key, value) in manifest_keys {
            manifest[key] = value;
        }
        files.insert(MANIFEST_NAMES[0].to_owned(), format!("{manifest:#}\n").into_bytes());
        Ok((Package::InMemory(InMemory { label, name, files }), warnings))
    }
}

/// In the order of their names. None, if a sheet lies among them: then a manifest is what the folder lacks.
fn pictures_in(folder: &Path) -> Vec<PathBuf> {
    use ImageFormat::{Gif, Jpeg, Png, WebP};
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().take(limits::ENTRIES).map(|entry| entry.path());
    let is_picture = |path: &PathBuf| {
        let is_hidden = file_name(path).starts_with('.') || is_left_by_file_manager(&file_name(path));
        !is_hidden && path.is_file() && matches!(ImageFormat::from_path(path), Ok(Png | Jpeg | Gif | WebP))
    };
    let mut pictures: Vec<_> = paths.filter(is_picture).collect();
    pictures.sort();
    if pictures.iter().any(|path| SheetKind::of_file(path).is_some()) { Vec::new() } else { pictures }
}
