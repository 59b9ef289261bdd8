//! What holds after any sequence of pointer, clock, monitor and session events.

use codogotchi_core::activity::Activity;
use codogotchi_core::extras::Art;
use codogotchi_core::geometry::{point2, rect, size2};
use codogotchi_core::placement::Monitors;
use codogotchi_core::rows::choose;
use codogotchi_core::showcase::State;
use codogotchi_core::situation::{Mood, Situation};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::rig::{FIRST_LOOK, IDLE, Pet, Rig, monitor, ms};

#[derive(Debug, Clone)]
enum Op {
    Wait(u64),
    Press,
    Slide(f64, f64, usize),
    Fling(f64, f64),
    Release,
    LoseRelease,
    See(f64, f64),
    Monitors(usize),
    Scale(f64),
    World(Situation),
    Hide(bool),
    Reduce(bool),
    GoHome,
}

fn op() -> impl Strategy<Value = Op> {
    let step = || -90.0..90.0;
    prop_oneof![
        3 => prop_oneof![0..300_u64, 0..1_000_000_u64].prop_map(Op::Wait),
        2 => Just(Op::Press),
        3 => (step(), step(), 1..12_usize).prop_map(|(x, y, steps)| Op::Slide(x, y, steps)),
        2 => (step(), step()).prop_map(|(x, y)| Op::Fling(x, y)),
        2 => Just(Op::Release),
        1 => Just(Op::LoseRelease),
        1 => (-500.0..2500.0, -500.0..1500.0).prop_map(|(x, y)| Op::See(x, y)),
        2 => (0..4_usize).prop_map(Op::Monitors),
        1 => (0.25..1.5).prop_map(Op::Scale),
        1 => Just(Op::World(Situation::default())),
        2 => prop::sample::select(State::all()).prop_map(|state| Op::World(state.cue.situation)),
        1 => prop::bool::weighted(0.3).prop_map(Op::Hide),
        1 => prop::bool::weighted(0.3).prop_map(Op::Reduce),
        1 => Just(Op::GoHome),
    ]
}

fn arrangement(number: usize) -> Option<Monitors> {
    let laptop = monitor(rect(0, 0, 1920, 1080), 1.0);
    Monitors::new(match number {
        0 => vec![laptop],
        1 => vec![laptop, monitor(rect(-2560, -200, 2560, 1440), 1.5)],
        2 => vec![monitor(rect(4000, 0, 800, 600), 1.25)],
        _ => vec![],
    })
}

fn apply(rig: &mut Rig, monitors: &mut Option<Monitors>, op: Op) {
    match op {
        Op::Wait(milliseconds) => rig.now += ms(milliseconds),
        Op::Press | Op::Fling(..) if monitors.is_none() => rig.creature.press(rig.pointer),
        Op::Press => rig.press(),
        Op::Slide(x, y, steps) => rig.slide((x, y), steps),
        Op::Fling(x, y) => _ = rig.fling((x, y)),
        Op::Release | Op::LoseRelease => {
            if let Op::Release = op {
                _ = rig.release();
            } else {
                rig.creature.body.let_go()
            }
            assert_eq!(rig.creature.body.hand(), None, "a drag ends");
        }
        Op::See(x, y) => rig.creature.see(rig.now, point2(x, y)),
        Op::Monitors(number) => {
            *monitors = arrangement(number);
            rig.creature.body.set_monitors(monitors.clone());
        }
        Op::Scale(scale) => rig.creature.body.resize(size2(192.0, 208.0) * scale),
        Op::World(situation) => rig.cue.situation = situation,
        Op::Hide(is_hidden) => rig.creature.set_hidden(is_hidden),
        Op::Reduce(is_reduced) => rig.manners.reduced_motion = is_reduced,
        Op::GoHome => rig.creature.body.go_home(),
    }
}

fn check(rig: &mut Rig, monitors: Option<&Monitors>) {
    let stance = rig.wait(0);
    let body = &rig.creature.body;
    assert_eq!(body.place().is_some(), monitors.is_some());
    if let (Some(place), Some(monitors), false) = (body.place(), monitors, body.is_moving() || body.hand().is_some()) {
        assert!(monitors.all().iter().any(|monitor| monitor.bounds.contains(place.cell.center())), "{place:?}");
        for panel in place.stack(&[size2(60, 24), size2(304, 200)]) {
            assert!(!panel.intersects(&place.cell), "{panel:?} enters {place:?}");
        }
    }
    assert!(stance.next_change.is_none_or(|deadline| deadline > rig.now));
    assert!(stance.is_visible || rig.creature.is_hidden());
    assert_eq!(stance.look.is_some(), stance.is_visible);
    let Some(look) = stance.look else { return };
    let is_look_cell = look.row == IDLE && (FIRST_LOOK..FIRST_LOOK + 16).contains(&look.sprite);
    assert!(is_look_cell || rig.pet.clip(look.row).unwrap().frames().iter().any(|frame| frame.sprite == look.sprite));

    let situation = rig.cue.situation;
    if matches!(situation.activity, Activity::WaitingForInput | Activity::Errored | Activity::Standby) {
        assert_eq!((look.row, stance.grown), (choose(&situation, Mood::Calm, body.hand(), &rig.pet).row, 1.0));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), cases: 600, failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_pet_stays_in_sight_settles_and_shows_its_work(is_rich: bool, ops in prop::collection::vec(op(), 1..50)) {
        let (mut rig, mut monitors) = (Rig::new(if is_rich { Pet::rich() } else { Pet::plain() }), arrangement(0));
        for op in ops {
            apply(&mut rig, &mut monitors, op);
            check(&mut rig, monitors.as_ref());
        }
        rig.creature.body.let_go();
        rig.fly();
        prop_assert!(!rig.creature.body.is_moving());
        check(&mut rig, monitors.as_ref());
    }
}
