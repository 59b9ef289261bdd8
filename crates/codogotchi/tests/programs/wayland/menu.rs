//! The right-click menu.

use codogotchi_testkit::sway::{LEFT_BUTTON, RIGHT_BUTTON, Sway};
use codogotchi_testkit::{BACKDROP, sandbox, wait_for, wait_until};

use super::sway_with_pet::{GRAB_SPOT, START, SwayWithPet};

/// The middle of the last row of a dark panel that is taller than any card.
fn last_row(sway: &SwayWithPet) -> Option<(i32, i32)> {
    let screen = sway.screenshot(0);
    let is_dark = |x, y| matches!(screen[(x, y)].0, [20..50, 20..50, 30..65]);
    let is_tall = |&x: &u32| (0..screen.height()).filter(|&y| is_dark(x, y)).count() > 240;
    let x = (0..screen.width()).find(is_tall)? + 60;
    Some((x as i32, (0..screen.height()).rfind(|&y| is_dark(x, y))? as i32 - 16))
}

fn open(sway: &SwayWithPet) -> (i32, i32) {
    let spot = (START.0 + GRAB_SPOT.0 as i32, START.1 + GRAB_SPOT.1 as i32);
    sway.hover(spot);
    sway.click(spot, RIGHT_BUTTON);
    let row = wait_for("the menu", || last_row(sway));
    // While it is open, the pointer is ours everywhere.
    sway.hover((20, 20));
    row
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn a_click_elsewhere_closes_it_and_one_on_its_last_row_quits() {
    let mut sway = SwayWithPet::new(&[1.0]);
    open(&sway);
    sway.click((20, 20), LEFT_BUTTON);
    // This keeps the pointer moving, so the menu does not close by itself for being left alone.
    sway.hover_over_backdrop((30, 30));
    wait_until("the menu to close", || last_row(&sway).is_none());
    assert_eq!(sway.backdrop_clicks(), []);
    sway.click((30, 30), LEFT_BUTTON);
    assert_eq!(sway.backdrop_clicks(), [(30, 30)]);

    sway.click(open(&sway), LEFT_BUTTON);
    assert!(sway.pet.wait_for_exit().success());
    assert_eq!(sway.backdrop_interruptions(), 0);
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn esc_closes_it_and_the_app_gets_the_keyboard_back() {
    let sway = Sway::new(sandbox!(), &[1.0]);
    sway.plug_keyboard();
    let sway = SwayWithPet::on(sway, &[1.0], &["--position", "300,152"]);
    sway.wait_for_pet_at(START);
    open(&sway);
    wait_until("the menu to take the keyboard", || !sway.backdrop_is_active());
    sway.tap_escape();
    wait_until("the menu to close", || {
        // Otherwise it would close by itself, for being left alone.
        let (x, y) = last_row(&sway).unwrap_or((20, 20));
        sway.move_pointer((x + 1, y));
        sway.move_pointer((x, y));
        last_row(&sway).is_none()
    });
    wait_until("the app to have the keyboard", || sway.backdrop_is_active());
    assert_eq!(sway.backdrop_interruptions(), 1);
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_turns_its_pages() {
    let sway = SwayWithPet::on(Sway::new(sandbox!(), &[1.0]), &[1.0], &["--position", "300,0"]);
    // Whether the menu reaches a height that every page here does, and one that only the first does.
    let wait_until_it_covers = |expected: [bool; 2]| {
        wait_until(&format!("the menu to cover {expected:?}"), || {
            let screen = sway.screenshot(0);
            [200, 300].map(|y| screen[(690, y)].0 != BACKDROP) == expected
        });
    };
    let spot = sway.wait_for_pet_at((300, 0)).spot(GRAB_SPOT);
    sway.hover(spot);
    sway.click(spot, RIGHT_BUTTON);
    wait_until_it_covers([true, true]);

    let (sizes, half_size) = ((560, 45), (560, 54));
    sway.hover(sizes);
    sway.click(sizes, LEFT_BUTTON);
    wait_until_it_covers([true, false]);
    sway.click(half_size, LEFT_BUTTON);
    wait_until_it_covers([false, false]);
    wait_until("the size to be saved", || sway.ok(&["config", "get", "scale"]) == "0.5\n");
    assert_eq!(sway.backdrop_interruptions(), 0);
}
