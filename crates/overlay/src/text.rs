//! Shapes, shortens, wraps and draws text.

use std::sync::Arc;

use codogotchi_core::geometry::{Logical, Physical, Point};
use fontique::{Blob, Collection, CollectionOptions, SourceCache};
use parley::{FontContext, FontFamily, GlyphRun, Layout, LayoutContext, PositionedLayoutItem, StyleProperty};
use swash::FontRef;
use swash::scale::image::{Content, Image};
use swash::scale::{Render, ScaleContext, Source, StrikeWith};
use swash::zeno::Vector;
use tiny_skia::{ColorU8, Pixmap, PixmapPaint, Transform};

use crate::canvas::Canvas;
use crate::theme::Colour;

static FONT: &[u8] = include_bytes!("../../../assets/font/Inter-Medium.otf");
/// Bounds the work that a very long name can cause; no overlay has room for more.
const MOST_CHARACTERS: usize = 200;

/// Make one when text is first needed.
pub struct Typesetter {
    fonts: FontContext,
    family: String,
    has_system_fonts: bool,
    layouts: LayoutContext<()>,
    scalers: ScaleContext,
}

/// A shaped line.
pub struct Line {
    layout: Layout<()>,
}

impl Line {
    /// In logical pixels.
    pub fn width(&self) -> f32 {
        self.layout.width() / self.layout.scale()
    }
}

impl Default for Typesetter {
    fn default() -> Self {
        let mut collection = Collection::new(CollectionOptions { shared: false, system_fonts: false });
        let families = collection.register_fonts(Blob::new(Arc::new(FONT)), None);
        let family = families.first().and_then(|(id, _)| collection.family_name(*id)).unwrap_or_default().to_owned();
        Self {
            fonts: FontContext { collection, source_cache: SourceCache::default() },
            family,
            has_system_fonts: false,
            layouts: LayoutContext::new(),
            scalers: ScaleContext::new(),
        }
    }
}

impl Typesetter {
    /// Shapes `text`, shortened with an ellipsis to at most `room` logical pixels.
    pub(crate) fn line(&mut self, text: &str, size: f32, room: f32, scale: f32) -> Line {
        let text = self.printable_start(text);
        let whole = self.shape(&text, size, scale);
        if whole.width() <= room {
            return whole;
        }
        let ends: Vec<_> = text.char_indices().map(|(index, _)| index).collect();
        let mut shortened = |end: usize| self.shape(&format!("{}…", text[..end].trim_end()), size, scale);
        let fitting = ends.partition_point(|&end| shortened(end).width() <= room);
        shortened(ends[..fitting].last().copied().unwrap_or(0))
    }

    /// Breaks `text` into lines of at most `room` logical pixels, between words or folders where it can.
    pub(crate) fn lines(&mut self, text: &str, size: f32, room: f32, scale: f32) -> Vec<Line> {
        let text = self.printable_start(text);
        let mut rest = text.trim();
        let mut lines = Vec::new();
        while !rest.is_empty() {
            let ends: Vec<_> = rest.char_indices().map(|(index, character)| index + character.len_utf8()).collect();
            let fitting = ends.partition_point(|&end| self.shape(&rest[..end], size, scale).width() <= room);
            let end = line_end(rest, ends[fitting.saturating_sub(1)]);
            lines.push(self.shape(&rest[..end], size, scale));
            rest = rest[end..].trim_start();
        }
        lines
    }

    fn printable_start(&mut self, text: &str) -> String {
        let printable = |character: char| if character.is_control() { ' ' } else { character };
        let text: String = text.chars().take(MOST_CHARACTERS).map(printable).collect();
        self.load_system_fonts_if_needed(&text);
        text
    }

    /// The system's fonts cost time and memory, so they wait for a character that ours lacks.
    fn load_system_fonts_if_needed(&mut self, text: &str) {
        let is_covered =
            |character| FontRef::from_index(FONT, 0).is_some_and(|font| font.charmap().map(character) != 0);
        if !self.has_system_fonts && !text.chars().all(is_covered) {
            self.fonts.collection.load_system_fonts();
            self.has_system_fonts = true;
        }
    }

    fn shape(&mut self, text: &str, size: f32, scale: f32) -> Line {
        let mut builder = self.layouts.ranged_builder(&mut self.fonts, text, scale, true);
        builder.push_default(FontFamily::named(&self.family));
        builder.push_default(StyleProperty::FontSize(size));
        let mut layout = builder.build(text);
        layout.break_all_lines(None);
        Line { layout }
    }

    /// Draws a line whose baseline starts at `start`.
    pub(crate) fn draw(&mut self, canvas: &mut Canvas, line: &Line, start: Point<f32, Logical>, colour: Colour) {
        let start = (start * canvas.scale).round();
        for item in line.layout.lines().flat_map(|line| line.items()) {
            if let PositionedLayoutItem::GlyphRun(run) = item {
                self.draw_run(&mut canvas.pixmap, &run, start.cast_unit(), colour);
            }
        }
    }

    fn draw_run(&mut self, pixmap: &mut Pixmap, run: &GlyphRun<()>, start: Point<f32, Physical>, colour: Colour) {
        let data = run.run().font();
        let Some(font) = FontRef::from_index(data.data.as_ref(), data.index as usize) else { return };
        let coordinates = run.run().normalized_coords().iter().map(|coordinate| coordinate.to_bits());
        let size = run.run().font_size();
        let mut scaler = self.scalers.builder(font).size(size).hint(true).normalized_coords(coordinates).build();
        let sources = [Source::ColorOutline(0), Source::ColorBitmap(StrikeWith::BestFit), Source::Outline];
        for glyph in run.positioned_glyphs() {
            let (x, y) = (start.x + glyph.x, start.y + (glyph.y - run.baseline()).round());
            let image =
                Render::new(&sources).offset(Vector::new(x - x.floor(), 0.0)).render(&mut scaler, glyph.id as u16);
            if let Some(image) = image
                && let Some(pixels) = glyph_pixmap(&image, colour)
            {
                let (x, y) = (x.floor() as i32 + image.placement.left, y as i32 - image.placement.top);
                pixmap.draw_pixmap(x, y, pixels.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
            }
        }
    }
}

/// Where to end a line that has room for the first `fitting` bytes of `text`.
///
/// Parley ranks all its breaks alike, and so would split a path that fits whole on the next line.
fn line_end(text: &str, fitting: usize) -> usize {
    let (line, rest) = text.split_at(fitting);
    if rest.is_empty() || rest.starts_with(' ') {
        return fitting;
    }
    if let Some(space) = line.rfind(' ') {
        return space;
    }
    match line.rfind(['/', '\\']) {
        Some(slash) if slash > 0 => slash + 1,
        _ => fitting,
    }
}

/// `None` for a glyph with no pixels, such as a space.
fn glyph_pixmap(image: &Image, [red, green, blue, _]: Colour) -> Option<Pixmap> {
    let mut pixmap = Pixmap::new(image.placement.width, image.placement.height)?;
    let bytes_per_pixel = if image.content == Content::Mask { 1 } else { 4 };
    for (pixel, bytes) in pixmap.pixels_mut().iter_mut().zip(image.data.chunks_exact(bytes_per_pixel)) {
        let colour = match *bytes {
            [red, green, blue, alpha] => ColorU8::from_rgba(red, green, blue, alpha),
            _ => ColorU8::from_rgba(red, green, blue, bytes[0]),
        };
        *pixel = colour.premultiply();
    }
    Some(pixmap)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_is_shortened_to_fit() {
        let mut typesetter = Typesetter::default();
        let line = typesetter.line(&"café ".repeat(10_000), 12.0, 100.0, 1.5);
        assert!((85.0..=100.0).contains(&line.width()), "{}", line.width());
    }

    #[test]
    fn a_line_ends_between_words_or_else_after_a_folder() {
        let first_line = |text: &'static str, fitting| &text[..line_end(text, fitting)];
        assert_eq!(first_line("It runs in /home/me/shop", 21), "It runs in");
        assert_eq!(first_line("It runs in /home/me/shop", 7), "It runs");
        assert_eq!(first_line("/home/me/shop", 11), "/home/me/");
        assert_eq!(first_line("C:\\Users\\me", 10), "C:\\Users\\");
        assert_eq!(first_line("/unbroken", 5), "/unbr");
    }

    #[test]
    fn latin_text_loads_no_system_font() {
        let mut typesetter = Typesetter::default();
        assert!(typesetter.line("Łódź – naïve\n", 12.0, 500.0, 1.0).width() > 50.0);
        assert!(!typesetter.has_system_fonts);
        typesetter.line("米粉", 12.0, 500.0, 1.0);
        assert!(typesetter.has_system_fonts);
    }
}
