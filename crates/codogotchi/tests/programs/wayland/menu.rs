//! The right-click menu.

use codogotchi_testkit::sway::{LEFT_BUTTON, RIGHT_BUTTON};
use codogotchi_testkit::wait_for;

use super::scene::{HANDLE, START, Scene};

/// The middle of the last row of a dark panel that is taller than any card.
fn last_row(scene: &Scene) -> Option<(i32, i32)> {
    let screen = scene.screenshot(0);
    let is_dark = |x, y| matches!(screen[(x, y)].0, [20..50, 20..50, 30..65]);
    let is_tall = |&x: &u32| (0..screen.height()).filter(|&y| is_dark(x, y)).count() > 240;
    let x = (0..screen.width()).find(is_tall)? + 60;
    Some((x as i32, (0..screen.height()).rfind(|&y| is_dark(x, y))? as i32 - 16))
}

fn open(scene: &Scene) -> (i32, i32) {
    let spot = (START.0 + HANDLE.0 as i32, START.1 + HANDLE.1 as i32);
    scene.hover(spot);
    scene.click(spot, RIGHT_BUTTON);
    let row = wait_for("the menu", || last_row(scene));
    // While it is open, the pointer is ours everywhere.
    scene.hover((20, 20));
    row
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn a_click_elsewhere_closes_it_and_one_on_its_last_row_quits() {
    let mut scene = Scene::new(&[1.0]);
    open(&scene);
    scene.click((20, 20), LEFT_BUTTON);
    wait_for("the menu to close", || last_row(&scene).is_none().then_some(()));
    assert_eq!(scene.backdrop_clicks(), []);
    wait_for("the pointer to be free", || {
        scene.click((30, 30), LEFT_BUTTON);
        scene.backdrop_clicks().pop()
    });

    scene.click(open(&scene), LEFT_BUTTON);
    assert!(wait_for("the pet to quit", || scene.pet.0.try_wait().unwrap()).success());
    assert_eq!(scene.backdrop_interruptions(), 0);
}
