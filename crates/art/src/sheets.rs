//! The pet's four sheets.

use codogotchi_core::rows::Tier;
use image::{ImageFormat, RgbaImage};

use crate::compose::CELL;
use crate::grid::Grid;
use crate::{ArtError, Output, Sources, encode};

/// The sheet pixels to a side of one logical pixel.
const SHEET_ZOOM: u32 = 4;
const COLUMNS: i32 = 8;
pub const SHEETS: [(Tier, &str); 4] = [
    (Tier::Codex, "spritesheet.webp"),
    (Tier::Basic, "codogotchi-lite-basic-spritesheet.webp"),
    (Tier::Enhanced, "codogotchi-lite-enhanced-spritesheet.webp"),
    (Tier::Soa, "codogotchi-soa-spritesheet.webp"),
];

pub fn build(sources: &Sources) -> Result<Vec<Output>, ArtError> {
    let build = |&(tier, file)| Ok((format!("assets/pet/{file}"), encode(&sheet(sources, tier)?, ImageFormat::WebP)?));
    SHEETS.iter().map(build).collect()
}

fn sheet(sources: &Sources, tier: Tier) -> Result<RgbaImage, ArtError> {
    let mut grid = Grid::clear(CELL.0 * COLUMNS, CELL.1 * tier.row_names().len() as i32);
    for (row, name) in (0..).zip(tier.row_names()) {
        let mut frames = sources.animation(name)?.frames;
        if *name == "idle" {
            frames.extend(sources.animation("neutral")?.frames);
        }
        if frames.len() > COLUMNS as usize {
            return Err(ArtError::TooLong { pose: (*name).to_owned(), frames: frames.len() });
        }
        for (column, frame) in (0..).zip(frames) {
            grid.stamp(&frame.picture, (column * CELL.0, row * CELL.1));
        }
    }
    Ok(sources.palette().paint(&grid, SHEET_ZOOM))
}
