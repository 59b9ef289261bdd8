//! The window through a lost device, a kill and a suspension.

use std::fs;

use codogotchi_core::rows::Tier::{Basic, Codex, Soa};
use codogotchi_testkit::{Running, probe, wait_until};

use crate::support::desk_with_pet::{DeskWithPet, START};

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_lost_device_is_replaced_and_the_pet_can_still_be_dragged() {
    let desk = DeskWithPet::new(&[Codex, Basic]);
    desk.write_session("waiting_for_input");
    desk.wait_for_row(Basic.row(7));
    wait_until("the mark", || desk.has_label());
    desk.lose_device();
    // A picture that changes is not one that the compositor still shows of the old window.
    let first = desk.wait_for_row(Basic.row(7));
    wait_until("another frame", || desk.wait_for_row(Basic.row(7)).column != first.column);
    desk.wait_for_pet_at(START);
    wait_until("the mark", || desk.has_label());
    let (x, y) = desk.pick_up();
    desk.move_pointer((x + 50, y));
    desk.wait_for_pet_at((START.0 + 50, START.1));
}

/// Launches the pet so that it is killed as one of its threads renames a file for the nth time.
fn launch_to_be_killed(desk: &DeskWithPet, nth: usize) -> Running {
    let mut strace = desk.command("strace");
    // The driver's cache is not ours to write.
    strace.env("MESA_SHADER_CACHE_DISABLE", "true");
    strace.args(["-D", "-f", "-o", "/dev/null", "-e", "trace=/^rename"]);
    strace.args(["-e", &format!("inject=/^rename:signal=KILL:when={nth}")]);
    desk.start(strace.arg(desk.codogotchi().get_program()).args(["--pet", "./probe", "--scale", "1"]))
}

fn is_killed(pet: &mut Running) -> bool {
    pet.0.try_wait().unwrap().is_some_and(|status| status.code().is_none())
}

#[test]
#[ignore = "needs Xvfb, a graphics driver and strace: cargo xtask test"]
fn killed_in_any_write_it_comes_back_in_its_place_with_its_alert() {
    let desk = DeskWithPet::new(&[Codex]);
    desk.write_session("waiting_for_input");
    desk.wait_for_row(Codex.row(6));
    let (x, y) = desk.pick_up();
    let saved = (START.0 + 80, START.1);
    desk.move_pointer((x + 80, y));
    desk.wait_for_pet_at(saved);
    desk.put_down(Codex.row(1));
    desk.wait_for_row(Codex.row(6));
    desk.ok(&["stop"]);
    desk.wait_for_no_pet();

    let file = desk.data().join("place.json");
    let before = fs::read(&file).unwrap();
    // Each launch is killed one write later, until one lives to save the place that reset-position gives it.
    let has_saved = || fs::read(&file).unwrap() != before;
    let survivor = (1..20).find(|&nth| {
        let mut pet = launch_to_be_killed(&desk, nth);
        let is_back = || desk.sighting().is_some_and(|seen| seen.origin == saved && seen.row == Codex.row(6));
        wait_until("the pet as it was, or its end", || is_killed(&mut pet) || is_back());
        desk.run(&["reset-position"]);
        wait_until("a kill or a save", || is_killed(&mut pet) || has_saved());
        drop(pet);
        desk.wait_for_no_pet();
        has_saved()
    });
    assert!(survivor > Some(1), "{survivor:?}");
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn after_a_suspension_it_shows_what_happened_meanwhile() {
    let desk = DeskWithPet::new(probe::EVERY_TIER);
    desk.write_gate("advance", 600);
    desk.wait_for_row(Soa.row(7));
    desk.pet.suspend();
    desk.write_gate("red_tdd", 1);
    desk.write_session("errored");
    wait_until("the gate to expire", || desk.status()["gate"].is_null());
    desk.pet.resume();
    desk.wait_for_row(Basic.row(6));
}
