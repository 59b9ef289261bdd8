//! Captures the backdrop, finds the pattern on it, and keeps pictures for the report.

use super::{Step, Stop, TestRun, failed};
use crate::comparison::{Expected, Sighting};
use crate::desktop::{Area, Owner};
use crate::pattern::Pose;
use crate::picture;
use crate::screenshot::Screenshot;

/// In desktop units: how far a window may be from its place, through rounding.
const FRAME_SLACK: i32 = 2;

pub struct LastCapture {
    screenshot: Screenshot,
    /// Where other programs' windows may be in it.
    others: Vec<Area>,
}

impl TestRun<'_> {
    /// Nothing is kept unless the backdrop was in its place throughout.
    pub(super) fn capture_area(&mut self, area: Area) -> Step<Screenshot> {
        self.require_backdrop()?;
        let image = self.desktop.capture(area)?;
        self.require_backdrop()?;
        Ok(Screenshot { image, area })
    }

    pub(super) fn require_backdrop(&mut self) -> Step<()> {
        if self.desktop.backdrop() == Some(self.layout.clone()?.backdrop) {
            Ok(())
        } else {
            failed("the backdrop was moved or hidden")
        }
    }

    pub(super) fn capture(&mut self) -> Step<Screenshot> {
        self.backdrop_colour.clone()?;
        let area = self.layout.clone()?.captured();
        let mut others = self.other_windows(area);
        let screenshot = self.capture_area(area)?;
        // Before and after, since a window may come or go meanwhile.
        let later: Vec<_> = self.other_windows(area).into_iter().filter(|other| !others.contains(other)).collect();
        others.extend(later);
        self.last_capture = Some(LastCapture { screenshot: screenshot.clone(), others });
        Ok(screenshot)
    }

    /// Where the desktop does not tell, they may be anywhere.
    fn other_windows(&mut self, captured: Area) -> Vec<Area> {
        if !self.desktop.captures_other_windows() {
            return Vec::new();
        }
        let Ok(windows) = self.desktop.windows() else { return vec![captured] };
        windows.iter().filter(|window| window.owner == Owner::Other).map(|window| window.frame).collect()
    }

    pub(super) fn can_see(&self) -> bool {
        self.backdrop_colour.is_ok()
    }

    pub(super) fn see_pattern(&mut self) -> Step<(Screenshot, Sighting)> {
        let screenshot = self.capture()?;
        let sighting = Sighting::at(&screenshot, self.cell)?;
        Ok((screenshot, sighting))
    }

    /// By its pixels, or where those cannot be read, by its window.
    pub(super) fn find_pattern(&mut self) -> Step<()> {
        let Err(cannot_see) = self.backdrop_colour.clone() else { return self.see_pattern().map(drop) };
        self.require_backdrop()?;
        let windows = self.desktop.windows().map_err(|_| Stop::from(cannot_see))?;
        let is_at_cell = |frame: Area| {
            let [corner, far_corner] = [frame.min() - self.cell.min(), frame.max() - self.cell.max()];
            [corner.x, corner.y, far_corner.x, far_corner.y].iter().all(|offset| offset.abs() <= FRAME_SLACK)
        };
        if windows.iter().any(|window| window.owner == Owner::Pet && is_at_cell(window.frame)) {
            Ok(())
        } else {
            failed("no window of the pet's is in front of the backdrop where the pattern should be")
        }
    }

    /// `otherwise` begins the words of a failure.
    pub(super) fn wait_for_pose(&mut self, otherwise: &str, is_wanted: impl Fn(Pose) -> bool) -> Step<()> {
        self.wait(|run| match run.see_pattern()? {
            (_, Sighting { pose, .. }) if is_wanted(pose) => Ok(()),
            (_, Sighting { pose, .. }) => failed(format!("{otherwise}: the pet is {}", pose.words())),
        })
    }

    /// Adds the last capture of this check to the report, in place of an earlier one.
    pub(super) fn keep_picture(&mut self) {
        let (Some(LastCapture { screenshot, others }), &Ok(backdrop)) =
            (self.last_capture.take(), &self.backdrop_colour)
        else {
            return;
        };
        let expected = Expected { backdrop, pattern: Sighting::at(&screenshot, self.cell).ok() };
        self.pictures.retain(|(check, _)| *check != self.current);
        self.pictures.push((self.current, picture::without_other_windows(&screenshot, expected, &others)));
    }
}
