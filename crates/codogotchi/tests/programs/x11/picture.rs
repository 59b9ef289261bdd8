//! What the window looks like, and how it sits among others.

use std::collections::BTreeSet;

use codogotchi_core::rows::Tier::Codex;
use codogotchi_testkit::{BACKDROP, Desk, probe, sandbox, wait_for};

use super::scene::{START, Scene};

/// The largest difference between the screen and the cell blended over the backdrop, once `opacity` has been applied.
fn worst_error(scene: &Scene, opacity: fn(u8) -> Option<u8>) -> Option<u8> {
    let screen = scene.screenshot();
    let seen = probe::find(&screen, scene.scale).filter(|seen| seen.origin == START)?;
    let (cell, scale) = (probe::cell(seen.row, seen.column), scene.scale as u32);
    let pixels = (0..cell.height() * scale).flat_map(|y| (0..cell.width() * scale).map(move |x| (x, y)));
    let errors = pixels.filter_map(|(x, y)| {
        let (art, shown) = (cell[(x / scale, y / scale)], screen[(START.0 as u32 + x, START.1 as u32 + y)]);
        let alpha = f64::from(opacity(art[3])?) / 255.0;
        let wanted = |channel: usize| f64::from(art[channel]) * alpha + f64::from(BACKDROP[channel]) * (1.0 - alpha);
        (0..3).map(|channel| shown[channel].abs_diff(wanted(channel).round() as u8)).max()
    });
    errors.max()
}

#[track_caller]
fn is_blended(scene: &Scene) {
    wait_for("the exact picture", || worst_error(scene, Some).filter(|&error| error <= 1));
}

#[track_caller]
fn is_cut_out(scene: &Scene) {
    let hard = |alpha| Some(if alpha >= 128 { 255 } else { 0 });
    wait_for("the picture with hard edges", || worst_error(scene, hard).filter(|&error| error <= 1));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn the_screen_is_the_cell_blended_over_the_desktop_at_any_size() {
    let mut scene = Scene::new(&[Codex]);
    is_blended(&scene);
    scene.ok(&["config", "set", "scale", "2"]);
    scene.scale = 2.0;
    // It grows from its feet, as far as the screen allows.
    let seen = scene.is_at((START.0 - 96, 0));
    let far_corner = scene.screenshot()[(seen.origin.0 as u32 + 335, 391)];
    assert_eq!(probe::decode(far_corner).map(|(row, _)| row), Some(Codex.row(0)));

    drop(scene);
    is_blended(&Scene::on(Desk::new(sandbox!()), &[Codex], 2.0));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn there_is_no_box_while_the_compositor_comes_and_goes() {
    let mut scene = Scene::on(Desk::without_compositor(sandbox!()), &[Codex], 1.0);
    is_cut_out(&scene);
    scene.desk.start_compositor();
    is_blended(&scene);
    scene.desk.stop_compositor();
    is_cut_out(&scene);
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn idle_plays_its_six_frames() {
    let (scene, mut columns) = (Scene::new(&[Codex]), BTreeSet::new());
    wait_for("six frames", || {
        columns.insert(scene.shows(Codex.row(0)).column);
        (columns.len() == 6).then_some(())
    });
    assert_eq!(Vec::from_iter(columns), [0, 1, 2, 3, 4, 5]);
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn it_stays_on_top_on_every_workspace_and_out_of_the_taskbar() {
    let scene = Scene::new(&[Codex]);
    let has_its_hints = || {
        let window = wait_for("a managed window", || scene.other_windows().first().copied());
        let states = scene.property(window, "_NET_WM_STATE");
        for state in ["_NET_WM_STATE_ABOVE", "_NET_WM_STATE_SKIP_TASKBAR", "_NET_WM_STATE_SKIP_PAGER"] {
            assert!(states.contains(&scene.atom(state)), "{state}");
        }
        assert_eq!(scene.property(window, "_NET_WM_DESKTOP"), [u32::MAX]);
        assert_eq!(scene.focus(), scene.backdrop);
    };
    has_its_hints();

    scene.ok(&["hide"]);
    scene.is_gone();
    scene.ok(&["show"]);
    scene.is_at(START);
    has_its_hints();

    scene.open_window();
    scene.keeps(Codex.row(0));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_ghost_without_its_row_is_translucent() {
    let scene = Scene::new(&[Codex]);
    scene.health(0, None);
    scene.is_gone();
    let body = scene.screenshot()[(START.0 as u32 + 131, START.1 as u32 + 61)].0;
    // White, tinted and at 60% over the backdrop.
    let wanted = [138, 170, 182];
    assert!(body.iter().zip(wanted).all(|(shown, wanted)| shown.abs_diff(wanted) <= 1), "{body:?}");
}
