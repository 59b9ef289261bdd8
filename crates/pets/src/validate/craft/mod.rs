//! The `studio` profile: flaws in the art that no app refuses, such as clipping, specks and drift.

mod accessories;
mod shapes;

use std::path::Path;

use codogotchi_core::geometry::{Rect, STANDARD_CELL, size2};
use codogotchi_core::mask::Mask;
use codogotchi_core::rows::{Row, Tier};
use image::RgbaImage;
use image::imageops::crop_imm;

use super::common::{self, HIDDEN_COLOUR};
use super::input::{Decoded, Input};
use super::report::{Layer, Report, Rule, Source};
use crate::atlas::pixels::{bounds, is_blank};
use crate::base_sheet::FrameLayout;
use crate::grid::{Grid, V1_ROWS};
use crate::image_file::ImageFile;
use crate::sheets::{SheetKind, row_name};

const fn craft(rule: Rule, source: Source) -> Rule {
    rule.layer(Layer::Craft).source(source)
}

const CLIPPED: Rule = craft(Rule::new("clipped"), Source::Community);
const PADDING: Rule = craft(Rule::new("padding"), Source::Community);
const SPECK: Rule = craft(Rule::new("speck"), Source::Ours);
const MOTION: Rule = craft(Rule::new("motion"), Source::Community);
const BASELINE: Rule = craft(Rule::new("baseline"), Source::Ours);

const FEWEST_POSES: usize = 3;
/// In a standard cell.
const LEAST_PADDING: u32 = 2;
const MOST_DRIFT: u32 = 8;

/// The visible frames of one row of an image.
struct RowFrames<'a> {
    file: &'a Path,
    index: u32,
    /// What it shows, if that is known.
    row: Option<Row>,
    is_animated: bool,
    frames: Vec<(u32, RgbaImage)>,
}

struct Checker<'a> {
    report: &'a mut Report,
    /// Where the idle pose stands, as a share of the cell's height.
    floor: Option<f64>,
}

/// Images that do not load are passed over: the default profile has reported them.
pub fn check(input: &Input, report: &mut Report) {
    let pet = &input.pet;
    let mut checker = Checker { report, floor: None };
    let optional = match &input.lone_image {
        Some(sheet) if sheet.kind == SheetKind::Codex => Vec::new(),
        Some(sheet) => vec![sheet.clone()],
        None => pet.optional_sheets(),
    };
    if (input.lone_image.is_none() || optional.is_empty())
        && let Ok(base_images) = pet.base_images()
    {
        for (state, base_image) in [(0, base_images.idle)].into_iter().chain(base_images.others) {
            let state = [Tier::PiSprite.row(state)];
            match base_image.layout {
                FrameLayout::Sheet(grid) if grid.rows >= V1_ROWS => {
                    checker.check_sheet(base_image.image_file, grid, &SheetKind::Codex.rows())
                }
                FrameLayout::Sheet(grid) => checker.check_sheet(base_image.image_file, grid, &[]),
                FrameLayout::Strip(grid) => checker.check_sheet(base_image.image_file, grid, &state),
                FrameLayout::Still => checker.check_still(base_image.image_file, &state),
                FrameLayout::Animated => {
                    let frames =
                        base_image.image_file.decode_frames().unwrap_or_default().into_iter().map(|(image, _)| image);
                    let (file, frames) = (&base_image.image_file.path, (0..).zip(frames).collect());
                    checker.check_row(&RowFrames { file, index: 0, row: Some(state[0]), is_animated: true, frames });
                }
            }
        }
    }
    for sheet in optional {
        if let Ok((image_file, grid)) = pet.open_optional(&sheet) {
            checker.check_sheet(image_file, grid, &sheet.kind.rows());
        }
    }
    if let Ok(cell) = pet.base_images().map(|base_images| base_images.cell()) {
        for (row, animation) in pet.manifest.extras.rows() {
            if let Ok((image_file, grid)) = pet.open_animation(animation, cell) {
                checker.check_sheet(image_file, Grid { rows: 1, ..grid }, &[row]);
            }
        }
    }
    accessories::check(pet, checker.report);
}

impl Checker<'_> {
    fn check_still(&mut self, image_file: ImageFile, rows: &[Row]) {
        let grid = Grid::whole(image_file.size);
        self.check_sheet(image_file, grid, rows);
    }

    fn check_sheet(&mut self, image_file: ImageFile, grid: Grid, rows: &[Row]) {
        let Ok(image) = image_file.decode() else { return };
        let sheet = Decoded { image_file, image };
        common::hidden_colour(&sheet, grid, craft(HIDDEN_COLOUR, Source::Official), self.report);
        for index in 0..grid.rows {
            let frame = |column| {
                let cell = grid.rect(index, column);
                let crop = || crop_imm(&sheet.image, cell.origin.x, cell.origin.y, cell.size.width, cell.size.height);
                (!is_blank(&sheet.image, cell)).then(|| (column, crop().to_image()))
            };
            let (row, frames) = (rows.get(index as usize).copied(), (0..grid.columns).filter_map(frame).collect());
            self.check_row(&RowFrames {
                file: &sheet.image_file.path,
                index,
                row,
                is_animated: grid.columns > 1,
                frames,
            });
        }
    }

    fn check_row(&mut self, row_frames: &RowFrames) {
        let floors: Vec<_> = row_frames
            .frames
            .iter()
            .filter_map(|(column, frame)| self.check_frame(row_frames, *column, frame))
            .collect();
        if row_frames.is_animated && !floors.is_empty() {
            self.check_motion(row_frames);
        }
        // An extra animation may fly, and its frames are not cells.
        if !row_frames.is_extra() {
            self.check_baseline(row_frames, &floors);
        }
    }

    /// Returns its column, and where its largest shape stands.
    fn check_frame(&mut self, row_frames: &RowFrames, column: u32, frame: &RgbaImage) -> Option<(u32, f64)> {
        let (width, height) = frame.dimensions();
        let used = bounds(frame, Rect::from_size(size2(width, height)), Mask::FAINT)?;
        let margins = [
            (used.min_x(), "left"),
            (used.min_y(), "top"),
            (width - used.max_x(), "right"),
            (height - used.max_y(), "bottom"),
        ];
        let (margin, side) = margins.into_iter().min()?;
        let needed = if row_frames.is_look() { 1 } else { (LEAST_PADDING * height / STANDARD_CELL.height).max(1) };
        if margin < needed {
            let (rule, message) = match margin {
                0 => (CLIPPED, format!("{} touches the {side} edge of its cell", row_frames.name())),
                _ => (PADDING, format!("{} is only {margin} px from the {side} edge of its cell", row_frames.name())),
            };
            self.report
                .add(rule, row_frames.file, message, format!("leave {needed} px clear on every side"))
                .at(row_frames.index, column);
        }

        let shapes = shapes::shapes(frame);
        let specks: Vec<_> = shapes.iter().filter(|shape| shape.is_speck(frame)).collect();
        if let Some(first) = specks.first() {
            let others = if specks.len() > 1 { format!(", and {} more", specks.len() - 1) } else { String::new() };
            let message = format!(
                "{} has a stray speck at x {}, y {} of its cell{others}",
                row_frames.name(),
                first.start.x,
                first.start.y
            );
            self.report
                .add(SPECK, row_frames.file, message, "erase it, or draw it large enough to read")
                .at(row_frames.index, column);
        }
        let body = shapes.iter().max_by_key(|shape| shape.pixels)?;
        Some((column, f64::from(body.floor) / f64::from(height)))
    }

    fn check_motion(&mut self, row_frames: &RowFrames) {
        let mut poses: Vec<&RgbaImage> = Vec::new();
        for (_, frame) in &row_frames.frames {
            if poses.len() < FEWEST_POSES && poses.iter().all(|pose| differs(pose, frame)) {
                poses.push(frame);
            }
        }
        if poses.len() < FEWEST_POSES {
            let message =
                format!("{} hardly moves: only {} of its frames can be told apart", row_frames.name(), poses.len());
            let remedy = format!("give it at least {FEWEST_POSES} different poses");
            self.report.add(MOTION, row_frames.file, message, remedy).at(row_frames.index, None);
        }
    }

    fn check_baseline(&mut self, row_frames: &RowFrames, floors: &[(u32, f64)]) {
        let mut sorted = floors.to_vec();
        sorted.sort_by(|one, other| one.1.total_cmp(&other.1));
        let Some(&(_, median)) = sorted.get(sorted.len() / 2) else { return };
        let idle = *self.floor.get_or_insert(median);
        let judged = match row_frames.row.map(|row| (row.tier, row_name(row))) {
            Some((Tier::Basic, "ghost")) => &[],
            Some((Tier::Codex, "idle" | "failed" | "waiting" | "running" | "review" | "look-a" | "look-b")) => floors,
            // Any other row may hop, so long as it lands.
            _ => &sorted[sorted.len() - 1..],
        };
        for &(column, floor) in judged {
            if ((floor - idle) * f64::from(STANDARD_CELL.height)).round().abs() > f64::from(MOST_DRIFT) {
                let pixels = ((floor - idle) * f64::from(row_frames.frames[0].1.height())).abs().round();
                let way = if floor < idle { "above" } else { "below" };
                let message = format!("{} stands {pixels} px {way} the idle pose's baseline", row_frames.name());
                self.report
                    .add(BASELINE, row_frames.file, message, "stand every pose on one line")
                    .at(row_frames.index, column);
            }
        }
    }
}

impl RowFrames<'_> {
    fn name(&self) -> &'static str {
        self.row.filter(|_| !self.is_extra()).map_or("this row", row_name)
    }

    fn is_extra(&self) -> bool {
        self.row.is_some_and(|row| row.tier == Tier::Extra)
    }

    fn is_look(&self) -> bool {
        self.row.is_some_and(|row| row.tier == Tier::Codex && u32::from(row.index) >= V1_ROWS)
    }
}

/// Whether more changes than a codec's noise would: a blink is enough.
fn differs(one: &RgbaImage, other: &RgbaImage) -> bool {
    const NOISE: u8 = 24;
    let (mut visible, mut changed) = (0_u64, 0_u64);
    for (one, other) in one.pixels().zip(other.pixels()).filter(|(one, other)| one[3].max(other[3]) > NOISE) {
        visible += 1;
        changed += u64::from((0..4).any(|channel| one[channel].abs_diff(other[channel]) > NOISE));
    }
    changed * 500 > visible
}
