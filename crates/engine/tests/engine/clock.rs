use codogotchi_core::activity::Activity::*;
use codogotchi_core::event::{EventKind, Question};
use codogotchi_core::gate::Gate;

use crate::World;

const HOUR: i64 = 3600;

#[test]
fn after_a_night_asleep_one_update_is_right_and_no_alert_is_lost() {
    let mut world = World::new();
    world.hook("busy", EventKind::Prompt);
    world.hook("asking", EventKind::Asked(Question::Approval, None));
    world.gate("gate.json", "open_pr", 0, 30);
    let morning = world.pass(9 * HOUR);
    assert_eq!((morning.situation, morning.health.half_hearts), (Default::default(), 5));
    let sessions: Vec<_> = morning.sessions.iter().map(|session| (session.key.id(), session.view.needs_you)).collect();
    assert_eq!(sessions, [("asking", true)]);
    assert_eq!(morning, world.afresh());
}

#[test]
fn a_clock_that_is_set_back_does_not_stretch_what_shows() {
    let mut world = World::new();
    world.hook("s", EventKind::TurnFailed);
    world.shows(Errored);
    assert_eq!(world.pass(-5 * HOUR).situation.activity, Errored);
    assert_eq!(world.pass(0).next_change, Some(world.time(60)));
    assert_eq!(world.pass(60).situation.activity, Idle);

    world.hook("s", EventKind::Prompt);
    world.shows(Thinking);
    world.hook("s", EventKind::TurnEnded);
    world.shows(Standby);
    assert_eq!([world.pass(59).situation.activity, world.pass(1).situation.activity], [Standby, Idle]);
}

#[test]
fn a_clock_that_is_set_back_brings_nothing_back() {
    let mut world = World::new();
    world.hook("s", EventKind::TurnEnded);
    assert_eq!(world.gate("gate.json", "open_pr", 0, 30), Some(Gate::OpenPr));
    assert_eq!(world.pass(120).situation, Default::default());
    let earlier = world.pass(-HOUR);
    assert_eq!((earlier.situation, earlier.sessions.len()), (Default::default(), 1));
}

#[test]
fn work_after_the_clock_was_set_back_comes_before_older_work() {
    let mut world = World::new();
    world.emit("old", Testing);
    world.shows(Testing);
    world.pass(-HOUR);
    world.pass(1);
    world.emit("new", Editing);
    assert_eq!(world.catch_up().situation.activity, Editing);
}

#[test]
fn a_wrong_clock_that_is_put_right_costs_no_health() {
    let mut world = World::new();
    world.emit("s", Testing);
    world.catch_up();
    assert!(world.pass(1000 * HOUR).situation.ghost);
    assert_eq!(world.pass(-1000 * HOUR).health.half_hearts, 6);
}
