//! Lays frames that are in memory out as a sheet.

use std::path::Path;

use codogotchi_core::geometry::size2;
use image::{ImageFormat, RgbaImage, imageops};

use super::output;
use crate::atlas::pixels::clear_hidden_colour;
use crate::error::{Fault, PetError};
use crate::grid::{COLUMNS, V1_ROWS, size_text};
use crate::image_file::too_many_pixels;
use crate::limits;
use crate::sheets::{SheetKind, row_name};

/// A sheet from every one of its rows, with no colour under clear pixels.
///
/// A Codex sheet has 9 rows, or 11 with the look directions. Its neutral pose is the seventh frame of the first.
pub fn compose(kind: SheetKind, rows: &[Vec<RgbaImage>]) -> Result<RgbaImage, PetError> {
    let refuse = |cause: String, remedy: &str| PetError::new(Fault::Frame, kind.file_name(), cause, remedy);
    let named = kind.rows();
    if rows.len() != named.len() && (kind, rows.len()) != (SheetKind::Codex, V1_ROWS as usize) {
        return Err(refuse(format!("it was given {} rows of its {}", rows.len(), named.len()), "give every row"));
    }
    let first = rows.iter().flatten().next().ok_or_else(|| refuse("it was given no frame".to_owned(), "draw some"))?;
    let cell = size2(first.width(), first.height());
    let (width, height) = (u64::from(cell.width) * u64::from(COLUMNS), u64::from(cell.height) * rows.len() as u64);
    if width.max(height) > limits::SIDE.into() || width * height > limits::PIXELS {
        return Err(too_many_pixels(Path::new(kind.file_name()), format!("it would be {width}x{height}")));
    }

    let mut sheet = RgbaImage::new(width as u32, height as u32);
    for ((index, frames), row) in (0..).zip(rows).zip(named) {
        if frames.len() > COLUMNS as usize {
            return Err(refuse(format!("{} has {} frames", row_name(row), frames.len()), "a row holds 8"));
        }
        for (column, frame) in (0..).zip(frames) {
            if frame.dimensions() != cell.to_tuple() {
                let size = size_text(size2(frame.width(), frame.height()));
                let cause =
                    format!("frame {column} of {} is {size}, and the first is {}", row_name(row), size_text(cell));
                return Err(refuse(cause, "give every frame one size"));
            }
            imageops::replace(&mut sheet, frame, column * i64::from(cell.width), index * i64::from(cell.height));
        }
    }
    clear_hidden_colour(&mut sheet);
    Ok(sheet)
}

/// A composed sheet as the lossless file that `pet build` writes.
pub fn encode_webp(kind: SheetKind, sheet: &RgbaImage) -> Result<Vec<u8>, PetError> {
    output::encode(sheet, ImageFormat::WebP, Path::new(kind.file_name()))
}
