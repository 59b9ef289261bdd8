//! The window through a lost device, a kill and a suspension.

use std::fs;
use std::process::Stdio;

use codogotchi_core::rows::Tier::{Basic, Codex, Soa};
use codogotchi_store::{Home, Request};
use codogotchi_testkit::{Running, probe, wait_for};

use super::scene::{START, Scene};

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_lost_device_is_replaced_and_the_pet_can_still_be_dragged() {
    let scene = Scene::new(&[Codex, Basic]);
    scene.activity("waiting_for_input");
    scene.shows(Basic.row(7));
    let before = scene.other_windows();
    codogotchi_store::send(&Home::at(scene.data()), Request::LoseDevice).unwrap();
    wait_for("new windows", || scene.other_windows().into_iter().find(|window| !before.contains(window)));
    assert!(scene.output().contains("starting the renderer again"), "{}", scene.output());
    assert_eq!(scene.shows(Basic.row(7)).origin, START);
    wait_for("the mark", || scene.has_label().then_some(()));
    let (x, y) = scene.grab();
    scene.move_pointer((x + 50, y));
    scene.is_at((START.0 + 50, START.1));
}

#[test]
#[ignore = "needs Xvfb, a graphics driver and strace: cargo xtask test"]
fn killed_in_any_write_it_comes_back_in_its_place_with_its_alert() {
    let scene = Scene::new(&[Codex]);
    scene.activity("waiting_for_input");
    let (x, y) = scene.grab();
    let saved = (START.0 + 80, START.1);
    scene.move_pointer((x + 80, y));
    scene.is_at(saved);
    scene.release(1);
    scene.shows(Codex.row(6));
    scene.ok(&["stop"]);
    scene.is_gone();

    // Each launch is killed one write later, until one lives to save the place that reset-position gives it.
    let file = scene.data().join("place.json");
    let before = fs::read(&file).unwrap();
    let survivor = (1..20).find(|write| {
        let mut strace = scene.command("strace");
        strace.args(["-D", "-o", "/dev/null", "-e", &format!("inject=/^rename:signal=KILL:when={write}")]);
        strace.arg(scene.codogotchi().get_program()).args(["--pet", "./probe", "--scale", "1"]);
        let mut pet = Running(strace.stderr(Stdio::null()).spawn().unwrap());
        let mut is_killed = || pet.0.try_wait().unwrap().is_some_and(|status| status.code().is_none());
        if let Some(seen) =
            wait_for("the pet or its end", || if is_killed() { Some(None) } else { scene.sighting().map(Some) })
        {
            assert_eq!((seen.origin, seen.row), (saved, Codex.row(6)));
            scene.run(&["reset-position"]);
        }
        let has_saved = || fs::read(&file).unwrap() != before;
        if wait_for("a kill or a save", || if is_killed() { Some(true) } else { has_saved().then_some(false) }) {
            assert!(!has_saved(), "killed at write {write}");
            scene.is_gone();
        }
        has_saved()
    });
    assert!(survivor > Some(1), "{survivor:?}");
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn after_a_suspension_it_shows_what_happened_meanwhile() {
    let scene = Scene::new(probe::EVERY_TIER);
    let signal = |name| {
        let script = format!("kill -{name} {}", scene.pet.0.id());
        assert!(scene.command("sh").args(["-c", &script]).status().unwrap().success());
    };
    scene.gate("advance", 600);
    scene.shows(Soa.row(7));
    signal("STOP");
    scene.gate("red_tdd", 1);
    scene.activity("errored");
    wait_for("the gate to expire", || scene.status()["gate"].is_null().then_some(()));
    signal("CONT");
    scene.shows(Basic.row(6));
}
