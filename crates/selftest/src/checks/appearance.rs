//! The checks that the pet starts, stays on top, and is drawn over the backdrop as it should be.

use std::time::Duration;

use super::{Step, Stop, TestRun, failed};
use crate::comparison::{judge_blending, judge_transparency};
use crate::desktop::Owner;
use crate::layout::{Layout, spot};
use crate::pattern;

/// For a window manager to raise the backdrop.
const RAISE_TIME: Duration = Duration::from_millis(400);

impl TestRun<'_> {
    pub(super) fn start(&mut self) -> Step<String> {
        if let Some(failure) = &self.survey.failure {
            return failed(failure);
        }
        self.prepare_backdrop();
        self.desktop.before_pet(&self.layout.as_ref().map(Layout::probe_spots).unwrap_or_default());
        self.park_pointer();
        let pid = self.pet.start(self.layout.is_ok().then_some(self.cell.origin))?;
        self.desktop.set_pet(pid);
        let has_drawn = |run: &mut Self| {
            // The pet's word comes through a file, which on Windows our own reading can keep it from replacing.
            let has_drawn = run.can_see() && run.see_pattern().is_ok() || run.pet.has_drawn();
            if has_drawn { Ok(()) } else { failed("it drew no frame") }
        };
        self.wait_up_to(self.limit / 2, has_drawn)?;
        Ok("the pet drew its first frame".into())
    }

    pub(super) fn on_top(&mut self) -> Step<String> {
        self.layout.clone()?;
        self.require_no_cover()?;
        self.wait(Self::find_pattern)?;
        self.desktop.raise_backdrop();
        self.pause(RAISE_TIME)?;
        self.wait(Self::find_pattern).map_err(|stop| match stop {
            Stop::Failed(seen) => Stop::Failed(format!("once the backdrop is raised, {seen}")),
            skipped => skipped,
        })?;
        self.require_no_cover()?;
        Ok("the pattern stays in front of the frontmost ordinary window".into())
    }

    /// A capture cannot tell this where it holds only our own windows, or never showed the backdrop.
    fn require_no_cover(&mut self) -> Step<()> {
        let body = spot(self.cell, pattern::BODY);
        let outcome = self.wait(|run| match run.desktop.owner_at(body) {
            Ok(Owner::Other) => failed("another program's window covers the pattern"),
            _ => Ok(()),
        });
        self.park_pointer();
        outcome
    }

    pub(super) fn transparency(&mut self) -> Step<String> {
        let backdrop = self.backdrop_colour.clone()?;
        let area = self.layout.clone()?.with_surroundings(self.cell);
        self.wait(|run| {
            let (screenshot, sighting) = run.see_pattern()?;
            Ok(judge_transparency(&screenshot, sighting, backdrop, area)?)
        })?;
        self.keep_picture();
        Ok("clear pixels show the backdrop, with no box, fringe or shadow".into())
    }

    pub(super) fn blending(&mut self) -> Step<String> {
        let backdrop = self.backdrop_colour.clone()?;
        if !self.survey.blends {
            let reason = "no compositor runs or the driver is opaque, so the pet has hard edges; `doctor` says which";
            return Err(Stop::Skipped(reason.into()));
        }
        self.wait(|run| {
            let (screenshot, sighting) = run.see_pattern()?;
            Ok(judge_blending(&screenshot, sighting, backdrop)?)
        })?;
        Ok("translucent white and black mix with the backdrop in the right measure".into())
    }
}
