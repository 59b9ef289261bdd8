//! `pet build`: turns folders of frames into sheets.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use codogotchi_core::rows::{Row, Tier};
use codogotchi_files::read_bounded;
use image::{ImageFormat, RgbaImage, imageops};
use serde_json::{Value, json};

use super::compose::compose;
use super::frame_files::{self, FRAMES, NEUTRAL, NumberedFrames, row_folder};
use super::output::{self, Files, write_together};
use crate::advice;
use crate::error::{Fault, PetError};
use crate::grid::{COLUMNS, NEUTRAL_COLUMN, V1_ROWS, V2_ROWS, size_text};
use crate::image_file::{ImageFile, too_many_pixels};
use crate::limits;
use crate::manifest::keys;
use crate::pet::Pet;
use crate::sheets::{SheetKind, row_name, standard_frames};

const FRAME_MAP: &str = "frame-map.json";
const RIGHT_RUN: Row = Tier::Codex.row(1);
const LEFT_RUN: Row = Tier::Codex.row(2);

#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct BuildOptions {
    /// Make the left run by mirroring the right one.
    pub mirror: bool,
    /// Accept 1 to 8 frames in a row, instead of the number that its format gives it.
    pub any_count: bool,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Built {
    pub files: Vec<PathBuf>,
    pub warnings: Vec<PetError>,
}

/// Where a cell comes from.
#[derive(Clone)]
struct Cell {
    source: PathBuf,
    mirrored: bool,
}

/// Decides which frame goes into which cell, and collects every problem on the way.
struct Planner<'a> {
    folder: &'a Path,
    options: BuildOptions,
    /// Authors count from 0 or from 1.
    first_number: u32,
    problems: Vec<PetError>,
}

/// Writes the sheets and the map of their cells, or else nothing and every problem.
pub fn build(folder: &Path, options: BuildOptions) -> Result<Built, Vec<PetError>> {
    let pet = Pet::open(folder).map_err(|error| vec![error])?;
    let folder = pet.folder().unwrap_or(folder);
    if !folder.join(FRAMES).is_dir() {
        let new = advice::command(&["pet", "new", "my-new-pet"]);
        let remedy = format!("{new} makes a pet that has one, with a folder for each row");
        return Err(vec![PetError::new(Fault::Missing, folder.join(FRAMES), "there is no such folder", remedy)]);
    }
    let mut problems = Vec::new();
    let mut found = frame_files::find(folder, &mut problems);
    if found.is_empty() {
        found.insert(SheetKind::Codex, BTreeMap::new());
    }
    let numbers = found.values().flat_map(BTreeMap::values).flat_map(NumberedFrames::keys);
    let mut planner =
        Planner { folder, options, first_number: numbers.min().map_or(0, |&least| least.min(1)), problems };
    let plans: Vec<_> = found.iter().map(|(&kind, rows)| (kind, planner.sheet(kind, rows))).collect();
    let image_files = planner.read(plans.iter().flat_map(|(_, rows)| rows.iter().flatten()));
    if !planner.problems.is_empty() {
        return Err(planner.problems);
    }
    let files = render(&pet, folder, &plans, &image_files).and_then(|files| write_together(&files));
    let base_rows = plans.iter().find(|(kind, _)| *kind == SheetKind::Codex).map(|(_, rows)| rows.len() as u32);
    let files = files.map_err(|error| vec![error])?;
    Ok(Built { files, warnings: pet.warnings().into_iter().chain(version_warning(&pet, base_rows)).collect() })
}

impl Planner<'_> {
    fn sheet(&mut self, kind: SheetKind, found: &BTreeMap<&str, NumberedFrames>) -> Vec<Vec<Cell>> {
        let mut rows = kind.rows();
        if kind == SheetKind::Codex && rows[V1_ROWS as usize..].iter().all(|&row| !found.contains_key(row_name(row))) {
            rows.truncate(V1_ROWS as usize);
        }
        let is_v2 = kind == SheetKind::Codex && rows.len() == V2_ROWS as usize;
        let neutral = found.get(NEUTRAL).and_then(|frames| frames.values().next());
        let mut cells: Vec<Vec<Cell>> = Vec::new();
        for row in rows {
            cells.push(if row == LEFT_RUN && self.options.mirror {
                cells[usize::from(RIGHT_RUN.index)].iter().map(|cell| Cell { mirrored: true, ..cell.clone() }).collect()
            } else {
                self.row(kind, row, found.get(row_name(row)))
            });
        }
        if kind == SheetKind::Codex {
            self.add_neutral(&mut cells[0], neutral, is_v2);
        }
        cells
    }

    fn row(&mut self, kind: SheetKind, row: Row, frames: Option<&NumberedFrames>) -> Vec<Cell> {
        let (name, standard) = (row_name(row), standard_frames(row));
        let (Some(frames), Some((&last, last_path))) = (frames, frames.and_then(NumberedFrames::last_key_value)) else {
            let or_mirror = if row == LEFT_RUN { ", or build with --mirror" } else { "" };
            let remedy = format!("put its {standard} frames there{or_mirror}");
            let cause = format!("the row {name} has no frames");
            self.problems.push(PetError::new(Fault::Missing, row_folder(self.folder, kind, name), cause, remedy));
            return Vec::new();
        };
        let allows_any_count = self.options.any_count && !(row.tier == Tier::Codex && u32::from(row.index) >= V1_ROWS);
        let count = if allows_any_count { (last - self.first_number).min(COLUMNS - 1) + 1 } else { standard };
        let numbers = self.first_number..self.first_number + count;
        let hint = if allows_any_count { "" } else { "; --any-count allows 1 to 8" };
        for number in numbers.clone().filter(|number| !frames.contains_key(number)) {
            let cause = format!("this frame is missing, and {name} has {count}");
            let file = last_path.with_file_name(format!("{number}.png"));
            self.problems.push(PetError::new(Fault::Missing, file, cause, format!("draw it{hint}")));
        }
        for (_, path) in frames.range(numbers.end..) {
            let cause = format!("this frame is past the {count} that {name} has");
            self.problems.push(PetError::new(Fault::Frame, path, cause, format!("remove it{hint}")));
        }
        frames.range(numbers).map(|(_, path)| Cell { source: path.clone(), mirrored: false }).collect()
    }

    /// A v2 sheet that has no neutral pose of its own uses the first idle frame.
    fn add_neutral(&mut self, idle: &mut Vec<Cell>, neutral: Option<&PathBuf>, is_v2: bool) {
        let drawn = neutral.map(|source| Cell { source: source.clone(), mirrored: false });
        let neutral = drawn.or_else(|| idle.first().filter(|_| is_v2).cloned());
        let column = NEUTRAL_COLUMN as usize;
        let cause = match neutral {
            Some(neutral) if idle.len() == column => {
                idle.push(neutral);
                return;
            }
            Some(_) if self.options.any_count && !idle.is_empty() => {
                "beside a neutral pose or look rows, idle has 6 frames"
            }
            None if idle.len() == column + 1 => "a seventh idle frame would be read as the neutral pose",
            _ => return,
        };
        let folder = row_folder(self.folder, SheetKind::Codex, "idle");
        self.problems.push(PetError::new(Fault::Frame, folder, cause, "give it 6 frames"));
    }

    /// The size that most frames have is the right one.
    fn read<'c>(&mut self, cells: impl Iterator<Item = &'c Cell>) -> BTreeMap<&'c Path, ImageFile> {
        let mut image_files = BTreeMap::new();
        for cell in cells.filter(|cell| !cell.mirrored) {
            let bytes = read_bounded(&cell.source, limits::FILE_BYTES).map_err(PetError::from);
            match bytes.and_then(|bytes| ImageFile::new(cell.source.clone(), bytes.into())) {
                Ok(image_file) => _ = image_files.insert(cell.source.as_path(), image_file),
                Err(error) => self.problems.push(error),
            }
        }
        let mut counts = HashMap::new();
        for image_file in image_files.values() {
            *counts.entry(image_file.size).or_insert(0) += 1;
        }
        let Some((usual, _)) = counts.into_iter().max_by_key(|(size, counts)| (*counts, size.to_tuple())) else {
            return image_files;
        };
        for image_file in image_files.values().filter(|image_file| image_file.size != usual) {
            let cause = format!("it is {}, and the other frames are {}", size_text(image_file.size), size_text(usual));
            self.problems.push(PetError::new(
                Fault::Frame,
                &image_file.path,
                cause,
                format!("make it {}", size_text(usual)),
            ));
        }
        if usual.to_u64().area() * u64::from(COLUMNS * V1_ROWS) > limits::PIXELS {
            self.problems.push(too_many_pixels(
                &self.folder.join(FRAMES),
                format!("frames of {} make a sheet", size_text(usual)),
            ));
        }
        image_files
    }
}

fn render(
    pet: &Pet,
    folder: &Path,
    plans: &[(SheetKind, Vec<Vec<Cell>>)],
    image_files: &BTreeMap<&Path, ImageFile>,
) -> Result<Files, PetError> {
    let decode = |cell: &Cell| {
        let image = image_files[cell.source.as_path()].decode()?;
        Ok(if cell.mirrored { imageops::flip_horizontal(&image) } else { image })
    };
    let (mut files, mut map) = (Files::new(), Vec::<Value>::new());
    for (kind, rows) in plans {
        let name = pet.manifest.sheet.as_deref().filter(|_| *kind == SheetKind::Codex).unwrap_or(kind.file_name());
        let images: Result<Vec<Vec<RgbaImage>>, PetError> =
            rows.iter().map(|row| row.iter().map(decode).collect()).collect();
        let path = pet.package.path_of(name);
        let format =
            ImageFormat::from_path(name).ok().filter(|format| matches!(format, ImageFormat::Png | ImageFormat::WebP));
        let cause = format!("it names {name} as the sheet, which cannot be lossless");
        let format = format
            .ok_or_else(|| PetError::new(Fault::Value, &pet.manifest.file, cause, "name a .webp or .png file"))?;
        files.push((path.clone(), output::encode(&compose(*kind, &images?)?, format, &path)?));

        for (row, cells) in kind.rows().into_iter().zip(rows) {
            for (column, Cell { source, mirrored }) in cells.iter().enumerate() {
                let parts: Vec<_> =
                    source.strip_prefix(folder).unwrap_or(source).iter().map(|part| part.to_string_lossy()).collect();
                let source = parts.join("/");
                map.push(
                    json!({"sheet": name, "row": row.index, "column": column, "source": source, "mirrored": mirrored}),
                );
            }
        }
    }
    files.push((folder.join(FRAME_MAP), format!("{:#}\n", json!({"cells": map})).into_bytes()));
    Ok(files)
}

fn version_warning(pet: &Pet, base_rows: Option<u32>) -> Option<PetError> {
    let version = if base_rows? == V2_ROWS { 2 } else { 1 };
    (keys::count(&pet.manifest.json, &["spriteVersionNumber"]).unwrap_or(1) != version).then(|| {
        let cause = format!("the sheet is Codex v{version}, and Codex goes by \"spriteVersionNumber\"");
        PetError::new(Fault::Value, &pet.manifest.file, cause, format!("set it to {version}"))
    })
}
