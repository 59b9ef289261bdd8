//! Pictures of a pet for its author: a contact sheet, a GIF of each row and one of them all.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::time::Duration;

use codogotchi_core::gate::Gate;
use codogotchi_core::geometry::{STANDARD_CELL, Sheet, Size};
use codogotchi_core::rows::{Row, Tier};
use image::imageops::{self, FilterType};
use image::{ImageFormat, Rgba, RgbaImage};

use super::canvas::{LETTER, fill, label, label_centred};
use super::output::{Files, encode, write_together};
use crate::atlas::Atlas;
use crate::error::PetError;
use crate::grid::COLUMNS;
use crate::pet::Pet;
use crate::sheets::row_name;

const PAPER: Rgba<u8> = Rgba([246, 246, 243, 255]);
const INK: Rgba<u8> = Rgba([38, 42, 58, 255]);
const CHECKS: [Rgba<u8>; 2] = [Rgba([226, 228, 232, 255]), Rgba([206, 209, 216, 255])];
const GAP: u32 = 8;
const HEADING: u32 = 2 * LETTER + 2 * GAP;
const CAPTION: u32 = LETTER + GAP;
/// Of a longer animation, the contact sheet shows the start.
const MOST_SHOWN: usize = 32;
/// A look is a still, which the GIF holds this long.
const LOOK_TIME: Duration = Duration::from_millis(200);

#[derive(Debug)]
#[non_exhaustive]
pub struct Previewed {
    pub files: Vec<PathBuf>,
    pub warnings: Vec<PetError>,
}

struct Animation<'a> {
    tier: Tier,
    name: &'static str,
    atlas: &'a Atlas,
    /// Each frame's sprite, time and caption.
    frames: Vec<(usize, Duration, String)>,
}

pub fn preview(pet: &Pet, folder: &Path) -> Result<Previewed, PetError> {
    let mut atlases = Vec::new();
    let warnings = pet.load_each(|atlas| atlases.push(atlas))?;
    let animations: Vec<_> = atlases.iter().flat_map(|atlas| animations(pet, atlas)).collect();
    // Whole multiples keep small pixel art sharp.
    let cell = atlases[0].cell;
    let zoom = (f64::from(STANDARD_CELL.width) / f64::from(cell.width))
        .min(f64::from(STANDARD_CELL.height) / f64::from(cell.height));
    let shown = (cell.to_f64() * if zoom >= 1.0 { zoom.floor() } else { zoom }).ceil().to_u32();

    let sheet_path = folder.join("contact-sheet.png");
    let sheet = encode(&contact_sheet(pet, &animations, shown), ImageFormat::Png, &sheet_path)?;
    let mut files: Files = vec![(sheet_path, sheet)];
    let mut add_gif = |path: PathBuf, animations: &[Animation], draw: &dyn Fn(&Animation, usize) -> RgbaImage| {
        gif(animations, draw)
            .map(|bytes| files.push((path.clone(), bytes)))
            .map_err(|error| PetError::writing(&path, error))
    };
    add_gif(folder.join("pet.gif"), &animations, &|animation, sprite| {
        let mut stage = RgbaImage::from_pixel(STANDARD_CELL.width + 2 * GAP, shown.height + CAPTION + 2 * GAP, PAPER);
        let left = (stage.width().saturating_sub(shown.width) / 2).into();
        imageops::overlay(&mut stage, &animation.picture(sprite, shown), left, GAP.into());
        label_centred(&mut stage, shown.height + 2 * GAP, 1, animation.name, INK);
        stage
    })?;
    for animation in animations.iter().filter(|animation| !animation.is_still()) {
        let path = folder.join("rows").join(format!("{}-{}.gif", animation.tier, animation.name));
        let size = if zoom >= 1.0 { animation.atlas.cell } else { shown };
        add_gif(path, std::slice::from_ref(animation), &|animation, sprite| animation.picture(sprite, size))?;
    }
    Ok(Previewed { files: write_together(&files)?, warnings })
}

fn animations<'a>(pet: &Pet, atlas: &'a Atlas) -> Vec<Animation<'a>> {
    let name = |row: Row| {
        let gate = Gate::ALL.iter().find(|&&gate| row == Tier::Soa.row(pet.soa_order().row(gate)));
        gate.map_or_else(|| row_name(row), |gate| gate.name())
    };
    let mut animations = Vec::new();
    for (&row, clip) in &atlas.clips {
        let frames = clip.frames().iter().enumerate().map(|(index, frame)| {
            (
                frame.sprite,
                frame.duration,
                format!("{index}: {} ms", (frame.duration.as_secs_f64() * 1e4).round() / 10.0),
            )
        });
        animations.push(Animation { tier: row.tier, name: name(row), atlas, frames: frames.collect() });
    }
    if let Some(looks) = atlas.looks {
        let frames =
            (0..).zip(looks).map(|(look, sprite)| (sprite, LOOK_TIME, format!("{} degrees", f64::from(look) * 22.5)));
        animations.push(Animation { tier: Tier::Codex, name: "looks", atlas, frames: frames.collect() });
    }
    if let Some(sprite) = atlas.neutral {
        animations.push(Animation {
            tier: Tier::Codex,
            name: "neutral",
            atlas,
            frames: vec![(sprite, LOOK_TIME, String::new())],
        });
    }
    animations
}

impl Animation<'_> {
    fn is_still(&self) -> bool {
        self.name == "neutral"
    }

    fn picture(&self, sprite: usize, size: Size<u32, Sheet>) -> RgbaImage {
        let image = self.atlas.cell_image(sprite);
        if size == self.atlas.cell {
            image
        } else {
            imageops::resize(&image, size.width, size.height, FilterType::Nearest)
        }
    }

    fn lines(&self) -> u32 {
        (self.frames.len().min(MOST_SHOWN) as u32).div_ceil(COLUMNS)
    }
}

fn contact_sheet(pet: &Pet, animations: &[Animation], cell: Size<u32, Sheet>) -> RgbaImage {
    let (across, down) = (cell.width.max(14 * LETTER) + GAP, cell.height + CAPTION + GAP / 2);
    let height = HEADING + animations.iter().map(|animation| HEADING + animation.lines() * down).sum::<u32>();
    let mut sheet = RgbaImage::from_pixel(GAP + COLUMNS * across, height, PAPER);
    label(&mut sheet, (GAP, GAP), 2, if pet.name().is_ascii() { pet.name() } else { pet.id() }, INK);
    let mut top = HEADING;
    for animation in animations {
        label(&mut sheet, (GAP, top + GAP), 2, &format!("{}: {}", animation.tier, animation.name), INK);
        top += HEADING;
        for (index, (sprite, _, caption)) in (0..).zip(animation.frames.iter().take(MOST_SHOWN)) {
            let (x, y) = (GAP + index % COLUMNS * across, top + index / COLUMNS * down);
            let checks = RgbaImage::from_fn(cell.width, cell.height, |x, y| CHECKS[(x / 16 + y / 16) as usize % 2]);
            imageops::replace(&mut sheet, &checks, x.into(), y.into());
            imageops::overlay(&mut sheet, &animation.picture(*sprite, cell), x.into(), y.into());
            label(&mut sheet, (x, y + cell.height + GAP / 2), 1, caption, INK);
        }
        top += animation.lines() * down;
        fill(&mut sheet, (0, top - 1), (GAP + COLUMNS * across, 1), CHECKS[1]);
    }
    sheet
}

/// The animations one after another, looping. `draw` gives every picture one size.
fn gif(animations: &[Animation], draw: &dyn Fn(&Animation, usize) -> RgbaImage) -> Result<Vec<u8>, gif::EncodingError> {
    const QUANTISER_SPEED: i32 = 10;
    let (width, height) = draw(&animations[0], animations[0].frames[0].0).dimensions();
    let mut encoder = gif::Encoder::new(Vec::new(), width as u16, height as u16, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let (mut elapsed, mut written) = (Duration::ZERO, 0);
    for animation in animations {
        let mut quantised = HashMap::new();
        for &(sprite, time, _) in &animation.frames {
            let frame = match quantised.entry(sprite) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let mut image = draw(animation, sprite);
                    // A GIF's pixels are solid or clear.
                    image.pixels_mut().filter(|pixel| pixel[3] < 128).for_each(|pixel| pixel.0 = [0; 4]);
                    new.insert(gif::Frame::from_rgba_speed(width as u16, height as u16, &mut image, QUANTISER_SPEED))
                }
            };
            // A GIF counts in hundredths, and viewers slow down a frame of less than two. Rounding the running
            // total keeps a loop's length true.
            elapsed += time;
            let delay = ((elapsed.as_micros() + 5000) / 10_000).saturating_sub(written).max(2);
            written += delay;
            (frame.delay, frame.dispose) = (delay.try_into().unwrap_or(u16::MAX), gif::DisposalMethod::Background);
            encoder.write_frame(frame)?;
        }
    }
    encoder.into_inner()
}
