//! A clock that jumps either way.

use codogotchi_core::activity::Activity::*;
use codogotchi_core::event::{EventKind, Question};
use codogotchi_core::gate::Gate;

use crate::Harness;

const HOUR: i64 = 3600;

#[test]
fn after_a_night_asleep_one_update_is_right_and_no_alert_is_lost() {
    let mut harness = Harness::new();
    harness.hook("busy", EventKind::Prompt);
    harness.hook("asking", EventKind::Asked(Question::Approval, None));
    harness.gate("gate.json", "open_pr", 0, 30);
    let morning = harness.pass(9 * HOUR);
    assert_eq!((morning.situation, morning.health.half_hearts), (Default::default(), 5));
    let sessions: Vec<_> = morning.sessions.iter().map(|session| (session.key.id(), session.view.needs_you)).collect();
    assert_eq!(sessions, [("asking", true)]);
    assert_eq!(morning, harness.afresh());
}

#[test]
fn a_clock_that_is_set_back_does_not_stretch_what_shows() {
    let mut harness = Harness::new();
    harness.hook("s", EventKind::TurnFailed);
    harness.shows(Errored);
    assert_eq!(harness.pass(-5 * HOUR).situation.activity, Errored);
    assert_eq!(harness.pass(0).next_change, Some(harness.time(60)));
    assert_eq!(harness.pass(60).situation.activity, Idle);

    harness.hook("s", EventKind::Prompt);
    harness.shows(Thinking);
    harness.hook("s", EventKind::TurnEnded);
    harness.shows(Standby);
    assert_eq!([harness.pass(59).situation.activity, harness.pass(1).situation.activity], [Standby, Idle]);
}

#[test]
fn a_clock_that_is_set_back_brings_nothing_back() {
    let mut harness = Harness::new();
    harness.hook("s", EventKind::TurnEnded);
    assert_eq!(harness.gate("gate.json", "open_pr", 0, 30), Some(Gate::OpenPr));
    assert_eq!(harness.pass(120).situation, Default::default());
    let earlier = harness.pass(-HOUR);
    assert_eq!((earlier.situation, earlier.sessions.len()), (Default::default(), 1));
}

#[test]
fn work_after_the_clock_was_set_back_comes_before_older_work() {
    let mut harness = Harness::new();
    harness.emit("old", Testing);
    harness.shows(Testing);
    harness.pass(-HOUR);
    harness.pass(1);
    harness.emit("new", Editing);
    assert_eq!(harness.catch_up().situation.activity, Editing);
}

#[test]
fn a_wrong_clock_that_is_put_right_costs_no_health() {
    let mut harness = Harness::new();
    harness.emit("s", Testing);
    harness.catch_up();
    assert!(harness.pass(1000 * HOUR).situation.ghost);
    assert_eq!(harness.pass(-1000 * HOUR).health.half_hearts, 6);
}
