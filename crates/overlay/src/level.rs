//! The pet's level: its number in a ring that fills towards the next, and the sparks when it rises.

use std::f32::consts::TAU;

use codogotchi_core::geometry::{Logical, Point, Rect, point2, size2, vec2};
use codogotchi_core::level::Level;

use crate::canvas::{Canvas, Picture};
use crate::hearts::{self, Hearts};
use crate::text::Typesetter;
use crate::theme::{AMBER, SMALL_TEXT_SIZE, TEXT, TEXT_SIZE, TRACK};

/// The room that the ring takes after the hearts.
const WIDTH: f32 = 32.0;

const RADIUS: f32 = 10.0;
const PILL_HEIGHT: f32 = 34.0;
const PILL_PADDING: f32 = 11.0;
/// The room for sparks beside and above the pill.
const SPARK_ROOM: f32 = 16.0;
const SPARKS: u8 = 7;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LevelRing {
    number: u8,
    percent: u8,
    /// It has just risen, and this is the frame of the sparks. They repeat after [`Self::SPARK_FRAMES`].
    pub celebration: Option<u8>,
}

impl From<Level> for LevelRing {
    fn from(level: Level) -> Self {
        Self { number: level.number, percent: (level.fraction * 100.0) as u8, celebration: None }
    }
}

impl LevelRing {
    pub const SPARK_FRAMES: u8 = 6;

    /// After the word "Level". Returns the room that both take.
    pub(crate) fn paint_with_name(
        &self,
        canvas: &mut Canvas,
        typesetter: &mut Typesetter,
        end: Point<f32, Logical>,
    ) -> f32 {
        let name = typesetter.line("Level", SMALL_TEXT_SIZE, 60.0, canvas.scale);
        let width = name.width() + 2.0 * RADIUS + 7.0;
        typesetter.draw(canvas, &name, end + vec2(-width, 4.0), TEXT);
        self.paint(canvas, typesetter, end);
        width
    }

    /// `end` is the ring's right edge, at half its height.
    fn paint(&self, canvas: &mut Canvas, typesetter: &mut Typesetter, end: Point<f32, Logical>) {
        let middle = end - vec2(RADIUS + 1.0, 0.0);
        let share = if self.celebration.is_some() { 1.0 } else { f32::from(self.percent) / 100.0 };
        canvas.ring(middle, RADIUS, 2.2, TRACK);
        if share > 0.0 {
            canvas.arc(middle, RADIUS, 0.0..share, 2.2, AMBER);
        }
        let size = if self.number < 100 { 10.0 } else { 8.0 };
        let number = typesetter.line(&self.number.to_string(), size, 2.0 * RADIUS, canvas.scale);
        typesetter.draw(canvas, &number, middle + vec2(-number.width() / 2.0, size * 0.36), TEXT);
    }

    /// With the hearts, in a pill of their own.
    pub(crate) fn draw(&self, hearts: &Hearts, typesetter: &mut Typesetter, scale: f32) -> Option<Picture> {
        let words = self.celebration.map(|_| typesetter.line("Level up!", TEXT_SIZE, 100.0, scale));
        let words_x = PILL_PADDING + hearts::WIDTH + WIDTH + 8.0;
        let width = words.as_ref().map_or(words_x, |words| (words_x + words.width() + PILL_PADDING).ceil());
        let room = if words.is_some() { SPARK_ROOM } else { 0.0 };
        let mut canvas = Canvas::new(size2(width + 2.0 * room, PILL_HEIGHT + room), scale)?;
        let pill = Rect::new(point2(room, room), size2(width, PILL_HEIGHT));
        match self.celebration {
            Some(_) => canvas.background_with_rim(pill, 13.0, AMBER),
            None => canvas.background(pill, 13.0),
        }
        let (left, middle) = (pill.min_x() + PILL_PADDING, pill.center().y);
        hearts.paint(&mut canvas, point2(left, middle - hearts.height() / 2.0));
        self.paint(&mut canvas, typesetter, point2(left + hearts::WIDTH + WIDTH, middle));
        if let (Some(words), Some(frame)) = (words, self.celebration) {
            typesetter.draw(&mut canvas, &words, point2(pill.min_x() + words_x, middle + 4.5), AMBER);
            draw_sparks(&mut canvas, pill, frame);
        }
        Some(canvas.finish())
    }
}

/// Along the pill's top and at its ends. Each swells and fades out of step with its neighbours.
fn draw_sparks(canvas: &mut Canvas, pill: Rect<f32, Logical>, frame: u8) {
    const SIZES: [f32; LevelRing::SPARK_FRAMES as usize] = [2.5, 4.5, 7.0, 5.5, 3.5, 0.0];
    for spark in 0..SPARKS {
        let reach = SIZES[(usize::from(frame) + usize::from(spark) * 5 / 2) % SIZES.len()];
        let along = f32::from(spark) / f32::from(SPARKS - 1);
        let x = pill.min_x() - 8.0 + (pill.width() + 16.0) * along;
        let y = pill.min_y() + if spark == 0 || spark == SPARKS - 1 { 7.0 } else { -8.0 + 2.0 * f32::from(spark % 2) };
        let corner = |number: u8| {
            let (length, angle) =
                (if number.is_multiple_of(2) { reach } else { reach * 0.3 }, TAU * f32::from(number) / 8.0);
            point2(x + length * angle.sin(), y - length * angle.cos())
        };
        if reach > 0.0 {
            canvas.polygon(&(0..8).map(corner).collect::<Vec<_>>(), 0.6, AMBER);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gold(fraction: f64, celebration: Option<u8>) -> usize {
        let ring = LevelRing { celebration, ..Level { number: 12, fraction }.into() };
        let picture = ring.draw(&Hearts { halves: 6, progress: None }, &mut Typesetter::default(), 4.0).unwrap();
        picture.rgba.chunks(4).filter(|pixel| *pixel == AMBER).count()
    }

    #[test]
    fn the_ring_fills_with_the_level_and_the_sparks_move() {
        let [empty, quarter, half, full] = [0.0, 0.25, 0.5, 1.0].map(|fraction| gold(fraction, None));
        assert!(empty == 0 && (quarter * 4).abs_diff(full) < full / 4 && (half * 2).abs_diff(full) < full / 8);
        assert!(gold(0.0, Some(0)) > full);
        assert_ne!(gold(0.0, Some(0)), gold(0.0, Some(1)));
    }
}
