//! The files of the Codogotchi app for macOS, and its hook beside ours.

use std::fs;

use codogotchi_core::activity::Activity::*;
use codogotchi_core::event::EventKind;
use serde_json::{Value, json};

use crate::Harness;

fn saved(harness: &Harness, name: &str) -> Value {
    serde_json::from_slice(&fs::read(harness.home.path().join(name)).unwrap()).unwrap()
}

#[test]
fn its_health_file_keeps_its_level_and_other_keys() {
    let mut harness = Harness::new();
    let mut file = json!({
        "level": 37, "level_fraction": 0.25, "half_hearts": 3, "active_minutes": 59, "streak": {"days": 4},
        "last_activity_at": harness.time(-300), "revive_until": null,
    });
    harness.put("rpg-state.json", &file);
    harness.hook("s", EventKind::Prompt);
    assert_eq!(harness.until(|snapshot| snapshot.situation.reviving).health.half_hearts, 4);
    (file["half_hearts"], file["active_minutes"]) = (4.into(), 0.into());
    file["last_activity_at"] = format!("{:.3}", harness.now).into();
    file["revive_until"] = format!("{:.3}", harness.time(5)).into();
    assert_eq!(saved(&harness, "rpg-state.json"), file);
    assert!(!harness.pass(5).situation.reviving);
}

#[test]
fn its_older_single_file_gives_a_session_and_health() {
    let mut harness = Harness::new();
    let file = json!({
        "schema_version": 6, "activity_state": "running-tests", "updated_at": harness.now, "level": 9, "half_hearts": 2,
        "source_event": {"origin": "cursor", "repo_root": "/work/shop"},
    });
    harness.put("state.json", &file);
    let snapshot = harness.catch_up();
    let session = snapshot.sessions.first().unwrap();
    assert_eq!((session.key.origin(), session.project(), session.view.activity), ("cursor", Some("shop"), Testing));
    assert_eq!(snapshot.health.half_hearts, 2);
    harness.hook("s", EventKind::Prompt);
    harness.pass(100_000);
    assert_eq!((&saved(&harness, "rpg-state.json")["level"], saved(&harness, "state.json")), (&json!(9), file));
}

#[test]
fn its_sidecars_are_no_sessions_and_its_expired_attention_is_idle() {
    let mut harness = Harness::new();
    let file =
        json!({"activity_state": "errored", "updated_at": harness.now, "attention": {"expires_at": harness.time(9)}});
    for name in ["a.json", "a.context.json", "a.json.tmp-1-2-3", "a.tmp-1.json", ".a.json"] {
        harness.put(&format!("state.d/{name}"), &file);
    }
    assert_eq!((harness.catch_up().sessions.len(), harness.pass(8).situation.activity), (1, Errored));
    assert_eq!(harness.pass(1).sessions.first().unwrap().view.activity, Idle);
}

#[test]
fn its_force_idle_applies_to_a_file_of_ours() {
    let mut harness = Harness::new();
    harness.hook("s", EventKind::Prompt);
    harness.shows(Thinking);
    let mut file = saved(&harness, "state.d/codex@s.json");
    file["activity_state"] = "idle".into();
    harness.put("state.d/codex@s.json", file);
    harness.shows(Idle);
}

// Its file names hold a colon.
#[cfg(unix)]
#[test]
fn a_session_that_both_hooks_report_is_one_and_health_is_left_to_its_hook() {
    let mut harness = Harness::new();
    let theirs = |harness: &Harness, activity| {
        harness.put("state.d/codex:s.json", json!({"activity_state": activity, "updated_at": harness.time(1)}));
    };
    theirs(&harness, "implementing");
    harness.hook("s", EventKind::Prompt);
    let snapshot = harness.catch_up();
    assert_eq!((snapshot.sessions.len(), snapshot.situation.activity), (1, Thinking));
    assert!(!harness.home.path().join("rpg-state.json").exists());

    // Our hook was uninstalled.
    harness.pass(60);
    theirs(&harness, "editing");
    assert_eq!(harness.shows(Editing).sessions.len(), 1);

    // Its hook is never told that a session has closed.
    harness.hook("s", EventKind::Closed);
    assert!(harness.catch_up().sessions.is_empty() && harness.afresh().sessions.is_empty());
}
