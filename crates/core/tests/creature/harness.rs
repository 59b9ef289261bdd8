//! A test pet on one monitor, with a clock and a pointer that the test moves.

use std::collections::BTreeMap;
use std::time::Duration;

use codogotchi_core::animator::Cue;
use codogotchi_core::clip::{Clip, Frame, Playback};
use codogotchi_core::creature::{BehaviourSettings, Body, Creature, FrameState};
use codogotchi_core::extras::{Art, Look, Reaction, Special};
use codogotchi_core::gate::SoaOrder;
use codogotchi_core::geometry::{Desktop, Point, Rect, point2, rect, size2, vec2};
use codogotchi_core::placement::{Monitor, Monitors, Places};
use codogotchi_core::rows::{AvailableRows, Row, Tier};
use codogotchi_core::situation::IdleRules;

pub const IDLE: Row = Tier::Codex.row(0);
pub const FIRST_LOOK: usize = 100;
pub const RARE: Row = Tier::Extra.row(10);
pub const START: Rect<i32, Desktop> = rect(800, 400, 192, 208);

/// Every row has four frames of 100 ms, numbered by column.
pub struct Pet {
    clips: BTreeMap<Row, Clip>,
    is_rich: bool,
}

impl Pet {
    /// A v1 sheet and nothing more.
    pub fn plain() -> Self {
        Self::of(&[(Tier::Codex, 9)], false)
    }

    pub fn pi_sprite() -> Self {
        Self::of(&[(Tier::PiSprite, 5)], false)
    }

    /// Looks, live eyes, every special, three reactions and a rare one.
    pub fn rich() -> Self {
        Self::of(&[(Tier::Codex, 9), (Tier::Basic, 9), (Tier::Enhanced, 8), (Tier::Soa, 10), (Tier::Extra, 11)], true)
    }

    fn of(tiers: &[(Tier, u8)], is_rich: bool) -> Self {
        let clip = Clip::new((0..4).map(|sprite| Frame { sprite, duration: ms(100) }), Playback::Loop).unwrap();
        let rows = tiers.iter().flat_map(|&(tier, count)| (0..count).map(move |index| tier.row(index)));
        Self { clips: rows.map(|row| (row, clip.clone())).collect(), is_rich }
    }
}

pub fn row_of(special: Special) -> Row {
    Tier::Extra.row(special as u8)
}

impl AvailableRows for Pet {
    fn has(&self, row: Row) -> bool {
        self.clips.contains_key(&row)
    }

    fn soa_order(&self) -> SoaOrder {
        SoaOrder::Published
    }
}

impl Art for Pet {
    fn clip(&self, row: Row) -> Option<&Clip> {
        self.clips.get(&row)
    }

    fn looks(&self) -> Option<[usize; 16]> {
        self.is_rich.then(|| std::array::from_fn(|direction| FIRST_LOOK + direction))
    }

    fn special(&self, special: Special) -> Option<Row> {
        self.is_rich.then(|| row_of(special))
    }

    fn reactions(&self) -> Vec<Reaction> {
        let rows = (7..=10).map(|index| Tier::Extra.row(index)).filter(|_| self.is_rich);
        rows.map(|row| Reaction { row, is_rare: row == RARE }).collect()
    }

    fn still(&self, _: Row) -> Option<usize> {
        Some(2)
    }

    fn has_live_eyes(&self, row: Row, _: usize) -> bool {
        self.is_rich && row == IDLE
    }
}

pub fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// With a task bar of 40 along the bottom.
pub fn monitor(bounds: Rect<i32, Desktop>, scale: f64) -> Monitor {
    let work_area = Rect::new(bounds.origin, bounds.size - size2(0, 40));
    Monitor { bounds, work_area, units_per_logical: scale, pixels_per_unit: 1.0 }
}

pub struct Harness {
    pub creature: Creature,
    pub pet: Pet,
    pub now: Duration,
    pub cue: Cue,
    pub settings: BehaviourSettings,
    pub pointer: Point<f64, Desktop>,
}

impl Harness {
    pub fn new(pet: Pet) -> Self {
        let mut body = Body::new(Places::default(), Some(START.origin));
        body.resize(size2(192.0, 208.0));
        body.set_monitors(Monitors::new(vec![monitor(rect(0, 0, 1920, 1080), 1.0)]));
        let settings =
            BehaviourSettings { idle: IdleRules::default(), reduced_motion: false, gaze: true, throws: true };
        let creature = Creature::new(body, 7);
        let mut harness =
            Self { creature, pet, now: ms(1000), cue: Cue::default(), settings, pointer: point2(0.0, 0.0) };
        harness.wait(0);
        harness
    }

    pub fn wait(&mut self, milliseconds: u64) -> FrameState {
        self.now += ms(milliseconds);
        self.creature.advance(self.now, &self.cue, &self.settings, &self.pet)
    }

    pub fn look(&mut self, after_milliseconds: u64) -> Look {
        self.wait(after_milliseconds).look.unwrap()
    }

    pub fn cell(&self) -> Rect<i32, Desktop> {
        self.creature.body.place().unwrap().cell
    }

    pub fn press(&mut self) {
        self.pointer = self.cell().to_f64().center();
        self.creature.press(self.pointer);
        self.wait(0);
    }

    /// Moves the pointer by this much every 10 ms.
    pub fn slide(&mut self, (x, y): (f64, f64), steps: usize) {
        for _ in 0..steps {
            self.wait(10);
            self.pointer += vec2(x, y);
            self.creature.touch(self.now, self.pointer);
        }
    }

    pub fn release(&mut self) -> FrameState {
        self.creature.release(self.now, self.pointer, &self.settings);
        self.wait(0)
    }

    pub fn click(&mut self) -> Row {
        self.press();
        self.release().look.unwrap().row
    }

    pub fn fling(&mut self, step: (f64, f64)) -> FrameState {
        self.press();
        self.slide(step, 5);
        self.release()
    }

    /// Wakes at each deadline until the pet is at rest, and returns where it has been.
    pub fn fly(&mut self) -> Vec<Rect<i32, Desktop>> {
        let (began, mut path) = (self.now, Vec::new());
        while let Some(deadline) = self.wait(0).next_change.filter(|_| self.creature.body.is_moving()) {
            assert!(self.now < began + ms(15_000), "a throw never settled");
            path.push(self.cell());
            self.now = deadline;
        }
        path
    }
}
