//! Files and hooks change the row.

use std::fs;

use codogotchi_core::gate::Gate;
use codogotchi_core::rows::Tier::{Basic, Codex, Enhanced, Soa};
use codogotchi_testkit::{probe, wait_for};
use serde_json::json;

use super::scene::{Scene, in_seconds};

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn each_rule_gives_way_to_the_next_when_it_expires() {
    let scene = Scene::new(probe::EVERY_TIER);
    scene.activity("editing");
    scene.shows(Enhanced.row(3));
    scene.health(0, None);
    scene.shows(Basic.row(8));
    for (row, gate) in (0..).zip(Gate::ALL) {
        scene.gate(gate.name(), 600);
        scene.shows(Soa.row(row));
    }
    scene.health(0, Some(in_seconds(6)));
    scene.gate("red_tdd", 1);
    scene.shows(Basic.row(0));
    scene.shows(Basic.row(8));
    scene.health(6, None);
    scene.shows(Enhanced.row(3));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_gate_without_its_sheet_is_a_label() {
    let scene = Scene::new(&[Codex]);
    assert!(!scene.has_label());
    scene.ok(&["gate", "open_pr", "--ttl", "600"]);
    wait_for("the label", || scene.has_label().then_some(()));
    scene.keeps(Codex.row(0));
    assert_eq!(scene.focus(), scene.backdrop);
    scene.ok(&["gate", "clear"]);
    wait_for("the label to go", || (!scene.has_label()).then_some(()));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_claude_code_turn_drives_the_pet() {
    let scene = Scene::new(probe::EVERY_TIER);
    let tool = |event| json!({"hook_event_name": event, "tool_name": "Bash", "tool_input": {"command": "cargo test"}});
    let turn = [
        (json!({"hook_event_name": "UserPromptSubmit"}), Basic.row(2)),
        (tool("PreToolUse"), Basic.row(5)),
        (tool("PermissionRequest"), Basic.row(7)),
        (tool("PostToolUse"), Basic.row(2)),
        (json!({"hook_event_name": "Stop"}), Basic.row(1)),
        (json!({"hook_event_name": "SessionEnd"}), Codex.row(0)),
    ];
    for (mut payload, row) in turn {
        payload["session_id"] = "one".into();
        scene.hook(&["--agent", "claude_code"], payload.to_string());
        scene.shows(row);
    }
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn broken_files_and_a_deleted_home_do_not_stop_it() {
    let scene = Scene::new(&[Codex, Soa]);
    scene.gate("advance", 600);
    scene.shows(Soa.row(7));
    for name in ["gate.json", "state.d/codex:x.json", "rpg-state.json", "config.json", "state.json"] {
        scene.write(format!(".codogotchi/{name}"), "{\"gate\": [");
    }
    scene.shows(Codex.row(0));
    wait_for("the home folder to go", || fs::remove_dir_all(scene.data()).ok());
    scene.activity("errored");
    scene.shows(Codex.row(5));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_saved_sheet_shows_and_a_broken_one_leaves_the_old_pet() {
    let scene = Scene::new(&[Codex]);
    fs::write(scene.folder.join("spritesheet.webp"), "RIFF").unwrap();
    wait_for("a warning", || scene.output().contains("spritesheet.webp").then_some(()));
    scene.keeps(Codex.row(0));

    probe::write_sheet(&scene.folder, Codex, Soa);
    scene.shows(Soa.row(0));
    scene.activity("reading");
    probe::write_sheet(&scene.folder, Basic, Basic);
    scene.shows(Basic.row(3));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn the_settings_switch_the_pet_and_its_gate_order() {
    let scene = Scene::new(&[Codex]);
    probe::write(scene.data().join("pets/other"), &[Codex, Soa]);
    scene.gate("red_tdd", 600);
    scene.ok(&["config", "set", "pet", "other"]);
    scene.shows(Soa.row(2));
    scene.ok(&["config", "set", "soa_order.other", "app"]);
    scene.shows(Soa.row(1));
    wait_for("status to follow", || (scene.status()["pet"] == "other").then_some(()));
}
