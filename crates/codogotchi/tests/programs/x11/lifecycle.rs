//! Starting, starting again and stopping.

use std::collections::BTreeSet;
use std::fs;

use codogotchi_core::rows::Tier::Codex;
use codogotchi_testkit::{BACKDROP, Desk, probe, sandbox, wait_for};

use super::scene::{START, Scene};

/// Whether something stands in the bottom right corner, where a first launch puts the pet.
fn has_pet_at_home(desk: &Desk) -> Option<()> {
    let screen = desk.screenshot();
    (screen[(screen.width() - 24 - 72, screen.height() - 24 - 50)].0 != BACKDROP).then_some(())
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn an_empty_home_gets_the_bundled_pet_and_advice() {
    let desk = Desk::new(sandbox!());
    let mut pet = desk.launch(&[]);
    wait_for("the pet", || has_pet_at_home(&desk));
    assert!(desk.output().contains("hooks install"), "{}", desk.output());
    assert_eq!(desk.status()["running"], true);
    desk.ok(&["stop"]);
    assert!(pet.0.wait().unwrap().success());
    assert_eq!(desk.status()["running"], false);
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_second_launch_shows_the_first_pet() {
    let scene = Scene::new(&[Codex]);
    scene.ok(&["hide"]);
    scene.is_gone();
    assert!(scene.ok(&["run"]).contains("already running"));
    scene.is_at(START);
    assert_eq!(scene.other_windows().len(), 1);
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
    wait_for("the bundled pet", || has_pet_at_home(&desk));
    assert!(desk.output().contains("torn/spritesheet.webp"), "{}", desk.output());
    probe::write_sheet(&folder, Codex, Codex);
    wait_for("the mended pet", || probe::find(&desk.screenshot(), 0.75));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn the_demo_tours_the_states_with_labels_and_stores_no_session() {
    let desk = Desk::new(sandbox!());
    let folder = probe::write(desk.home().join("probe"), probe::EVERY_TIER);
    let pet = desk.launch(&["demo", "--step", "400", "--pet", "./probe", "--scale", "1", "--position", "300,150"]);
    let mut scene = Scene { pet, folder, scale: 1.0, desk };
    let mut labelled_tiers = BTreeSet::new();
    let exit = wait_for("the tour to end", || {
        labelled_tiers.extend(scene.sighting().filter(|_| scene.has_label()).map(|seen| seen.row.tier));
        scene.pet.0.try_wait().unwrap()
    });
    assert!(exit.success());
    assert_eq!(Vec::from_iter(labelled_tiers), probe::EVERY_TIER);
    assert_eq!(scene.status()["sessions"], serde_json::json!([]));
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
    let scene = Scene::new(&[Codex]);
    scene.set_full_screen(scene.backdrop, true);
    wait_for("the pet to leave the window manager", || scene.other_windows().is_empty().then_some(()));
    scene.is_at(START);
    assert_eq!(scene.focus(), scene.backdrop);
    scene.ok(&["config", "set", "hide_over_full_screen", "true"]);
    scene.is_gone();
    scene.activity("waiting_for_input");
    scene.shows(Codex.row(6));
    scene.activity("idle");
    scene.is_gone();
    scene.set_full_screen(scene.backdrop, false);
    scene.is_at(START);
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
    let scene = Scene::new(&[Codex]);
    scene.ok(&["demo"]);
    scene.shows(Codex.row(3));
    scene.ok(&["emit", "waiting_for_input"]);
    scene.shows(Codex.row(6));
    scene.ok(&["emit", "idle"]);
    scene.shows(Codex.row(0));
    wait_for("the tour's label to go", || (!scene.has_label()).then_some(()));
}
