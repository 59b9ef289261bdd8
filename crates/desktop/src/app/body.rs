//! Where the pet is, and the hand that moves it.

use std::time::Duration;

use codogotchi_core::geometry::{Desktop, Logical, Point, Size};
use codogotchi_core::gesture::Grip;
use codogotchi_core::placement::{Monitors, Place, Places};
use codogotchi_core::rows::Hand;
use codogotchi_store::Home;

use crate::platform::{Button, Platform, PointerAction};

const PLACES_FILE: &str = "place.json";
/// How often a held pet checks that the button is still down. A release can be lost to a lock screen or a grab.
const GRIP_CHECK: Duration = Duration::from_millis(250);

pub struct Body {
    home: Home,
    places: Places,
    scale: f64,
    size: Size<f64, Logical>,
    /// Where the command line put it, until it is first placed.
    asked_for: Option<Point<i32, Desktop>>,
    monitors: Option<Monitors>,
    composites: bool,
    is_desktop_known: bool,
    place: Option<Place>,
    grip: Option<Grip>,
    grip_check: Option<GripCheck>,
}

#[derive(Clone, Copy)]
struct GripCheck {
    at: Duration,
    was_up: bool,
}

impl Body {
    pub fn new(home: Home, scale: f64, position: Option<Point<i32, Desktop>>) -> Self {
        Self {
            places: home.load(PLACES_FILE).unwrap_or_default(),
            home,
            scale,
            size: Size::zero(),
            asked_for: position,
            monitors: None,
            composites: true,
            is_desktop_known: false,
            place: None,
            grip: None,
            grip_check: None,
        }
    }

    pub fn set_scale(&mut self, scale: f64) {
        self.scale = scale;
    }

    pub fn desktop_changed(&mut self) {
        self.is_desktop_known = false;
    }

    pub fn composites(&self) -> bool {
        self.composites
    }

    pub fn hand(&self) -> Option<Hand> {
        self.grip.as_ref().map(Grip::hand)
    }

    pub fn pointer(&mut self, at: Point<f64, Desktop>, action: PointerAction) {
        match action {
            PointerAction::Pressed(Button::Primary) => {
                self.let_go();
                self.grip = self.place.map(|place| Grip::new(at, place.cell, place.monitor.units_per_logical));
            }
            PointerAction::Moved => self.follow(at),
            PointerAction::Released(Button::Primary) => {
                self.follow(at);
                self.let_go();
            }
            _ => {}
        }
    }

    fn follow(&mut self, pointer: Point<f64, Desktop>) {
        let (Some(grip), Some(monitors)) = (&mut self.grip, &self.monitors) else { return };
        grip.move_to(pointer);
        if grip.is_drag() {
            // The pointer's monitor sets the size; the pet's own middle would flip it back and forth at a seam.
            let monitor = monitors.nearest(pointer);
            self.place = Some(Place { cell: grip.cell(monitor.units(self.size)), monitor });
        }
    }

    /// Puts the pet down where it is.
    pub fn let_go(&mut self) {
        self.grip_check = None;
        let was_dragged = self.grip.take().is_some_and(|grip| grip.is_drag());
        if let (true, Some(monitors), Some(place)) = (was_dragged, &self.monitors, &mut self.place) {
            *place = monitors.settle(*place);
            self.remember();
        }
    }

    pub fn go_home(&mut self) {
        self.grip = None;
        self.place = self.monitors.as_ref().map(|monitors| monitors.home(self.size));
        self.remember();
    }

    fn remember(&mut self) {
        let (Some(monitors), Some(place)) = (&self.monitors, self.place) else { return };
        self.places.remember(monitors, place);
        if let Err(error) = self.home.save(PLACES_FILE, &self.places) {
            log::warn!("the pet's place is not remembered: {error}");
        }
    }

    /// The place, if there is a monitor, and when to call again.
    pub fn update(
        &mut self,
        platform: &dyn Platform,
        natural: Size<f64, Logical>,
        now: Duration,
    ) -> (Option<Place>, Option<Duration>) {
        self.size = natural * self.scale;
        if !self.is_desktop_known {
            self.survey(platform);
        }
        self.check_grip(platform, now);
        self.place = self.place.map(|place| place.resized(self.size));
        (self.place, self.grip_check.map(|check| check.at))
    }

    fn survey(&mut self, platform: &dyn Platform) {
        let monitors = platform.monitors();
        (self.composites, self.is_desktop_known) = (platform.composites(), true);
        if monitors == self.monitors {
            return;
        }
        self.let_go();
        let before = std::mem::replace(&mut self.monitors, monitors);
        self.place = self.monitors.as_ref().map(|monitors| match (self.asked_for.take(), self.place, before) {
            (Some(origin), ..) => monitors.at(origin, self.size),
            // Only a panel or a scale changed, so it stays, unless it was in the home corner.
            (_, Some(place), Some(before)) if before.is_arranged_like(monitors) && place != before.home(self.size) => {
                Place { monitor: monitors.nearest(place.cell.center().to_f64()), ..place }
            }
            _ => self.places.recall(monitors, self.size),
        });
    }

    fn check_grip(&mut self, platform: &dyn Platform, now: Duration) {
        let check = |was_up| Some(GripCheck { at: now + GRIP_CHECK, was_up });
        match (self.grip, self.grip_check) {
            (Some(_), None) => self.grip_check = check(false),
            // Up twice in a row, as the first time its release may simply be on the way.
            (Some(_), Some(due)) if due.at <= now => match platform.is_primary_button_down() {
                Some(false) if due.was_up => self.let_go(),
                down => self.grip_check = check(down == Some(false)),
            },
            _ => {}
        }
    }
}
