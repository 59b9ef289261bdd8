//! Clicking, holding and dragging.

use codogotchi_core::rows::Tier::{Basic, Codex};
use codogotchi_testkit::{Desk, probe, sandbox, wait_for};

use super::scene::{START, Scene};

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn only_clear_pixels_let_a_click_through() {
    let scene = Scene::new(&[Codex]);
    let seen = scene.is_at(START);
    let clear = [probe::OUTSIDE, probe::HOLE, (23, 100), (168, 100), (100, 196), (76, 130)].map(|spot| seen.spot(spot));
    let solid = [probe::BODY, (24, 100), (167, 100), (100, 195), (75, 130)].map(|spot| seen.spot(spot));
    let click = |spot| scene.click(spot);
    // The window manager applies the shape a moment after the window appears.
    wait_for("the input shape", || {
        click(seen.spot((5, 5)));
        scene.backdrop_clicks().pop()
    });

    for spot in solid {
        scene.move_pointer(spot);
        scene.press(1);
        scene.shows(Codex.row(4));
        scene.release(1);
        scene.shows(Codex.row(0));
    }
    assert!(scene.backdrop_clicks().iter().all(|spot| !solid.contains(spot)));
    for spot in clear {
        click(spot);
        assert_eq!(wait_for("a click to pass", || scene.backdrop_clicks().pop()), spot);
    }
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn holding_jumps_until_the_release_and_moves_nothing() {
    let scene = Scene::new(&[Codex, Basic]);
    scene.activity("testing");
    scene.shows(Basic.row(5));
    let (x, y) = scene.grab();
    scene.move_pointer((x + 2, y - 1));
    scene.keeps(Codex.row(4));
    scene.release(1);
    assert_eq!(scene.shows(Basic.row(5)).origin, START);
    assert_eq!(scene.focus(), scene.backdrop);
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_dragged_pet_runs_under_the_pointer_and_remembers_its_place() {
    let mut scene = Scene::new(&[Codex]);
    let (x, y) = scene.grab();
    scene.move_pointer((x + 200, y + 40));
    scene.is_at((START.0 + 200, START.1 + 40));
    scene.shows(Codex.row(1));
    for step in 0..=100 {
        scene.move_pointer((x - 100 + if step % 2 == 0 { 0 } else { 300 }, y + step));
    }
    let put_down = (START.0 - 100, START.1 + 100);
    scene.is_at(put_down);
    scene.shows(Codex.row(2));
    scene.keeps(Codex.row(2));
    scene.release(1);
    scene.move_pointer((5, 5));
    assert_eq!(scene.shows(Codex.row(0)).origin, put_down);
    assert_eq!(scene.focus(), scene.backdrop);

    scene.ok(&["stop"]);
    scene.is_gone();
    scene.pet = scene.launch(&["run", "--pet", "./probe", "--scale", "1"]);
    scene.is_at(put_down);
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn dragging_is_exact_on_a_scaled_screen() {
    let mut desk = Desk::new(sandbox!());
    desk.set_variable("WINIT_X11_SCALE_FACTOR", "1.25");
    let folder = probe::write(desk.home().join("probe"), &[Codex]);
    let pet = desk.launch(&["--pet", "./probe", "--scale", "1", "--position", "300,150"]);
    let scene = Scene { pet, folder, scale: 1.25, desk };
    scene.is_at(START);
    let (x, y) = scene.grab();
    scene.move_pointer((x + 333, y + 77));
    scene.is_at((START.0 + 333, START.1 + 77));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn the_wheel_resizes_a_pet_that_the_pointer_rests_on() {
    let mut scene = Scene::new(&[Codex]);
    scene.move_pointer(scene.is_at(START).spot(probe::BODY));
    wait_for("the hearts", || scene.has_label().then_some(()));
    scene.press(4);
    scene.release(4);
    scene.scale = 1.25;
    scene.is_at((START.0 - 24, START.1 - 52));
    wait_for("the setting", || (scene.ok(&["config", "get", "scale"]).trim() == "1.25").then_some(()));
}
