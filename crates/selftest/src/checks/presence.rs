//! The checks that the pet stays out of the taskbar and leaves the keyboard alone.

use super::{Step, TestRun, failed};
use crate::report::{Check, Verdict};

impl TestRun<'_> {
    pub(super) fn taskbar(&mut self) -> Step<String> {
        match self.desktop.taskbar_entries()? {
            0 => Ok("nothing of the pet's is in the taskbar or the Dock".into()),
            count => failed(format!("the taskbar or the Dock lists {count} of the pet's windows")),
        }
    }

    /// The keyboard has been watched all along.
    pub(super) fn keyboard(&mut self) -> Step<String> {
        self.follow_desktop()?;
        if let Some(check) = self.keyboard_taken_in {
            return failed(format!("the pet had the keyboard, first in the check `{check}`"));
        }
        self.desktop.keyboard_owner()?;
        let was_dragged = self.findings.iter().any(|it| (it.name, it.verdict) == (Check::Drag, Verdict::Passed));
        Ok(if was_dragged {
            "the pet never took it, though it was clicked and dragged".into()
        } else {
            "the pet never took it, but it was not dragged".into()
        })
    }
}
