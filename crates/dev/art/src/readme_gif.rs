//! Builds the README's animation: an agent works in a terminal, and the pet shows it.

use std::path::Path;
use std::time::Duration;

use image::Pixel;

use crate::compose::CELL;
use crate::palette::Palette;
use crate::pixel_map::{CLEAR, PixelMap, Point, points};
use crate::source_format::{self, Line, Section};
use crate::{ArtError, Sources};

const SIZE: Point = (400, 196);
const ZOOM: i32 = 2;
const PET_ZOOM: i32 = 3;
const GROUND: i32 = SIZE.1 - 12;
const PET: Point = (236, GROUND + 4 - CELL.1 * PET_ZOOM);
const TERMINAL: Point = (16, 20);
const TERMINAL_SIZE: Point = (204, 150);
const TITLE_HEIGHT: i32 = 14;
const LINE_HEIGHT: i32 = 13;
const VISIBLE_LINES: usize = 10;

struct Scene {
    pose: String,
    passes: usize,
    caption: PixelMap,
    /// What the terminal prints, a line for each frame.
    printed: Vec<PixelMap>,
}

pub fn build(sources: &Sources, script: &Path) -> Result<Vec<u8>, ArtError> {
    let backdrop = backdrop(sources)?;
    let mut gif_writer = GifWriter::new(sources.palette())?;
    let mut terminal = Vec::new();
    for section in source_format::read_file(script)? {
        let scene = Scene::parse(sources, &section)?;
        let animation = sources.animation(&scene.pose)?;
        let mut printed = scene.printed.into_iter();
        let frames = animation.frames.iter().zip(&animation.times);
        for (frame, &time) in frames.cycle().take(scene.passes * animation.frames.len()) {
            terminal.extend(printed.next());
            let mut picture = backdrop.clone();
            for (row, line) in (0..).zip(&terminal[terminal.len().saturating_sub(VISIBLE_LINES)..]) {
                picture.draw_over(line, (TERMINAL.0 + 8, TERMINAL.1 + TITLE_HEIGHT + 6 + row * LINE_HEIGHT));
            }
            picture.draw_over(&scene.caption, (PET.0 + (CELL.0 * PET_ZOOM - scene.caption.width) / 2, 6));
            picture.draw_over(&frame.picture.enlarged(PET_ZOOM), PET);
            gif_writer.add(picture, time)?;
        }
    }
    Ok(gif_writer.encoder.into_inner()?)
}

impl Scene {
    fn parse(sources: &Sources, section: &Section) -> Result<Self, ArtError> {
        let passes = section.options.first().map_or(Ok(1), |passes| passes.parse::<u8>());
        let (Ok(passes), [caption, printed @ ..]) = (passes, section.lines.as_slice()) else {
            return Err(section.heading.error("write `[pose] passes`, a caption, and then the terminal's lines"));
        };
        let (colour, words) = coloured(sources, caption)?;
        let words = sources.font.write(words, b'k')?.enlarged(2);
        let mut caption = bordered_box((words.width + 14, words.height + 6), colour, b'k');
        caption.draw_over(&words, (8, 4));
        let write = |line| coloured(sources, line).and_then(|(ink, words)| sources.font.write(words, ink));
        let printed = printed.iter().map(write).collect::<Result<_, _>>()?;
        Ok(Self { pose: section.name.clone(), passes: passes.into(), caption, printed })
    }
}

fn coloured<'a>(sources: &Sources, line: &'a Line) -> Result<(u8, &'a str), ArtError> {
    match line.text.split_once(' ').map(|(letter, words)| (letter.as_bytes(), words)) {
        Some((&[letter], words)) if sources.palette().has(letter) => Ok((letter, words)),
        _ => Err(line.error("start the line with the palette's letter for its colour")),
    }
}

/// A rectangle with a border and clipped corners.
fn bordered_box((width, height): Point, fill: u8, border: u8) -> PixelMap {
    PixelMap::from_fn(width, height, |(x, y)| match (x.min(width - 1 - x), y.min(height - 1 - y)) {
        (across, down) if across + down < 2 => CLEAR,
        (0, _) | (_, 0) | (1, 1) => border,
        _ => fill,
    })
}

fn backdrop(sources: &Sources) -> Result<PixelMap, ArtError> {
    let mut picture = PixelMap::from_fn(SIZE.0, SIZE.1, |(x, y)| {
        let (x, y) = (x / PET_ZOOM, y / PET_ZOOM);
        let hill = |centre: i32, top: i32, breadth: i32| y > top + (x - centre).pow(2) / breadth;
        let (ground, hills) = (y >= GROUND / PET_ZOOM, hill(124, 46, 150) || hill(10, 44, 120));
        // A chequered band blends the two blues of the sky.
        let low_sky = y > 32 || (y > 29 && (x + y) % 2 == 0);
        if ground {
            b'6'
        } else if hills {
            b'5'
        } else if low_sky {
            b'4'
        } else {
            b'3'
        }
    });
    let cloud = sources.still("cloud")?.enlarged(PET_ZOOM);
    for position in [(356, 40), (196, 30), (-14, 4)] {
        picture.draw_over(&cloud, position);
    }
    let mut terminal = bordered_box(TERMINAL_SIZE, b'2', b'n');
    for (x, y) in points(TERMINAL_SIZE.0, TITLE_HEIGHT) {
        if terminal.get((x, y)) == b'2' {
            terminal.set((x, y), b'S');
        }
    }
    for (index, colour) in (0..).zip(*b"ryg") {
        terminal.draw_over(&bordered_box((6, 6), colour, colour), (7 + index * 9, 4));
    }
    let title = sources.font.write("your coding agent", b'w')?;
    terminal.draw_over(&title, ((TERMINAL_SIZE.0 - title.width) / 2, 3));
    picture.draw_over(&terminal, TERMINAL);
    Ok(picture)
}

/// A GIF whose colour indices are the palette's letters, and whose frames hold only what changed.
struct GifWriter {
    encoder: gif::Encoder<Vec<u8>>,
    shown: PixelMap,
}

impl GifWriter {
    fn new(palette: &Palette) -> Result<Self, ArtError> {
        let colours: Vec<u8> = (0..128).flat_map(|letter| palette.colour(letter).to_rgb().0).collect();
        let mut encoder = gif::Encoder::new(Vec::new(), (SIZE.0 * ZOOM) as u16, (SIZE.1 * ZOOM) as u16, &colours)?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self { encoder, shown: PixelMap::clear(SIZE.0, SIZE.1) })
    }

    fn add(&mut self, picture: PixelMap, time: Duration) -> Result<(), ArtError> {
        let changed = picture.without(&self.shown).enlarged(ZOOM);
        let (width, height) = (changed.width as u16, changed.height as u16);
        let mut frame = gif::Frame::from_indexed_pixels(width, height, changed.into_letters(), Some(CLEAR));
        frame.delay = (time.as_millis() / 10) as u16;
        frame.dispose = gif::DisposalMethod::Keep;
        self.shown = picture;
        Ok(self.encoder.write_frame(&frame)?)
    }
}
