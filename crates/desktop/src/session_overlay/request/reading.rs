//! How far a request's text is scrolled, and how much of it has been on screen.

use codogotchi_core::overview::request::Paragraph;
use codogotchi_overlay::{RequestBox, RequestLines, Typesetter};

pub struct Reading {
    lines: RequestLines,
    /// In lines.
    scrolled: f64,
    /// Every line before this one has been drawn.
    shown_to: usize,
}

impl Reading {
    pub fn new(paragraphs: Vec<Paragraph>, width: f32) -> Self {
        Self { lines: RequestLines::new(paragraphs, width), scrolled: 0.0, shown_to: 0 }
    }

    /// Never past a line that has not been drawn, however fast the wheel turns.
    pub fn scroll(&mut self, lines: f64) {
        self.scrolled = (self.scrolled + lines).clamp(0.0, self.shown_to as f64);
    }

    /// The last line that was shown stays, at the top.
    pub fn read_on(&mut self) {
        self.scrolled = self.shown_to.saturating_sub(1) as f64;
    }

    pub fn is_all_shown(&self) -> bool {
        self.shown_to >= self.lines.count()
    }

    /// The lines to draw now, which from here on count as shown. `most` is at least 2.
    pub fn page(&mut self, most: usize, typesetter: &mut Typesetter) -> RequestBox {
        let lines = self.lines.first(self.scrolled as usize + most, typesetter);
        self.scrolled = self.scrolled.min(lines.len().saturating_sub(most) as f64 + self.scrolled.fract());
        let first_line = self.scrolled as usize;
        let lines: Vec<_> = lines.iter().skip(first_line).take(most).cloned().collect();
        self.shown_to = self.shown_to.max(first_line + lines.len());
        RequestBox { lines, first_line, line_count: self.lines.count(), buttons: Vec::new() }
    }
}
