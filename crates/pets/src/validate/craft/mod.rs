//! What no app refuses, but the eye notices.

mod shapes;
mod wear;

use std::path::Path;

use codogotchi_core::geometry::{Rect, STANDARD_CELL, size2};
use codogotchi_core::mask::Mask;
use codogotchi_core::rows::{Row, Tier};
use image::RgbaImage;
use image::imageops::crop_imm;

use super::common::{self, HIDDEN_COLOUR};
use super::report::{Layer, Report, Rule, Source};
use super::subject::{Decoded, Subject};
use crate::atlas::pixels::{bounds, is_blank};
use crate::base::Cut;
use crate::grid::{Grid, V1_ROWS};
use crate::picture::Picture;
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
struct Strip<'a> {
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
pub fn check(subject: &Subject, report: &mut Report) {
    let (pet, mut checker) = (&subject.pet, Checker { report, floor: None });
    let optional = match &subject.lone_image {
        Some(sheet) => Vec::from_iter(Some(sheet.clone()).filter(|sheet| sheet.kind != SheetKind::Codex)),
        None => pet.optional_sheets(),
    };
    if (subject.lone_image.is_none() || optional.is_empty())
        && let Ok(plan) = pet.plan()
    {
        for (state, part) in [(0, plan.idle)].into_iter().chain(plan.others) {
            let state = [Tier::PiSprite.row(state)];
            match part.cut {
                Cut::Sheet(grid) if grid.rows >= V1_ROWS => checker.sheet(part.picture, grid, &SheetKind::Codex.rows()),
                Cut::Sheet(grid) => checker.sheet(part.picture, grid, &[]),
                Cut::Strip(grid) => checker.sheet(part.picture, grid, &state),
                Cut::Still => checker.sheet_of_one(part.picture, &state),
                Cut::Animated => {
                    let frames = part.picture.decode_frames().unwrap_or_default().into_iter().map(|(image, _)| image);
                    let (file, frames) = (&part.picture.file, (0..).zip(frames).collect());
                    checker.strip(&Strip { file, index: 0, row: Some(state[0]), is_animated: true, frames });
                }
            }
        }
    }
    for sheet in optional {
        if let Ok((picture, grid)) = pet.open_optional(&sheet) {
            checker.sheet(picture, grid, &sheet.kind.rows());
        }
    }
    if let Ok(cell) = pet.plan().map(|plan| plan.cell()) {
        for (row, animation) in pet.manifest.extras.rows() {
            if let Ok((picture, grid)) = pet.open_animation(animation, cell) {
                checker.sheet(picture, Grid { rows: 1, ..grid }, &[row]);
            }
        }
    }
    wear::check(pet, checker.report);
}

impl Checker<'_> {
    fn sheet_of_one(&mut self, picture: Picture, rows: &[Row]) {
        let grid = Grid::whole(picture.size);
        self.sheet(picture, grid, rows);
    }

    fn sheet(&mut self, picture: Picture, grid: Grid, rows: &[Row]) {
        let Ok(image) = picture.decode() else { return };
        let sheet = Decoded { picture, image };
        common::hidden_colour(&sheet, grid, craft(HIDDEN_COLOUR, Source::Official), self.report);
        for index in 0..grid.rows {
            let frame = |column| {
                let cell = grid.rect(index, column);
                let crop = || crop_imm(&sheet.image, cell.origin.x, cell.origin.y, cell.size.width, cell.size.height);
                (!is_blank(&sheet.image, cell)).then(|| (column, crop().to_image()))
            };
            let (row, frames) = (rows.get(index as usize).copied(), (0..grid.columns).filter_map(frame).collect());
            self.strip(&Strip { file: &sheet.picture.file, index, row, is_animated: grid.columns > 1, frames });
        }
    }

    fn strip(&mut self, strip: &Strip) {
        let floors: Vec<_> =
            strip.frames.iter().filter_map(|(column, frame)| self.frame(strip, *column, frame)).collect();
        if strip.is_animated && !floors.is_empty() {
            self.motion(strip);
        }
        // An extra animation may fly, and its frames are not cells.
        if !strip.is_extra() {
            self.baseline(strip, &floors);
        }
    }

    /// Returns its column, and where its largest shape stands.
    fn frame(&mut self, strip: &Strip, column: u32, frame: &RgbaImage) -> Option<(u32, f64)> {
        let (width, height) = frame.dimensions();
        let used = bounds(frame, Rect::from_size(size2(width, height)), Mask::FAINT)?;
        let margins = [
            (used.min_x(), "left"),
            (used.min_y(), "top"),
            (width - used.max_x(), "right"),
            (height - used.max_y(), "bottom"),
        ];
        let (margin, side) = margins.into_iter().min()?;
        let needed = if strip.is_look() { 1 } else { (LEAST_PADDING * height / STANDARD_CELL.height).max(1) };
        if margin < needed {
            let (rule, message) = match margin {
                0 => (CLIPPED, format!("{} touches the {side} edge of its cell", strip.name())),
                _ => (PADDING, format!("{} is only {margin} px from the {side} edge of its cell", strip.name())),
            };
            self.report
                .add(rule, strip.file, message, format!("leave {needed} px clear on every side"))
                .at(strip.index, column);
        }

        let shapes = shapes::shapes(frame);
        let specks: Vec<_> = shapes.iter().filter(|shape| shape.is_speck(frame)).collect();
        if let Some(first) = specks.first() {
            let others = if specks.len() > 1 { format!(", and {} more", specks.len() - 1) } else { String::new() };
            let message = format!(
                "{} has a stray speck at x {}, y {} of its cell{others}",
                strip.name(),
                first.start.x,
                first.start.y
            );
            self.report
                .add(SPECK, strip.file, message, "erase it, or draw it large enough to read")
                .at(strip.index, column);
        }
        let body = shapes.iter().max_by_key(|shape| shape.pixels)?;
        Some((column, f64::from(body.floor) / f64::from(height)))
    }

    fn motion(&mut self, strip: &Strip) {
        let mut poses: Vec<&RgbaImage> = Vec::new();
        for (_, frame) in &strip.frames {
            if poses.len() < FEWEST_POSES && poses.iter().all(|pose| differs(pose, frame)) {
                poses.push(frame);
            }
        }
        if poses.len() < FEWEST_POSES {
            let message =
                format!("{} hardly moves: only {} of its frames can be told apart", strip.name(), poses.len());
            let remedy = format!("give it at least {FEWEST_POSES} different poses");
            self.report.add(MOTION, strip.file, message, remedy).at(strip.index, None);
        }
    }

    fn baseline(&mut self, strip: &Strip, floors: &[(u32, f64)]) {
        let mut sorted = floors.to_vec();
        sorted.sort_by(|one, other| one.1.total_cmp(&other.1));
        let Some(&(_, median)) = sorted.get(sorted.len() / 2) else { return };
        let idle = *self.floor.get_or_insert(median);
        let judged = match strip.row.map(|row| (row.tier, row_name(row))) {
            Some((Tier::Basic, "ghost")) => &[],
            Some((Tier::Codex, "idle" | "failed" | "waiting" | "running" | "review" | "look-a" | "look-b")) => floors,
            // Any other row may hop, so long as it lands.
            _ => &sorted[sorted.len() - 1..],
        };
        for &(column, floor) in judged {
            if ((floor - idle) * f64::from(STANDARD_CELL.height)).round().abs() > f64::from(MOST_DRIFT) {
                let pixels = ((floor - idle) * f64::from(strip.frames[0].1.height())).abs().round();
                let way = if floor < idle { "above" } else { "below" };
                let message = format!("{} stands {pixels} px {way} the idle pose's baseline", strip.name());
                self.report.add(BASELINE, strip.file, message, "stand every pose on one line").at(strip.index, column);
            }
        }
    }
}

impl Strip<'_> {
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
