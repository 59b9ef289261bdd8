//! Puts the backdrop where nothing covers it, and measures its colour before the pet starts.

use super::{Step, Stop, TestRun, failed};
use crate::comparison::bare_backdrop;
use crate::desktop::{Answer, Owner, Unavailable};
use crate::layout::Layout;
use crate::pattern::Colour;

/// A window manager may refuse to move the backdrop, so that is given only the time limit divided by this.
const MOVES_IN_LIMIT: u32 = 40;

impl TestRun<'_> {
    /// A backdrop that cannot be had is no fault of the pet's. The checks that need one say why they cannot run.
    pub(super) fn prepare_backdrop(&mut self) {
        self.remember_pointer();
        self.layout = as_answer(self.place_backdrop());
        if let Ok(layout) = self.layout {
            self.cell = layout.first_cell();
        }
        self.backdrop_colour = as_answer(self.measure_backdrop());
    }

    fn place_backdrop(&mut self) -> Step<Layout> {
        let choices = Layout::choices(self.survey.work_area(), self.survey.units_per_logical);
        let Some(&first) = choices.first() else { return failed("the screen is too small for the backdrop") };
        let shown = self.show_backdrop(first)?;
        let Ok(windows) = self.desktop.windows() else { return self.probe_for_free_place(shown, &choices[1..]) };
        let in_front: Vec<_> = windows.iter().map(|window| window.frame).collect();
        match Layout::least_covered(&[&[shown], &choices[1..]].concat(), &in_front) {
            Some(better) if better != shown => self.show_backdrop(better),
            _ => Ok(shown),
        }
    }

    /// Where there is no list of windows, one shows only by taking the pointer.
    fn probe_for_free_place(&mut self, mut shown: Layout, others: &[Layout]) -> Step<Layout> {
        for &next in others {
            if shown.probe_spots().into_iter().all(|spot| self.desktop.owner_at(spot) != Ok(Owner::Other)) {
                break;
            }
            shown = self.show_backdrop(next)?;
        }
        Ok(shown)
    }

    /// A window manager may put it somewhere else.
    fn show_backdrop(&mut self, wanted: Layout) -> Step<Layout> {
        let before = self.desktop.backdrop();
        self.desktop.show_backdrop(wanted.backdrop)?;
        let has_changed = |run: &mut Self| match run.desktop.backdrop() {
            Some(frame) if Some(frame) != before => Ok(frame),
            _ => failed("the desktop did not show the backdrop"),
        };
        let frame = match before {
            Some(before) => self.wait_up_to(self.limit / MOVES_IN_LIMIT, has_changed).unwrap_or(before),
            None => self.wait(has_changed)?,
        };
        let layout = Layout::new(frame, self.survey.units_per_logical);
        if !layout.captured().contains_rect(&layout.pattern_room()) {
            return failed("the window manager made the backdrop too small");
        }
        Ok(layout)
    }

    fn measure_backdrop(&mut self) -> Step<Colour> {
        let layout = self.layout.clone()?;
        self.park_pointer();
        let mut earlier = None;
        self.wait(|run| {
            let colour = bare_backdrop(&run.capture_area(layout.pattern_room())?, layout.pattern_room());
            // Twice the same, since it may be fading in.
            match (colour, std::mem::replace(&mut earlier, colour)) {
                (Some(colour), Some(before)) if colour == before => Ok(colour),
                _ => failed("the backdrop does not show as it is drawn: a window covers it, or the screen is locked"),
            }
        })
    }
}

fn as_answer<T>(step: Step<T>) -> Answer<T> {
    step.map_err(|(Stop::Failed(reason) | Stop::Skipped(reason))| Unavailable(reason))
}
