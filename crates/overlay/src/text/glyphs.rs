//! Draws the glyphs of a shaped line within that line's own space, with a box for each that no font has.

use codogotchi_core::geometry::{Logical, Physical, Point, Rect, rect};
use parley::{Glyph, GlyphRun, PositionedLayoutItem};
use swash::FontRef;
use swash::scale::image::{Content, Image};
use swash::scale::{Render, ScaleContext, Source, StrikeWith};
use swash::zeno::Vector;
use tiny_skia::{ColorU8, Paint, PathBuilder, Pixmap, PixmapPaint, Stroke, Transform};

use super::{Line, Typesetter};
use crate::canvas::Canvas;
use crate::theme::Colour;

/// How far ink may reach from the baseline and past the line's ends, in font sizes. It is enough for two accents on
/// a capital and for a stacked consonant, and stays within a row of the card or the menu.
const ABOVE: f32 = 1.25;
const BELOW: f32 = 0.6;
const BESIDE: f32 = 0.3;

/// A glyph and its pixels, at its place from the start of the baseline.
struct PlacedGlyph {
    x: f32,
    y: f32,
    advance: f32,
    ink: Ink,
}

enum Ink {
    Image(Image),
    Space,
    Missing,
}

impl Typesetter {
    /// Draws a line whose baseline starts at `start`.
    pub(crate) fn draw(&mut self, canvas: &mut Canvas, line: &Line, start: Point<f32, Logical>, colour: Colour) {
        let size = line.size * canvas.scale;
        let [above, below, beside] = [ABOVE, BELOW, BESIDE].map(|share| (share * size).round());
        // Drawn apart first, which cuts off whatever reaches further.
        let (width, height) = (line.layout.width().ceil() + 2.0 * beside, above + below);
        let Some(mut band) = Pixmap::new(width as u32, height as u32) else { return };
        for PlacedGlyph { x, y, advance, ink } in self.glyphs(line) {
            let (x, y) = (beside + x, above + y);
            match ink {
                Ink::Image(image) => {
                    let (left, top) = (x.floor() as i32 + image.placement.left, y as i32 - image.placement.top);
                    if let Some(pixels) = glyph_pixmap(&image, colour) {
                        paste(&mut band, &pixels, left, top);
                    }
                }
                Ink::Missing => {
                    let area = rect(x + 0.15 * advance, y - 0.7 * size, 0.7 * advance, 0.7 * size);
                    draw_box(&mut band, area.round(), canvas.scale.round().max(1.0), colour);
                }
                Ink::Space => {}
            }
        }
        let start = (start * canvas.scale).round();
        paste(&mut canvas.pixmap, &band, (start.x - beside) as i32, (start.y - above) as i32);
    }

    pub(super) fn has_every_glyph(&mut self, line: &Line) -> bool {
        !self.glyphs(line).iter().any(|glyph| matches!(glyph.ink, Ink::Missing))
    }

    fn glyphs(&mut self, line: &Line) -> Vec<PlacedGlyph> {
        let mut glyphs = Vec::new();
        for item in line.layout.lines().flat_map(|line| line.items()) {
            if let PositionedLayoutItem::GlyphRun(run) = item {
                glyphs.extend(render_run(&mut self.scalers, &run));
            }
        }
        glyphs
    }
}

fn render_run(scalers: &mut ScaleContext, run: &GlyphRun<()>) -> Vec<PlacedGlyph> {
    let data = run.run().font();
    let Some(font) = FontRef::from_index(data.data.as_ref(), data.index as usize) else { return Vec::new() };
    let coordinates = run.run().normalized_coords().iter().map(|coordinate| coordinate.to_bits());
    let size = run.run().font_size();
    let mut scaler = scalers.builder(font).size(size).hint(true).normalized_coords(coordinates).build();
    let sources = [Source::ColorOutline(0), Source::ColorBitmap(StrikeWith::BestFit), Source::Outline];
    let space = font.charmap().map(' ');
    let place = |Glyph { id, x, y, advance, .. }: Glyph| {
        let image = Render::new(&sources).offset(Vector::new(x - x.floor(), 0.0)).render(&mut scaler, id as u16);
        let ink = match image.filter(|image| image.data.iter().any(|&byte| byte != 0)) {
            _ if id == 0 => Ink::Missing,
            Some(image) => Ink::Image(image),
            // A wide blank: an emoji in a format that cannot be drawn here, or a letter that hides.
            None if id as u16 != space && advance > size / 2.0 => Ink::Missing,
            None => Ink::Space,
        };
        PlacedGlyph { x, y: (y - run.baseline()).round(), advance, ink }
    };
    run.positioned_glyphs().map(place).collect()
}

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

fn draw_box(pixmap: &mut Pixmap, area: Rect<f32, Physical>, width: f32, colour: Colour) {
    let middle = area.inflate(-width / 2.0, -width / 2.0);
    let Some(outline) = tiny_skia::Rect::from_xywh(middle.min_x(), middle.min_y(), middle.width(), middle.height())
    else {
        return;
    };
    let mut paint = Paint::default();
    paint.set_color_rgba8(colour[0], colour[1], colour[2], colour[3]);
    let stroke = Stroke { width, ..Stroke::default() };
    pixmap.stroke_path(&PathBuilder::from_rect(outline), &paint, &stroke, Transform::identity(), None);
}

fn paste(onto: &mut Pixmap, pixels: &Pixmap, left: i32, top: i32) {
    onto.draw_pixmap(left, top, pixels.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
}

#[cfg(test)]
mod tests {
    use codogotchi_core::geometry::{point2, size2};
    use parley::BaseDirection;

    use super::*;
    use crate::theme::TEXT;

    /// The first and the last line of pixels with any ink, for a baseline at 100.
    fn inked_lines(typesetter: &mut Typesetter, line: &Line) -> Option<(usize, usize)> {
        let mut canvas = Canvas::new(size2(200.0, 200.0), 1.0).unwrap();
        typesetter.draw(&mut canvas, line, point2(20.0, 100.0), TEXT);
        let has_ink = |pixels: &[u8]| pixels.iter().any(|&byte| byte != 0);
        let mut lines = canvas.pixmap.data().chunks(200 * 4);
        Some((lines.clone().position(has_ink)?, lines.rposition(has_ink)?))
    }

    #[test]
    fn ink_stays_within_its_line() {
        let mut typesetter = Typesetter::with_only_our_font();
        // Letters far larger than the line was made for stand in for a font that stacks marks.
        let line = Line { size: 12.0, ..typesetter.shape("Ågy", 60.0, 1.0, BaseDirection::Auto) };
        assert_eq!(inked_lines(&mut typesetter, &line), Some((85, 106)));
    }

    #[test]
    fn a_letter_that_no_font_has_is_a_box() {
        let mut typesetter = Typesetter::with_only_our_font();
        let line = typesetter.line("米粉", 12.0, 150.0, 1.0);
        assert_eq!(inked_lines(&mut typesetter, &line), Some((92, 99)));
        let spaces = typesetter.line(" \u{3000}\u{2003}", 12.0, 150.0, 1.0);
        assert_eq!(inked_lines(&mut typesetter, &spaces), None);
    }
}
