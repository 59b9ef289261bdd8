//! Gaze, throws, reactions, sleep and reduced motion in the real window.

use std::thread::sleep;
use std::time::Duration;

use codogotchi_core::rows::Tier::{Basic, Codex};
use codogotchi_testkit::{FrameCounter, probe, wait_for, wait_until};

use crate::support::desk_with_pet::{DeskWithPet, IDLE, START};

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn an_idle_pet_looks_at_the_pointer_until_it_rests() {
    let desk = DeskWithPet::new(&[Codex]);
    probe::add_looks(&desk.probe_folder());
    let (x, y) = desk.wait_for_pet_at(START).spot((96, 104));
    for ((across, down), row, column) in [((0, -130), 9, 0), ((300, 0), 9, 4), ((0, 200), 10, 0), ((-150, -150), 10, 6)]
    {
        let mut tremor = 0;
        wait_for("a look cell", || {
            tremor ^= 1;
            desk.move_pointer((x + across + tremor, y + down));
            desk.sighting().filter(|seen| (seen.row, seen.column) == (Codex.row(row), column))
        });
    }
    desk.wait_for_row(Codex.row(0));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_flung_pet_lands_on_the_floor_and_is_there_after_a_restart() {
    let mut desk = DeskWithPet::new(&[Codex]);
    let floor = desk.screenshot().height() as i32 - 208;
    // A busy machine can stretch a fling into a gentle drag, which is then tried again the other way.
    wait_until("a throw", || {
        desk.wait_for_window_manager();
        desk.assert_keeps_row(IDLE);
        let (x, y) = desk.pick_up();
        let step = if x < 500 { 25 } else { -25 };
        for number in 1..=8 {
            // This is the speed of the throw.
            sleep(Duration::from_millis(8));
            desk.move_pointer((x + number * step, y));
        }
        desk.release(1);
        desk.wait_for_row(IDLE).origin.1 != START.1
    });
    // The window can reach its place later than the pet does.
    desk.wait_for_window_manager();
    let landed = desk.assert_keeps_row(IDLE).origin;
    assert_eq!(landed.1, floor);
    desk.ok(&["stop"]);
    desk.wait_for_no_pet();
    desk.pet = desk.launch(&["--pet", "./probe", "--scale", "1"]);
    desk.wait_for_pet_at(landed);
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_click_gets_a_reaction() {
    let desk = DeskWithPet::new(&[Codex]);
    let spot = desk.hover_over_pet();
    wait_for("a wave", || {
        desk.click(spot);
        (0..10).find_map(|_| desk.sighting().filter(|seen| seen.row == Codex.row(3)))
    });
    assert_eq!(desk.wait_for_row(Codex.row(0)).origin, START);
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_sleeper_draws_nothing_and_work_wakes_it() {
    let desk = DeskWithPet::new(&[Codex, Basic]);
    // The counter sees the frames of a pet that is awake.
    desk.write_session("thinking");
    desk.wait_for_row(Basic.row(2));
    let counter = FrameCounter::start(&desk, desk.pet_window());
    desk.assert_keeps_row(Basic.row(2));
    assert!(counter.take() >= 2);

    desk.ok(&["config", "set", "idle_sleep_seconds", "0.1"]);
    desk.write_session("idle");
    let report = || std::fs::read_to_string(desk.data().join("window.json")).unwrap_or_default();
    wait_until("sleep", || report().contains("asleep"));
    desk.assert_stops_drawing();

    desk.write_session("thinking");
    desk.wait_for_row(Basic.row(2));
    desk.assert_keeps_row(Basic.row(2));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn reduced_motion_shows_a_still_of_each_state() {
    let desk = DeskWithPet::new(&[Codex, Basic]);
    desk.ok(&["config", "set", "motion", "reduced"]);
    for (activity, row) in [("testing", 5), ("waiting_for_input", 7)] {
        desk.write_session(activity);
        desk.wait_for_row(Basic.row(row));
        desk.assert_stops_drawing();
    }
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_pointer_elsewhere_does_not_wake_a_pet_that_is_not_watching() {
    let desk = DeskWithPet::new(&[Codex]);
    desk.ok(&["config", "set", "motion", "reduced"]);
    desk.assert_stops_drawing();
    // A thread that was woken is no longer asleep, even if it has not yet had the processor.
    let resting_main_thread = || desk.pet.threads().into_iter().next().filter(|thread| thread.is_asleep);
    wait_until("a hundred moves with no wake-up", || {
        let before = resting_main_thread();
        for step in 0..100 {
            desk.move_pointer((800 + step, 500));
        }
        let is_any_awake = desk.pet.threads().iter().any(|thread| !thread.is_asleep);
        before.is_some() && !is_any_awake && resting_main_thread() == before
    });
}
