//! Runs the checks in order. Nothing here calls the OS, so all of it is tested against a simulated desktop.

mod appearance;
mod backdrop;
mod capture;
mod clicks;
mod events;
mod menus;
mod mouse;
mod presence;
#[cfg(test)]
mod simulation;
#[cfg(test)]
mod tests;

use std::time::Duration;

use image::RgbImage;

use self::capture::LastCapture;
use self::mouse::Mouse;
use crate::clock::{Clock, POLL_INTERVAL};
use crate::desktop::{Answer, Area, Desktop, Owner, Unavailable, unavailable};
use crate::layout::Layout;
use crate::pattern::Colour;
use crate::pet::Pet;
use crate::report::{Check, Finding, Verdict};
use crate::survey::Survey;

/// Each thing that is waited for may take the time limit divided by this.
const WAITS_IN_LIMIT: u32 = 8;
const LONGEST_POLL_INTERVAL: Duration = Duration::from_millis(250);
/// For the pet to end by itself, which takes its icon out of the tray.
const STOP_TIMEOUT: Duration = Duration::from_millis(1500);
const OUT_OF_TIME: &str = "the time ran out after earlier failures";

/// Why a check did not pass.
#[derive(Debug, Clone, PartialEq, Eq)]
enum Stop {
    /// With what was seen.
    Failed(String),
    Skipped(String),
}

impl From<Unavailable> for Stop {
    fn from(Unavailable(reason): Unavailable) -> Self {
        Self::Skipped(reason)
    }
}

impl From<String> for Stop {
    fn from(seen: String) -> Self {
        Self::Failed(seen)
    }
}

type Step<T> = Result<T, Stop>;

fn failed<T>(seen: impl Into<String>) -> Step<T> {
    Err(Stop::Failed(seen.into()))
}

/// One run of the self-test.
pub struct TestRun<'a> {
    desktop: &'a mut dyn Desktop,
    pet: &'a mut dyn Pet,
    clock: &'a dyn Clock,
    survey: &'a Survey,
    limit: Duration,
    current: Check,
    findings: Vec<Finding>,
    layout: Answer<Layout>,
    /// As it was captured before the pet started.
    backdrop_colour: Answer<Colour>,
    /// Where the pattern should be.
    cell: Area,
    mouse: Mouse,
    /// An open menu may borrow the keyboard.
    is_menu_expected: bool,
    /// How much of the backdrop was covered just before the right click, in square logical pixels.
    drawn_without_menu: f64,
    keyboard_taken_in: Option<Check>,
    last_capture: Option<LastCapture>,
    pictures: Vec<(Check, RgbImage)>,
}

impl<'a> TestRun<'a> {
    pub fn new(
        desktop: &'a mut dyn Desktop,
        pet: &'a mut dyn Pet,
        clock: &'a dyn Clock,
        survey: &'a Survey,
        limit: Duration,
    ) -> Self {
        Self {
            desktop,
            pet,
            clock,
            survey,
            limit,
            current: Check::Start,
            findings: Vec::new(),
            layout: unavailable("there is no backdrop"),
            backdrop_colour: unavailable("there is no backdrop"),
            cell: Area::zero(),
            mouse: Mouse::default(),
            is_menu_expected: false,
            drawn_without_menu: 0.0,
            keyboard_taken_in: None,
            last_capture: None,
            pictures: Vec::new(),
        }
    }

    pub fn run(mut self, on_finding: &mut dyn FnMut(&Finding)) -> (Vec<Finding>, Vec<(Check, RgbImage)>) {
        for &check in Check::ALL {
            self.current = check;
            let finding = self.finding();
            if self.clock.is_interrupted() {
                break;
            }
            on_finding(&finding);
            self.findings.push(finding);
        }
        self.stop_pet();
        self.put_pointer_back();
        (self.findings, self.pictures)
    }

    fn finding(&mut self) -> Finding {
        self.last_capture = None;
        let outcome = self.precondition().and_then(|()| self.check());
        self.release_button();
        let is_late = self.clock.elapsed() >= self.limit;
        let (verdict, detail) = match outcome {
            Ok(seen) => (Verdict::Passed, seen),
            Err(Stop::Skipped(reason)) => (Verdict::Skipped, reason),
            Err(Stop::Failed(_)) if is_late && self.has_any_failed() => (Verdict::Skipped, OUT_OF_TIME.into()),
            Err(Stop::Failed(seen)) if is_late => {
                (Verdict::Failed, format!("{seen}; the time then ran out, and --timeout gives more"))
            }
            Err(Stop::Failed(seen)) => (Verdict::Failed, seen),
        };
        if verdict == Verdict::Failed {
            if self.last_capture.is_none() {
                let _ = self.capture();
            }
            self.keep_picture();
        }
        Finding { name: self.current, verdict, detail }
    }

    fn check(&mut self) -> Step<String> {
        match self.current {
            Check::Start => self.start(),
            Check::OnTop => self.on_top(),
            Check::Transparency => self.transparency(),
            Check::Blending => self.blending(),
            Check::ClearClick => self.clear_click(),
            Check::SolidClick => self.solid_click(),
            Check::Drag => self.drag(),
            Check::Hook => self.hook(),
            Check::Menu => self.menu(),
            Check::Tray => self.tray(),
            Check::LostDevice => self.lost_device(),
            Check::Taskbar => self.taskbar(),
            Check::Keyboard => self.keyboard(),
        }
    }

    /// One fault is reported once, and not again by each check that it gets in the way of.
    fn precondition(&mut self) -> Step<()> {
        let needs_pattern = !matches!(self.current, Check::Tray | Check::Taskbar | Check::Keyboard);
        let needs_solid_click = matches!(self.current, Check::Drag | Check::Menu);
        let reason = if self.has_failed(Check::Start) {
            "the pet did not start"
        } else if let Some(ending) = self.pet.ending() {
            if !self.findings.iter().any(|finding| finding.detail.contains(&ending)) {
                return failed(format!("the pet ended: {ending}"));
            }
            "the pet has ended"
        } else if needs_pattern && self.has_any_failed() && self.clock.elapsed() >= self.limit {
            OUT_OF_TIME
        } else if needs_pattern && self.has_failed(Check::OnTop) {
            "the pattern is covered or missing"
        } else if needs_solid_click && self.has_failed(Check::SolidClick) {
            "the pattern takes no click"
        } else {
            return Ok(());
        };
        Err(Stop::Skipped(reason.into()))
    }

    fn has_failed(&self, check: Check) -> bool {
        self.findings.iter().any(|finding| (finding.name, finding.verdict) == (check, Verdict::Failed))
    }

    fn has_any_failed(&self) -> bool {
        self.findings.iter().any(|finding| finding.verdict == Verdict::Failed)
    }

    /// Looks again and again until it is satisfied, or cannot look. The last failure is the one reported.
    fn wait<T>(&mut self, look: impl FnMut(&mut Self) -> Step<T>) -> Step<T> {
        self.wait_up_to(self.limit / WAITS_IN_LIMIT, look)
    }

    fn wait_up_to<T>(&mut self, patience: Duration, mut look: impl FnMut(&mut Self) -> Step<T>) -> Step<T> {
        let began = self.clock.elapsed();
        let deadline = self.limit.min(began + patience);
        loop {
            self.follow_desktop()?;
            match look(self) {
                Err(Stop::Failed(_)) if self.clock.elapsed() < deadline => {
                    // Less and less often, since looking takes from a slow machine the time that the pet needs.
                    let waited = self.clock.elapsed() - began;
                    self.clock.sleep((waited / 20).clamp(POLL_INTERVAL, LONGEST_POLL_INTERVAL));
                }
                outcome => return outcome,
            }
        }
    }

    /// Gives something that must not happen the time to happen.
    fn pause(&mut self, length: Duration) -> Step<()> {
        let end = self.limit.min(self.clock.elapsed() + length);
        while self.clock.elapsed() < end {
            self.clock.sleep(POLL_INTERVAL);
            self.follow_desktop()?;
        }
        Ok(())
    }

    fn follow_desktop(&mut self) -> Step<()> {
        if self.clock.is_interrupted() {
            return Err(Stop::Skipped("it was interrupted".into()));
        }
        self.desktop.handle_events();
        if !self.is_menu_expected && self.desktop.keyboard_owner() == Ok(Owner::Pet) {
            self.keyboard_taken_in.get_or_insert(self.current);
        }
        self.pet.ending().map_or(Ok(()), |ending| failed(format!("the pet ended: {ending}")))
    }

    fn stop_pet(&mut self) {
        if self.findings.is_empty() || self.has_failed(Check::Start) {
            return;
        }
        self.pet.ask_to_stop();
        let deadline = self.clock.elapsed() + STOP_TIMEOUT;
        while self.pet.ending().is_none() && self.clock.elapsed() < deadline {
            self.desktop.handle_events();
            self.clock.sleep(POLL_INTERVAL);
        }
    }
}
