//! A request's text and its buttons, which a card has below its blocks.

mod lines;

use codogotchi_core::geometry::{Logical, Rect, point2, rect, vec2};
use codogotchi_core::overview::request::ParagraphKind;

pub use self::lines::{LineEnd, RequestLine, RequestLines};
use crate::canvas::Canvas;
use crate::text::Typesetter;
use crate::theme::{AMBER, BACKGROUND, Colour, HIGHLIGHT, QUIET_TEXT, RIM, TEXT, TEXT_SIZE};

const MARGIN: f32 = 10.0;
const GAP: f32 = 6.0;
const RADIUS: f32 = 6.0;
const TEXT_PADDING: f32 = 8.0;
/// Beside the text, for the mark of a line's end and the scroll bar.
const MARKS_WIDTH: f32 = 14.0;
const BUTTON_HEIGHT: f32 = 26.0;
const NARROW_BUTTON_WIDTH: f32 = 70.0;
const BEHIND_TEXT: Colour = [0x14, 0x15, 0x1C, 0xFF];
const POINTED_AMBER: Colour = [0xFF, 0xD9, 0x7A, 0xFF];
const DEAD_BUTTON: Colour = [0x2C, 0x2F, 0x3C, 0xFF];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct RequestBox {
    pub lines: Vec<RequestLine>,
    /// The number of the first of `lines`, and how many there are in all.
    pub first_line: usize,
    pub line_count: usize,
    /// In rows.
    pub buttons: Vec<Vec<RequestButton>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RequestButton {
    pub label: String,
    pub style: ButtonStyle,
    pub is_live: bool,
    pub is_pointed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ButtonStyle {
    Plain,
    /// It grants, sends or has been chosen.
    Bright,
    Narrow,
}

fn room_for_text(width: f32) -> f32 {
    width - 2.0 * (MARGIN + TEXT_PADDING) - MARKS_WIDTH
}

impl RequestBox {
    pub const LINE_HEIGHT: f32 = 17.0;

    pub fn height(&self) -> f32 {
        self.buttons_top() + self.buttons.len() as f32 * (BUTTON_HEIGHT + GAP) - 1.0
    }

    /// Row by row, from the box's top left corner.
    pub fn button_areas(&self, width: f32) -> Vec<Rect<f32, Logical>> {
        let mut areas = Vec::new();
        for (number, row) in self.buttons.iter().enumerate() {
            let is_narrow = |button: &RequestButton| button.style == ButtonStyle::Narrow;
            let narrow = row.iter().filter(|button| is_narrow(button)).count();
            let left_over = width - 2.0 * MARGIN - GAP * (row.len() - 1) as f32 - NARROW_BUTTON_WIDTH * narrow as f32;
            let (mut x, y) = (MARGIN, self.buttons_top() + number as f32 * (BUTTON_HEIGHT + GAP));
            for button in row {
                let length =
                    if is_narrow(button) { NARROW_BUTTON_WIDTH } else { left_over / (row.len() - narrow) as f32 };
                areas.push(rect(x, y, length, BUTTON_HEIGHT));
                x += length + GAP;
            }
        }
        areas
    }

    fn text_height(&self) -> f32 {
        Self::LINE_HEIGHT * self.lines.len() as f32 + 10.0
    }

    fn buttons_top(&self) -> f32 {
        if self.lines.is_empty() { 3.0 } else { 3.0 + self.text_height() + GAP + 1.0 }
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas, typesetter: &mut Typesetter, top: f32, width: f32) {
        if !self.lines.is_empty() {
            self.draw_text(canvas, typesetter, rect(MARGIN, top + 3.0, width - 2.0 * MARGIN, self.text_height()));
        }
        for (button, area) in self.buttons.iter().flatten().zip(self.button_areas(width)) {
            button.draw(canvas, typesetter, area.translate(vec2(0.0, top)));
        }
    }

    fn draw_text(&self, canvas: &mut Canvas, typesetter: &mut Typesetter, area: Rect<f32, Logical>) {
        canvas.rounded_rect(area, RADIUS, BEHIND_TEXT);
        for (number, line) in self.lines.iter().enumerate() {
            let is_sentence = line.kind == ParagraphKind::Sentence;
            let shaped = typesetter.exact_line(&line.text, line.size(), canvas.scale, !is_sentence);
            let start = area.origin + vec2(TEXT_PADDING, 18.0 + Self::LINE_HEIGHT * number as f32);
            typesetter.draw(canvas, &shaped, start, if line.kind == ParagraphKind::Note { QUIET_TEXT } else { TEXT });
            // Drawn and not written, so that no text can pass for one.
            let at = |x, y| start + vec2(shaped.width() + x, y);
            match line.end {
                LineEnd::Break if !is_sentence => {
                    canvas.stroke(&[at(11.0, -7.5), at(11.0, -3.0), at(4.5, -3.0)], 1.1, AMBER);
                    canvas.stroke(&[at(6.8, -5.4), at(4.4, -3.0), at(6.8, -0.6)], 1.1, AMBER);
                }
                LineEnd::InWord if !is_sentence => {
                    for x in [2.5, 5.5, 8.5] {
                        canvas.stroke(&[at(x, -0.8), at(x + 0.1, -0.8)], 1.5, AMBER);
                    }
                }
                _ => {}
            }
        }
        if self.lines.len() < self.line_count {
            let track = rect(area.max_x() - 6.0, area.min_y() + 5.0, 3.0, area.height() - 10.0);
            canvas.rounded_rect(track, 1.5, HIGHLIGHT);
            canvas.rounded_rect(self.thumb(track), 1.5, QUIET_TEXT);
        }
    }

    fn thumb(&self, track: Rect<f32, Logical>) -> Rect<f32, Logical> {
        let length = (track.height() * self.lines.len() as f32 / self.line_count as f32).max(10.0);
        let scrolled = self.first_line as f32 / (self.line_count - self.lines.len()) as f32;
        rect(track.min_x(), track.min_y() + (track.height() - length) * scrolled, track.width(), length)
    }
}

impl RequestButton {
    fn draw(&self, canvas: &mut Canvas, typesetter: &mut Typesetter, area: Rect<f32, Logical>) {
        let (fill, ink) = match (self.style, self.is_pointed) {
            _ if !self.is_live => (DEAD_BUTTON, RIM),
            (ButtonStyle::Bright, false) => (AMBER, BACKGROUND),
            (ButtonStyle::Bright, true) => (POINTED_AMBER, BACKGROUND),
            (_, true) => (RIM, TEXT),
            (ButtonStyle::Plain, false) => (HIGHLIGHT, TEXT),
            (ButtonStyle::Narrow, false) => (HIGHLIGHT, QUIET_TEXT),
        };
        canvas.rounded_rect(area, RADIUS, fill);
        let label = typesetter.line(&self.label, TEXT_SIZE, area.width() - 2.0 * GAP, canvas.scale);
        typesetter.draw(canvas, &label, point2(area.center().x - label.width() / 2.0, area.min_y() + 17.5), ink);
    }
}
