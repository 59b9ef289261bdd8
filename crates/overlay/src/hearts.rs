//! The pet's health: three hearts in pixel art, and the progress to the next half.

use codogotchi_core::geometry::{Logical, Point, Rect, point2, rect, size2};
use codogotchi_core::health::FULL_HALF_HEARTS;

use crate::canvas::{Canvas, Picture};
use crate::theme::{HIGHLIGHT, RED, RIM, TEXT};

const HEART_PIXELS: [&str; 7] = [".xx..xx.", "xoxxxxxx", "xxxxxxxx", "xxxxxxxx", ".xxxxxx.", "..xxxx..", "...xx..."];
const SPACING: f32 = 20.0;
pub(crate) const WIDTH: f32 = 56.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hearts {
    pub halves: u8,
    /// From 0 to 1; `None` at full health.
    pub progress: Option<f32>,
}

impl Hearts {
    pub(crate) fn height(&self) -> f32 {
        if self.progress.is_some() { 20.0 } else { 14.0 }
    }

    /// In a pill of their own.
    pub(crate) fn draw(&self, scale: f32) -> Option<Picture> {
        let size = size2(WIDTH + 22.0, self.height() + 14.0);
        let mut canvas = Canvas::new(size, scale)?;
        canvas.background(Rect::from_size(size), 12.0);
        self.paint(&mut canvas, point2(11.0, 7.0));
        Some(canvas.finish())
    }

    pub(crate) fn paint(&self, canvas: &mut Canvas, corner: Point<f32, Logical>) {
        for heart in 0..FULL_HALF_HEARTS / 2 {
            let left = corner.x + SPACING * f32::from(heart);
            for (y, line) in (0_u8..).zip(HEART_PIXELS) {
                for (x, ink) in (0_u8..).zip(line.chars()).filter(|&(_, ink)| ink != '.') {
                    let is_full = 2 * heart + x / 4 < self.halves;
                    let colour = match ink {
                        'o' if is_full => TEXT,
                        _ if is_full => RED,
                        _ => RIM,
                    };
                    canvas.rounded_rect(
                        rect(left + 2.0 * f32::from(x), corner.y + 2.0 * f32::from(y), 2.0, 2.0),
                        0.0,
                        colour,
                    );
                }
            }
        }
        if let Some(progress) = self.progress {
            let gauge = |share: f32| rect(corner.x, corner.y + 17.0, WIDTH * share.clamp(0.0, 1.0), 3.0);
            canvas.rounded_rect(gauge(1.0), 1.5, HIGHLIGHT);
            canvas.rounded_rect(gauge(progress), 1.5, RED);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heart_has_no_seams_at_any_scale() {
        for scale in (12..=36).map(|twelfths| twelfths as f32 / 12.0) {
            let picture = Hearts { halves: 6, progress: None }.draw(scale).unwrap();
            let line = picture
                .rgba
                .as_chunks::<4>()
                .0
                .chunks(picture.size.width as usize)
                .nth((13.0 * scale) as usize)
                .unwrap();
            assert_eq!(line.chunk_by(|left, right| left == right).filter(|run| run[0] == RED).count(), 3, "at {scale}");
        }
    }

    #[test]
    fn each_half_heart_adds_as_much_red() {
        let red = |halves| {
            let picture = Hearts { halves, progress: None }.draw(1.0).unwrap();
            picture.rgba.chunks(4).filter(|pixel| *pixel == RED || *pixel == TEXT).count()
        };
        assert_eq!([0, 1, 2, 5, 6].map(red), [0, 80, 160, 400, 480]);
    }
}
