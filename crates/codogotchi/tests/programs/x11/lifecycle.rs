//! Starting, starting again and stopping.

use std::collections::BTreeSet;
use std::fs;

use codogotchi_core::rows::Tier::Codex;
use codogotchi_testkit::{BACKDROP, Desk, probe, sandbox, wait_for, wait_until};

use crate::support::desk_with_pet::{DeskWithPet, START};

/// Whether something stands in the bottom right corner, where a first launch puts the pet.
fn has_pet_at_home(desk: &Desk) -> bool {
    let screen = desk.screenshot();
    screen[(screen.width() - 24 - 72, screen.height() - 24 - 50)].0 != BACKDROP
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn an_empty_home_gets_the_bundled_pet_and_advice() {
    let desk = Desk::new(sandbox!());
    let mut pet = desk.launch(&[]);
    wait_until("the pet", || has_pet_at_home(&desk));
    desk.wait_for_output("hooks install");
    assert_eq!(desk.status()["running"], true);
    desk.ok(&["stop"]);
    assert!(pet.wait_for_exit().success());
    assert_eq!(desk.status()["running"], false);
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_second_launch_shows_the_first_pet() {
    let desk = DeskWithPet::new(&[Codex]);
    desk.ok(&["hide"]);
    desk.wait_for_no_pet();
    assert!(desk.ok(&["run"]).contains("already running"));
    desk.wait_for_pet_at(START);
    desk.wait_for_window_manager();
    assert_eq!(desk.other_windows().len(), 1);
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_broken_pet_is_an_error_if_asked_for_and_replaced_if_not() {
    let desk = Desk::new(sandbox!());
    let folder = probe::write(desk.data().join("pets/torn"), &[Codex]);
    fs::write(folder.join("spritesheet.webp"), "not an image").unwrap();
    let refused = desk.run(&["--pet", "torn"]);
    assert_eq!(refused.code, Some(1));
    assert!(refused.stderr.contains("torn/spritesheet.webp"), "{}", refused.stderr);

    desk.write(".codogotchi/config.json", r#"{"pet": "torn"}"#);
    let _pet = desk.launch(&["--scale", "0.75"]);
    wait_until("the bundled pet", || has_pet_at_home(&desk));
    desk.wait_for_output("torn/spritesheet.webp");
    probe::write_sheet(&folder, Codex, Codex);
    wait_for("the mended pet", || probe::find(&desk.screenshot(), 0.75));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn the_demo_tours_the_states_with_labels_and_stores_no_session() {
    let desk = Desk::new(sandbox!());
    probe::write(desk.home().join("probe"), probe::EVERY_TIER);
    let mut labelled_tiers = BTreeSet::new();
    let start_tour = |desk: &Desk| {
        desk.launch(&["demo", "--step", "400", "--pet", "./probe", "--scale", "1", "--position", "300,150"])
    };
    let mut desk = DeskWithPet::adopt(start_tour(&desk), desk);
    wait_until("a tour to end with every tier seen", || {
        if let Some(seen) = desk.sighting().filter(|_| desk.has_label()) {
            labelled_tiers.insert(seen.row.tier);
        }
        let Some(exit) = desk.pet.0.try_wait().unwrap() else { return false };
        assert!(exit.success());
        // A tour does not wait for a slow machine to load a sheet or to look.
        let has_missed_a_tier = labelled_tiers.len() < probe::EVERY_TIER.len();
        if has_missed_a_tier {
            desk.pet = start_tour(&desk);
        }
        !has_missed_a_tier
    });
    assert_eq!(Vec::from_iter(labelled_tiers), probe::EVERY_TIER);
    assert_eq!(desk.status()["sessions"], serde_json::json!([]));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn without_a_driver_it_says_what_to_install() {
    let mut desk = Desk::without_compositor(sandbox!());
    desk.set_variable("WGPU_BACKEND", "vulkan");
    desk.set_variable("VK_ICD_FILENAMES", "/nonexistent");
    let outcome = desk.run(&["run"]);
    assert_eq!(outcome.code, Some(1));
    assert!(outcome.stderr.contains("apt install libegl1"), "{}", outcome.stderr);
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn it_floats_over_a_full_screen_app_or_makes_way_until_a_session_needs_you() {
    let desk = DeskWithPet::new(&[Codex]);
    desk.set_full_screen(desk.backdrop, true);
    wait_until("the pet to leave the window manager", || desk.other_windows().is_empty());
    desk.wait_for_pet_at(START);
    desk.assert_backdrop_has_focus();
    desk.ok(&["config", "set", "hide_over_full_screen", "true"]);
    desk.wait_for_no_pet();
    desk.write_session("waiting_for_input");
    desk.wait_for_row(Codex.row(6));
    desk.write_session("idle");
    desk.wait_for_no_pet();
    desk.set_full_screen(desk.backdrop, false);
    desk.wait_for_pet_at(START);
}

#[test]
fn without_a_display_it_says_what_works() {
    let outcome = sandbox!().run(&[]);
    assert_eq!(outcome.code, Some(1));
    assert!(outcome.stderr.contains("no display") && outcome.stderr.contains("status"), "{}", outcome.stderr);
}

#[test]
fn a_wrong_option_is_a_wrong_call() {
    for arguments in [["--scale", "0"], ["--scale", "NaN"], ["--position", "12"], ["demo", "--step=0"]] {
        assert_eq!(sandbox!().run(&arguments).code, Some(2), "{arguments:?}");
    }
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_running_pet_leaves_its_tour_for_a_session_that_waits() {
    let desk = DeskWithPet::new(&[Codex]);
    desk.ok(&["demo"]);
    wait_until("the tour's label", || desk.has_label());
    wait_until("a row of the tour", || desk.wait_for_pet().row != Codex.row(0));
    desk.ok(&["emit", "waiting_for_input"]);
    desk.wait_for_row(Codex.row(6));
    desk.ok(&["emit", "idle"]);
    desk.wait_for_row(Codex.row(0));
    wait_until("the tour's label to go", || {
        assert_eq!(desk.wait_for_pet().row, Codex.row(0), "the tour goes on");
        !desk.has_label()
    });
}
