//! The test pattern: a pet whose every texel is known, and whose body's colour tells what it plays.

use codogotchi_core::clip::CODEX_FRAME_COUNTS;
use image::{Rgba, RgbaImage};

pub type Colour = [u8; 3];
/// A position in the cell, in texels.
pub type Texel = (f64, f64);

/// A quarter of the standard cell, which makes the sheet quick to write.
pub const CELL: (u32, u32) = (48, 52);
pub const SCALE: f64 = 0.75;
/// The cell's size at that scale, in logical pixels.
pub const SIZE: (f64, f64) = (144.0, 156.0);

pub const BODY: Texel = (24.0, 26.0);
/// The middle of a clear hole in the body.
pub const HOLE: Texel = (24.0, 38.0);
/// Clear, but within the window.
pub const BESIDE: Texel = (1.5, 26.0);
/// Just inside the body's corners, so that finding all four gives its position.
pub const CORNERS: [Texel; 4] = [(5.0, 5.0), (43.0, 5.0), (5.0, 47.0), (43.0, 47.0)];
pub const TICK: Texel = (38.0, 38.0);

pub const WHITE: Colour = [255; 3];
pub const BLACK: Colour = [0; 3];
/// It lies under every clear texel, and shows as a fringe if alpha is applied wrongly.
const HIDDEN: Colour = [255, 0, 0];
const ALPHAS: [u8; 4] = [64, 128, 191, 255];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Clear,
    Body,
    /// One step of the white or the black ramp.
    Ramp {
        colour: Colour,
        alpha: u8,
    },
    /// White and black in turn, which shows that frames still come.
    Tick,
}

/// What the pet plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pose {
    Idle,
    Held,
    Waiting,
    Other,
}

impl Pose {
    pub const ALL: [Self; 4] = [Self::Idle, Self::Held, Self::Waiting, Self::Other];

    fn of_row(row: usize) -> Self {
        match row {
            0 => Self::Idle,
            // Running right and left, as in a drag, and jumping, as when held still.
            1 | 2 | 4 => Self::Held,
            6 => Self::Waiting,
            _ => Self::Other,
        }
    }

    /// Mild colours, which a monitor's profile changes little.
    pub fn colour(self) -> Colour {
        match self {
            Self::Idle => [90, 180, 110],
            Self::Held => [110, 160, 240],
            Self::Waiting => [235, 180, 70],
            Self::Other => [210, 90, 190],
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Held => "held",
            Self::Waiting => "waiting",
            Self::Other => "playing another row",
        }
    }
}

pub fn part_at((x, y): Texel) -> Part {
    let (x, y) = (x.floor() as i32, y.floor() as i32);
    match (x, y) {
        (8..40, 8..20) => {
            Part::Ramp { colour: if y < 14 { WHITE } else { BLACK }, alpha: ALPHAS[(x as usize - 8) / 8] }
        }
        (16..32, 32..44) => Part::Clear,
        (36..40, 36..40) => Part::Tick,
        (4..44, 4..48) => Part::Body,
        _ => Part::Clear,
    }
}

/// The middle of each step of the two ramps.
pub fn ramp_steps() -> impl Iterator<Item = Texel> {
    [11.0, 17.0].into_iter().flat_map(|y| [12.0, 20.0, 28.0, 36.0].map(|x| (x, y)))
}

/// With straight alpha, as a sheet has it.
pub fn texel(part: Part, pose: Pose, frame: u32) -> Rgba<u8> {
    let ([red, green, blue], alpha) = match part {
        Part::Clear => (HIDDEN, 0),
        Part::Body => (pose.colour(), 255),
        Part::Ramp { colour, alpha } => (colour, alpha),
        Part::Tick => (if frame.is_multiple_of(2) { WHITE } else { BLACK }, 255),
    };
    Rgba([red, green, blue, alpha])
}

pub fn sheet() -> RgbaImage {
    RgbaImage::from_fn(8 * CELL.0, CODEX_FRAME_COUNTS.len() as u32 * CELL.1, |x, y| {
        let (row, frame) = ((y / CELL.1) as usize, x / CELL.0);
        let is_drawn = (frame as usize) < CODEX_FRAME_COUNTS[row];
        let part = if is_drawn { part_at(((x % CELL.0).into(), (y % CELL.1).into())) } else { Part::Clear };
        texel(part, Pose::of_row(row), frame)
    })
}
