//! Makes a pet of a base sheet that came with no manifest, by writing one for it.

use std::fs;
use std::path::{Path, PathBuf};

use codogotchi_core::geometry::{STANDARD_CELL, Sheet, Size};
use image::RgbaImage;
use serde_json::json;

use super::{MANIFEST_NAMES, SingleFile, file_name};
use crate::error::{Fault, PetError};
use crate::grid::{COLUMNS, Grid, V1_ROWS, same_shape, size_text};
use crate::id;
use crate::image_file::ImageFile;
use crate::sheets::SheetKind;

#[derive(Debug)]
pub struct LoneSheet {
    pub file: SingleFile,
    /// The pet's.
    pub name: String,
    /// What the manifest calls the sheet.
    sheet: String,
    size: u64,
    manifest: Vec<u8>,
}

impl LoneSheet {
    /// `None` for a picture: an image that is neither a sheet nor a failed attempt at one.
    pub fn unless_picture(file: SingleFile, image_file: &ImageFile) -> Result<Option<Self>, PetError> {
        let is_named_as_sheet = SheetKind::of_file(&file.label).is_some();
        if !is_named_as_sheet && image_file.frames > 1 {
            return Ok(None);
        }
        match Self::new(file, image_file) {
            Ok(sheet) => Ok(Some(sheet)),
            Err(error) if is_named_as_sheet || is_sheet_of_wrong_height(image_file) => Err(error),
            Err(_) => Ok(None),
        }
    }

    /// `image_file` is what `file` holds.
    pub fn new(file: SingleFile, image_file: &ImageFile) -> Result<Self, PetError> {
        let kind = SheetKind::of_file(&file.label);
        if kind.is_some_and(|kind| kind != SheetKind::Codex) {
            let remedy = "put it in the folder of the pet that it belongs to";
            return Err(PetError::new(Fault::FileType, &file.label, "it is one of a pet's optional sheets", remedy));
        }
        let grid = base_grid(image_file)?;
        let name = match kind {
            Some(_) => name_by_place(image_file),
            None => file.label.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        };
        let sheet = format!("spritesheet.{}", image_file.format.extensions_str()[0]);
        let manifest = json!({
            "id": id::full(None, &name),
            "displayName": name,
            "description": format!("From {}.", file_name(&file.label)),
            "spriteVersionNumber": if grid.is_v2() { 2 } else { 1 },
            "spritesheetPath": sheet,
        });
        let (size, manifest) = (image_file.bytes.len() as u64, format!("{manifest:#}\n").into_bytes());
        Ok(Self { file, name, sheet, size, manifest })
    }

    pub fn path_of(&self, name: &str) -> PathBuf {
        if name == self.sheet { self.file.label.clone() } else { self.file.label.join(name) }
    }

    pub fn sizes(&self) -> [(&str, u64); 2] {
        [(MANIFEST_NAMES[0], self.manifest.len() as u64), (&self.sheet, self.size)]
    }

    pub fn read(&self, name: &str, limit: u64) -> Result<Vec<u8>, PetError> {
        match name {
            _ if name == self.sheet => self.file.read(limit),
            _ if name == MANIFEST_NAMES[0] => Ok(self.manifest.clone()),
            _ => Err(PetError::missing(&self.path_of(name))),
        }
    }
}

fn is_sheet_of_wrong_height(image_file: &ImageFile) -> bool {
    let size = image_file.size;
    let is_nearly_standard =
        size.width == COLUMNS * STANDARD_CELL.width && size.height > (V1_ROWS - 1) * STANDARD_CELL.height;
    is_nearly_standard && image_file.decode().is_ok_and(|image| has_clear_gaps(&image, STANDARD_CELL))
}

/// Whether the art keeps away from the lines between cells of this size, as one large cut-out does not.
fn has_clear_gaps(image: &RgbaImage, cell: Size<u32, Sheet>) -> bool {
    let shows = |x, y| image.get_pixel(x, y)[3] > 0;
    let crossings = (cell.width..image.width())
        .step_by(cell.width as usize)
        .map(|x| (0..image.height()).filter(|&y| shows(x - 1, y) && shows(x, y)).count());
    let shown = image.pixels().filter(|pixel| pixel[3] > 0).count();
    // A line through one picture meets about as much of it as any other line does.
    crossings.sum::<usize>() * (cell.width as usize) * 2 < shown
}

/// A photo, a screenshot or a cut-out may divide evenly too. It has neither a sheet's shape nor its gaps.
fn base_grid(image_file: &ImageFile) -> Result<Grid, PetError> {
    let has_cells = |grid: &Grid, image: RgbaImage| match SheetKind::of_file(&image_file.path) {
        Some(_) => image.pixels().any(|pixel| pixel[3] == 0),
        None => has_clear_gaps(&image, grid.cell),
    };
    let is_sheet = |grid: &Grid| {
        same_shape(grid.cell, STANDARD_CELL) || image_file.decode().is_ok_and(|image| has_cells(grid, image))
    };
    Grid::codex(image_file.size, None).filter(is_sheet).ok_or_else(|| {
        let cause = format!("it is {}, and no sheet of 8 columns and 9 or 11 rows", size_text(image_file.size));
        let remedy = "use a sheet of 1536x1872 or 1536x2288, or name it under \"sprites\" in a pet.json";
        PetError::new(Fault::Grid, &image_file.path, cause, remedy)
    })
}

/// Every pet's sheet is called `spritesheet`. A folder of its own names it; among other files, such as downloads, its
/// bytes do, so that the next one does not replace it.
fn name_by_place(image_file: &ImageFile) -> String {
    let path = super::absolute(&image_file.path);
    let folder = path.parent().unwrap_or(Path::new(""));
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut visible = entries.filter(|entry| !file_name(&entry.path()).starts_with('.'));
    match visible.nth(1) {
        None => file_name(folder),
        Some(_) => format!("Sheet {:08x}", crc32fast::hash(&image_file.bytes)),
    }
}
