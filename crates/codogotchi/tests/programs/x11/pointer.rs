//! Clicking, holding and dragging.

use codogotchi_core::rows::Tier::{Basic, Codex};
use codogotchi_testkit::{Desk, probe, sandbox, wait_for, wait_until};

use crate::support::desk_with_pet::{DeskWithPet, START};

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn only_clear_pixels_let_a_click_through() {
    let desk = DeskWithPet::new(&[Codex]);
    let seen = desk.wait_for_pet_at(START);
    let clear = [probe::OUTSIDE, probe::HOLE, (23, 100), (168, 100), (100, 196), (76, 130)].map(|spot| seen.spot(spot));
    let solid = [probe::BODY, (24, 100), (167, 100), (100, 195), (75, 130)].map(|spot| seen.spot(spot));
    // The window manager applies the shape a moment after the window appears.
    wait_until("the input shape", || desk.is_backdrop_at(clear[0]) && desk.pet_window_at(solid[0]).is_some());

    for spot in solid {
        desk.move_pointer(spot);
        desk.press(1);
        desk.wait_for_row(Codex.row(4));
        desk.release(1);
        desk.wait_for_row(Codex.row(0));
    }
    assert_eq!(desk.backdrop_clicks(), []);
    for spot in clear {
        desk.click(spot);
        assert_eq!(wait_for("a click to pass", || desk.backdrop_clicks().pop()), spot);
    }
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn holding_jumps_until_the_release_and_moves_nothing() {
    let desk = DeskWithPet::new(&[Codex, Basic]);
    desk.write_session("testing");
    desk.wait_for_row(Basic.row(5));
    let (x, y) = desk.pick_up();
    desk.move_pointer((x + 2, y - 1));
    desk.assert_keeps_row(Codex.row(4));
    desk.release(1);
    assert_eq!(desk.wait_for_row(Basic.row(5)).origin, START);
    desk.assert_backdrop_has_focus();
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_dragged_pet_runs_under_the_pointer_and_remembers_its_place() {
    let mut desk = DeskWithPet::new(&[Codex]);
    let (x, y) = desk.pick_up();
    desk.move_pointer((x + 200, y + 40));
    desk.wait_for_pet_at((START.0 + 200, START.1 + 40));
    desk.wait_for_row(Codex.row(1));
    for step in 0..=100 {
        desk.move_pointer((x - 100 + if step % 2 == 0 { 0 } else { 300 }, y + step));
    }
    let put_down = (START.0 - 100, START.1 + 100);
    desk.wait_for_pet_at(put_down);
    desk.put_down(Codex.row(2));
    desk.move_pointer((5, 5));
    assert_eq!(desk.wait_for_row(Codex.row(0)).origin, put_down);
    desk.assert_backdrop_has_focus();

    desk.ok(&["stop"]);
    desk.wait_for_no_pet();
    desk.pet = desk.launch(&["run", "--pet", "./probe", "--scale", "1"]);
    desk.wait_for_pet_at(put_down);
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn dragging_is_exact_on_a_scaled_screen() {
    let mut desk = Desk::new(sandbox!());
    desk.set_variable("WINIT_X11_SCALE_FACTOR", "1.25");
    probe::write(desk.home().join("probe"), &[Codex]);
    let mut desk =
        DeskWithPet::adopt(desk.launch(&["--pet", "./probe", "--scale", "1", "--position", "300,150"]), desk);
    desk.scale = 1.25;
    desk.wait_for_pet_at(START);
    let (x, y) = desk.pick_up();
    desk.move_pointer((x + 333, y + 77));
    desk.wait_for_pet_at((START.0 + 333, START.1 + 77));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn the_wheel_resizes_a_pet_that_the_pointer_rests_on() {
    let mut desk = DeskWithPet::new(&[Codex]);
    let larger = desk.enlarge_with_wheel();
    desk.ok(&["stop"]);
    desk.wait_for_no_pet();
    desk.pet = desk.launch(&["run", "--pet", "./probe"]);
    desk.wait_for_pet_at(larger.origin);
}
