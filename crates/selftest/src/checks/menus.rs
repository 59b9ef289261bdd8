//! The checks that the right-click menu and the tray's menu open. Nothing in either is ever chosen.

use std::time::Duration;

use super::{Step, Stop, TestRun, failed};
use crate::comparison::is_backdrop;
use crate::desktop::{Area, Button, Owner, Spot};
use crate::report::Check;

/// Longer than the card outlasts the pointer, so that the card is not taken for the menu.
const CARD_CLOSING_TIME: Duration = Duration::from_millis(700);
/// In square logical pixels. It is more than the pointer, or a move of the user's own pet, adds to a capture.
const SMALLEST_MENU: f64 = 100.0 * 80.0;

impl TestRun<'_> {
    pub(super) fn menu(&mut self) -> Step<String> {
        let layout = self.layout.clone()?;
        self.can_click()?;
        self.park_pointer();
        if self.desktop.windows().is_err() {
            self.pause(CARD_CLOSING_TIME)?;
            self.drawn_without_menu = self.drawn_beside_pattern(layout.captured())?;
        }
        self.with_menu(|run| {
            run.press_pattern(Button::Secondary)?;
            run.release_button();
            run.wait_for_menu("a right click opened no menu")?;
            run.park_pointer();
            run.pause(CARD_CLOSING_TIME)?;
            run.wait_for_menu("a right click opened no menu that stayed open")?;
            run.keep_picture();
            run.close_menu()
        })?;
        Ok("a right click opens the menu, and a click elsewhere closes it".into())
    }

    pub(super) fn tray(&mut self) -> Step<String> {
        self.wait(|run| if run.desktop.has_tray_icon()? { Ok(()) } else { failed("the tray has no icon") })?;
        let outcome = match self.desktop.tray_menu_items() {
            Some(0) => failed("the icon is in the tray, but its menu is empty or does not answer"),
            Some(count) => Ok(format!("the icon is in the tray, and gives it a menu of {count} items")),
            None => self.with_menu(Self::open_tray_menu).map(|()| "the icon is in the tray, and opens its menu".into()),
        };
        match outcome {
            Err(Stop::Skipped(reason)) => Ok(format!("the icon is in the tray; its menu was not opened, as {reason}")),
            outcome => outcome,
        }
    }

    fn open_tray_menu(&mut self) -> Step<()> {
        // It takes a click on the backdrop to close it again.
        let layout = self.layout.clone()?;
        self.can_click()?;
        if self.has_failed(Check::OnTop) {
            return Err(Stop::Skipped("the backdrop may be covered".into()));
        }
        self.move_pointer(layout.backdrop.center())?;
        self.desktop.open_tray_menu()?;
        self.wait(|run| {
            let is_open = !run.menu_windows()?.is_empty();
            if is_open { Ok(()) } else { failed("the icon is in the tray, but opened no menu") }
        })?;
        self.close_menu()
    }

    /// A menu may borrow the keyboard, but must then give it back.
    fn with_menu<T>(&mut self, check: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        let was_expected = std::mem::replace(&mut self.is_menu_expected, true);
        let outcome = check(self);
        if outcome.is_ok() && self.keyboard_taken_in.is_none() {
            let _ = self.wait(|run| match run.desktop.keyboard_owner() {
                Ok(Owner::Pet) => failed("the pet has the keyboard"),
                _ => Ok(()),
            });
        }
        // After a failure the menu may still be open.
        self.is_menu_expected = was_expected || outcome.is_err() && self.menu_windows().is_ok_and(|it| !it.is_empty());
        outcome
    }

    fn menu_windows(&mut self) -> Step<Vec<Area>> {
        let windows = self.desktop.windows()?;
        Ok(windows.iter().filter(|window| window.owner == Owner::Pet && window.is_menu).map(|it| it.frame).collect())
    }

    fn wait_for_menu(&mut self, otherwise: &str) -> Step<()> {
        self.wait(|run| if run.is_menu_open()? { Ok(()) } else { failed(otherwise) })
    }

    /// Its window must be there and have something drawn in it, as far as each of those can be told.
    fn is_menu_open(&mut self) -> Step<bool> {
        match self.menu_windows() {
            Ok(windows) if windows.is_empty() || !self.can_see() => Ok(!windows.is_empty()),
            Ok(windows) => Ok(self.drawn_beside_pattern(windows[0])? >= SMALLEST_MENU),
            Err(_) => {
                let drawn = self.drawn_beside_pattern(self.layout.clone()?.captured())?;
                Ok(drawn >= self.drawn_without_menu + SMALLEST_MENU)
            }
        }
    }

    /// In square logical pixels.
    fn drawn_beside_pattern(&mut self, area: Area) -> Step<f64> {
        let (backdrop, screenshot) = (self.backdrop_colour.clone()?, self.capture()?);
        let cell = self.cell.to_f64();
        let drawn = screenshot.pixels_in(area).filter(|&pixel| {
            !is_backdrop(screenshot.image[pixel].0, backdrop) && !cell.contains(screenshot.position(pixel))
        });
        let pixels_per_logical = screenshot.pixels_per_unit() * self.survey.units_per_logical;
        Ok(drawn.count() as f64 / pixels_per_logical.powi(2))
    }

    fn close_menu(&mut self) -> Step<()> {
        let elsewhere = self.spot_off_menu()?;
        // An open menu may take every click.
        self.press(elsewhere, "the backdrop", Button::Primary, &[Owner::Backdrop, Owner::Pet])?;
        self.release_button();
        self.wait(|run| {
            let is_open = match run.menu_windows() {
                Ok(windows) => !windows.is_empty(),
                Err(_) => run.is_menu_open()?,
            };
            if is_open { failed("the menu stayed open after a click elsewhere") } else { Ok(()) }
        })?;
        self.park_pointer();
        Ok(())
    }

    /// A click on an item could change the user's login entry.
    fn spot_off_menu(&mut self) -> Step<Spot> {
        let corners = self.layout.clone()?.corners();
        let found = if let Ok(menus) = self.menu_windows() {
            let is_free = |&corner: &Spot| !menus.iter().any(|menu| menu.inflate(4, 4).contains(corner));
            corners.into_iter().filter(is_free).find(|&corner| self.desktop.owner_at(corner) != Ok(Owner::Other))
        } else {
            let (backdrop, screenshot) = (self.backdrop_colour.clone()?, self.capture()?);
            let is_bare = |&corner: &Spot| screenshot.colour_at(corner).is_some_and(|it| is_backdrop(it, backdrop));
            corners.into_iter().find(is_bare)
        };
        found.map_or_else(|| failed("the menu opened, but every corner of the backdrop is covered"), Ok)
    }
}
