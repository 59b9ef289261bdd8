//! What the layer surface looks like, and how it sits among windows.

use std::collections::BTreeSet;

use codogotchi_testkit::sway::{SIZE, Sway};
use codogotchi_testkit::{BACKDROP, probe, sandbox, wait_for};

use super::scene::{IDLE, START, Scene, WAITING};

/// The largest difference between the screen and the cell, blended over the backdrop by nearest neighbour.
fn worst_error(scene: &Scene, scale: f64) -> Option<u8> {
    let screen = scene.screenshot(0);
    let seen = probe::find(&screen, scale)?;
    let (cell, scaled) = (probe::cell(seen.row, seen.column), |length: u32| (f64::from(length) * scale) as u32);
    let texel = |pixel: u32| ((f64::from(pixel) + 0.5) / scale + 1.0 / 256.0) as u32;
    let pixels = (0..scaled(cell.height())).flat_map(|y| (0..scaled(cell.width())).map(move |x| (x, y)));
    let errors = pixels.filter_map(|(x, y)| {
        let shown = screen[(scaled(START.0 as u32) + x, scaled(START.1 as u32) + y)];
        let art = cell[(texel(x), texel(y))];
        let alpha = f64::from(art[3]) / 255.0;
        let wanted = |channel: usize| f64::from(art[channel]) * alpha + f64::from(BACKDROP[channel]) * (1.0 - alpha);
        (0..3).map(|channel| shown[channel].abs_diff(wanted(channel).round() as u8)).max()
    });
    errors.max()
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_is_blended_over_a_window_pixel_for_pixel_at_any_scale() {
    for scale in [1.0, 1.25, 1.5] {
        let scene = Scene::new(&[scale]);
        wait_for(&format!("the exact picture at {scale}"), || worst_error(&scene, scale).filter(|&error| error <= 1));
    }
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_takes_no_tile_and_no_keyboard_and_is_on_every_workspace() {
    let scene = Scene::new(&[1.0]);
    scene.ok(&["hide"]);
    scene.is_gone();
    scene.ok(&["show"]);
    scene.grab(START);
    scene.put_down();

    let [backdrop] = &scene.windows()[..] else { panic!("{:?}", scene.windows()) };
    assert_eq!((&backdrop["rect"]["width"], &backdrop["rect"]["height"]), (&SIZE.0.into(), &SIZE.1.into()));
    assert!(scene.backdrop_is_active());
    assert_eq!(scene.backdrop_interruptions(), 0);

    scene.order("workspace elsewhere");
    wait_for("another workspace", || (scene.screenshot(0)[(700, 20)].0 != BACKDROP).then_some(()));
    scene.is_at(START);
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn idle_plays_its_six_frames() {
    let (scene, mut columns) = (Scene::new(&[1.0]), BTreeSet::new());
    wait_for("six frames", || {
        columns.insert(scene.shows(0, IDLE).column);
        (columns.len() == 6).then_some(())
    });
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn its_home_corner_is_clear_of_a_panel() {
    let sway = Sway::new(sandbox!(), &[1.0]);
    sway.add_panel(40);
    Scene::on(sway, &[1.0], &[]).is_at((SIZE.0 - 24 - 192, SIZE.1 - 40 - 24 - 208));
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_makes_way_for_a_full_screen_app_unless_a_session_needs_you() {
    let scene = Scene::new(&[1.0]);
    scene.ok(&["config", "set", "hide_over_full_screen", "true"]);
    scene.order("fullscreen enable");
    scene.is_gone();
    scene.hook_event("PermissionRequest");
    scene.shows(0, WAITING);
    scene.hook_event("SessionEnd");
    scene.is_gone();
    scene.order("fullscreen disable");
    scene.is_at(START);
}
