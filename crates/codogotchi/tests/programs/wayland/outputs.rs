//! Outputs that change, go and come back.

use codogotchi_testkit::sway::{SIZE, Sway};
use codogotchi_testkit::{sandbox, wait_until};

use super::sway_with_pet::{START, SwayWithPet, WAITING};

const HOME: (i32, i32) = (SIZE.0 - 24 - 192, SIZE.1 - 24 - 208);

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_leaves_an_output_that_goes_and_returns_with_it() {
    let sway = SwayWithPet::on(Sway::with_removable_outputs(sandbox!(), 2), &[1.0, 1.0], &["--position", "300,152"]);
    let (x, y) = sway.pick_up(START);
    sway.move_pointer((x + SIZE.0, y));
    let beyond = (START.0 + SIZE.0, START.1);
    sway.wait_for_pet_at(beyond);
    sway.put_down(1);
    wait_until("the place to be saved", || sway.data().join("place.json").exists());

    sway.unplug(1);
    sway.wait_for_pet_at(HOME);
    sway.plug();
    sway.wait_for_pet_at(beyond);
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_outlives_the_last_output() {
    let sway = SwayWithPet::on(Sway::with_removable_outputs(sandbox!(), 1), &[1.0], &[]);
    sway.wait_for_pet_at(HOME);
    sway.unplug(0);
    sway.plug();
    let (x, y) = sway.pick_up(HOME);
    sway.move_pointer((x - 200, y - 100));
    sway.wait_for_pet_at((HOME.0 - 200, HOME.1 - 100));
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_follows_a_change_of_scale() {
    let mut sway = SwayWithPet::new(&[1.0]);
    sway.send_command(&format!("output {} mode {}x{} scale 2", sway.output_name(0), 2 * SIZE.0, 2 * SIZE.1));
    sway.scales = vec![2.0];
    sway.wait_for_pet_at(START);
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_ends_with_the_compositor() {
    let mut sway = SwayWithPet::new(&[1.0]);
    sway.crash();
    assert_eq!(sway.pet.wait_for_exit().code(), Some(1));
    sway.wait_for_output("the compositor is gone");
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn screens_that_are_off_do_not_hold_it_up() {
    let mut sway = SwayWithPet::on(Sway::with_removable_outputs(sandbox!(), 1), &[1.0], &[]);
    sway.wait_for_pet_at(HOME);
    sway.set_screens_on(false);
    sway.send_event("PermissionRequest");
    sway.set_screens_on(true);
    sway.wait_for_row(0, WAITING);

    sway.set_screens_on(false);
    for event in ["UserPromptSubmit", "PermissionRequest", "Stop", "SessionEnd"].repeat(3) {
        sway.send_event(event);
    }
    sway.ok(&["stop"]);
    assert!(sway.pet.wait_for_exit().success());
}
