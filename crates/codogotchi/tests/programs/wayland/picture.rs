//! What the layer surface looks like, and how it sits among windows.

use std::collections::BTreeSet;

use codogotchi_testkit::sway::{SIZE, Sway};
use codogotchi_testkit::{BACKDROP, probe, sandbox, wait_for, wait_until};

use super::sway_with_pet::{IDLE, START, SwayWithPet, WAITING};

/// The largest difference between the screen and the cell, blended over the backdrop by nearest neighbour.
fn worst_error(sway: &SwayWithPet, scale: f64) -> Option<u8> {
    let screen = sway.screenshot(0);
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
        let sway = SwayWithPet::new(&[scale]);
        wait_for(&format!("the exact picture at {scale}"), || worst_error(&sway, scale).filter(|&error| error <= 1));
    }
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_takes_no_tile_and_no_keyboard_and_is_on_every_workspace() {
    let sway = SwayWithPet::new(&[1.0]);
    sway.ok(&["hide"]);
    sway.wait_for_no_pet();
    sway.ok(&["show"]);
    sway.pick_up(START);
    sway.put_down(0);

    let [backdrop] = &sway.windows()[..] else { panic!("{:?}", sway.windows()) };
    assert_eq!((&backdrop["rect"]["width"], &backdrop["rect"]["height"]), (&SIZE.0.into(), &SIZE.1.into()));
    assert!(sway.backdrop_is_active());
    assert_eq!(sway.backdrop_interruptions(), 0);

    sway.send_command("workspace elsewhere");
    wait_until("another workspace", || sway.screenshot(0)[(700, 20)].0 != BACKDROP);
    sway.wait_for_pet_at(START);
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn idle_plays_its_six_frames() {
    let sway = SwayWithPet::new(&[1.0]);
    let mut columns = BTreeSet::new();
    wait_until("six frames", || {
        columns.insert(sway.wait_for_row(0, IDLE).column);
        columns.len() == 6
    });
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn its_home_corner_is_clear_of_a_taskbar() {
    let sway = Sway::new(sandbox!(), &[1.0]);
    sway.add_taskbar(40);
    SwayWithPet::on(sway, &[1.0], &[]).wait_for_pet_at((SIZE.0 - 24 - 192, SIZE.1 - 40 - 24 - 208));
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn it_makes_way_for_a_full_screen_app_unless_a_session_needs_you() {
    let sway = SwayWithPet::new(&[1.0]);
    sway.ok(&["config", "set", "hide_over_full_screen", "true"]);
    sway.send_command("fullscreen enable");
    sway.wait_for_no_pet();
    sway.send_event("PermissionRequest");
    sway.wait_for_row(0, WAITING);
    sway.send_event("SessionEnd");
    sway.wait_for_no_pet();
    sway.send_command("fullscreen disable");
    sway.wait_for_pet_at(START);
}
