//! Clicking and dragging with a virtual pointer.

use codogotchi_core::rows::Tier::Codex;
use codogotchi_testkit::sway::{LEFT_BUTTON, SIZE};
use codogotchi_testkit::{probe, wait_for};

use super::scene::{HANDLE, IDLE, START, Scene};

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn only_clear_pixels_let_a_click_through() {
    for scale in [1.0, 1.5] {
        let scene = Scene::new(&[scale]);
        let seen = scene.is_at(START);
        scene.hover(seen.spot(HANDLE));
        let clear = [probe::OUTSIDE, probe::HOLE, (23, 100), (168, 100), (100, 196), (76, 130)];
        let clear = clear.map(|spot| seen.spot(spot));
        clear.into_iter().for_each(|spot| scene.click(spot, LEFT_BUTTON));
        assert_eq!(scene.backdrop_clicks(), clear);
        for solid in [probe::BODY, (24, 100), (167, 100), (100, 195), (75, 130)] {
            scene.move_pointer(seen.spot(solid));
            assert!(!scene.backdrop_has_pointer(), "{solid:?} at {scale}");
        }
    }
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn a_shaken_pet_stays_under_the_pointer_and_is_back_after_a_restart() {
    let mut scene = Scene::new(&[1.25]);
    let (x, y) = scene.grab(START);
    scene.move_pointer((x + 200, y + 40));
    scene.is_at((START.0 + 200, START.1 + 40));
    scene.shows(0, Codex.row(1));
    for step in 0..=40 {
        scene.move_pointer((x - 100 + if step % 2 == 0 { 0 } else { 300 }, y + step));
    }
    let put_down = (START.0 - 100, START.1 + 40);
    scene.is_at(put_down);
    scene.shows(0, Codex.row(2));
    scene.put_down();
    scene.move_pointer((5, 5));
    assert_eq!(scene.shows(0, IDLE).origin, put_down);

    // Nothing that served the drag is left to catch a click.
    let old_place = (START.0 + HANDLE.0 as i32, START.1 + HANDLE.1 as i32);
    scene.click(old_place, LEFT_BUTTON);
    assert_eq!(scene.backdrop_clicks(), [old_place]);
    assert_eq!(scene.backdrop_interruptions(), 0);

    scene.restart();
    scene.is_at(put_down);
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_crosses_to_an_output_of_another_scale_and_back() {
    let scene = Scene::new(&[1.0, 1.5]);
    let (x, y) = scene.grab(START);
    (1..=8).for_each(|step| scene.move_pointer((x + step * SIZE.0 / 8, y)));
    let beyond = (START.0 + SIZE.0, START.1);
    scene.is_at(beyond);
    scene.put_down();
    scene.shows(1, IDLE);
    scene.is_gone();

    let (x, y) = scene.grab(beyond);
    scene.move_pointer((x - SIZE.0 - 50, y + 10));
    scene.is_at((START.0 - 50, START.1 + 10));
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_keeps_its_shape_over_an_edge() {
    let scene = Scene::new(&[1.0]);
    let (x, y) = scene.grab(START);
    for origin in [(-20, -36), (SIZE.0 - 150, SIZE.1 - 130)] {
        scene.move_pointer((x + origin.0 - START.0, y + origin.1 - START.1));
        let (x, y) = scene.is_at(origin).spot((130, 61));
        let screen = scene.screenshot(0);
        // The chequer of single pixels is where it should be, and not smeared.
        assert_eq!([0, 1, 2].map(|step| screen[(x as u32 + step, y as u32)].0), [[0; 3], [255; 3], [0; 3]]);
    }
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn resting_on_it_shows_its_card_and_lets_the_wheel_resize_it() {
    let scene = Scene::new(&[1.0]);
    scene.hover(scene.is_at(START).spot(HANDLE));
    wait_for("the card", || scene.has_label(START).then_some(()));
    scene.move_pointer((5, 5));
    wait_for("the card to go", || (!scene.has_label(START)).then_some(()));

    scene.hover(scene.is_at(START).spot(HANDLE));
    wait_for("the card", || scene.has_label(START).then_some(()));
    scene.scroll(1);
    let grown = || probe::find(&scene.screenshot(0), 1.25).filter(|seen| seen.origin == (START.0 - 24, START.1 - 52));
    wait_for("a larger pet", grown);
}
