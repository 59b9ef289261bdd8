//! Asks the OS about the pointer: where it is while the pet looks at it, and whether a release was lost.

use std::time::Duration;

use codogotchi_core::creature::{Creature, earliest, next_glance};
use codogotchi_core::geometry::{Desktop, Point};
use codogotchi_platform::Platform;

/// How often a held pet checks that the button is still down. A release can be lost to a lock screen or a grab.
const BUTTON_CHECK: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct PointerTracker {
    button_check: Option<ButtonCheck>,
    pointer: Option<Point<f64, Desktop>>,
    tracking: Tracking,
}

#[derive(Clone, Copy)]
struct ButtonCheck {
    at: Duration,
    was_up: bool,
}

/// A still pointer is waited for, and a moving one is looked up at our own pace.
#[derive(Clone, Copy, Default)]
enum Tracking {
    #[default]
    Off,
    AwaitingMove,
    PollAt(Duration),
}

impl PointerTracker {
    /// The pointer has moved, somewhere.
    pub fn moved(&mut self) {
        if let Tracking::AwaitingMove = self.tracking {
            self.tracking = Tracking::PollAt(Duration::ZERO);
        }
    }

    /// Tells the creature what is new.
    pub fn poll(&mut self, creature: &mut Creature, platform: &dyn Platform, now: Duration) {
        self.check_button(creature, platform, now);
        if matches!(self.tracking, Tracking::PollAt(due) if due <= now) {
            let before = std::mem::replace(&mut self.pointer, platform.pointer());
            self.tracking = Tracking::Off;
            if let Some((pointer, place)) = self.pointer.filter(|_| self.pointer != before).zip(creature.body.place()) {
                creature.see(now, pointer);
                self.tracking = Tracking::PollAt(now + next_glance(pointer, place));
            }
        }
    }

    /// Returns when to call [`Self::poll`] again.
    pub fn next_poll(&mut self, platform: &mut dyn Platform, watches_pointer: bool) -> Option<Duration> {
        let tracking = match self.tracking {
            Tracking::PollAt(due) if watches_pointer => Some(due),
            Tracking::Off if watches_pointer => {
                platform.await_pointer();
                self.tracking = Tracking::AwaitingMove;
                None
            }
            Tracking::PollAt(_) => {
                self.tracking = Tracking::Off;
                None
            }
            Tracking::Off | Tracking::AwaitingMove => None,
        };
        earliest([tracking, self.button_check.map(|check| check.at)])
    }

    fn check_button(&mut self, creature: &mut Creature, platform: &dyn Platform, now: Duration) {
        let check = |was_up| Some(ButtonCheck { at: now + BUTTON_CHECK, was_up });
        self.button_check = match (creature.body.hand(), self.button_check) {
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
    use codogotchi_core::geometry::{point2, size2};

    use super::*;
    use crate::app::tests::fakes::Fake;

    struct Setup {
        tracker: PointerTracker,
        creature: Creature,
        platform: Fake,
    }

    impl Setup {
        fn new() -> Self {
            let (mut body, platform) = (Body::default(), Fake::new());
            body.resize(size2(192.0, 208.0));
            body.set_monitors(platform.monitors());
            Self { tracker: PointerTracker::default(), creature: Creature::new(body, 0), platform }
        }

        /// The next deadline in milliseconds.
        fn step(&mut self, now: u64, watches_pointer: bool) -> Option<u128> {
            self.tracker.poll(&mut self.creature, &self.platform, Duration::from_millis(now));
            self.tracker.next_poll(&mut self.platform, watches_pointer).map(|deadline| deadline.as_millis())
        }
    }

    #[test]
    fn a_held_pet_checks_the_button_until_it_has_been_up_twice() {
        let mut setup = Setup::new();
        setup.creature.press(point2(2900.0, 1900.0));
        setup.platform.record.borrow_mut().is_button_down = true;
        assert_eq!([0, 250].map(|now| setup.step(now, false)), [Some(250), Some(500)]);
        setup.platform.record.borrow_mut().is_button_down = false;
        assert_eq!([500, 750].map(|now| setup.step(now, false)), [Some(750), None]);
        assert_eq!(setup.creature.body.hand(), None);
    }

    #[test]
    fn a_still_pointer_sets_no_timer_and_a_distant_one_a_slow_one() {
        let mut setup = Setup::new();
        assert_eq!([0, 9].map(|now| setup.step(now, true)), [None, None]);
        assert_eq!(setup.platform.record.borrow().pointer_awaited, 1);
        setup.platform.record.borrow_mut().pointer = point2(5.0, 5.0);
        setup.tracker.moved();
        assert_eq!([10, 260].map(|now| setup.step(now, true)), [Some(260), None]);
        assert_eq!(setup.platform.record.borrow().pointer_awaited, 2);
    }
}
