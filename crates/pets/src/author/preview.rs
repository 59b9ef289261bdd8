//! Pictures of a pet for its author: a contact sheet, a GIF of each row and one of them all.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use codogotchi_core::geometry::STANDARD_CELL;
use image::{ImageFormat, Rgba, RgbaImage, imageops};

use super::canvas::{LETTER, fill, label, label_centred};
use super::output::{Files, encode, write_together};
use super::reel::{Camera, Reel, Shot};
use crate::atlas::Alpha;
use crate::error::PetError;
use crate::grid::COLUMNS;
use crate::id;
use crate::outfit::SpriteLayers;
use crate::pet::Pet;

const PAPER: Rgba<u8> = Rgba([246, 246, 243, 255]);
const INK: Rgba<u8> = Rgba([38, 42, 58, 255]);
const CHECKS: [Rgba<u8>; 2] = [Rgba([226, 228, 232, 255]), Rgba([206, 209, 216, 255])];
const GAP: u32 = 8;
const HEADING: u32 = 2 * LETTER + 2 * GAP;
const CAPTION: u32 = LETTER + GAP;
/// Of a longer animation, the contact sheet shows the start.
const MOST_SHOWN: usize = 128;

#[derive(Debug)]
#[non_exhaustive]
pub struct Previewed {
    pub files: Vec<PathBuf>,
    pub warnings: Vec<PetError>,
}

pub fn preview(pet: &Pet, folder: &Path) -> Result<Previewed, PetError> {
    let (mut outfit, mut warnings) = pet.load_outfit()?;
    let camera = Camera { pet, outfit: &outfit };
    let (reels, cell_width) = (camera.reels(), camera.cell().width);
    let title = if pet.name().is_ascii() { pet.name() } else { pet.id() };
    let sheet = |path: PathBuf, reels: &[Reel]| {
        encode(&contact_sheet(title, reels, cell_width), ImageFormat::Png, &path).map(|bytes| (path, bytes))
    };
    let film = |path: PathBuf, reels: &[Reel], draw: &dyn Fn(&Reel, &Shot) -> RgbaImage| {
        gif(reels, draw).map_err(|error| PetError::writing(&path, error)).map(|bytes| (path, bytes))
    };

    let largest = reels
        .iter()
        .map(Reel::size)
        .fold((STANDARD_CELL.width, 0), |one, other| (one.0.max(other.0), one.1.max(other.1)));
    let mut files: Files = vec![
        sheet(folder.join("contact-sheet.png"), &reels)?,
        film(folder.join("pet.gif"), &reels, &|reel, shot| staged(reel, shot, largest))?,
    ];
    for reel in reels.iter().filter(|reel| reel.name != "neutral") {
        let path = folder.join("rows").join(format!("{}-{}.gif", reel.group, file_stem(&reel.name)));
        files.push(film(path, std::slice::from_ref(reel), &|_, shot| RgbaImage::clone(&shot.picture))?);
    }

    let mut swatches = Vec::new();
    for name in pet.palettes() {
        let outfit = SpriteLayers::new(pet.clone(), pet.in_palette(Some(&name)).load_base(Alpha::Straight)?);
        swatches.push(Camera { pet, outfit: &outfit }.swatch(&name));
    }
    if !swatches.is_empty() {
        files.push(sheet(folder.join("palettes.png"), &swatches)?);
    }
    for name in pet.accessories() {
        match pet.load_accessory(&name, Alpha::Straight) {
            Some(Ok(accessory)) => {
                outfit.add(accessory);
                let path = folder.join("accessories").join(format!("{}.png", file_stem(&name)));
                files.push(sheet(path, &[Camera { pet, outfit: &outfit }.fitting(&name)])?);
            }
            broken => warnings.extend(broken.and_then(Result::err)),
        }
    }
    Ok(Previewed { files: write_together(&files)?, warnings })
}

/// A name from a manifest must not choose where a file goes.
fn file_stem(name: &str) -> String {
    id::choose(Some(name), "")
}

impl Reel {
    fn size(&self) -> (u32, u32) {
        self.shots[0].picture.dimensions()
    }
}

/// On paper with its row's name, standing in the middle of a floor.
fn staged(reel: &Reel, shot: &Shot, (width, height): (u32, u32)) -> RgbaImage {
    let mut stage = RgbaImage::from_pixel(width + 2 * GAP, height + CAPTION + 2 * GAP, PAPER);
    let (left, top) = (GAP + (width - shot.picture.width()) / 2, GAP + height - shot.picture.height());
    imageops::overlay(&mut stage, &*shot.picture, left.into(), top.into());
    label_centred(&mut stage, height + 2 * GAP, 1, &reel.name, INK);
    stage
}

fn contact_sheet(title: &str, reels: &[Reel], cell_width: u32) -> RgbaImage {
    let across = |width: u32| width.max(STANDARD_CELL.width * 3 / 4) + GAP;
    let width = GAP + COLUMNS * across(cell_width);
    // The step to the right, the step down, and the number of pictures in a line.
    let layout = |reel: &Reel| {
        let (right, down) = (across(reel.size().0), reel.size().1 + CAPTION + GAP / 2);
        (right, down, ((width - GAP) / right).max(1))
    };
    let height_of = |reel: &Reel| {
        let (_, down, columns) = layout(reel);
        HEADING + (reel.shots.len().min(MOST_SHOWN) as u32).div_ceil(columns) * down
    };
    let mut sheet = RgbaImage::from_pixel(width, HEADING + reels.iter().map(height_of).sum::<u32>(), PAPER);
    label(&mut sheet, (GAP, GAP), 2, title, INK);
    let mut top = HEADING;
    for reel in reels {
        label(&mut sheet, (GAP, top + GAP), 2, &format!("{}: {}", reel.group, reel.name), INK);
        let ((right, down, columns), size) = (layout(reel), reel.size());
        let checks = RgbaImage::from_fn(size.0, size.1, |x, y| CHECKS[(x / 16 + y / 16) as usize % 2]);
        for (index, shot) in (0..).zip(reel.shots.iter().take(MOST_SHOWN)) {
            let (x, y) = (GAP + index % columns * right, top + HEADING + index / columns * down);
            imageops::replace(&mut sheet, &checks, x.into(), y.into());
            imageops::overlay(&mut sheet, &*shot.picture, x.into(), y.into());
            label(&mut sheet, (x, y + size.1 + GAP / 2), 1, &shot.caption, INK);
        }
        top += height_of(reel);
        fill(&mut sheet, (0, top - 1), (width, 1), CHECKS[1]);
    }
    sheet
}

/// The reels one after another, looping. `draw` gives every picture one size.
fn gif(reels: &[Reel], draw: &dyn Fn(&Reel, &Shot) -> RgbaImage) -> Result<Vec<u8>, gif::EncodingError> {
    const QUANTISER_SPEED: i32 = 10;
    let (width, height) = draw(&reels[0], &reels[0].shots[0]).dimensions();
    let mut encoder = gif::Encoder::new(Vec::new(), width as u16, height as u16, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let (mut elapsed, mut written) = (Duration::ZERO, 0);
    for reel in reels {
        let mut quantised = HashMap::new();
        for shot in &reel.shots {
            let frame = match quantised.entry(Rc::as_ptr(&shot.picture)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let mut image = draw(reel, shot);
                    // A GIF's pixels are solid or clear.
                    image.pixels_mut().filter(|pixel| pixel[3] < 128).for_each(|pixel| pixel.0 = [0; 4]);
                    new.insert(gif::Frame::from_rgba_speed(width as u16, height as u16, &mut image, QUANTISER_SPEED))
                }
            };
            // A GIF counts in hundredths, and viewers slow down a frame of less than two. Rounding the running
            // total keeps a loop's length true.
            elapsed += shot.time;
            let delay = ((elapsed.as_micros() + 5000) / 10_000).saturating_sub(written).max(2);
            written += delay;
            (frame.delay, frame.dispose) = (delay.try_into().unwrap_or(u16::MAX), gif::DisposalMethod::Background);
            encoder.write_frame(frame)?;
        }
    }
    encoder.into_inner()
}
