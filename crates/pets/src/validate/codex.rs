//! Codex's rules for a local pet and for an upload.

use codogotchi_core::geometry::{STANDARD_CELL, size2};
use codogotchi_core::rows::Tier;
use serde_json::Value;

use super::common::{self, HIDDEN_COLOUR, REQUIRED_KEY};
use super::input::{Decoded, Input, RawManifest};
use super::report::{Layer, Report, Rule, Source};
use crate::atlas::pixels::lines;
use crate::grid::{COLUMNS, Grid, NEUTRAL_COLUMN, V1_ROWS, V2_ROWS, size_text};
use crate::limits::{MIB, in_mib};
use crate::manifest::tracks::codex_row;
use crate::sheets::{row_name, standard_frames};

const SIZE: Rule = Rule::new("size");
const VERSION: Rule = Rule::new("version").source(Source::Community);
const EMPTY_CELL: Rule = Rule::new("empty-cell");
const FULL_CELL: Rule = Rule::new("full-cell");
const UNUSED_CELL: Rule = Rule::new("unused-cell");
const FRAME: Rule = Rule::new("frame");
const ANIMATIONS: Rule = Rule::new("animations");
const FILE_SIZE: Rule = Rule::new("file-size").layer(Layer::Bytes);
const CHROMA_KEY: Rule = Rule::new("chroma-key").unknown().source(Source::Community);

const FEWEST_PIXELS: usize = 50;
const MOST_CELLS: u64 = 256;
const UPLOAD_BYTES: u64 = 20 * MIB;

#[derive(Clone, Copy, PartialEq)]
pub struct Version {
    number: u64,
    rows: u32,
    /// The rules of v2 are known only from a third party's copy.
    source: Source,
}

pub const V1: Version = Version { number: 1, rows: V1_ROWS, source: Source::Official };
pub const V2: Version = Version { number: 2, rows: V2_ROWS, source: Source::Community };

pub fn check(input: &Input, version: Version, report: &mut Report) {
    let name = input.base_name(report);
    if let Some(manifest) = &input.manifest {
        check_manifest(manifest, version, report);
        if let Some(name) = &name {
            common::sheet_path(input, manifest, "spritesheetPath", name, report);
        }
    }
    let Some(sheet) = name.and_then(|name| input.decode(&name, report)) else { return };
    common::transparent_png_or_webp(&sheet, report);
    check_size(&sheet, version, report);
    let grid = Grid::codex(sheet.image_file.size, Some(version.number as u32));
    common::hidden_colour(&sheet, grid.unwrap_or(Grid::whole(sheet.image_file.size)), HIDDEN_COLOUR, report);
    if let Some(grid) = grid {
        check_cells(&sheet, grid, report);
    }
    if version == V2 {
        let message = "whether the background colour that the art was cut from is left on its edges";
        report.add(CHROMA_KEY, &sheet.image_file.path, message, "look at the edges over a light and a dark background");
    }
}

pub fn check_upload(input: &Input, report: &mut Report) {
    let Some(sheet) = input.base_name(report).and_then(|name| input.decode(&name, report)) else { return };
    common::transparent_png_or_webp(&sheet, report);
    check_size(&sheet, V1, report);
    let bytes = sheet.image_file.bytes.len() as u64;
    if bytes > UPLOAD_BYTES {
        let message = format!("it is {}, and an upload may be {}", in_mib(bytes), in_mib(UPLOAD_BYTES));
        report.add(FILE_SIZE, &sheet.image_file.path, message, "save it as lossless WebP, without metadata");
    }
}

fn check_size(Decoded { image_file, .. }: &Decoded, version: Version, report: &mut Report) {
    let size_of = |version: Version| size2(STANDARD_CELL.width * COLUMNS, STANDARD_CELL.height * version.rows);
    if image_file.size != size_of(version) {
        let remedy = match image_file.size {
            size if size == size_of(V2) => {
                "it is a v2 sheet: use the codex-v2 profile, or cut off its last two rows".to_owned()
            }
            size if size == size_of(V1) => {
                "it is a v1 sheet: use the codex profile, or add the two look rows".to_owned()
            }
            _ => format!("make it 8 columns and {} rows of 192x208 cells", version.rows),
        };
        let message =
            format!("its size is {}, and must be {}", size_text(image_file.size), size_text(size_of(version)));
        report.add(SIZE.source(version.source), &image_file.path, message, remedy);
    }
}

fn check_cells(Decoded { image_file, image }: &Decoded, grid: Grid, report: &mut Report) {
    for (row, column) in grid.cells() {
        let codex_row = Tier::Codex.row(row as u8);
        let (name, frames) = (row_name(codex_row), standard_frames(codex_row));
        let is_neutral = grid.is_v2() && (row, column) == (0, NEUTRAL_COLUMN);
        let source = if is_neutral || row >= V1_ROWS { V2.source } else { V1.source };
        let pixels = lines(image, grid.rect(row, column)).flatten().filter(|pixel| pixel[3] > 0).count();
        let (rule, message, remedy) = if column >= frames && !is_neutral {
            if pixels == 0 {
                continue;
            }
            (UNUSED_CELL, format!("{name} has {frames} frames, but this cell after them is not clear"), "clear it")
        } else if pixels < FEWEST_PIXELS {
            let what = if is_neutral { "the neutral pose".to_owned() } else { format!("this frame of {name}") };
            (EMPTY_CELL, format!("{what} has {pixels} of the {FEWEST_PIXELS} visible pixels that it needs"), "draw it")
        } else if pixels * 100 > grid.cell.to_usize().area() * 95 {
            (FULL_CELL, format!("this frame of {name} covers over 95% of its cell"), "remove its background")
        } else {
            continue;
        };
        report.add(rule.source(source), &image_file.path, message, remedy).at(row, column);
    }
}

fn check_manifest(manifest: &RawManifest, version: Version, report: &mut Report) {
    common::strict_json(manifest, report);
    common::plain_utf8(manifest, report);
    for key in ["id", "displayName", "description", "spritesheetPath"] {
        if manifest.text(key).is_none() {
            manifest.report_missing(key, REQUIRED_KEY, report);
        }
    }
    let declared = manifest.json.get("spriteVersionNumber");
    if declared.map_or(Some(1), Value::as_u64) != Some(version.number) {
        let message = format!("\"spriteVersionNumber\" is {}", declared.map_or("missing".to_owned(), Value::to_string));
        report.add(VERSION, &manifest.file, message, format!("set it to the number {}", version.number));
    }

    let present = |key| manifest.json.get(key).filter(|value| !value.is_null());
    let cells = present("frame").and_then(|frame| {
        let cells = frame_cells(frame, version);
        if cells.is_none() {
            let message = format!("\"frame\" must tile the sheet exactly with at most {MOST_CELLS} cells");
            report.add(FRAME, &manifest.file, message, "give its width, height, columns and rows, or remove it");
        }
        cells
    });
    match present("animations") {
        None => {}
        Some(Value::Object(tracks)) => {
            let cells = cells.unwrap_or(u64::from(COLUMNS * version.rows));
            let exists = |name: &str| tracks.contains_key(name) || codex_row(name).is_some();
            for (name, track) in tracks {
                if let Some(fault) = track_fault(track, cells, exists) {
                    let message = format!("the animation \"{name}\" needs {fault}");
                    report.add(
                        ANIMATIONS,
                        &manifest.file,
                        message,
                        "correct it, or remove it to play the standard row",
                    );
                }
            }
        }
        Some(_) => {
            report.add(ANIMATIONS, &manifest.file, "\"animations\" is not an object", "key each animation by its name");
        }
    }
}

fn frame_cells(frame: &Value, version: Version) -> Option<u64> {
    let [width, height, columns, rows] = ["width", "height", "columns", "rows"].map(|key| frame[key].as_u64());
    let tiles = width?.checked_mul(columns?)? == u64::from(STANDARD_CELL.width * COLUMNS)
        && height?.checked_mul(rows?)? == u64::from(STANDARD_CELL.height * version.rows);
    columns?.checked_mul(rows?).filter(|&cells| tiles && cells <= MOST_CELLS)
}

fn track_fault(track: &Value, cells: u64, exists: impl Fn(&str) -> bool) -> Option<String> {
    let is_cell = |cell: &Value| cell.as_u64().is_some_and(|cell| cell < cells);
    let is_bad = |key: &str, is_good: &dyn Fn(&Value) -> bool| !track[key].is_null() && !is_good(&track[key]);
    if !track["frames"].as_array().is_some_and(|frames| !frames.is_empty() && frames.iter().all(is_cell)) {
        Some(format!("\"frames\" to be a list of cell numbers below {cells}"))
    } else if is_bad("fps", &|fps| fps.as_f64().is_some_and(|fps| fps > 0.0 && fps <= 60.0)) {
        Some("\"fps\" to be above 0 and at most 60".to_owned())
    } else if is_bad("loop", &Value::is_boolean) {
        Some("\"loop\" to be true or false".to_owned())
    } else if is_bad("fallback", &|name| name.as_str().is_some_and(&exists)) {
        Some("\"fallback\" to name an animation".to_owned())
    } else {
        None
    }
}
