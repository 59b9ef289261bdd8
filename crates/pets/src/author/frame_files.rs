//! Finds an author's frames on disk: `frames/SHEET/ROW/NUMBER.png`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use image::ImageFormat;

use crate::error::{Fault, PetError};
use crate::manifest::keys::same_word;
use crate::package::file_name;
use crate::sheets::{SheetKind, row_name};

pub const FRAMES: &str = "frames";
/// A folder beside the Codex rows, for the one cell that is in no animation.
pub const NEUTRAL: &str = "neutral";
pub const BUILT_SHEETS: [SheetKind; 4] = [SheetKind::Codex, SheetKind::Basic, SheetKind::Enhanced, SheetKind::Soa];

/// The images of one row, by the last number in their names.
pub type NumberedFrames = BTreeMap<u32, PathBuf>;

pub fn row_folder(pet: &Path, kind: SheetKind, row: &str) -> PathBuf {
    pet.join(FRAMES).join(kind.name()).join(row)
}

/// The rows of each sheet that has a folder.
pub fn find(pet: &Path, problems: &mut Vec<PetError>) -> BTreeMap<SheetKind, BTreeMap<&'static str, NumberedFrames>> {
    let mut sheets = BTreeMap::new();
    for (name, folder) in subfolders(&pet.join(FRAMES), &BUILT_SHEETS.map(SheetKind::name), problems) {
        let Ok(kind) = name.parse::<SheetKind>() else { continue };
        let mut names: Vec<_> = kind.rows().into_iter().map(row_name).collect();
        if kind == SheetKind::Codex {
            names.push(NEUTRAL);
        }
        let rows = subfolders(&folder, &names, problems).into_iter();
        sheets.insert(kind, rows.map(|(name, folder)| (name, numbered(&folder, problems))).collect());
    }
    sheets
}

/// A misspelt folder is a problem, or its art would be left out unnoticed.
fn subfolders(parent: &Path, names: &[&'static str], problems: &mut Vec<PetError>) -> Vec<(&'static str, PathBuf)> {
    let mut found = Vec::new();
    for folder in entries(parent, problems).into_iter().filter(|path| path.is_dir()) {
        match names.iter().find(|name| same_word(name, &file_name(&folder))) {
            Some(name) if found.iter().all(|(other, _)| other != name) => found.push((*name, folder)),
            _ => {
                let remedy = format!("use each of these once: {}", names.join(", "));
                problems.push(PetError::new(Fault::Frame, folder, "no folder of this name belongs here", remedy));
            }
        }
    }
    found
}

fn numbered(folder: &Path, problems: &mut Vec<PetError>) -> NumberedFrames {
    let mut frames = NumberedFrames::new();
    let is_image = |path: &PathBuf| ImageFormat::from_path(path).is_ok_and(|format| format.reading_enabled());
    for path in entries(folder, problems).into_iter().filter(is_image) {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let digits = stem.split(|character: char| !character.is_ascii_digit()).rfind(|run| !run.is_empty());
        let cause = match digits.and_then(|digits| digits.parse().ok()) {
            None => "its name has no frame number".to_owned(),
            Some(number) => match frames.get(&number) {
                Some(other) => format!("it has the same number as {}", file_name(other)),
                None => {
                    frames.insert(number, path);
                    continue;
                }
            },
        };
        problems.push(PetError::new(Fault::Frame, path, cause, "name a row's frames 0.png, 1.png and so on"));
    }
    frames
}

/// Sorted, and without hidden files.
fn entries(folder: &Path, problems: &mut Vec<PetError>) -> Vec<PathBuf> {
    let listed = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.unwrap_or_else(|error| {
        problems.push(PetError::reading(folder, &error));
        Vec::new()
    });
    paths.retain(|path| !file_name(path).starts_with('.'));
    paths.sort();
    paths
}
