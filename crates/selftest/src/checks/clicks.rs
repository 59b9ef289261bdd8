//! The checks of clicks on clear and solid pixels, and of a drag.

use std::time::Duration;

use super::{Step, Stop, TestRun, failed};
use crate::desktop::{Button, Owner};
use crate::layout::spot;
use crate::pattern::{self, Pose};

const DRAG_STEPS: i32 = 5;
const STEP_TIME: Duration = Duration::from_millis(30);
/// For a press or a release to arrive, where its effect cannot be seen.
const DELIVERY_TIME: Duration = Duration::from_millis(300);

impl TestRun<'_> {
    pub(super) fn clear_click(&mut self) -> Step<String> {
        self.layout.clone()?;
        let clear = [(pattern::HOLE, "the hole in the pattern"), (pattern::BESIDE, "a clear pixel beside the pattern")];
        for (texel, what) in clear {
            self.wait_for_owner(spot(self.cell, texel), what, &[Owner::Backdrop])?;
        }
        if let Err(Stop::Skipped(reason)) = self.can_click() {
            return Ok(format!("the system says that the backdrop would get it; none was sent, as {reason}"));
        }
        for (texel, what) in clear {
            let before = self.desktop.backdrop_presses();
            self.press(spot(self.cell, texel), what, Button::Primary, &[Owner::Backdrop])?;
            self.release_button();
            self.wait(|run| {
                let has_arrived = run.desktop.backdrop_presses() > before;
                if has_arrived { Ok(()) } else { failed(format!("a click on {what} never reached the backdrop")) }
            })?;
        }
        Ok("a click in the pattern's hole, and one beside it, reach the backdrop".into())
    }

    pub(super) fn solid_click(&mut self) -> Step<String> {
        self.layout.clone()?;
        self.wait_for_owner(spot(self.cell, pattern::BODY), "a solid pixel", &[Owner::Pet])?;
        if let Err(Stop::Skipped(reason)) = self.can_click() {
            return Ok(format!("the system says that the pet would get it; none was sent, as {reason}"));
        }
        let before = self.desktop.backdrop_presses();
        self.pick_up()?;
        self.put_down()?;
        if self.desktop.backdrop_presses() > before {
            return failed("a click on a solid pixel reached the backdrop");
        }
        Ok("the pet takes a click on a solid pixel, and the backdrop gets none".into())
    }

    pub(super) fn drag(&mut self) -> Step<String> {
        let (from, distance) = (self.cell, self.layout.clone()?.drag());
        self.can_click()?;
        self.wait(Self::find_pattern)?;
        self.pick_up()?;
        for step in 1..=DRAG_STEPS {
            self.move_pointer(spot(from, pattern::BODY) + distance * step / DRAG_STEPS)?;
            self.pause(STEP_TIME)?;
        }
        self.cell = from.translate(distance);
        if let Err(stop) = self.wait(Self::find_pattern) {
            // The later checks look for it where it began.
            self.cell = from;
            self.move_pointer(spot(from, pattern::BODY))?;
            return Err(match stop {
                Stop::Failed(seen) => Stop::Failed(format!("it did not follow the pointer: {seen}")),
                skipped => skipped,
            });
        }
        self.put_down()?;
        self.wait(Self::find_pattern)?;
        self.keep_picture();
        Ok("the pet follows the pointer, and stays where it is put down".into())
    }

    fn pick_up(&mut self) -> Step<()> {
        self.press_pattern(Button::Primary)?;
        if self.can_see() {
            self.wait_for_pose("a press had no effect", |pose| pose == Pose::Held)
        } else {
            self.pause(DELIVERY_TIME)
        }
    }

    fn put_down(&mut self) -> Step<()> {
        self.release_button();
        if self.can_see() {
            self.wait_for_pose("a release had no effect", |pose| pose != Pose::Held)?;
        } else {
            self.pause(DELIVERY_TIME)?;
        }
        self.park_pointer();
        Ok(())
    }
}
