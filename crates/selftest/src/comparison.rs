//! Compares a screenshot with what the pattern over the backdrop should look like.
//!
//! A monitor's profile can change every colour but black and white, so the backdrop's and the body's are measured.

use std::array;

use crate::desktop::{Area, BACKDROP};
use crate::layout::spot;
use crate::pattern::{self, BLACK, Colour, Part, Pose, WHITE};
use crate::screenshot::Screenshot;

// In levels of 255.
const PROFILE_TOLERANCE: u8 = 36;
const BLEND_TOLERANCE: u8 = 16;
/// Enough for dithering, and too little for a shadow.
const CLEAR_TOLERANCE: u8 = 4;
/// In pixels: how far an edge may be from its place, as at a fractional scale.
const EDGE_SLACK: f64 = 1.5;

fn is_near(one: Colour, other: Colour, tolerance: u8) -> bool {
    (0..3).all(|channel| one[channel].abs_diff(other[channel]) <= tolerance)
}

pub fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// As compositors do it, on the encoded values.
pub fn blend(colour: Colour, alpha: u8, beneath: Colour) -> Colour {
    let (alpha, rest) = (u32::from(alpha), 255 - u32::from(alpha));
    array::from_fn(|at| ((u32::from(colour[at]) * alpha + u32::from(beneath[at]) * rest + 127) / 255) as u8)
}

/// The backdrop's colour on this screen, if it alone shows in the area.
pub fn bare_backdrop(screenshot: &Screenshot, area: Area) -> Option<Colour> {
    let colour = screenshot.colour_at(area.center()).filter(|&colour| is_near(colour, BACKDROP, PROFILE_TOLERANCE))?;
    screenshot.pixels_in(area).all(|pixel| is_backdrop(screenshot.image[pixel].0, colour)).then_some(colour)
}

pub fn is_backdrop(colour: Colour, backdrop: Colour) -> bool {
    is_near(colour, backdrop, CLEAR_TOLERANCE)
}

/// The pattern, as it was found in a screenshot.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sighting {
    pub cell: Area,
    pub pose: Pose,
    body: Colour,
}

impl Sighting {
    /// Goes by solid pixels only. The error says what is there instead.
    pub fn at(screenshot: &Screenshot, cell: Area) -> Result<Self, String> {
        let colour_at = |texel| screenshot.colour_at(spot(cell, texel)).unwrap_or_default();
        // Not the middle, where a capture may show the pointer.
        let body = colour_at(pattern::CORNERS[0]);
        let Some(pose) = Pose::ALL.into_iter().find(|pose| is_near(body, pose.colour(), PROFILE_TOLERANCE)) else {
            return Err(if is_near(body, BACKDROP, PROFILE_TOLERANCE) {
                "the backdrop shows where the pattern should be".into()
            } else {
                format!("the screen shows {} where the pattern should be", hex(body))
            });
        };
        if pattern::CORNERS.into_iter().all(|corner| is_near(colour_at(corner), body, BLEND_TOLERANCE)) {
            Ok(Self { cell, pose, body })
        } else {
            Err("the pattern is out of place, of the wrong size or partly covered".into())
        }
    }

    pub fn is_tick_white(&self, screenshot: &Screenshot) -> bool {
        screenshot.colour_at(spot(self.cell, pattern::TICK)).is_some_and(|[_, green, _]| green > 127)
    }
}

/// What a screenshot should hold.
#[derive(Debug, Clone, Copy)]
pub struct Expected {
    pub backdrop: Colour,
    pub pattern: Option<Sighting>,
}

impl Expected {
    /// A pixel on an edge may be any mix of the parts that meet there, and a translucent one any mix with the backdrop.
    pub fn allows(&self, screenshot: &Screenshot, pixel: (u32, u32)) -> bool {
        let colour = screenshot.image[pixel].0;
        let Some(Sighting { cell, body, .. }) = self.pattern else { return is_backdrop(colour, self.backdrop) };
        let texels_per_unit = f64::from(pattern::CELL.0) / f64::from(cell.width());
        let middle = (screenshot.position(pixel) - cell.origin.to_f64()) * texels_per_unit;
        let slack = EDGE_SLACK / screenshot.pixels_per_unit() * texels_per_unit;
        let parts = [(-slack, -slack), (slack, -slack), (-slack, slack), (slack, slack)]
            .map(|(x, y)| pattern::part_at((middle.x + x, middle.y + y)));
        if parts == [Part::Clear; 4] {
            return is_backdrop(colour, self.backdrop);
        }
        let extremes = parts.map(|part| match part {
            Part::Clear => [self.backdrop; 2],
            Part::Body => [body; 2],
            Part::Ramp { colour, alpha: 255 } => [colour; 2],
            Part::Ramp { colour, .. } => [colour, self.backdrop],
            Part::Tick => [WHITE, BLACK],
        });
        (0..3).all(|channel| {
            let levels = || extremes.as_flattened().iter().map(|extreme| extreme[channel]);
            levels().any(|level| level.saturating_sub(BLEND_TOLERANCE) <= colour[channel])
                && levels().any(|level| colour[channel] <= level.saturating_add(BLEND_TOLERANCE))
        })
    }
}

/// Whether clear pixels show the backdrop and solid ones their own colour, all over `area`.
pub fn judge_transparency(shot: &Screenshot, seen: Sighting, backdrop: Colour, area: Area) -> Result<(), String> {
    let clear = [pattern::HOLE, pattern::BESIDE].map(|texel| shot.colour_at(spot(seen.cell, texel)));
    if let Some(colour) = clear.into_iter().flatten().find(|&colour| !is_backdrop(colour, backdrop)) {
        return Err(format!(
            "the window is a box: a clear pixel is {}, not the backdrop's {}",
            hex(colour),
            hex(backdrop)
        ));
    }
    let expected = Expected { backdrop, pattern: Some(seen) };
    let mut wrong = shot.pixels_in(area).filter(|&pixel| !expected.allows(shot, pixel));
    let Some(first) = wrong.next() else { return Ok(()) };
    let offset = (shot.position(first) - seen.cell.origin.to_f64()).floor();
    Err(format!(
        "there is a fringe or a shadow: {} pixels are wrong, the first being {} at {},{} from the window's corner",
        1 + wrong.count(),
        hex(shot.image[first].0),
        offset.x,
        offset.y,
    ))
}

/// Whether each step of the ramps is the right mix with the backdrop.
pub fn judge_blending(shot: &Screenshot, seen: Sighting, backdrop: Colour) -> Result<(), String> {
    for step in pattern::ramp_steps() {
        let Part::Ramp { colour, alpha } = pattern::part_at(step) else { continue };
        let (due, found) = (blend(colour, alpha, backdrop), shot.colour_at(spot(seen.cell, step)).unwrap_or_default());
        if !is_near(found, due, BLEND_TOLERANCE) {
            let name = if colour == WHITE { "white" } else { "black" };
            return Err(format!("{name} with an alpha of {alpha} is {}, and should be {}", hex(found), hex(due)));
        }
    }
    Ok(())
}
