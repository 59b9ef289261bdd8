//! The row of marks, one for each session. Each has a shape of its own, so that none depends on its colour.

use codogotchi_core::geometry::{Logical, Point, Rect, point2, rect, size2, vec2};
use codogotchi_core::history::Stage;
use codogotchi_core::overview::SessionState;

use crate::canvas::{Canvas, Picture};
use crate::panel::{Drawing, Emphasis, HitTarget};
use crate::text::Typesetter;
use crate::theme::{AMBER, BACKGROUND, BLUE, Colour, GREEN, HIGHLIGHT, QUIET_TEXT, RED, SMALL_TEXT_SIZE};

const HEIGHT: f32 = 24.0;
const SPACING: f32 = 20.0;
const PADDING: f32 = 4.0;

/// The most urgent first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Waiting,
    Failed,
    Done,
    LinkLost,
    Working,
    Quiet,
    /// Only on the card.
    Resting,
}

impl From<SessionState> for Mark {
    fn from(state: SessionState) -> Self {
        match state {
            SessionState::Waiting => Self::Waiting,
            SessionState::Failed => Self::Failed,
            SessionState::Done => Self::Done,
            SessionState::LinkLost => Self::LinkLost,
            SessionState::Working => Self::Working,
            SessionState::Quiet => Self::Quiet,
            SessionState::Resting => Self::Resting,
        }
    }
}

impl From<Stage> for Mark {
    fn from(stage: Stage) -> Self {
        match stage {
            Stage::Asked => Self::Waiting,
            Stage::Failed => Self::Failed,
            Stage::Finished => Self::Done,
            Stage::Vanished => Self::Quiet,
            Stage::Working => Self::Working,
            Stage::Interrupted | Stage::Idle => Self::Resting,
        }
    }
}

impl Mark {
    pub fn needs_you(self) -> bool {
        self <= Self::Done
    }

    /// Alone, in a round pill.
    pub fn picture(self, scale: f32) -> Option<Picture> {
        let area = Rect::from_size(size2(HEIGHT, HEIGHT));
        let mut canvas = Canvas::new(area.size, scale)?;
        canvas.background(area, HEIGHT / 2.0);
        self.draw(&mut canvas, area.center(), false);
        Some(canvas.finish())
    }

    pub(crate) fn colour(self) -> Colour {
        match self {
            Self::Waiting => AMBER,
            Self::Failed => RED,
            Self::Done => GREEN,
            Self::Working => BLUE,
            Self::LinkLost | Self::Quiet | Self::Resting => QUIET_TEXT,
        }
    }

    pub(crate) fn draw(self, canvas: &mut Canvas, middle: Point<f32, Logical>, is_acknowledged: bool) {
        let colour = self.colour();
        let at = |x, y| middle + vec2(x, y);
        match self {
            Self::Waiting if is_acknowledged => {
                canvas.stroke(&[at(0.0, -6.0), at(6.0, 0.0), at(0.0, 6.0), at(-6.0, 0.0), at(0.0, -6.0)], 1.6, colour);
            }
            Self::Waiting => {
                canvas.polygon(&[at(0.0, -7.0), at(7.0, 0.0), at(0.0, 7.0), at(-7.0, 0.0)], 2.0, colour);
                canvas.stroke(&[at(0.0, -3.4), at(0.0, 0.2)], 2.0, BACKGROUND);
                canvas.stroke(&[at(0.0, 3.4), at(0.0, 3.5)], 2.2, BACKGROUND);
            }
            Self::Failed => canvas.cross(middle, 4.0, 2.8, colour),
            Self::Done => canvas.stroke(&[at(-4.8, 0.4), at(-1.5, 3.8), at(4.8, -3.8)], 2.6, colour),
            Self::Working => canvas.polygon(&[at(-2.8, -3.8), at(3.8, 0.0), at(-2.8, 3.8)], 2.0, colour),
            Self::Quiet => canvas.ring(middle, 4.0, 1.6, colour),
            Self::LinkLost => {
                canvas.stroke(&[at(-6.0, 0.0), at(-3.6, 0.0)], 1.8, colour);
                canvas.stroke(&[at(3.6, 0.0), at(6.0, 0.0)], 1.8, colour);
                canvas.stroke(&[at(1.6, -5.0), at(-1.6, 5.0)], 1.8, RED);
            }
            Self::Resting => canvas.stroke(&[at(-3.0, 0.0), at(3.0, 0.0)], 2.0, colour),
        }
    }
}

/// A row of marks in a pill.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Marks {
    pub shown: Vec<Mark>,
    /// How many have no room, and the most urgent of them.
    pub more: Option<(usize, Mark)>,
    pub pointed: Option<HitTarget>,
}

impl Marks {
    const USUAL_COUNT: usize = 6;
    /// The pill grows to this many for sessions that need you.
    pub const MOST: usize = 12;

    /// `first` are the first of `count` marks, the most urgent leading. It needs one more than [`Self::MOST`].
    pub fn fitting(first: &[Mark], count: usize) -> Self {
        let needing_you = first.iter().take_while(|mark| mark.needs_you()).count();
        let room = needing_you.clamp(Self::USUAL_COUNT, Self::MOST);
        // A count of one would take the room of the mark itself.
        let shown = first.len().min(if count == room + 1 { count } else { room });
        let more = first.get(shown).map(|&mark| (count - shown, mark));
        Self { shown: first[..shown].to_vec(), more, pointed: None }
    }

    pub(crate) fn draw(&self, emphasis: &Emphasis, typesetter: &mut Option<Typesetter>, scale: f32) -> Option<Drawing> {
        let count = self.more.map(|(count, mark)| {
            let line = typesetter.get_or_insert_default().line(&format!("+{count}"), SMALL_TEXT_SIZE, 80.0, scale);
            (line, if mark.needs_you() { mark.colour() } else { QUIET_TEXT })
        });
        let marks_end = PADDING + SPACING * self.shown.len() as f32;
        let count_width = count.as_ref().map_or(0.0, |(line, _)| line.width() + 7.0);
        let size = size2((marks_end + count_width + PADDING).ceil(), HEIGHT);
        let mut canvas = Canvas::new(size, scale)?;
        canvas.background(Rect::from_size(size), HEIGHT / 2.0);
        let mut targets = Vec::new();
        for (index, mark) in self.shown.iter().enumerate() {
            let area = rect(PADDING + SPACING * index as f32, 0.0, SPACING, HEIGHT);
            if self.pointed == Some(HitTarget::Session(index)) || emphasis.lit == Some(index) {
                canvas.rounded_rect(area.inflate(0.0, -2.0), SPACING / 2.0, HIGHLIGHT);
            }
            mark.draw(&mut canvas, area.center(), emphasis.is_acknowledged(index));
            targets.push((area, HitTarget::Session(index)));
        }
        if let (Some((line, colour)), Some(typesetter)) = (count, typesetter) {
            typesetter.draw(&mut canvas, &line, point2(marks_end + 2.0, 16.2), colour);
        }
        Some(Drawing { picture: canvas.finish(), targets })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marks_of(waiting: usize, working: usize) -> Marks {
        let all = [vec![Mark::Waiting; waiting], vec![Mark::Working; working]].concat();
        Marks::fitting(&all[..all.len().min(Marks::MOST + 1)], all.len())
    }

    #[test]
    fn overflow_hides_workers_before_anyone_who_waits() {
        assert_eq!((marks_of(1, 6).shown.len(), marks_of(1, 6).more), (7, None));
        assert_eq!((marks_of(1, 199).shown[0], marks_of(1, 199).more), (Mark::Waiting, Some((194, Mark::Working))));
        assert_eq!((marks_of(9, 20).shown, marks_of(9, 20).more), (vec![Mark::Waiting; 9], Some((20, Mark::Working))));
        assert_eq!(marks_of(50, 0).more, Some((38, Mark::Waiting)));
    }

    #[test]
    fn marks_differ_in_shape_and_need_no_font() {
        let shape = |mark: Mark, is_acknowledged| {
            let mut canvas = Canvas::new(size2(20.0, 20.0), 1.0).unwrap();
            mark.draw(&mut canvas, point2(10.0, 10.0), is_acknowledged);
            canvas.finish().rgba.chunks(4).map(|pixel| pixel[3] > 127).collect::<Vec<_>>()
        };
        let marks = [Mark::Waiting, Mark::Failed, Mark::Done, Mark::LinkLost, Mark::Working, Mark::Quiet];
        let mut shapes = marks.map(|mark| shape(mark, false)).to_vec();
        shapes.push(shape(Mark::Waiting, true));
        for (index, one) in shapes.iter().enumerate() {
            for other in &shapes[..index] {
                assert!(one.iter().zip(other).filter(|(one, other)| one != other).count() >= 30, "{index}");
            }
        }
        let mut typesetter = None;
        let drawing = marks_of(1, 2).draw(&Emphasis::default(), &mut typesetter, 1.5).unwrap();
        assert!(typesetter.is_none());
        assert_eq!(drawing.target_at(point2(50.0, 12.0)), Some(HitTarget::Session(2)));
    }
}
