//! The card that lists sessions, and the bubble, which is a small card with a tail.

use codogotchi_core::geometry::{Logical, Rect, point2, rect, size2};
use codogotchi_core::overview::split_tag;

use crate::additions::Section;
use crate::canvas::Canvas;
use crate::gauge;
use crate::hearts::{self, Hearts};
use crate::level::LevelRing;
use crate::marks::Mark;
use crate::panel::{Drawing, Emphasis, HitTarget};
use crate::request::RequestBox;
use crate::text::{Line, Typesetter};
use crate::theme::{AMBER, BACKGROUND, Colour, HIGHLIGHT, QUIET_TEXT, RIM, SMALL_TEXT_SIZE, TEXT, TEXT_SIZE};

const PADDING: f32 = 5.0;
const MARGIN: f32 = 13.0;
const RADIUS: f32 = 11.0;
const TAIL_LENGTH: f32 = 7.0;
const LINE_HEIGHT: f32 = 17.0;
const TEXT_INDENT: f32 = 36.0;
const DISMISS_WIDTH: f32 = 26.0;

/// A session in two lines.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub mark: Mark,
    pub title: String,
    pub host: Option<String>,
    pub detail: String,
    pub time: String,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Block {
    /// With a few words beside them.
    Hearts(Hearts, String),
    Entry(Entry),
    Heading(String),
    Text(String),
    /// Something to type.
    Command(String),
    Rule,
}

/// Points at the pet.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tail {
    /// In logical pixels from the left edge.
    pub x: f32,
    pub points_up: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Card {
    /// In logical pixels.
    pub width: f32,
    pub blocks: Vec<Block>,
    pub tail: Option<Tail>,
    /// Gives the rim that mark's colour.
    pub accent: Option<Mark>,
    pub pointed: Option<HitTarget>,
}

/// A block whose text has been broken into lines.
enum LaidOutBlock<'a> {
    Hearts(&'a Hearts, &'a str),
    Entry(&'a Entry),
    Lines(Vec<Line>, Colour),
    Section(&'a Section),
    Rule,
}

impl LaidOutBlock<'_> {
    fn height(&self) -> f32 {
        match self {
            Self::Hearts(..) => 32.0,
            Self::Entry(_) => Card::ENTRY_HEIGHT,
            Self::Lines(lines, _) => LINE_HEIGHT * lines.len() as f32 + 4.0,
            Self::Section(section) => section.height(),
            Self::Rule => 7.0,
        }
    }
}

impl Card {
    pub const ENTRY_HEIGHT: f32 = 40.0;

    pub(crate) fn draw(&self, emphasis: &Emphasis, typesetter: &mut Typesetter, scale: f32) -> Option<Drawing> {
        let mut blocks: Vec<_> = self.blocks.iter().map(|block| self.lay_out(block, typesetter, scale)).collect();
        for (position, section) in emphasis.additions.sections().iter().rev() {
            blocks.insert(self.blocks.len().min(*position), LaidOutBlock::Section(section));
        }
        let request_height = emphasis.request.as_ref().map_or(0.0, RequestBox::height);
        let height = blocks.iter().map(LaidOutBlock::height).sum::<f32>() + request_height + 2.0 * PADDING;
        let top = if self.tail.is_some_and(|tail| tail.points_up) { TAIL_LENGTH } else { 0.0 };
        let tail_height = if self.tail.is_some() { TAIL_LENGTH } else { 0.0 };
        let mut canvas = Canvas::new(size2(self.width, height + tail_height), scale)?;
        self.draw_frame(&mut canvas, rect(0.0, top, self.width, height));

        let mut y = top + PADDING;
        let mut entry_index = 0;
        let mut targets = Vec::new();
        for block in &blocks {
            let area = rect(PADDING, y, self.width - 2.0 * PADDING, block.height());
            match block {
                LaidOutBlock::Hearts(hearts, words) => {
                    draw_head(&mut canvas, typesetter, hearts, words, emphasis.additions.level, area);
                }
                LaidOutBlock::Entry(entry) => {
                    let dismiss = self.draw_entry(&mut canvas, typesetter, entry, entry_index, area, emphasis);
                    targets.push((dismiss, HitTarget::Dismiss(entry_index)));
                    targets.push((area, HitTarget::Session(entry_index)));
                    entry_index += 1;
                }
                LaidOutBlock::Lines(lines, colour) => {
                    for (number, line) in lines.iter().enumerate() {
                        typesetter.draw(
                            &mut canvas,
                            line,
                            point2(MARGIN, y + 15.0 + LINE_HEIGHT * number as f32),
                            *colour,
                        );
                    }
                }
                LaidOutBlock::Section(section) => {
                    let target = self.draw_section(&mut canvas, typesetter, section, area);
                    targets.extend(target.map(|target| (area, target)));
                }
                LaidOutBlock::Rule => {
                    canvas.rounded_rect(rect(MARGIN, y + 3.0, self.width - 2.0 * MARGIN, 1.0), 0.0, HIGHLIGHT)
                }
            }
            y = area.max_y();
        }
        if let Some(request) = &emphasis.request {
            request.draw(&mut canvas, typesetter, y, self.width);
        }
        Some(Drawing { picture: canvas.finish(), targets })
    }

    fn lay_out<'a>(&self, block: &'a Block, typesetter: &mut Typesetter, scale: f32) -> LaidOutBlock<'a> {
        let mut lines = |text, size, colour| {
            LaidOutBlock::Lines(typesetter.lines(text, size, self.width - 2.0 * MARGIN, scale), colour)
        };
        match block {
            Block::Hearts(hearts, words) => LaidOutBlock::Hearts(hearts, words),
            Block::Entry(entry) => LaidOutBlock::Entry(entry),
            Block::Heading(text) => lines(text, TEXT_SIZE, TEXT),
            Block::Text(text) => lines(text, SMALL_TEXT_SIZE, QUIET_TEXT),
            Block::Command(text) => lines(text, TEXT_SIZE, AMBER),
            Block::Rule => LaidOutBlock::Rule,
        }
    }

    fn draw_frame(&self, canvas: &mut Canvas, area: Rect<f32, Logical>) {
        let rim = self.accent.map_or(RIM, Mark::colour);
        canvas.background_with_rim(area, RADIUS, rim);
        let Some(tail) = self.tail else { return };
        let x = tail.x.min(self.width - RADIUS - TAIL_LENGTH).max(RADIUS + TAIL_LENGTH);
        let (edge, outwards) = if tail.points_up { (area.min_y(), -1.0) } else { (area.max_y(), 1.0) };
        let wedge = |base: f32, length: f32| {
            let y = edge + outwards * base;
            [point2(x - length, y), point2(x, y + outwards * length), point2(x + length, y)]
        };
        canvas.polygon(&wedge(-1.0, TAIL_LENGTH + 1.0), 0.0, rim);
        canvas.polygon(&wedge(-2.0, TAIL_LENGTH + 0.6), 0.0, BACKGROUND);
    }

    /// Returns what a click on it hits.
    fn draw_section(
        &self,
        canvas: &mut Canvas,
        typesetter: &mut Typesetter,
        section: &Section,
        area: Rect<f32, Logical>,
    ) -> Option<HitTarget> {
        let inside = area.inflate(PADDING - MARGIN, 0.0);
        match section {
            Section::Limits(rows) => {
                gauge::draw_limits(canvas, typesetter, rows, inside);
                None
            }
            Section::Missed(missed) => {
                let entries = self.blocks.iter().filter(|block| matches!(block, Block::Entry(_))).count();
                let is_pointed = self.pointed == Some(HitTarget::Dismiss(entries));
                if is_pointed {
                    canvas.rounded_rect(area, RADIUS - 4.0, HIGHLIGHT);
                }
                missed.draw(canvas, typesetter, inside, is_pointed);
                Some(HitTarget::Dismiss(entries))
            }
        }
    }

    /// Returns where a click dismisses the session.
    fn draw_entry(
        &self,
        canvas: &mut Canvas,
        typesetter: &mut Typesetter,
        entry: &Entry,
        index: usize,
        area: Rect<f32, Logical>,
        emphasis: &Emphasis,
    ) -> Rect<f32, Logical> {
        let (scale, right) = (canvas.scale, self.width - MARGIN);
        let title_baseline = area.min_y() + 17.0;
        let detail_baseline = area.min_y() + 32.5;
        let dismiss = rect(area.max_x() - DISMISS_WIDTH, area.min_y(), DISMISS_WIDTH, 24.0);
        let time = typesetter.line(&entry.time, SMALL_TEXT_SIZE, 90.0, scale);
        let is_on_dismiss = self.pointed == Some(HitTarget::Dismiss(index));
        let is_pointed = is_on_dismiss || self.pointed == Some(HitTarget::Session(index));
        if is_pointed || emphasis.lit == Some(index) {
            canvas.rounded_rect(area, RADIUS - 4.0, HIGHLIGHT);
        }
        if is_pointed {
            canvas.cross(dismiss.center(), 3.2, 1.6, if is_on_dismiss { TEXT } else { QUIET_TEXT });
            typesetter.draw(canvas, &time, point2(dismiss.min_x() - time.width(), title_baseline), QUIET_TEXT);
        } else {
            typesetter.draw(canvas, &time, point2(right - time.width(), title_baseline), QUIET_TEXT);
        }
        entry.mark.draw(canvas, point2(MARGIN + 7.0, area.center().y), emphasis.is_acknowledged(index));

        let room = dismiss.min_x() - time.width() - 6.0 - TEXT_INDENT;
        let host =
            entry.host.as_ref().map(|host| typesetter.line(&format!("on {host}"), SMALL_TEXT_SIZE, room * 0.5, scale));
        let host_width = host.as_ref().map_or(0.0, |host| host.width() + 5.0);
        let (name, tag) = split_tag(&entry.title);
        let title = typesetter.line_ending_in(name, tag, TEXT_SIZE, room - host_width, scale);
        typesetter.draw(canvas, &title, point2(TEXT_INDENT, title_baseline), TEXT);
        if let Some(host) = host {
            typesetter.draw(canvas, &host, point2(TEXT_INDENT + title.width() + 5.0, title_baseline), QUIET_TEXT);
        }
        let context = emphasis.additions.contexts.get(index).and_then(Option::as_ref);
        let gauge_width =
            context.map_or(0.0, |it| gauge::draw_context(canvas, typesetter, it, point2(right, detail_baseline)) + 6.0);
        let detail = typesetter.line(&entry.detail, SMALL_TEXT_SIZE, right - gauge_width - TEXT_INDENT, scale);
        let colour = if entry.mark.needs_you() { entry.mark.colour() } else { QUIET_TEXT };
        typesetter.draw(canvas, &detail, point2(TEXT_INDENT, detail_baseline), colour);
        dismiss
    }
}

/// The hearts with their words, which make way for the level at the other end.
fn draw_head(
    canvas: &mut Canvas,
    typesetter: &mut Typesetter,
    hearts: &Hearts,
    words: &str,
    level: Option<LevelRing>,
    area: Rect<f32, Logical>,
) {
    let (right, baseline) = (area.max_x() + PADDING - MARGIN, area.min_y() + 20.0);
    hearts.paint(canvas, point2(MARGIN, area.center().y - hearts.height() / 2.0));
    let left = MARGIN + hearts::WIDTH + 10.0;
    let level_width = level.map(|level| level.paint_with_name(canvas, typesetter, point2(right, area.center().y)));
    let line = typesetter.line(words, SMALL_TEXT_SIZE, right - left - level_width.unwrap_or(0.0) - 6.0, canvas.scale);
    let x = if level.is_some() { left } else { right - line.width() };
    typesetter.draw(canvas, &line, point2(x, baseline), QUIET_TEXT);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(title: &str) -> Block {
        let (host, detail) = (Some("build-server".repeat(9)), "Codex needs approval ".repeat(9));
        Block::Entry(Entry { mark: Mark::Waiting, title: title.into(), host, detail, time: "3 min".into() })
    }

    fn draw(blocks: Vec<Block>) -> Drawing {
        let card = Card { width: 250.0, blocks, tail: None, accent: None, pointed: None };
        card.draw(&Emphasis::default(), &mut Typesetter::default(), 2.0).unwrap()
    }

    #[test]
    fn each_entry_can_be_chosen_or_dismissed() {
        let drawing = draw(vec![entry("shop"), Block::Rule, entry("blog")]);
        assert_eq!(drawing.target_at(point2(60.0, 20.0)), Some(HitTarget::Session(0)));
        assert_eq!(drawing.target_at(point2(60.0, 48.0)), None);
        assert_eq!(drawing.target_at(point2(60.0, 70.0)), Some(HitTarget::Session(1)));
        assert_eq!(drawing.target_at(point2(235.0, 62.0)), Some(HitTarget::Dismiss(1)));
    }

    #[test]
    fn long_text_keeps_out_of_the_margin() {
        let picture = draw(vec![entry(&"W".repeat(500)), Block::Command("/a/long/path".repeat(8))]).picture;
        let lines: Vec<_> = picture.rgba.as_chunks::<4>().0.chunks(500).collect();
        assert!(lines.len() > 2 * 90, "the command is wrapped");
        assert!(lines[24..lines.len() - 24].iter().all(|line| line[478..496].iter().all(|pixel| *pixel == line[495])));
    }
}
