//! The rules of the Codogotchi app for macOS.

use codogotchi_core::geometry::{Sheet, Size};

use super::common::{self, REQUIRED_KEY};
use super::input::{Decoded, Input, RawManifest};
use super::report::{Report, Rule};
use crate::atlas::pixels::is_blank;
use crate::error::Fault;
use crate::grid::{COLUMNS, Grid, same_shape, size_text};
use crate::id;
use crate::sheets::{OptionalSheet, SheetKind, row_name};

const ID: Rule = Rule::new("id");
const GRID: Rule = Rule::new("grid");
const ASPECT: Rule = Rule::new("aspect");
const ORPHAN: Rule = Rule::new(Fault::Orphan.name());
const NO_IDLE: Rule = Rule::new(Fault::Blank.name());
const V2_SHEET: Rule = Rule::new("v2-sheet").warning();
const DEPRECATED: Rule = Rule::new(Fault::Deprecated.name()).warning();
const SHEET_NAME: Rule = Rule::new("sheet-name").warning();
const SHORT_ROW: Rule = Rule::new("short-row").warning();
const LOSSY: Rule = Rule::new("lossy").warning();

pub fn check(input: &Input, report: &mut Report) {
    let package = &input.pet.package;
    let sheets: Vec<_> = match &input.lone_image {
        Some(sheet) => vec![sheet.clone()],
        None => {
            let base = input.base_name(report);
            if let Some(manifest) = &input.manifest {
                check_manifest(input, manifest, base.as_deref(), report);
            }
            let name = |kind: SheetKind| if kind == SheetKind::Codex { base.clone() } else { kind.find(package) };
            SheetKind::ALL.iter().filter_map(|&kind| Some(OptionalSheet { kind, name: name(kind)? })).collect()
        }
    };

    let mut base_cell = None;
    for OptionalSheet { kind, name } in &sheets {
        let file = package.path_of(name);
        if *kind == SheetKind::Enhanced && input.lone_image.is_none() && SheetKind::Basic.find(package).is_none() {
            report.add(
                ORPHAN,
                &file,
                "the Enhanced sheet needs the Basic one",
                format!("add {}", SheetKind::Basic.file_name()),
            );
        }
        if *kind == SheetKind::OldLite {
            report.add(
                DEPRECATED,
                &file,
                "the 8x11 lite sheet is deprecated",
                "split it into a Basic and an Enhanced sheet",
            );
        }
        if name != kind.file_name() {
            report.add(SHEET_NAME, &file, format!("the app looks for {}", kind.file_name()), "save it under that name");
        }
        let Some(sheet) = input.decode(name, report) else { continue };
        common::transparent_png_or_webp(&sheet, report);
        if sheet.image_file.is_lossy_webp() {
            report.add(LOSSY, &file, "it is lossy WebP", "save it losslessly");
        }
        match kind {
            SheetKind::Codex => base_cell = check_base(&sheet, report),
            _ => check_tier(&sheet, *kind, base_cell, report),
        }
    }
}

fn check_manifest(input: &Input, manifest: &RawManifest, base: Option<&str>, report: &mut Report) {
    common::strict_json(manifest, report);
    let is_in_slug = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    match manifest.text("id") {
        None => manifest.report_missing("id", REQUIRED_KEY, report),
        Some(id) if id.bytes().all(is_in_slug) => {}
        Some(_) => {
            let example = id::ascii_slug(input.pet.id()).unwrap_or_else(|| "my-pet".to_owned());
            let remedy = format!("use only a-z, 0-9 and dashes, as in \"{example}\"");
            report.add(ID, &manifest.file, "\"id\" is not a lower-case slug", remedy);
        }
    }
    let spelling = |keys: [&'static str; 2]| keys.into_iter().find(|key| manifest.text(key).is_some());
    if spelling(["displayName", "display_name"]).is_none() {
        manifest.report_missing("displayName", REQUIRED_KEY, report);
    }
    match spelling(["spritesheetPath", "spritesheet_path"]) {
        // The published rules do not ask for it, though the app does.
        None => manifest.report_missing("spritesheetPath", REQUIRED_KEY.warning(), report),
        Some(key) => {
            if let Some(base) = base {
                common::sheet_path(input, manifest, key, base, report);
            }
        }
    }
}

fn check_base(Decoded { image_file, image }: &Decoded, report: &mut Report) -> Option<Size<u32, Sheet>> {
    let Some(grid) = Grid::codex(image_file.size, None) else {
        let message = format!("it is {}, which does not divide into 8 columns and 9 rows", size_text(image_file.size));
        report.add(GRID, &image_file.path, message, "make it 1536x1872");
        return None;
    };
    if grid.is_v2() {
        let message = "it is an 8x11 Codex v2 sheet, and the macOS app wants 8x9";
        report.add(V2_SHEET, &image_file.path, message, "for that app, cut off the last two rows");
    }
    if (0..COLUMNS).all(|column| is_blank(image, grid.rect(0, column))) {
        report.add(NO_IDLE, &image_file.path, "the idle row has no visible cell", "draw it").at(0, None);
    }
    Some(grid.cell)
}

fn check_tier(sheet: &Decoded, kind: SheetKind, base_cell: Option<Size<u32, Sheet>>, report: &mut Report) {
    let file = &sheet.image_file.path;
    let grid = match kind.grid(&sheet.image_file) {
        Ok(grid) => grid,
        Err(error) => {
            report.add(GRID, file, error.cause, error.remedy);
            return;
        }
    };
    if let Some(base) = base_cell.filter(|&base| !same_shape(base, grid.cell)) {
        let message =
            format!("its cells are {}, another shape than the base sheet's {}", size_text(grid.cell), size_text(base));
        report.add(ASPECT, file, message, format!("make it {}x{}", base.width * COLUMNS, base.height * grid.rows));
    }
    for (index, row) in (0..).zip(kind.rows()) {
        if let Some(column) = (0..COLUMNS).find(|&column| is_blank(&sheet.image, grid.rect(index, column))) {
            let message = format!("{} has a blank cell, and the app plays all 8", row_name(row));
            report.add(SHORT_ROW, file, message, "repeat frames to fill the row").at(index, column);
        }
    }
}
