//! A surface to draw on in logical pixels, which stays sharp at any scale.

use codogotchi_core::geometry::{Logical, Physical, Rect, Size, size2};
use tiny_skia::{FillRule, Paint, Path, PathBuilder, Pixmap, Transform};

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
    pub fn panel(&mut self, area: Rect<f32, Logical>, radius: f32) {
        let rim = self.scale.round().max(1.0);
        let outer = self.snap(area);
        let outline = rounded(outer, radius * self.scale);
        let inside = rounded(outer.inflate(-rim, -rim), radius * self.scale - rim);
        if let Some((outline, inside)) = outline.zip(inside) {
            self.fill(&outline, theme::RIM);
            self.fill(&inside, theme::PANEL);
        }
    }

    fn snap(&self, area: Rect<f32, Logical>) -> Rect<f32, Physical> {
        area.scale(self.scale, self.scale).round().cast_unit()
    }

    fn fill(&mut self, path: &Path, [red, green, blue, alpha]: Colour) {
        let mut paint = Paint::default();
        paint.set_color_rgba8(red, green, blue, alpha);
        self.pixmap.fill_path(path, &paint, FillRule::Winding, Transform::identity(), None);
    }

    pub fn finish(self) -> Picture {
        Picture { size: size2(self.pixmap.width(), self.pixmap.height()), rgba: self.pixmap.take() }
    }
}

fn rounded(area: Rect<f32, Physical>, radius: f32) -> Option<Path> {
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
