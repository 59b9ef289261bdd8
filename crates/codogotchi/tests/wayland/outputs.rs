//! Outputs that change, go and come back.

use codogotchi_testkit::sway::{SIZE, Sway, output_name};
use codogotchi_testkit::{sandbox, wait_for};

use crate::scene::{START, Scene};

const HOME: (i32, i32) = (SIZE.0 - 24 - 192, SIZE.1 - 24 - 208);

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_leaves_an_output_that_goes_and_returns_with_it() {
    let scene = Scene::new(&[1.0, 1.0]);
    let (x, y) = scene.grab(START);
    scene.move_pointer((x + SIZE.0, y));
    let beyond = (START.0 + SIZE.0, START.1);
    scene.is_at(beyond);
    scene.put_down();
    wait_for("the place to be saved", || scene.data().join("place.json").exists().then_some(()));

    scene.order(&format!("output {} disable", output_name(1)));
    scene.is_at(HOME);
    scene.order(&format!("output {} enable", output_name(1)));
    scene.is_at(beyond);
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_outlives_the_last_output() {
    let scene = Scene::on(Sway::new(sandbox!(), &[1.0]), &[1.0], &[]);
    scene.is_at(HOME);
    scene.order(&format!("output {} disable", output_name(0)));
    scene.order(&format!("output {} enable", output_name(0)));
    let (x, y) = scene.grab(HOME);
    scene.move_pointer((x - 200, y - 100));
    scene.is_at((HOME.0 - 200, HOME.1 - 100));
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_follows_a_change_of_scale() {
    let mut scene = Scene::new(&[1.0]);
    scene.order(&format!("output {} mode {}x{} scale 2", output_name(0), 2 * SIZE.0, 2 * SIZE.1));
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
