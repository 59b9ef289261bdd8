//! Builds the pet's four sheets.

use codogotchi_pets::{SheetKind, author};

use crate::{ArtError, Frame, Output, Sources};

/// The sheet pixels to a side of one logical pixel.
pub const SHEET_ZOOM: u32 = 4;
pub const SHEETS: [SheetKind; 4] = [SheetKind::Codex, SheetKind::Basic, SheetKind::Enhanced, SheetKind::Soa];

/// Composed as `pet build` composes any author's frames.
pub fn build(sources: &Sources) -> Result<Vec<Output>, ArtError> {
    let paint = |frame: &Frame| sources.palette().paint(&frame.picture, SHEET_ZOOM);
    let row = |name: &&str| Ok::<_, ArtError>(cells(sources, name)?.iter().map(paint).collect());
    let build = |&kind: &SheetKind| {
        let rows: Vec<_> = row_names(kind).iter().map(row).collect::<Result<_, _>>()?;
        Ok((format!("assets/pet/{}", kind.file_name()), author::encode_webp(kind, &author::compose(kind, &rows)?)?))
    };
    SHEETS.iter().map(build).collect()
}

pub fn row_names(kind: SheetKind) -> &'static [&'static str] {
    kind.tiers()[0].row_names()
}

/// A row's frames, and after those of idle the neutral pose.
pub fn cells(sources: &Sources, row: &str) -> Result<Vec<Frame>, ArtError> {
    let mut frames = sources.animation(row)?.frames;
    if row == "idle" {
        frames.extend(sources.animation("neutral")?.frames);
    }
    Ok(frames)
}
