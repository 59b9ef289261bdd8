//! The only way that the checks reach the mouse. It presses only on our own windows, and puts the pointer back.

use super::{Step, Stop, TestRun, failed};
use crate::desktop::{Button, Owner, Spot};
use crate::layout::spot;
use crate::pattern;

#[derive(Default)]
pub struct Mouse {
    /// Where the user left it.
    original: Option<Spot>,
    /// Where we last put it.
    position: Spot,
    held: Option<Button>,
}

impl TestRun<'_> {
    pub(super) fn remember_pointer(&mut self) {
        self.mouse.original = self.desktop.pointer().ok();
    }

    pub(super) fn put_pointer_back(&mut self) {
        self.release_button();
        if let Some(original) = self.mouse.original {
            let _ = self.desktop.move_pointer(original);
        }
    }

    pub(super) fn can_click(&mut self) -> Step<()> {
        self.desktop.can_click()?;
        self.mouse.original.map(drop).ok_or_else(|| Stop::Skipped("the pointer could not be put back".into()))
    }

    pub(super) fn move_pointer(&mut self, to: Spot) -> Step<()> {
        if self.mouse.original.is_some() {
            self.desktop.move_pointer(to)?;
            self.mouse.position = to;
        }
        Ok(())
    }

    /// Off the pattern and out of the picture, if the pointer can be moved at all.
    pub(super) fn park_pointer(&mut self) {
        if let Ok(layout) = self.layout {
            let _ = self.move_pointer(layout.parking());
        }
    }

    /// `what` names the spot in the words of a failure.
    pub(super) fn wait_for_owner(&mut self, spot: Spot, what: &str, owners: &[Owner]) -> Step<()> {
        self.wait(|run| {
            run.require_backdrop()?;
            let name = match run.desktop.owner_at(spot)? {
                owner if owners.contains(&owner) => return Ok(()),
                Owner::Backdrop => "the backdrop",
                Owner::Pet => "the pet",
                Owner::Other => "another program",
            };
            failed(format!("a click on {what} goes to {name}"))
        })
    }

    pub(super) fn press(&mut self, spot: Spot, what: &str, button: Button, owners: &[Owner]) -> Step<()> {
        debug_assert!(!owners.contains(&Owner::Other));
        self.can_click()?;
        self.move_pointer(spot)?;
        self.wait_for_owner(spot, what, owners)?;
        self.desktop.set_button(spot, button, true)?;
        self.mouse.held = Some(button);
        Ok(())
    }

    pub(super) fn press_pattern(&mut self, button: Button) -> Step<()> {
        // A desktop that cannot tell whose a window is takes any newcomer for the pet.
        if self.can_see() {
            self.wait(Self::find_pattern)?;
        }
        self.press(spot(self.cell, pattern::BODY), "a solid pixel", button, &[Owner::Pet])
    }

    pub(super) fn release_button(&mut self) {
        if let Some(button) = self.mouse.held.take() {
            let _ = self.desktop.set_button(self.mouse.position, button, false);
        }
    }
}
