//! Files and hooks change the row.

use std::fs;

use codogotchi_core::gate::Gate;
use codogotchi_core::rows::Tier::{Basic, Codex, Enhanced, Soa};
use codogotchi_testkit::{Desk, probe, sandbox, wait_for, wait_until};
use serde_json::json;

use crate::support::desk_with_pet::{DeskWithPet, in_seconds};

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn each_rule_gives_way_to_the_next_when_it_expires() {
    let desk = DeskWithPet::new(probe::EVERY_TIER);
    desk.write_session("editing");
    desk.wait_for_row(Enhanced.row(3));
    desk.write_health(0, None);
    desk.wait_for_row(Basic.row(8));
    for (row, gate) in (0..).zip(Gate::ALL) {
        desk.write_gate(gate.name(), 600);
        desk.wait_for_row(Soa.row(row));
    }
    desk.write_health(0, Some(in_seconds(600)));
    desk.write_gate("red_tdd", 1);
    desk.wait_for_row(Basic.row(0));
    desk.write_health(0, Some(in_seconds(1)));
    desk.wait_for_row(Basic.row(8));
    desk.write_health(6, None);
    desk.wait_for_row(Enhanced.row(3));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_gate_without_its_sheet_is_a_label() {
    let desk = DeskWithPet::new(&[Codex]);
    assert!(!desk.has_label());
    desk.ok(&["gate", "open_pr", "--ttl", "600"]);
    wait_until("the label", || desk.has_label());
    desk.assert_keeps_row(Codex.row(0));
    desk.assert_backdrop_has_focus();
    desk.ok(&["gate", "clear"]);
    wait_until("the label to go", || !desk.has_label());
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_claude_code_turn_drives_the_pet() {
    let desk = DeskWithPet::new(probe::EVERY_TIER);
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
        desk.hook(&["--agent", "claude_code"], payload.to_string());
        desk.wait_for_row(row);
    }
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn broken_files_and_a_deleted_home_do_not_stop_it() {
    let desk = DeskWithPet::new(&[Codex, Soa]);
    desk.write_gate("advance", 600);
    desk.wait_for_row(Soa.row(7));
    for name in ["gate.json", "state.d/codex:x.json", "rpg-state.json", "config.json", "state.json"] {
        desk.write(format!(".codogotchi/{name}"), "{\"gate\": [");
    }
    desk.wait_for_row(Codex.row(0));
    wait_for("the home folder to go", || fs::remove_dir_all(desk.data()).ok());
    desk.write_session("errored");
    desk.wait_for_row(Codex.row(5));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_saved_sheet_shows_and_a_broken_one_leaves_the_old_pet() {
    let desk = DeskWithPet::new(&[Codex]);
    fs::write(desk.probe_folder().join("spritesheet.webp"), "RIFF").unwrap();
    desk.wait_for_output("spritesheet.webp");
    desk.assert_keeps_row(Codex.row(0));

    probe::write_sheet(&desk.probe_folder(), Codex, Soa);
    desk.wait_for_row(Soa.row(0));
    desk.write_session("reading");
    probe::write_sheet(&desk.probe_folder(), Basic, Basic);
    desk.wait_for_row(Basic.row(3));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_pet_that_is_broken_or_absent_at_launch_is_worn_once_it_is_mended() {
    let desk = Desk::new(sandbox!());
    // Nothing but its manifest says which pet it is.
    let folder = probe::write(desk.home().join(".codex/pets/unzipped/here"), &[Codex]);
    fs::write(folder.join("pet.json"), r#"{"id": "lost""#).unwrap();
    desk.write(".codogotchi/config.json", r#"{"pet": "lost"}"#);
    let desk = DeskWithPet::adopt(desk.launch(&["--scale", "1"]), desk);
    desk.wait_for_output("stands in");
    fs::write(folder.join("pet.json"), r#"{"id": "lost"}"#).unwrap();
    desk.wait_for_row(Codex.row(0));

    fs::remove_dir_all(desk.home().join(".codex")).unwrap();
    desk.wait_for_output("stays");
    let folder = probe::write(desk.home().join("elsewhere"), &[Codex]);
    probe::write_sheet(&folder, Codex, Soa);
    fs::write(folder.join("pet.json"), r#"{"id": "lost"}"#).unwrap();
    fs::create_dir_all(desk.home().join(".petdex/pets")).unwrap();
    fs::rename(folder, desk.home().join(".petdex/pets/found")).unwrap();
    desk.wait_for_row(Soa.row(0));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_dropped_zip_is_worn_and_reloads_when_it_is_written_over() {
    let desk = DeskWithPet::new(&[Codex]);
    let folder = probe::write(desk.home().join("source"), &[Codex]);
    fs::write(folder.join("pet.json"), r#"{"id": "zipped"}"#).unwrap();
    desk.write(".codogotchi/config.json", r#"{"pet": "zipped"}"#);
    desk.wait_for_output("stays");
    for tier in [Soa, Basic] {
        probe::write_sheet(&folder, Codex, tier);
        desk.ok(&["pet", "pack", "source", "-o", "source.zip"]);
        desk.write(".codogotchi/pets/a download.zip", fs::read(desk.home().join("source.zip")).unwrap());
        desk.wait_for_row(tier.row(0));
    }
    wait_until("status to follow", || desk.status()["pet"] == "zipped");
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn the_settings_switch_the_pet_and_its_gate_order() {
    let desk = DeskWithPet::new(&[Codex]);
    probe::write(desk.data().join("pets/other"), &[Codex, Soa]);
    desk.write_gate("red_tdd", 600);
    desk.ok(&["config", "set", "pet", "other"]);
    desk.wait_for_row(Soa.row(2));
    desk.ok(&["config", "set", "soa_order.other", "app"]);
    desk.wait_for_row(Soa.row(1));
    wait_until("status to follow", || desk.status()["pet"] == "other");
}
