//! Lays out and draws one page of the right-click menu.

use codogotchi_core::geometry::{Logical, Point, Rect, Size, Vector, point2, rect, size2, vec2};

use crate::canvas::{Canvas, Picture};
use crate::text::Typesetter;
use crate::theme::{BACKGROUND, BLUE, Colour, HIGHLIGHT, QUIET_TEXT, RIM, TEXT};

const WIDTH: f32 = 266.0;
const PADDING: f32 = 6.0;
const SEPARATOR_HEIGHT: f32 = 9.0;
const TEXT_SIZE: f32 = 13.0;
/// From the middle of a row.
const BASELINE: f32 = 4.7;
const TICK_MIDDLE: f32 = 20.0;
const LABEL_LEFT: f32 = 35.0;
const LABEL_RIGHT: f32 = WIDTH - 14.0;
const ARROW_MIDDLE: f32 = WIDTH - 18.0;
const CHOSEN_RIGHT: f32 = WIDTH - 29.0;
const GAP: f32 = 12.0;
/// A shorter remnant of what is chosen would say nothing.
const NARROWEST_CHOSEN: f32 = 30.0;

const DISABLED: Colour = [0x7C, 0x81, 0x96, 0xFF];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tick {
    None,
    /// On or off, by itself.
    Switch(bool),
    /// One of several.
    Choice(bool),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum MenuRow {
    Separator,
    /// The page's title, which leads to the page before.
    Back(String),
    /// At either end of a page that scrolls.
    More {
        is_above: bool,
        has_more: bool,
    },
    Entry {
        label: String,
        tick: Tick,
        is_enabled: bool,
    },
    Submenu {
        label: String,
        chosen: Option<String>,
    },
}

impl MenuRow {
    /// In logical pixels. Only a separator is lower.
    pub const HEIGHT: f32 = 26.0;

    fn height(&self) -> f32 {
        if *self == Self::Separator { SEPARATOR_HEIGHT } else { Self::HEIGHT }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MenuPage {
    pub rows: Vec<MenuRow>,
    pub hovered: Option<usize>,
}

impl MenuPage {
    pub fn size(&self) -> Size<f32, Logical> {
        size2(WIDTH, self.rows.iter().map(MenuRow::height).sum::<f32>() + 2.0 * PADDING)
    }

    pub fn row_at(&self, point: Point<f32, Logical>) -> Option<usize> {
        self.areas().position(|area| area.contains(point))
    }

    fn areas(&self) -> impl Iterator<Item = Rect<f32, Logical>> {
        let mut top = PADDING;
        self.rows.iter().map(move |row| {
            let area = rect(0.0, top, WIDTH, row.height());
            top += row.height();
            area
        })
    }

    /// `scale` is physical pixels to a logical one. `None` if that leaves no pixels.
    pub fn draw(&self, typesetter: &mut Typesetter, scale: f32) -> Option<Picture> {
        let mut painter = Painter { canvas: Canvas::new(self.size(), scale)?, typesetter };
        painter.canvas.background(Rect::from_size(self.size()), 11.0);
        for (index, (row, area)) in self.rows.iter().zip(self.areas()).enumerate() {
            if self.hovered == Some(index) {
                painter.canvas.rounded_rect(area.inflate(-PADDING, 0.0), 6.0, HIGHLIGHT);
            }
            // On a whole pixel, so that every row's text and tick lie alike.
            painter.row(row, (area.center().y * scale).round() / scale);
        }
        Some(painter.canvas.finish())
    }
}

struct Painter<'a> {
    canvas: Canvas,
    typesetter: &'a mut Typesetter,
}

impl Painter<'_> {
    fn row(&mut self, row: &MenuRow, middle: f32) {
        match row {
            MenuRow::Separator => {
                let hairline = self.canvas.scale.round().max(1.0) / self.canvas.scale;
                self.canvas.rounded_rect(
                    rect(2.0 * PADDING, middle - hairline, WIDTH - 4.0 * PADDING, hairline),
                    0.0,
                    HIGHLIGHT,
                );
            }
            MenuRow::Back(title) => {
                self.arrow(point2(TICK_MIDDLE, middle), vec2(-1.0, 0.0), BLUE);
                self.label(title, middle, LABEL_RIGHT, BLUE);
            }
            MenuRow::More { is_above, has_more } => {
                let direction = vec2(0.0, if *is_above { -1.0 } else { 1.0 });
                self.arrow(point2(WIDTH / 2.0, middle), direction, if *has_more { TEXT } else { RIM });
            }
            MenuRow::Entry { label, tick, is_enabled } => {
                self.tick(*tick, point2(TICK_MIDDLE, middle));
                self.label(label, middle, LABEL_RIGHT, if *is_enabled { TEXT } else { DISABLED });
            }
            MenuRow::Submenu { label, chosen } => {
                let label_end = self.label(label, middle, CHOSEN_RIGHT, TEXT);
                let room = CHOSEN_RIGHT - GAP - label_end;
                match chosen {
                    Some(chosen) if room >= NARROWEST_CHOSEN => {
                        let line = self.typesetter.line(chosen, TEXT_SIZE, room, self.canvas.scale);
                        let start = point2(CHOSEN_RIGHT - line.width(), middle + BASELINE);
                        self.typesetter.draw(&mut self.canvas, &line, start, QUIET_TEXT);
                    }
                    Some(_) => self.square(point2(TICK_MIDDLE, middle), 3.0, 3.0, BLUE),
                    None => {}
                }
                self.arrow(point2(ARROW_MIDDLE, middle), vec2(1.0, 0.0), QUIET_TEXT);
            }
        }
    }

    /// Returns where it ends.
    fn label(&mut self, text: &str, middle: f32, right: f32, colour: Colour) -> f32 {
        let line = self.typesetter.line(text, TEXT_SIZE, right - LABEL_LEFT, self.canvas.scale);
        self.typesetter.draw(&mut self.canvas, &line, point2(LABEL_LEFT, middle + BASELINE), colour);
        LABEL_LEFT + line.width()
    }

    fn tick(&mut self, tick: Tick, middle: Point<f32, Logical>) {
        let (is_on, radius) = match tick {
            Tick::None => return,
            Tick::Switch(is_on) => (is_on, 3.5),
            Tick::Choice(is_on) => (is_on, 7.0),
        };
        self.square(middle, 7.0, radius, if is_on { BLUE } else { DISABLED });
        match tick {
            Tick::Switch(true) => {
                self.canvas.stroke(
                    &[vec2(-3.4, 0.2), vec2(-1.0, 2.6), vec2(3.4, -2.6)].map(|to| middle + to),
                    1.8,
                    BACKGROUND,
                );
            }
            Tick::Choice(true) => self.square(middle, 3.0, 3.0, BACKGROUND),
            _ => self.square(middle, 6.0, radius - 1.0, BACKGROUND),
        }
    }

    /// Whole pixels on every side of the middle, or nested shapes would be lopsided at a fractional scale.
    fn square(&mut self, middle: Point<f32, Logical>, reach: f32, radius: f32, colour: Colour) {
        let scale = self.canvas.scale;
        let (middle, reach) = ((middle * scale).round() / scale, (reach * scale).round() / scale);
        self.canvas.rounded_rect(Rect::new(middle, Size::zero()).inflate(reach, reach), radius, colour);
    }

    fn arrow(&mut self, middle: Point<f32, Logical>, direction: Vector<f32, Logical>, colour: Colour) {
        let (along, across) = (direction * 2.0, direction.yx() * 4.0);
        self.canvas.stroke(&[middle - along - across, middle + along, middle - along + across], 1.5, colour);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_row_that_lights_up_is_the_one_under_the_pointer_at_any_scale() {
        let entry = MenuRow::Entry { label: "Quit".into(), tick: Tick::Switch(true), is_enabled: true };
        let plain = MenuPage { rows: vec![MenuRow::Back("Pet".into()), MenuRow::Separator, entry], hovered: None };
        let lit = MenuPage { hovered: Some(2), ..plain.clone() };
        for scale in [1.0, 1.25, 1.5, 2.0] {
            let [before, after] = [&plain, &lit].map(|page| page.draw(&mut Typesetter::default(), scale).unwrap());
            assert_eq!(before.size.to_f32().to_tuple(), (plain.size() * scale).round().to_tuple());
            let lines =
                |picture: &Picture| picture.rgba.chunks(4 * picture.size.width as usize).map(Vec::from).collect();
            let (before, after): (Vec<_>, Vec<_>) = (lines(&before), lines(&after));
            let changed: Vec<_> = (0..before.len()).filter(|&y| before[y] != after[y]).collect();
            assert!((changed.len() as f32 - MenuRow::HEIGHT * scale).abs() <= 1.0);
            for y in &changed[1..changed.len() - 1] {
                assert_eq!(plain.row_at(point2(100.0, (*y as f32 + 0.5) / scale)), Some(2));
            }
        }
    }
}
