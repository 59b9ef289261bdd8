//! `pet new`: writes a pet of placeholder frames, each of which says what belongs there.

use std::f64::consts::TAU;
use std::fs;
use std::path::Path;

use codogotchi_core::geometry::STANDARD_CELL;
use codogotchi_core::rows::{Row, Tier};
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::json;

use super::build::{BuildOptions, build};
use super::draw::{fill, label_centred};
use super::frame_files::{BUILT_SHEETS, NEUTRAL, row_folder};
use super::output::{Files, encode, write_together};
use crate::error::{Fault, PetError};
use crate::grid::{COLUMNS, V1_ROWS};
use crate::id;
use crate::package::{MANIFEST_NAMES, Package};
use crate::pet::Pet;
use crate::sheets::{SheetKind, row_name, standard_frames};

codogotchi_core::named_enum! {
    /// Art beyond the nine Codex rows.
    pub enum Extra as "extra" {
        /// The neutral pose and the 16 look directions of Codex v2.
        Looks = "looks",
        Basic = "basic",
        /// Brings Basic with it.
        Enhanced = "enhanced",
        Soa = "soa",
    }
}

const DARK: Rgba<u8> = Rgba([38, 42, 58, 255]);
const WHITE: Rgba<u8> = Rgba([255, 255, 255, 255]);
/// The line that the placeholder stands on.
const FLOOR: u32 = 200;

/// Fills a new or empty folder with a manifest, labelled frames and the sheets built from them.
pub fn start(folder: &Path, name: Option<&str>, extras: &[Extra]) -> Result<Pet, PetError> {
    if folder.symlink_metadata().is_ok() && !fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(PetError::new(Fault::Protected, folder, "it exists and is not an empty folder", "name a new one"));
    }
    let folder_name = Package::folder(folder).name();
    let unwritable = |error| PetError::writing(folder, error);
    let existed = folder.exists();
    fs::create_dir_all(folder).map_err(unwritable)?;
    // Inside the folder, not in its place: a shell may be standing in it.
    let fill_folder = || {
        let staging = tempfile::TempDir::with_prefix_in(".tmp-", folder).map_err(unwritable)?;
        write_together(&source_files(staging.path(), &folder_name, name, extras)?)?;
        build(staging.path(), BuildOptions::default()).map_err(|mut problems| problems.swap_remove(0))?;
        let entries: Result<Vec<_>, _> = fs::read_dir(staging.path()).map_err(unwritable)?.collect();
        for entry in entries.map_err(unwritable)? {
            codogotchi_files::rename(entry.path(), folder.join(entry.file_name())).map_err(unwritable)?;
        }
        Ok(())
    };
    if let Err(error) = fill_folder() {
        if !existed {
            let _ = fs::remove_dir(folder);
        }
        return Err(error);
    }
    Pet::open(folder)
}

fn source_files(folder: &Path, folder_name: &str, name: Option<&str>, extras: &[Extra]) -> Result<Files, PetError> {
    let has_looks = extras.contains(&Extra::Looks);
    let is_wanted = |kind: &SheetKind| match kind {
        SheetKind::Basic => extras.contains(&Extra::Basic) || extras.contains(&Extra::Enhanced),
        SheetKind::Enhanced => extras.contains(&Extra::Enhanced),
        SheetKind::Soa => extras.contains(&Extra::Soa),
        _ => true,
    };
    let manifest = json!({
        "id": id::choose(Some(folder_name), name.unwrap_or_default()),
        "displayName": name.unwrap_or(folder_name),
        "description": "A new pet.",
        "spriteVersionNumber": if has_looks { 2 } else { 1 },
        "spritesheetPath": SheetKind::Codex.file_name(),
    });
    let mut files = vec![(folder.join(MANIFEST_NAMES[0]), format!("{manifest:#}\n").into_bytes())];
    let mut add = |kind, name: &str, number: u32, image: RgbaImage| {
        let path = row_folder(folder, kind, name).join(format!("{number}.png"));
        encode(&image, ImageFormat::Png, &path).map(|bytes| files.push((path, bytes)))
    };
    for kind in BUILT_SHEETS.into_iter().filter(is_wanted) {
        for row in kind.rows().into_iter().filter(|&row| has_looks || look_direction(row, 0).is_none()) {
            for number in 0..standard_frames(row) {
                add(kind, row_name(row), number, frame(row, number))?;
            }
        }
    }
    if has_looks {
        add(SheetKind::Codex, NEUTRAL, 0, placeholder(Tier::Codex, 0, (0.0, 0.0), ["looks ahead", NEUTRAL, ""]))?;
    }
    Ok(files)
}

/// Which of the 16 directions a cell faces, if it is in a look row.
fn look_direction(row: Row, number: u32) -> Option<u32> {
    if row.tier != Tier::Codex {
        return None;
    }
    let look_row = u32::from(row.index).checked_sub(V1_ROWS)?;
    Some(look_row * COLUMNS + number)
}

fn frame(row: Row, number: u32) -> RgbaImage {
    if let Some(look_direction) = look_direction(row, number) {
        let turn = f64::from(look_direction) / 16.0;
        let (across, up) = (turn * TAU).sin_cos();
        return placeholder(
            row.tier,
            0,
            (across, -up),
            ["eyes on the pointer", row_name(row), &format!("{} degrees", turn * 360.0)],
        );
    }
    let count = standard_frames(row);
    let across = match row_name(row) {
        "running-right" => 1.0,
        "running-left" => -1.0,
        _ => 0.0,
    };
    let lines = [meaning(row), row_name(row), &format!("frame {number} of 0-{}", count - 1)];
    placeholder(row.tier, number.min(count - number), (across, 0.0), lines)
}

/// When a row plays. The names of the Codex rows mislead: `running` is not a run.
fn meaning(row: Row) -> &'static str {
    const CODEX: [&str; V1_ROWS as usize] = [
        "at rest",
        "being dragged",
        "being dragged",
        "the turn is done",
        "being held",
        "an error",
        "it needs you",
        "busy at work",
        "thinking, reading",
    ];
    if row.tier == Tier::Codex { CODEX[usize::from(row.index)] } else { row.tier.name() }
}

/// A block with eyes and three lines of text, that sinks by `crouch` steps.
fn placeholder(tier: Tier, crouch: u32, gaze: (f64, f64), lines: [&str; 3]) -> RgbaImage {
    let colour = match tier {
        Tier::Basic => Rgba([168, 224, 176, 255]),
        Tier::Enhanced => Rgba([250, 214, 150, 255]),
        Tier::Soa => Rgba([220, 186, 240, 255]),
        Tier::Codex | Tier::PiSprite | Tier::Extra => Rgba([166, 204, 246, 255]),
    };
    let mut image = RgbaImage::new(STANDARD_CELL.width, STANDARD_CELL.height);
    let top = 48 + 4 * crouch;
    fill(&mut image, (16, top), (160, FLOOR - top), DARK);
    fill(&mut image, (20, top + 4), (152, FLOOR - top - 8), colour);
    for left in [48, 112] {
        fill(&mut image, (left, top + 20), (32, 32), WHITE);
        let shifted = |start: u32, share: f64| (f64::from(start + 10) + share * 10.0).round() as u32;
        fill(&mut image, (shifted(left, gaze.0), shifted(top + 20, gaze.1)), (12, 12), DARK);
    }
    label_centred(&mut image, 132, 1, lines[0], DARK);
    label_centred(&mut image, 148, if lines[1].len() > 9 { 1 } else { 2 }, lines[1], DARK);
    label_centred(&mut image, 176, 1, lines[2], DARK);
    image
}
