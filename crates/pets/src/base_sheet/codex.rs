//! Makes clips of the rows of a Codex sheet, as published or as its manifest redefines them.

use std::collections::BTreeMap;
use std::iter::zip;

use codogotchi_core::clip::{Clip, Frame, Playback, codex_frame_times};
use codogotchi_core::rows::{Row, Tier};

use crate::atlas::{AtlasBuilder, ImageIndex};
use crate::error::PetError;
use crate::grid::{COLUMNS, Grid, NEUTRAL_COLUMN, V1_ROWS};
use crate::manifest::keys::same_word;
use crate::manifest::tracks::{Cells, Track, codex_row};
use crate::manifest::{Manifest, unusable};

pub struct CodexSheet<'a> {
    pub builder: &'a mut AtlasBuilder,
    pub source: ImageIndex,
    pub grid: Grid,
}

impl CodexSheet<'_> {
    pub fn clips(&mut self, manifest: &Manifest, warnings: &mut Vec<PetError>) -> BTreeMap<Row, Clip> {
        let mut warn = |track: &Track, why: &str| {
            warnings.push(unusable(&manifest.file, format!("the animation \"{}\" {why}", track.name)));
        };
        let (tracks, outside): (Vec<_>, Vec<_>) = manifest.tracks.iter().partition(|track| self.holds(&track.cells));
        for track in outside {
            warn(track, &format!("names a cell outside the sheet's {}x{} grid", self.grid.columns, self.grid.rows));
        }
        let named = |name: &str| tracks.iter().copied().find(|track| same_word(&track.name, name));
        let for_row = |row: u8| {
            let by_alias = || tracks.iter().copied().find(|track| codex_row(&track.name) == Some(row));
            named(Tier::Codex.row_names()[usize::from(row)]).or_else(by_alias)
        };

        let mut clips = BTreeMap::new();
        for row in 0..V1_ROWS as u8 {
            let clip = match for_row(row) {
                Some(track) => self.track_clip(track, row).map(|clip| {
                    let Some(name) = track.fallback.as_ref().filter(|_| !track.loops) else { return clip };
                    let next_row = codex_row(name);
                    let next = match named(name).or_else(|| for_row(next_row?)) {
                        Some(next) if next == track => return clip,
                        Some(next) => self.track_clip(next, next_row.unwrap_or(row)),
                        None => next_row.and_then(|row| self.row_clip(row)),
                    };
                    match next {
                        Some(next) => clip.then(&next),
                        None => {
                            warn(track, &format!("falls back to \"{name}\", which does not exist"));
                            clip
                        }
                    }
                }),
                // The rows of a short sheet mean what its manifest says, not what Codex's do.
                None if row > 0 && self.grid.rows < V1_ROWS && !tracks.is_empty() => None,
                None => self.row_clip(row),
            };
            if let Some(clip) = clip {
                clips.insert(Tier::Codex.row(row), clip);
            }
        }
        clips
    }

    /// A row with its published times.
    pub fn row_clip(&mut self, row: u8) -> Option<Clip> {
        let sprites = if u32::from(row) < self.grid.rows { self.row_sprites(row.into()) } else { Vec::new() };
        let times = codex_frame_times(row, sprites.len());
        Clip::new(zip(sprites, times).map(|(sprite, duration)| Frame { sprite, duration }), Playback::Loop)
    }

    /// A seventh idle cell is the neutral pose, unless an eighth shows that the row is simply longer.
    pub fn neutral(&mut self) -> Option<usize> {
        let ends_there = self.grid.columns == COLUMNS && self.is_blank(0, NEUTRAL_COLUMN + 1);
        if ends_there { self.visible(0, NEUTRAL_COLUMN) } else { None }
    }

    pub fn looks(&mut self) -> Option<[usize; 16]> {
        let cells: [_; 16] = std::array::from_fn(|look| (V1_ROWS + look as u32 / COLUMNS, look as u32 % COLUMNS));
        let is_complete = self.grid.is_v2() && cells.iter().all(|&(row, column)| !self.is_blank(row, column));
        is_complete.then(|| cells.map(|(row, column)| self.sprite(row, column)))
    }

    fn holds(&self, cells: &Cells) -> bool {
        match cells {
            Cells::List(list) => list.iter().all(|&cell| cell < self.grid.columns * self.grid.rows),
            Cells::Row { row, .. } => *row < self.grid.rows,
        }
    }

    fn track_clip(&mut self, track: &Track, plays_as: u8) -> Option<Clip> {
        let width = self.grid.columns;
        let sprites: Vec<_> = match &track.cells {
            Cells::List(list) if list.iter().all(|cell| self.is_blank(cell / width, cell % width)) => return None,
            // A blank cell that is asked for by number is meant.
            Cells::List(list) => list.iter().map(|cell| self.sprite(cell / width, cell % width)).collect(),
            Cells::Row { row, columns: Some(columns) } => columns
                .iter()
                .filter(|&&column| column < width)
                .filter_map(|&column| self.visible(*row, column))
                .collect(),
            Cells::Row { row, columns: None } => self.row_sprites(*row),
        };
        let times = codex_frame_times(plays_as, sprites.len());
        let frame = |(sprite, published)| Frame { sprite, duration: track.frame_time.unwrap_or(published) };
        Clip::new(zip(sprites, times).map(frame), if track.loops { Playback::Loop } else { Playback::Once })
    }

    fn row_sprites(&mut self, row: u32) -> Vec<usize> {
        let columns = if row == 0 && self.neutral().is_some() { NEUTRAL_COLUMN } else { self.grid.columns };
        (0..columns).filter_map(|column| self.visible(row, column)).collect()
    }

    fn is_blank(&mut self, row: u32, column: u32) -> bool {
        self.builder.is_blank(self.source, self.grid.rect(row, column))
    }

    fn visible(&mut self, row: u32, column: u32) -> Option<usize> {
        self.builder.visible(self.source, self.grid.rect(row, column))
    }

    fn sprite(&mut self, row: u32, column: u32) -> usize {
        self.builder.sprite(self.source, self.grid.rect(row, column))
    }
}
