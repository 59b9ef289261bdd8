//! The history and the limits as time passes.

use codogotchi_core::agent::Agent;
use codogotchi_core::event::EventKind::{Closed, Prompt, TurnEnded, TurnFailed};
use codogotchi_core::usage::{FIVE_HOURS, Limit, Limits, WEEK};
use codogotchi_store::{config, limits};
use codogotchi_testkit::wait_until;
use serde_json::json;

use crate::Harness;

impl Harness {
    /// Waits until the card would list these, newest first.
    #[track_caller]
    fn misses(&mut self, expected: &[&str]) {
        wait_until(&format!("the missed outcomes {expected:?}"), || {
            self.pass(0);
            let state = self.engine.state(self.now);
            let missed =
                state.overview().missed().iter().map(|it| format!("{} {}", it.key.id(), it.stage)).collect::<Vec<_>>();
            missed == expected
        });
    }
}

#[test]
fn an_outcome_is_missed_once_its_session_is_gone_and_until_it_is_seen() {
    let mut harness = Harness::new();
    for (session, ending) in [("done", TurnEnded), ("broke", TurnFailed), ("acknowledged", TurnFailed)] {
        harness.hook(session, Prompt);
        harness.pass(10);
        harness.hook(session, ending);
        harness.hook(session, Closed);
    }
    harness.hook("silent", Prompt);
    let snapshot = harness.catch_up();
    harness.engine.acknowledge(snapshot.sessions.iter().filter(|it| it.key.id() == "acknowledged")).unwrap();
    harness.misses(&["done finished"]);
    harness.pass(3600);
    harness.misses(&["broke failed", "done finished"]);
    harness.pass(3600);
    harness.misses(&["silent vanished", "broke failed", "done finished"]);

    config::set(&harness.home, "history", false.into()).unwrap();
    harness.misses(&[]);
    config::set(&harness.home, "history", true.into()).unwrap();
    harness.misses(&["silent vanished", "broke failed", "done finished"]);
    codogotchi_store::journal::mark_seen(&harness.home, harness.now).unwrap();
    harness.misses(&[]);
}

#[test]
fn another_programs_sessions_are_journalled_once() {
    let mut harness = Harness::new();
    for (activity, seconds) in [("testing", 30), ("waiting_for_input", 20), ("editing", 10), ("standby", 5)] {
        let file =
            json!({"activity_state": activity, "updated_at": harness.now, "source_event": {"repo_root": "/shop"}});
        harness.put("state.d/script.json", file);
        harness.shows(activity.parse().unwrap());
        harness.pass(seconds);
        harness.catch_up();
    }
    let report = harness.engine.history(harness.now);
    assert_eq!(report.events.iter().map(|it| it.step.stage.name()).collect::<Vec<_>>(), ["finished", "asked"]);
    assert_eq!(std::fs::read_to_string(harness.home.path().join("history.jsonl")).unwrap().lines().count(), 4);
}

#[test]
fn a_limit_goes_when_it_is_stale_and_a_stopped_session_can_go_on_at_the_reset() {
    let mut harness = Harness::new();
    let mut figures = Limits::default();
    let limit = |window, percent, resets| Limit::new(window, percent, harness.time(resets), harness.now).unwrap();
    figures.add([limit(FIVE_HOURS, 100.0, 5400), limit(WEEK, 17.0, 86_400)], harness.now);
    limits::add(&harness.home, Agent::Codex, &figures, harness.now).unwrap();
    harness.hook("s", Prompt);
    harness.hook("s", TurnFailed);
    harness.catch_up();
    let mut after = |seconds| {
        let next_change = harness.pass(seconds).next_change.unwrap().duration_since(harness.now).as_secs();
        let gauges = harness.engine.state(harness.now).gauges;
        let percents: Vec<_> = gauges.limits.iter().map(|it| it.limit.used_percent).collect();
        (percents, gauges.sessions.values().map(|it| it.can_go_on).next(), next_change)
    };
    assert_eq!(after(600), (vec![100, 17], Some(false), 3000));
    assert_eq!(after(3000), (vec![100], Some(false), 1800));
    assert!(matches!(after(1800), (percents, Some(true), 3600..) if percents.is_empty()));
}
