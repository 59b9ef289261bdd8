//! The checks that a hook event reaches the screen, and that the pet outlives its graphics device.

use std::time::Duration;

use super::{Step, TestRun, failed};
use crate::comparison::judge_transparency;
use crate::pattern::Pose;
use crate::report::Check;

/// For the bubble to be in the picture.
const BUBBLE_TIME: Duration = Duration::from_millis(300);
/// For a pet that cannot be seen to fail in starting its renderer again.
const RESTART_TIME: Duration = Duration::from_millis(500);

impl TestRun<'_> {
    pub(super) fn hook(&mut self) -> Step<String> {
        self.backdrop_colour.clone()?;
        self.park_pointer();
        self.call_hook("PermissionRequest")?;
        self.wait_for_pose("an agent's question did not show", |pose| pose == Pose::Waiting)?;
        self.pause(BUBBLE_TIME)?;
        self.capture()?;
        self.keep_picture();
        self.call_hook("SessionEnd")?;
        self.wait_for_pose("the end of the session did not show", |pose| pose != Pose::Waiting)?;
        Ok("the pet waits when the hook reports a question, and stops when the session ends".into())
    }

    fn call_hook(&mut self, event: &str) -> Step<()> {
        self.pet.call_hook(event)?;
        Ok(self.wait(|run| run.pet.hook_outcome().map_or_else(|| failed("the hook did not end"), Ok))??)
    }

    pub(super) fn lost_device(&mut self) -> Step<String> {
        self.park_pointer();
        self.pet.lose_device()?;
        self.wait(|run| {
            let has_noticed = run.pet.has_noticed_lost_device();
            if has_noticed { Ok(()) } else { failed("the pet did not notice that its device was lost") }
        })?;
        if !self.can_see() {
            // It cannot pass, but a pet that ends still fails.
            self.pause(RESTART_TIME)?;
        }
        let (backdrop, mut ticks_seen) = (self.backdrop_colour.clone()?, [false; 2]);
        let area = self.cell;
        self.wait(|run| {
            let (screenshot, sighting) = run.see_pattern()?;
            ticks_seen[usize::from(sighting.is_tick_white(&screenshot))] = true;
            if ticks_seen != [true; 2] {
                return failed("the pattern shows but no longer moves");
            }
            if run.has_failed(Check::Transparency) {
                return Ok(());
            }
            Ok(judge_transparency(&screenshot, sighting, backdrop, area)?)
        })?;
        Ok("after its graphics device is destroyed, the pattern is back and moves".into())
    }
}
