//! The files of the Codogotchi app for macOS, and its hook beside ours.

use std::fs;

use codogotchi_core::activity::Activity::*;
use codogotchi_core::event::EventKind;
use serde_json::{Value, json};

use crate::World;

fn saved(world: &World, name: &str) -> Value {
    serde_json::from_slice(&fs::read(world.home.path().join(name)).unwrap()).unwrap()
}

#[test]
fn its_health_file_keeps_its_level_and_other_keys() {
    let mut world = World::new();
    let mut file = json!({
        "level": 37, "level_fraction": 0.25, "half_hearts": 3, "active_minutes": 59, "streak": {"days": 4},
        "last_activity_at": world.time(-300), "revive_until": null,
    });
    world.put("rpg-state.json", &file);
    world.hook("s", EventKind::Prompt);
    assert_eq!(world.until(|snapshot| snapshot.situation.reviving).health.half_hearts, 4);
    (file["half_hearts"], file["active_minutes"]) = (4.into(), 0.into());
    file["last_activity_at"] = format!("{:.3}", world.now).into();
    file["revive_until"] = format!("{:.3}", world.time(5)).into();
    assert_eq!(saved(&world, "rpg-state.json"), file);
    assert!(!world.pass(5).situation.reviving);
}

#[test]
fn its_older_single_file_gives_a_session_and_health() {
    let mut world = World::new();
    let file = json!({
        "schema_version": 6, "activity_state": "running-tests", "updated_at": world.now, "level": 9, "half_hearts": 2,
        "source_event": {"origin": "cursor", "repo_root": "/work/shop"},
    });
    world.put("state.json", &file);
    let snapshot = world.catch_up();
    let session = snapshot.sessions.first().unwrap();
    assert_eq!((session.key.origin(), session.project(), session.view.activity), ("cursor", Some("shop"), Testing));
    assert_eq!(snapshot.health.half_hearts, 2);
    world.hook("s", EventKind::Prompt);
    world.pass(100_000);
    assert_eq!((&saved(&world, "rpg-state.json")["level"], saved(&world, "state.json")), (&json!(9), file));
}

#[test]
fn its_sidecars_are_no_sessions_and_its_expired_attention_is_idle() {
    let mut world = World::new();
    let file =
        json!({"activity_state": "errored", "updated_at": world.now, "attention": {"expires_at": world.time(9)}});
    for name in ["a.json", "a.context.json", "a.json.tmp-1-2-3", "a.tmp-1.json", ".a.json"] {
        world.put(&format!("state.d/{name}"), &file);
    }
    assert_eq!((world.catch_up().sessions.len(), world.pass(8).situation.activity), (1, Errored));
    assert_eq!(world.pass(1).sessions.first().unwrap().view.activity, Idle);
}

#[test]
fn its_force_idle_applies_to_a_file_of_ours() {
    let mut world = World::new();
    world.hook("s", EventKind::Prompt);
    world.shows(Thinking);
    let mut file = saved(&world, "state.d/codex@s.json");
    file["activity_state"] = "idle".into();
    world.put("state.d/codex@s.json", file);
    world.shows(Idle);
}

// Its file names hold a colon.
#[cfg(unix)]
#[test]
fn a_session_that_both_hooks_report_is_one_and_health_is_left_to_its_hook() {
    let mut world = World::new();
    let theirs = |world: &World, activity| {
        world.put("state.d/codex:s.json", json!({"activity_state": activity, "updated_at": world.time(1)}));
    };
    theirs(&world, "implementing");
    world.hook("s", EventKind::Prompt);
    let snapshot = world.catch_up();
    assert_eq!((snapshot.sessions.len(), snapshot.situation.activity), (1, Thinking));
    assert!(!world.home.path().join("rpg-state.json").exists());

    // Our hook was uninstalled.
    world.pass(60);
    theirs(&world, "editing");
    assert_eq!(world.shows(Editing).sessions.len(), 1);

    // Its hook is never told that a session has closed.
    world.hook("s", EventKind::Closed);
    assert!(world.catch_up().sessions.is_empty() && world.afresh().sessions.is_empty());
}
