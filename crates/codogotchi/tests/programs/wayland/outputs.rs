//! Outputs that change, go and come back.

use codogotchi_testkit::sway::{SIZE, Sway};
use codogotchi_testkit::{sandbox, wait_for};

use super::scene::{START, Scene, WAITING};

const HOME: (i32, i32) = (SIZE.0 - 24 - 192, SIZE.1 - 24 - 208);

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_leaves_an_output_that_goes_and_returns_with_it() {
    let scene = Scene::on(Sway::with_plugs(sandbox!(), 2), &[1.0, 1.0], &["--position", "300,152"]);
    let (x, y) = scene.grab(START);
    scene.move_pointer((x + SIZE.0, y));
    let beyond = (START.0 + SIZE.0, START.1);
    scene.is_at(beyond);
    scene.put_down();
    wait_for("the place to be saved", || scene.data().join("place.json").exists().then_some(()));

    scene.unplug(1);
    scene.is_at(HOME);
    scene.plug();
    scene.is_at(beyond);
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_outlives_the_last_output() {
    let scene = Scene::on(Sway::with_plugs(sandbox!(), 1), &[1.0], &[]);
    scene.is_at(HOME);
    scene.unplug(0);
    scene.plug();
    let (x, y) = scene.grab(HOME);
    scene.move_pointer((x - 200, y - 100));
    scene.is_at((HOME.0 - 200, HOME.1 - 100));
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_follows_a_change_of_scale() {
    let mut scene = Scene::new(&[1.0]);
    scene.order(&format!("output {} mode {}x{} scale 2", scene.output_name(0), 2 * SIZE.0, 2 * SIZE.1));
    scene.scales = vec![2.0];
    scene.is_at(START);
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_ends_with_the_compositor() {
    let mut scene = Scene::new(&[1.0]);
    scene.sway.crash();
    assert_eq!(wait_for("the pet to end", || scene.pet.0.try_wait().unwrap()).code(), Some(1));
    assert!(scene.output().contains("the compositor is gone"), "{}", scene.output());
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn screens_that_are_off_do_not_hold_it_up() {
    let mut scene = Scene::on(Sway::with_plugs(sandbox!(), 1), &[1.0], &[]);
    scene.is_at(HOME);
    scene.set_screens_on(false);
    scene.hook_event("PermissionRequest");
    scene.set_screens_on(true);
    scene.shows(0, WAITING);

    scene.set_screens_on(false);
    for event in ["UserPromptSubmit", "PermissionRequest", "Stop", "SessionEnd"].repeat(3) {
        scene.hook_event(event);
    }
    scene.ok(&["stop"]);
    assert!(wait_for("the pet to end", || scene.pet.0.try_wait().unwrap()).success());
}
