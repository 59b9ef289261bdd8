//! Clicking and dragging with a virtual pointer.

use codogotchi_core::rows::Tier::Codex;
use codogotchi_testkit::sway::{LEFT_BUTTON, SIZE};
use codogotchi_testkit::{probe, wait_for, wait_until};

use super::sway_with_pet::{GRAB_SPOT, IDLE, START, SwayWithPet};

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn only_clear_pixels_let_a_click_through() {
    for scale in [1.0, 1.5] {
        let sway = SwayWithPet::new(&[scale]);
        let seen = sway.wait_for_pet_at(START);
        sway.hover(seen.spot(GRAB_SPOT));
        let clear = [probe::OUTSIDE, probe::HOLE, (23, 100), (168, 100), (100, 196), (76, 130)];
        let clear = clear.map(|spot| seen.spot(spot));
        for spot in clear {
            sway.click(spot, LEFT_BUTTON);
        }
        assert_eq!(sway.backdrop_clicks(), clear);
        for solid in [probe::BODY, (24, 100), (167, 100), (100, 195), (75, 130)] {
            sway.move_pointer(seen.spot(solid));
            assert!(!sway.backdrop_has_pointer(), "{solid:?} at {scale}");
        }
    }
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn a_shaken_pet_stays_under_the_pointer_and_is_back_after_a_restart() {
    let mut sway = SwayWithPet::new(&[1.25]);
    let (x, y) = sway.pick_up(START);
    sway.move_pointer((x + 200, y + 40));
    sway.wait_for_pet_at((START.0 + 200, START.1 + 40));
    sway.wait_for_row(0, Codex.row(1));
    for step in 0..=40 {
        sway.move_pointer((x - 100 + if step % 2 == 0 { 0 } else { 300 }, y + step));
    }
    let put_down = (START.0 - 100, START.1 + 40);
    sway.wait_for_pet_at(put_down);
    sway.wait_for_row(0, Codex.row(2));
    sway.put_down(0);
    sway.move_pointer((5, 5));
    assert_eq!(sway.wait_for_row(0, IDLE).origin, put_down);

    // Nothing that served the drag is left to catch a click.
    let old_place = (START.0 + GRAB_SPOT.0 as i32, START.1 + GRAB_SPOT.1 as i32);
    sway.hover_over_backdrop(old_place);
    sway.click(old_place, LEFT_BUTTON);
    assert_eq!(sway.backdrop_clicks(), [old_place]);
    assert_eq!(sway.backdrop_interruptions(), 0);

    sway.restart();
    sway.wait_for_pet_at(put_down);
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_crosses_to_an_output_of_another_scale_and_back() {
    let sway = SwayWithPet::new(&[1.0, 1.5]);
    let (x, y) = sway.pick_up(START);
    for step in 1..=8 {
        sway.move_pointer((x + step * SIZE.0 / 8, y));
    }
    let beyond = (START.0 + SIZE.0, START.1);
    sway.wait_for_pet_at(beyond);
    sway.put_down(1);
    sway.wait_for_row(1, IDLE);
    sway.wait_for_no_pet();

    let (x, y) = sway.pick_up(beyond);
    sway.move_pointer((x - SIZE.0 - 50, y + 10));
    sway.wait_for_pet_at((START.0 - 50, START.1 + 10));
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_keeps_its_shape_over_an_edge() {
    let sway = SwayWithPet::new(&[1.0]);
    let (x, y) = sway.pick_up(START);
    for origin in [(-20, -36), (SIZE.0 - 150, SIZE.1 - 130)] {
        sway.move_pointer((x + origin.0 - START.0, y + origin.1 - START.1));
        let (x, y) = sway.wait_for_pet_at(origin).spot((130, 61));
        wait_until("the chequer of single pixels, in its place and not smeared", || {
            let screen = sway.screenshot(0);
            [0, 1, 2].map(|step| screen[(x as u32 + step, y as u32)].0) == [[0; 3], [255; 3], [0; 3]]
        });
    }
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn resting_on_it_shows_its_card_and_lets_the_wheel_resize_it() {
    let sway = SwayWithPet::new(&[1.0]);
    sway.hover(sway.wait_for_pet_at(START).spot(GRAB_SPOT));
    wait_until("the card", || sway.has_label(START));
    sway.move_pointer((5, 5));
    wait_until("the card to go", || !sway.has_label(START));

    sway.hover(sway.wait_for_pet_at(START).spot(GRAB_SPOT));
    wait_until("the card", || sway.has_label(START));
    sway.scroll(5);
    // A quarter of the way to the pointer is added on its left and above it.
    let grown = || probe::find(&sway.screenshot(0), 1.25).filter(|seen| seen.origin == (START.0 - 35, START.1 - 28));
    wait_for("a larger pet", grown);
}
