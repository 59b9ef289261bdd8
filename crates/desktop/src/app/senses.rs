//! What the pet learns of the desktop by asking: the monitors, a distant pointer, and a release that was lost.

use std::time::Duration;

use codogotchi_core::creature::{Creature, next_glance};
use codogotchi_core::geometry::{Desktop, Point, Rect};
use codogotchi_core::placement::Place;

use crate::platform::Platform;

/// How often a held pet checks that the button is still down. A release can be lost to a lock screen or a grab.
const GRIP_CHECK: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Senses {
    is_desktop_known: bool,
    composites: bool,
    full_screen_app: Option<Rect<i32, Desktop>>,
    grip_check: Option<GripCheck>,
    pointer: Option<Point<f64, Desktop>>,
    glance: Glance,
}

#[derive(Clone, Copy)]
struct GripCheck {
    at: Duration,
    was_up: bool,
}

/// A still pointer is waited for, and a moving one is looked up at our own pace.
#[derive(Clone, Copy, Default)]
enum Glance {
    #[default]
    Uninterested,
    Awaited,
    Due(Duration),
}

impl Senses {
    pub fn desktop_changed(&mut self) {
        self.is_desktop_known = false;
    }

    pub fn pointer_stirred(&mut self) {
        if let Glance::Awaited = self.glance {
            self.glance = Glance::Due(Duration::ZERO);
        }
    }

    pub fn composites(&self) -> bool {
        self.composites
    }

    pub fn is_over_full_screen_app(&self, place: Place) -> bool {
        self.full_screen_app.is_some_and(|app| app.contains(place.monitor.bounds.center()))
    }

    /// Tells the creature what is new.
    pub fn inform(&mut self, creature: &mut Creature, platform: &dyn Platform, minds_full_screen: bool, now: Duration) {
        if !std::mem::replace(&mut self.is_desktop_known, true) {
            creature.body.set_monitors(platform.monitors());
            self.composites = platform.composites();
            self.full_screen_app = minds_full_screen.then(|| platform.full_screen_app()).flatten();
        }
        self.check_grip(creature, platform, now);
        if matches!(self.glance, Glance::Due(due) if due <= now) {
            let before = std::mem::replace(&mut self.pointer, platform.pointer());
            self.glance = Glance::Uninterested;
            if let Some((pointer, place)) = self.pointer.filter(|_| self.pointer != before).zip(creature.body.place()) {
                creature.see(now, pointer);
                self.glance = Glance::Due(now + next_glance(pointer, place));
            }
        }
    }

    /// Returns when to call [`Self::inform`] again.
    pub fn plan(&mut self, platform: &mut dyn Platform, watches_pointer: bool) -> Option<Duration> {
        let glance = match self.glance {
            Glance::Due(due) if watches_pointer => Some(due),
            Glance::Uninterested if watches_pointer => {
                platform.await_pointer();
                self.glance = Glance::Awaited;
                None
            }
            Glance::Due(_) => {
                self.glance = Glance::Uninterested;
                None
            }
            Glance::Uninterested | Glance::Awaited => None,
        };
        glance.into_iter().chain(self.grip_check.map(|check| check.at)).min()
    }

    fn check_grip(&mut self, creature: &mut Creature, platform: &dyn Platform, now: Duration) {
        let check = |was_up| Some(GripCheck { at: now + GRIP_CHECK, was_up });
        self.grip_check = match (creature.body.hand(), self.grip_check) {
            (None, _) => None,
            (Some(_), None) => check(false),
            (Some(_), Some(due)) if due.at > now => Some(due),
            // Up twice in a row, as the first time its release may simply be on the way.
            (Some(_), Some(due)) => match platform.is_primary_button_down() {
                Some(false) if due.was_up => {
                    creature.body.let_go();
                    None
                }
                down => check(down == Some(false)),
            },
        };
    }
}

#[cfg(test)]
mod tests {
    use codogotchi_core::creature::Body;
    use codogotchi_core::geometry::{point2, rect, size2};
    use codogotchi_core::placement::{Monitor, Monitors};
    use codogotchi_render::{Api, Display};

    use super::*;
    use crate::platform::{PlatformError, Surface, SurfaceSpec};

    #[derive(Default)]
    struct Mouse {
        at: Point<f64, Desktop>,
        is_down: bool,
        awaited: usize,
    }

    impl Platform for Mouse {
        fn display(&self) -> Display {
            unreachable!("the senses draw nothing")
        }

        fn monitors(&self) -> Option<Monitors> {
            let bounds = rect(0, 0, 3000, 2000);
            Monitors::new(vec![Monitor { bounds, work_area: bounds, units_per_logical: 1.0, pixels_per_unit: 1.0 }])
        }

        fn composites(&self) -> bool {
            true
        }

        fn is_primary_button_down(&self) -> Option<bool> {
            Some(self.is_down)
        }

        fn pointer(&self) -> Option<Point<f64, Desktop>> {
            Some(self.at)
        }

        fn await_pointer(&mut self) {
            self.awaited += 1;
        }

        fn full_screen_app(&self) -> Option<Rect<i32, Desktop>> {
            None
        }

        fn open(&mut self, _: SurfaceSpec, _: Rect<i32, Desktop>, _: Api) -> Result<Box<dyn Surface>, PlatformError> {
            unreachable!("the senses draw nothing")
        }
    }

    fn rig() -> (Senses, Creature, Mouse) {
        let mut body = Body::default();
        body.resize(size2(192.0, 208.0));
        (Senses::default(), Creature::new(body, 0), Mouse::default())
    }

    /// The next deadline in milliseconds.
    fn step((senses, creature, mouse): &mut (Senses, Creature, Mouse), now: u64, watches: bool) -> Option<u128> {
        senses.inform(creature, mouse, false, Duration::from_millis(now));
        senses.plan(mouse, watches).map(|deadline| deadline.as_millis())
    }

    #[test]
    fn a_release_that_never_comes_ends_the_drag() {
        let rig = &mut rig();
        step(rig, 0, false);
        rig.1.press(point2(2900.0, 1900.0));
        rig.2.is_down = true;
        assert_eq!([0, 250].map(|now| step(rig, now, false)), [Some(250), Some(500)]);
        rig.2.is_down = false;
        assert_eq!([500, 750].map(|now| step(rig, now, false)), [Some(750), None]);
        assert_eq!(rig.1.body.hand(), None);
    }

    #[test]
    fn a_still_pointer_sets_no_timer_and_a_distant_one_a_slow_one() {
        let rig = &mut rig();
        assert_eq!(([0, 9].map(|now| step(rig, now, true)), rig.2.awaited), ([None, None], 1));
        rig.2.at = point2(5.0, 5.0);
        rig.0.pointer_stirred();
        assert_eq!(([10, 260].map(|now| step(rig, now, true)), rig.2.awaited), ([Some(260), None], 2));
    }
}
