//! Property tests: what holds after any sequence of pointer, clock, monitor and session events.

use codogotchi_core::activity::Activity;
use codogotchi_core::extras::Art;
use codogotchi_core::geometry::{point2, rect, size2};
use codogotchi_core::placement::Monitors;
use codogotchi_core::rows::choose;
use codogotchi_core::showcase::State;
use codogotchi_core::situation::{Mood, Situation};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::harness::{FIRST_LOOK, Harness, IDLE, Pet, monitor, ms};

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
    Situation(Situation),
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
        1 => Just(Op::Situation(Situation::default())),
        2 => prop::sample::select(State::all()).prop_map(|state| Op::Situation(state.cue.situation)),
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

fn apply(harness: &mut Harness, monitors: &mut Option<Monitors>, op: Op) {
    match op {
        Op::Wait(milliseconds) => harness.now += ms(milliseconds),
        Op::Press | Op::Fling(..) if monitors.is_none() => harness.creature.press(harness.pointer),
        Op::Press => harness.press(),
        Op::Slide(x, y, steps) => harness.slide((x, y), steps),
        Op::Fling(x, y) => _ = harness.fling((x, y)),
        Op::Release | Op::LoseRelease => {
            if let Op::Release = op {
                _ = harness.release();
            } else {
                harness.creature.body.let_go()
            }
            assert_eq!(harness.creature.body.hand(), None, "a drag ends");
        }
        Op::See(x, y) => harness.creature.see(harness.now, point2(x, y)),
        Op::Monitors(number) => {
            *monitors = arrangement(number);
            harness.creature.body.set_monitors(monitors.clone());
        }
        Op::Scale(scale) => harness.creature.body.resize(size2(192.0, 208.0) * scale),
        Op::Situation(situation) => harness.cue.situation = situation,
        Op::Hide(is_hidden) => harness.creature.set_hidden(is_hidden),
        Op::Reduce(is_reduced) => harness.settings.reduced_motion = is_reduced,
        Op::GoHome => harness.creature.body.go_home(),
    }
}

fn check(harness: &mut Harness, monitors: Option<&Monitors>) {
    let frame_state = harness.wait(0);
    let body = &harness.creature.body;
    assert_eq!(body.place().is_some(), monitors.is_some());
    if let (Some(place), Some(monitors), false) = (body.place(), monitors, body.is_moving() || body.hand().is_some()) {
        assert!(monitors.all().iter().any(|monitor| monitor.bounds.contains(place.cell.center())), "{place:?}");
        for panel in place.stack(&[size2(60, 24), size2(304, 200)]) {
            assert!(!panel.intersects(&place.cell), "{panel:?} enters {place:?}");
        }
    }
    assert!(frame_state.next_change.is_none_or(|deadline| deadline > harness.now));
    assert!(frame_state.is_visible || harness.creature.is_hidden());
    assert_eq!(frame_state.look.is_some(), frame_state.is_visible);
    let Some(look) = frame_state.look else { return };
    let is_look_cell = look.row == IDLE && (FIRST_LOOK..FIRST_LOOK + 16).contains(&look.sprite);
    assert!(
        is_look_cell || harness.pet.clip(look.row).unwrap().frames().iter().any(|frame| frame.sprite == look.sprite)
    );

    let situation = harness.cue.situation;
    if matches!(situation.activity, Activity::WaitingForInput | Activity::Errored | Activity::Standby) {
        assert_eq!((look.row, frame_state.grown), (choose(&situation, Mood::Calm, body.hand(), &harness.pet).row, 1.0));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), cases: 600, failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_pet_stays_in_sight_settles_and_shows_its_work(is_rich: bool, ops in prop::collection::vec(op(), 1..50)) {
        let (mut harness, mut monitors) = (Harness::new(if is_rich { Pet::rich() } else { Pet::plain() }), arrangement(0));
        for op in ops {
            apply(&mut harness, &mut monitors, op);
            check(&mut harness, monitors.as_ref());
        }
        harness.creature.body.let_go();
        harness.fly();
        prop_assert!(!harness.creature.body.is_moving());
        check(&mut harness, monitors.as_ref());
    }
}
