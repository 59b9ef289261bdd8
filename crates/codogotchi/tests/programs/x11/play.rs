//! Gaze, throws, reactions, sleep and reduced motion in the real window.

use std::thread::sleep;
use std::time::Duration;

use codogotchi_core::rows::Tier::{Basic, Codex};
use codogotchi_testkit::{probe, wait_for};

use super::scene::{START, Scene};

/// Fails if the picture changes over more than one idle frame's time.
#[track_caller]
fn is_still(scene: &Scene) {
    let first = scene.sighting();
    for _ in 0..12 {
        sleep(Duration::from_millis(60));
        assert_eq!(scene.sighting(), first);
    }
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn an_idle_pet_looks_at_the_pointer_until_it_rests() {
    let scene = Scene::new(&[Codex]);
    probe::add_looks(&scene.folder);
    let (x, y) = scene.is_at(START).spot((96, 104));
    for ((across, down), row, column) in [((0, -130), 9, 0), ((300, 0), 9, 4), ((0, 200), 10, 0), ((-150, -150), 10, 6)]
    {
        let mut tremor = 0;
        wait_for("a look cell", || {
            tremor ^= 1;
            scene.move_pointer((x + across + tremor, y + down));
            scene.sighting().filter(|seen| (seen.row, seen.column) == (Codex.row(row), column))
        });
    }
    scene.shows(Codex.row(0));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_flung_pet_lands_on_the_floor_and_is_there_after_a_restart() {
    let mut scene = Scene::new(&[Codex]);
    let floor = scene.screenshot().height() as i32 - 208;
    // A busy machine can stretch a fling into a gentle drag, which is then tried again the other way.
    let landed = wait_for("a throw", || {
        let (x, y) = scene.grab();
        let step = if x < 500 { 25 } else { -25 };
        for number in 1..=8 {
            sleep(Duration::from_millis(8));
            scene.move_pointer((x + number * step, y));
        }
        scene.release(1);
        Some(scene.shows(Codex.row(0)).origin).filter(|origin| origin.1 != START.1)
    });
    assert_eq!(landed.1, floor);
    scene.ok(&["stop"]);
    scene.is_gone();
    scene.pet = scene.launch(&["--pet", "./probe", "--scale", "1"]);
    scene.is_at(landed);
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_click_gets_a_reaction() {
    let scene = Scene::new(&[Codex]);
    let spot = scene.is_at(START).spot(probe::BODY);
    wait_for("a wave", || {
        scene.click(spot);
        (0..10).find_map(|_| scene.sighting().filter(|seen| seen.row == Codex.row(3)))
    });
    assert_eq!(scene.shows(Codex.row(0)).origin, START);
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_sleeper_draws_nothing_and_work_wakes_it() {
    let scene = Scene::new(&[Codex, Basic]);
    scene.ok(&["config", "set", "idle_sleep_seconds", "0.1"]);
    let report = || std::fs::read_to_string(scene.data().join("window.json")).unwrap_or_default();
    wait_for("sleep", || report().contains("asleep").then_some(()));
    sleep(Duration::from_millis(300));
    is_still(&scene);
    scene.activity("thinking");
    let first = scene.shows(Basic.row(2));
    wait_for("another frame", || scene.sighting().filter(|seen| seen.column != first.column));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn reduced_motion_shows_a_still_of_each_state() {
    let scene = Scene::new(&[Codex, Basic]);
    scene.ok(&["config", "set", "motion", "reduced"]);
    for (activity, row) in [("testing", 5), ("waiting_for_input", 7)] {
        scene.activity(activity);
        scene.shows(Basic.row(row));
        is_still(&scene);
    }
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_pointer_elsewhere_does_not_wake_a_pet_that_is_not_watching() {
    let scene = Scene::new(&[Codex]);
    scene.ok(&["config", "set", "motion", "reduced"]);
    let wake_ups = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", scene.pet.0.id())).unwrap();
        status.lines().find_map(|line| line.strip_prefix("voluntary_ctxt_switches:")).unwrap().trim().to_owned()
    };
    wait_for("a hundred moves with no wake-up", || {
        let before = wake_ups();
        for step in 0..100 {
            scene.move_pointer((800 + step, 500));
            sleep(Duration::from_millis(2));
        }
        (wake_ups() == before).then_some(())
    });
}
