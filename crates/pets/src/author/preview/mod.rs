//! `pet preview`: writes a contact sheet, a GIF of each row and one of them all.

mod sequences;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use codogotchi_core::geometry::STANDARD_CELL;
use image::{ImageFormat, Rgba, RgbaImage, imageops};

use self::sequences::{PreviewFrame, Sequence, SequenceMaker};
use super::draw::{LETTER, fill, label, label_centred};
use super::output::{Files, encode, write_together};
use crate::atlas::Alpha;
use crate::error::PetError;
use crate::grid::COLUMNS;
use crate::id;
use crate::pet::Pet;
use crate::sprite_layers::SpriteLayers;

const BACKGROUND: Rgba<u8> = Rgba([246, 246, 243, 255]);
const TEXT_COLOUR: Rgba<u8> = Rgba([38, 42, 58, 255]);
const CHEQUER_COLOURS: [Rgba<u8>; 2] = [Rgba([226, 228, 232, 255]), Rgba([206, 209, 216, 255])];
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
    let (mut sprite_layers, mut warnings) = pet.load_layers()?;
    let maker = SequenceMaker { pet, sprite_layers: &sprite_layers };
    let (sequences, cell_width) = (maker.sequences(), maker.cell().width);
    // The font has only ASCII.
    let title = &if pet.name().is_ascii() { pet.name().to_owned() } else { pet.id().escape_default().to_string() };
    let sheet = |path: PathBuf, sequences: &[Sequence]| {
        encode(&contact_sheet(title, sequences, cell_width), ImageFormat::Png, &path).map(|bytes| (path, bytes))
    };
    let gif_file = |path: PathBuf, sequences: &[Sequence], draw: &dyn Fn(&Sequence, &PreviewFrame) -> RgbaImage| {
        gif(sequences, draw).map_err(|error| PetError::writing(&path, error)).map(|bytes| (path, bytes))
    };

    let largest = sequences
        .iter()
        .map(Sequence::size)
        .fold((STANDARD_CELL.width, 0), |one, other| (one.0.max(other.0), one.1.max(other.1)));
    let mut files: Files = vec![
        sheet(folder.join("contact-sheet.png"), &sequences)?,
        gif_file(folder.join("pet.gif"), &sequences, &|sequence, preview_frame| {
            on_background(sequence, preview_frame, largest)
        })?,
    ];
    for sequence in sequences.iter().filter(|sequence| sequence.name != "neutral") {
        let path = folder.join("rows").join(format!("{}-{}.gif", sequence.group, file_stem(&sequence.name)));
        files.push(gif_file(path, std::slice::from_ref(sequence), &|_, preview_frame| {
            RgbaImage::clone(&preview_frame.picture)
        })?);
    }

    let mut palette_sequences = Vec::new();
    for name in pet.palettes() {
        let sprite_layers = SpriteLayers::new(pet.clone(), pet.in_palette(Some(&name)).load_base(Alpha::Straight)?);
        palette_sequences.push(SequenceMaker { pet, sprite_layers: &sprite_layers }.palette_sequence(&name));
    }
    if !palette_sequences.is_empty() {
        files.push(sheet(folder.join("palettes.png"), &palette_sequences)?);
    }
    for name in pet.accessories() {
        match pet.load_accessory(&name, Alpha::Straight) {
            Some(Ok(accessory)) => {
                sprite_layers.add(accessory);
                let path = folder.join("accessories").join(format!("{}.png", file_stem(&name)));
                files.push(sheet(
                    path,
                    &[SequenceMaker { pet, sprite_layers: &sprite_layers }.accessory_sequence(&name)],
                )?);
            }
            Some(Err(error)) => warnings.push(error),
            None => {}
        }
    }
    Ok(Previewed { files: write_together(&files)?, warnings })
}

/// A name from a manifest must not choose where a file goes.
fn file_stem(name: &str) -> String {
    id::full(Some(name), "")
}

impl Sequence {
    fn size(&self) -> (u32, u32) {
        self.frames[0].picture.dimensions()
    }
}

/// A frame at the bottom middle of a plain background, with its row's name below.
fn on_background(sequence: &Sequence, preview_frame: &PreviewFrame, (width, height): (u32, u32)) -> RgbaImage {
    let mut image = RgbaImage::from_pixel(width + 2 * GAP, height + CAPTION + 2 * GAP, BACKGROUND);
    let (left, top) =
        (GAP + (width - preview_frame.picture.width()) / 2, GAP + height - preview_frame.picture.height());
    imageops::overlay(&mut image, &*preview_frame.picture, left.into(), top.into());
    label_centred(&mut image, height + 2 * GAP, 1, &sequence.name, TEXT_COLOUR);
    image
}

fn contact_sheet(title: &str, sequences: &[Sequence], cell_width: u32) -> RgbaImage {
    let across = |width: u32| width.max(STANDARD_CELL.width * 3 / 4) + GAP;
    let width = GAP + COLUMNS * across(cell_width);
    // The step to the right, the step down, and the number of pictures in a line.
    let layout = |sequence: &Sequence| {
        let (right, down) = (across(sequence.size().0), sequence.size().1 + CAPTION + GAP / 2);
        (right, down, ((width - GAP) / right).max(1))
    };
    let height_of = |sequence: &Sequence| {
        let (_, down, columns) = layout(sequence);
        HEADING + (sequence.frames.len().min(MOST_SHOWN) as u32).div_ceil(columns) * down
    };
    let mut sheet = RgbaImage::from_pixel(width, HEADING + sequences.iter().map(height_of).sum::<u32>(), BACKGROUND);
    label(&mut sheet, (GAP, GAP), 2, title, TEXT_COLOUR);
    let mut top = HEADING;
    for sequence in sequences {
        label(&mut sheet, (GAP, top + GAP), 2, &format!("{}: {}", sequence.group, sequence.name), TEXT_COLOUR);
        let ((right, down, columns), size) = (layout(sequence), sequence.size());
        let chequer = RgbaImage::from_fn(size.0, size.1, |x, y| CHEQUER_COLOURS[(x / 16 + y / 16) as usize % 2]);
        for (index, preview_frame) in (0..).zip(sequence.frames.iter().take(MOST_SHOWN)) {
            let (x, y) = (GAP + index % columns * right, top + HEADING + index / columns * down);
            imageops::replace(&mut sheet, &chequer, x.into(), y.into());
            imageops::overlay(&mut sheet, &*preview_frame.picture, x.into(), y.into());
            label(&mut sheet, (x, y + size.1 + GAP / 2), 1, &preview_frame.caption, TEXT_COLOUR);
        }
        top += height_of(sequence);
        fill(&mut sheet, (0, top - 1), (width, 1), CHEQUER_COLOURS[1]);
    }
    sheet
}

/// The sequences one after another, looping. `draw` gives every picture one size.
fn gif(
    sequences: &[Sequence],
    draw: &dyn Fn(&Sequence, &PreviewFrame) -> RgbaImage,
) -> Result<Vec<u8>, gif::EncodingError> {
    const QUANTISER_SPEED: i32 = 10;
    let (width, height) = draw(&sequences[0], &sequences[0].frames[0]).dimensions();
    let mut encoder = gif::Encoder::new(Vec::new(), width as u16, height as u16, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut elapsed = Duration::ZERO;
    let mut written = 0;
    for sequence in sequences {
        let mut quantised = HashMap::new();
        for preview_frame in &sequence.frames {
            let frame = match quantised.entry(Rc::as_ptr(&preview_frame.picture)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let mut image = draw(sequence, preview_frame);
                    // A GIF's pixels are solid or clear.
                    for pixel in image.pixels_mut().filter(|pixel| pixel[3] < 128) {
                        pixel.0 = [0; 4];
                    }
                    new.insert(gif::Frame::from_rgba_speed(width as u16, height as u16, &mut image, QUANTISER_SPEED))
                }
            };
            // A GIF counts in hundredths, and viewers slow down a frame of less than two. Rounding the running
            // total keeps a loop's length true.
            elapsed += preview_frame.time;
            let delay = ((elapsed.as_micros() + 5000) / 10_000).saturating_sub(written).max(2);
            written += delay;
            (frame.delay, frame.dispose) = (delay.try_into().unwrap_or(u16::MAX), gif::DisposalMethod::Background);
            encoder.write_frame(frame)?;
        }
    }
    encoder.into_inner()
}
