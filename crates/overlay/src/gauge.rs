//! Gauges: the small bar for a session's context, and the rows of an agent's limits.

use codogotchi_core::geometry::{Logical, Point, Rect, point2, rect, vec2};
use codogotchi_core::overview::{GaugeText, LimitRow};
use codogotchi_core::usage::Fullness;

use crate::canvas::Canvas;
use crate::text::Typesetter;
use crate::theme::{AMBER, BLUE, Colour, QUIET_TEXT, RED, SMALL_TEXT_SIZE, TEXT, TRACK};

pub(crate) const LIMIT_ROW_HEIGHT: f32 = 18.0;

const THICKNESS: f32 = 4.0;
const CONTEXT_BAR_WIDTH: f32 = 26.0;
/// For "100%", so that the bars of all rows line up.
const FIGURE_WIDTH: f32 = 35.0;
const NAME_WIDTH: f32 = 78.0;
const WINDOW_WIDTH: f32 = 34.0;
const RESET_WIDTH: f32 = 76.0;

/// For the bar and for its figure.
fn colours(percent: u8) -> (Colour, Colour) {
    match Fullness::of(percent) {
        Fullness::Roomy => (BLUE, QUIET_TEXT),
        Fullness::NearTheEnd => (AMBER, AMBER),
        Fullness::Spent => (RED, RED),
    }
}

/// From `left`, with its figure ending at `end` on the baseline.
fn draw_bar(canvas: &mut Canvas, typesetter: &mut Typesetter, gauge: &GaugeText, left: f32, end: Point<f32, Logical>) {
    let (bar, figure) = colours(gauge.percent.unwrap_or(0));
    let text = typesetter.line(&gauge.text, SMALL_TEXT_SIZE, end.x - left, canvas.scale);
    typesetter.draw(canvas, &text, end - vec2(text.width(), 0.0), figure);
    let Some(percent) = gauge.percent else { return };
    let track = rect(left, end.y - 6.0, end.x - FIGURE_WIDTH - left, THICKNESS);
    canvas.rounded_rect(track, THICKNESS / 2.0, TRACK);
    if percent > 0 {
        let width = (track.width() * f32::from(percent) / 100.0).clamp(THICKNESS, track.width().max(THICKNESS));
        canvas.rounded_rect(rect(left, track.min_y(), width, THICKNESS), THICKNESS / 2.0, bar);
    }
}

/// It ends at `end` on the baseline. Returns the room that it takes.
pub(crate) fn draw_context(
    canvas: &mut Canvas,
    typesetter: &mut Typesetter,
    gauge: &GaugeText,
    end: Point<f32, Logical>,
) -> f32 {
    let width = FIGURE_WIDTH + if gauge.percent.is_some() { CONTEXT_BAR_WIDTH } else { 8.0 };
    draw_bar(canvas, typesetter, gauge, end.x - width, end);
    width
}

/// An agent is named in the first of its rows.
pub(crate) fn draw_limits(
    canvas: &mut Canvas,
    typesetter: &mut Typesetter,
    rows: &[LimitRow],
    area: Rect<f32, Logical>,
) {
    let scale = canvas.scale;
    for (number, row) in rows.iter().enumerate() {
        let baseline = area.min_y() + 15.0 + LIMIT_ROW_HEIGHT * number as f32;
        let mut write = |text: &str, x: f32, room: f32, colour| {
            let line = typesetter.line(text, SMALL_TEXT_SIZE, room, scale);
            typesetter.draw(canvas, &line, point2(x, baseline), colour);
        };
        if number == 0 || rows[number - 1].name != row.name {
            write(&row.name, area.min_x(), NAME_WIDTH - 5.0, TEXT);
        }
        let (window_x, reset_x) = (area.min_x() + NAME_WIDTH, area.max_x() - RESET_WIDTH);
        write(&row.window, window_x, WINDOW_WIDTH - 2.0, QUIET_TEXT);
        write(&row.resets, reset_x + 18.0, RESET_WIDTH - 12.0, QUIET_TEXT);
        draw_reset_arrow(canvas, point2(reset_x + 10.5, baseline - 4.0));
        draw_bar(canvas, typesetter, &row.gauge, window_x + WINDOW_WIDTH, point2(reset_x, baseline));
    }
}

fn draw_reset_arrow(canvas: &mut Canvas, middle: Point<f32, Logical>) {
    canvas.arc(middle, 3.4, 0.22..1.02, 1.1, QUIET_TEXT);
    let tip = middle + vec2(2.4, -3.2);
    canvas.polygon(&[tip, tip + vec2(-2.8, -2.0), tip + vec2(-2.8, 1.8)], 0.0, QUIET_TEXT);
}

#[cfg(test)]
mod tests {
    use codogotchi_core::geometry::size2;

    use super::*;

    fn pixels_of(percent: u8, colour: Colour) -> usize {
        let mut canvas = Canvas::new(size2(140.0, 20.0), 1.0).unwrap();
        let gauge = GaugeText { percent: Some(percent), text: String::new() };
        draw_bar(&mut canvas, &mut Typesetter::default(), &gauge, 0.0, point2(100.0 + FIGURE_WIDTH, 16.0));
        canvas.finish().rgba.as_chunks::<4>().0.chunks(140).nth(11).unwrap().iter().filter(|it| **it == colour).count()
    }

    #[test]
    fn a_bar_is_as_long_as_its_figure_and_changes_colour_near_the_end() {
        for (percent, colour) in [(0, BLUE), (42, BLUE), (79, BLUE), (80, AMBER), (99, AMBER), (100, RED)] {
            assert!(pixels_of(percent, colour).abs_diff(percent.into()) <= 2, "{percent}");
        }
    }
}
