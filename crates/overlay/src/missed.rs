//! "While you were away": the part of the card that lists outcomes whose sessions are gone.

use codogotchi_core::geometry::{Logical, Rect, point2};
use codogotchi_core::overview::{AWAY_HEADING, MissedRow};

use crate::canvas::Canvas;
use crate::marks::Mark;
use crate::text::Typesetter;
use crate::theme::{BLUE, QUIET_TEXT, SMALL_TEXT_SIZE, TEXT, TEXT_SIZE};

const HEADING_HEIGHT: f32 = 25.0;
const ROW_HEIGHT: f32 = 21.0;
const TEXT_INDENT: f32 = 23.0;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Missed {
    pub rows: Vec<MissedRow>,
    /// A last line, for those that have no room.
    pub more: Option<String>,
}

impl Missed {
    pub(crate) fn height(&self) -> f32 {
        HEADING_HEIGHT + ROW_HEIGHT * (self.rows.len() + usize::from(self.more.is_some())) as f32 + 3.0
    }

    pub(crate) fn draw(
        &self,
        canvas: &mut Canvas,
        typesetter: &mut Typesetter,
        area: Rect<f32, Logical>,
        is_pointed: bool,
    ) {
        let (scale, left, right) = (canvas.scale, area.min_x(), area.max_x());
        let heading = typesetter.line(AWAY_HEADING, TEXT_SIZE, area.width(), scale);
        typesetter.draw(canvas, &heading, point2(left, area.min_y() + 17.0), TEXT);
        let action = typesetter.line("Mark as seen", SMALL_TEXT_SIZE, area.width() - heading.width(), scale);
        typesetter.draw(
            canvas,
            &action,
            point2(right - action.width(), area.min_y() + 17.0),
            if is_pointed { TEXT } else { BLUE },
        );

        let baseline = |number: usize| area.min_y() + HEADING_HEIGHT + 14.5 + ROW_HEIGHT * number as f32;
        for (number, row) in self.rows.iter().enumerate() {
            let y = baseline(number);
            Mark::from(row.stage).draw(canvas, point2(left + 7.0, y - 4.0), true);
            let age = typesetter.line(&row.age, SMALL_TEXT_SIZE, 60.0, scale);
            typesetter.draw(canvas, &age, point2(right - age.width(), y), QUIET_TEXT);
            // The name gives way to the outcome.
            let room = area.width() - TEXT_INDENT - age.width() - 14.0;
            let detail = typesetter.line(&row.detail, SMALL_TEXT_SIZE, room * 0.7, scale);
            let title = typesetter.line(&row.title, SMALL_TEXT_SIZE, room - detail.width(), scale);
            typesetter.draw(canvas, &title, point2(left + TEXT_INDENT, y), TEXT);
            typesetter.draw(canvas, &detail, point2(left + TEXT_INDENT + title.width() + 6.0, y), QUIET_TEXT);
        }
        if let Some(more) = &self.more {
            let line = typesetter.line(more, SMALL_TEXT_SIZE, area.width() - TEXT_INDENT, scale);
            typesetter.draw(canvas, &line, point2(left + TEXT_INDENT, baseline(self.rows.len())), QUIET_TEXT);
        }
    }
}
