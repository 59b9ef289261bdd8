//! Draws contact sheets: many frames with labels.

use image::RgbaImage;

use crate::compose::CELL;
use crate::pixel_map::{PixelMap, Point};
use crate::sheets::{SHEETS, row_names};
use crate::{ArtError, Sources};

/// The pet's pixels are this many times the lettering's.
const PET_ZOOM: i32 = 2;
const LABEL_HEIGHT: i32 = 14;
const TILE: Point = (CELL.0 * PET_ZOOM + 4, CELL.1 * PET_ZOOM + LABEL_HEIGHT + 2);
/// A background and the ink that reads on it.
const LIGHT: (u8, u8) = (b'1', b'S');
const DARK: (u8, u8) = (b'2', b'W');
const OVERVIEW_COLUMNS: usize = 6;

/// One line for each label and its frames, half on a light background and half on a dark one.
pub fn contact_sheet(sources: &Sources, lines: &[(String, Vec<PixelMap>)]) -> Result<PixelMap, ArtError> {
    let columns = lines.iter().map(|(_, frames)| frames.len()).max().unwrap_or(0) as i32;
    let mut sheet = PixelMap::from_fn(columns * TILE.0, lines.len() as i32 * TILE.1, |_| LIGHT.0);
    for (row, (label, frames)) in (0..).zip(lines) {
        for (column, frame) in (0..).zip(frames) {
            let colours = if column * 2 < columns { LIGHT } else { DARK };
            let tile = tile(sources, frame, if column == 0 { label } else { "" }, colours)?;
            sheet.draw_over(&tile, (column * TILE.0, row * TILE.1));
        }
    }
    Ok(sheet)
}

/// The first frame of every row, sheet by sheet.
pub fn overview(sources: &Sources) -> Result<RgbaImage, ArtError> {
    let mut bands = Vec::new();
    for (&kind, colours) in SHEETS.iter().zip([LIGHT, DARK].into_iter().cycle()) {
        let names = row_names(kind);
        let height = LABEL_HEIGHT + 4 + names.len().div_ceil(OVERVIEW_COLUMNS) as i32 * TILE.1;
        let mut band = PixelMap::from_fn(OVERVIEW_COLUMNS as i32 * TILE.0, height, |_| colours.0);
        band.draw_over(&sources.font.write(&format!("{kind} sheet"), b'O')?, (6, 6));
        for (row, names) in (0..).zip(names.chunks(OVERVIEW_COLUMNS)) {
            for (column, name) in (0..).zip(names) {
                let tile = tile(sources, &sources.still(name)?, name, colours)?;
                band.draw_over(&tile, (column * TILE.0, LABEL_HEIGHT + row * TILE.1));
            }
        }
        bands.push(band);
    }
    let mut sheet = PixelMap::clear(OVERVIEW_COLUMNS as i32 * TILE.0, bands.iter().map(|band| band.height).sum());
    let mut top = 0;
    for band in bands {
        sheet.draw_over(&band, (0, top));
        top += band.height;
    }
    Ok(sources.palette().paint(&sheet, 2))
}

fn tile(sources: &Sources, frame: &PixelMap, label: &str, (background, ink): (u8, u8)) -> Result<PixelMap, ArtError> {
    let mut tile = PixelMap::from_fn(TILE.0, TILE.1, |_| background);
    // A frame with room around its cell is cut to the cell.
    let frame = frame.cut(((frame.width - CELL.0) / 2, frame.height - CELL.1), CELL);
    tile.draw_over(&frame.enlarged(PET_ZOOM), (2, 2));
    let label = sources.font.write(label, ink)?;
    tile.draw_over(&label, ((TILE.0 - label.width) / 2, TILE.1 - LABEL_HEIGHT + 2));
    Ok(tile)
}
