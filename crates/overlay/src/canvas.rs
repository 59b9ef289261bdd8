//! An image to draw shapes on in logical pixels, which stay sharp at any scale.

use std::f32::consts::TAU;
use std::ops::Range;

use codogotchi_core::geometry::{Logical, Physical, Point, Rect, Size, size2, vec2};
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use crate::theme::{self, Colour};

/// Premultiplied RGBA pixels.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Picture {
    pub size: Size<u32, Physical>,
    pub rgba: Vec<u8>,
}

pub struct Canvas {
    pub pixmap: Pixmap,
    /// Physical pixels to a logical one.
    pub scale: f32,
}

impl Canvas {
    /// `None` for a size with no pixels.
    pub fn new(size: Size<f32, Logical>, scale: f32) -> Option<Self> {
        let pixels = (size * scale).round();
        Some(Self { pixmap: Pixmap::new(pixels.width as u32, pixels.height as u32)?, scale })
    }

    /// A rounded rectangle with a rim of whole pixels.
    pub fn background(&mut self, area: Rect<f32, Logical>, radius: f32) {
        self.background_with_rim(area, radius, theme::RIM);
    }

    pub fn background_with_rim(&mut self, area: Rect<f32, Logical>, radius: f32, rim_colour: Colour) {
        let rim = self.scale.round().max(1.0);
        let outer = self.snap(area);
        let outline = rounded_path(outer, radius * self.scale);
        let inside = rounded_path(outer.inflate(-rim, -rim), radius * self.scale - rim);
        if let (Some(outline), Some(inside)) = (outline, inside) {
            self.fill(&outline, rim_colour);
            self.fill(&inside, theme::BACKGROUND);
        }
    }

    /// A rounded rectangle of one colour, on whole pixels.
    pub fn rounded_rect(&mut self, area: Rect<f32, Logical>, radius: f32, colour: Colour) {
        if !area.is_empty()
            && let Some(path) = rounded_path(self.snap(area), radius * self.scale)
        {
            self.fill(&path, colour);
        }
    }

    /// A line with round ends through these points.
    pub fn stroke(&mut self, points: &[Point<f32, Logical>], width: f32, colour: Colour) {
        if let Some(path) = self.path_through(points).finish() {
            self.stroke_path(&path, width, colour);
        }
    }

    /// Filled, and grown by a line of width `rounding`, which blunts its corners.
    pub fn polygon(&mut self, corners: &[Point<f32, Logical>], rounding: f32, colour: Colour) {
        let mut path = self.path_through(corners);
        path.close();
        if let Some(path) = path.finish() {
            self.fill(&path, colour);
            if rounding > 0.0 {
                self.stroke_path(&path, rounding, colour);
            }
        }
    }

    pub fn ring(&mut self, middle: Point<f32, Logical>, radius: f32, width: f32, colour: Colour) {
        if let Some(path) = PathBuilder::from_circle(middle.x * self.scale, middle.y * self.scale, radius * self.scale)
        {
            self.stroke_path(&path, width, colour);
        }
    }

    /// A part of a ring, in turns clockwise from the top.
    pub fn arc(&mut self, middle: Point<f32, Logical>, radius: f32, turns: Range<f32>, width: f32, colour: Colour) {
        const SEGMENTS: u8 = 48;
        let point = |number: u8| {
            let angle = TAU * (turns.start + (turns.end - turns.start) * f32::from(number) / f32::from(SEGMENTS));
            middle + vec2(angle.sin(), -angle.cos()) * radius
        };
        self.stroke(&(0..=SEGMENTS).map(point).collect::<Vec<_>>(), width, colour);
    }

    pub fn cross(&mut self, middle: Point<f32, Logical>, reach: f32, width: f32, colour: Colour) {
        for arm in [vec2(reach, reach), vec2(reach, -reach)] {
            self.stroke(&[middle - arm, middle + arm], width, colour);
        }
    }

    fn path_through(&self, points: &[Point<f32, Logical>]) -> PathBuilder {
        let mut path = PathBuilder::new();
        for point in points.iter().map(|&point| point * self.scale) {
            if path.is_empty() { path.move_to(point.x, point.y) } else { path.line_to(point.x, point.y) }
        }
        path
    }

    fn snap(&self, area: Rect<f32, Logical>) -> Rect<f32, Physical> {
        // By its corners, so that neighbours round alike and leave no gap.
        area.to_box2d().scale(self.scale, self.scale).round().to_rect().cast_unit()
    }

    fn fill(&mut self, path: &Path, colour: Colour) {
        self.pixmap.fill_path(path, &paint(colour), FillRule::Winding, Transform::identity(), None);
    }

    fn stroke_path(&mut self, path: &Path, width: f32, colour: Colour) {
        let stroke = Stroke {
            width: width * self.scale,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        self.pixmap.stroke_path(path, &paint(colour), &stroke, Transform::identity(), None);
    }

    pub fn finish(self) -> Picture {
        Picture { size: size2(self.pixmap.width(), self.pixmap.height()), rgba: self.pixmap.take() }
    }
}

fn paint([red, green, blue, alpha]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

fn rounded_path(area: Rect<f32, Physical>, radius: f32) -> Option<Path> {
    /// Where the control points of a quarter circle lie, measured from the corner.
    const CONTROL: f32 = 0.4477;
    let radius = radius.min(area.width() / 2.0).min(area.height() / 2.0).max(0.0);
    let (left, top, right, bottom) = (area.min_x(), area.min_y(), area.max_x(), area.max_y());
    let control = radius * CONTROL;
    let mut path = PathBuilder::new();
    path.move_to(left + radius, top);
    path.line_to(right - radius, top);
    path.cubic_to(right - control, top, right, top + control, right, top + radius);
    path.line_to(right, bottom - radius);
    path.cubic_to(right, bottom - control, right - control, bottom, right - radius, bottom);
    path.line_to(left + radius, bottom);
    path.cubic_to(left + control, bottom, left, bottom - control, left, bottom - radius);
    path.line_to(left, top + radius);
    path.cubic_to(left, top + control, left + control, top, left + radius, top);
    path.close();
    path.finish()
}
