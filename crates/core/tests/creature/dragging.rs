//! Tests of putting down, throwing, catching and shaking.

use codogotchi_core::activity::Activity;
use codogotchi_core::extras::{Facing, Special};
use codogotchi_core::geometry::{rect, size2, vec2};
use codogotchi_core::placement::Monitors;
use codogotchi_core::rows::Tier::{Basic, Codex};

use crate::harness::{Harness, IDLE, Pet, START, monitor, ms, row_of};

#[test]
fn a_slow_drag_or_a_pause_puts_the_pet_down_exactly_and_is_no_click() {
    for (step, pause) in [(5.0, 0), (40.0, 80)] {
        let mut harness = Harness::new(Pet::rich());
        harness.press();
        harness.slide((step, 0.0), 10);
        harness.wait(pause);
        assert_eq!(harness.release().look.unwrap().row, IDLE);
        harness.wait(1000);
        assert_eq!(harness.cell(), START.translate(vec2(10 * step as i32, 0)));
        assert!(harness.creature.body.take_unsaved().is_some());
    }
}

#[test]
fn a_flung_pet_bounces_off_the_edges_and_lands_on_the_work_area() {
    let mut harness = Harness::new(Pet::rich());
    let look = harness.fling((-30.0, -20.0)).look.unwrap();
    assert_eq!((look.row, look.facing), (row_of(Special::Airborne), Facing::Left));
    let path = harness.fly();
    assert!(path.iter().all(|cell| rect(0, 0, 1920, 1040).contains_rect(cell)));
    assert!(path.iter().any(|cell| cell.min_x() < 30) && path.iter().any(|cell| cell.min_y() < 30));
    assert!(harness.cell().min_x() > 300, "it came back from the wall");
    assert_eq!(harness.cell().max_y(), 1040);
    assert_eq!(harness.look(0).row, row_of(Special::Landing));
    assert_eq!(harness.look(400).row, IDLE);
}

#[test]
fn a_stall_neither_tunnels_nor_ends_the_flight() {
    let mut harness = Harness::new(Pet::plain());
    assert_eq!(harness.fling((30.0, 0.0)).look.unwrap().row, Codex.row(1));
    let before = harness.cell();
    harness.wait(60_000);
    assert!(harness.creature.body.is_moving() && (harness.cell().min_x() - before.min_x()).abs() <= 300);
}

#[test]
fn a_flight_follows_a_monitor_that_shrinks() {
    let mut harness = Harness::new(Pet::plain());
    harness.fling((30.0, -5.0));
    harness.wait(90);
    harness.creature.body.set_monitors(Monitors::new(vec![monitor(rect(0, 0, 800, 600), 1.0)]));
    assert!(!harness.fly().is_empty());
    assert!(harness.cell().max_x() <= 800 && harness.cell().max_y() == 560);
}

#[test]
fn a_caught_pet_stays_where_it_was_caught() {
    let mut harness = Harness::new(Pet::rich());
    harness.fling((20.0, -20.0));
    harness.wait(90);
    let caught = harness.cell();
    assert_eq!(harness.click(), IDLE);
    harness.wait(1000);
    assert_eq!(harness.cell(), caught);
}

#[test]
fn throws_can_be_turned_off() {
    for (throws, reduced_motion) in [(false, false), (true, true)] {
        let mut harness = Harness::new(Pet::rich());
        (harness.settings.throws, harness.settings.reduced_motion) = (throws, reduced_motion);
        harness.fling((30.0, 0.0));
        assert_eq!((harness.fly(), harness.cell()), (vec![], START.translate(vec2(150, 0))));
    }
}

#[test]
fn work_shows_in_flight() {
    let mut harness = Harness::new(Pet::rich());
    harness.fling((30.0, -10.0));
    harness.cue.situation.activity = Activity::WaitingForInput;
    assert_eq!(harness.look(10).row, Basic.row(7));
    harness.fly();
    assert_eq!(harness.look(0).row, Basic.row(7));
}

#[test]
fn shaking_makes_it_dizzy_and_is_no_throw() {
    for (pet, dizzy) in [(Pet::rich(), row_of(Special::Dizzy)), (Pet::plain(), Codex.row(5))] {
        let mut harness = Harness::new(pet);
        harness.press();
        for _ in 0..4 {
            harness.slide((20.0, 0.0), 5);
            harness.slide((-20.0, 0.0), 5);
        }
        assert_eq!(harness.release().look.unwrap().row, dizzy);
        harness.now += ms(1000);
        assert_eq!((harness.look(0).row, harness.cell()), (IDLE, START));
    }
}

#[test]
fn growing_against_an_edge_and_shrinking_again_moves_nothing() {
    let mut harness = Harness::new(Pet::plain());
    harness.creature.body.go_home();
    let home = harness.cell();
    for scale in [3.0, 0.5, 1.0] {
        harness.creature.body.resize(size2(192.0, 208.0) * scale);
    }
    assert_eq!(harness.cell(), home);
}
