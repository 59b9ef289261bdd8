//! Finds a request's buttons on the screen.

use codogotchi_core::rows::Tier::Codex;
use codogotchi_testkit::{Desk, probe, sandbox, wait_for, wait_until};

use crate::support::desk_with_pet::DeskWithPet;

const AMBER: [u8; 3] = [0xFF, 0xC5, 0x3D];

/// With this agent connected, and room below the pet for a request.
pub fn answering_pet(agent: &str) -> DeskWithPet {
    let desk = Desk::new(sandbox!());
    desk.ok(&["config", "set", "answering", "true"]);
    desk.ok(&["hooks", "install", "--platform", agent]);
    probe::write(desk.home().join("probe"), &[Codex]);
    let desk = DeskWithPet::adopt(desk.launch(&["--pet", "./probe", "--scale", "1", "--position", "300,0"]), desk);
    wait_until("the pet to listen", || desk.data().join("request-socket.json").exists());
    desk
}

/// A spot near the right end of a live Allow, which is the only large area of its colour.
pub fn allow_button(desk: &Desk) -> Option<(i32, i32)> {
    let screen = desk.screenshot();
    let is_amber = |x: u32, y: u32| screen.get_pixel_checked(x, y).is_some_and(|pixel| pixel.0 == AMBER);
    let is_inside = |&(x, y): &(u32, u32)| (0..20).all(|step| is_amber(x + step, y) && is_amber(x + step, y + 15));
    let rows = (208..screen.height()).flat_map(|y| (0..screen.width()).rev().map(move |x| (x, y)));
    rows.into_iter().find(is_inside).map(|(x, y)| (x as i32 + 10, y as i32 + 10))
}

#[track_caller]
pub fn wait_for_allow(desk: &Desk) -> (i32, i32) {
    desk.move_pointer((5, 5));
    wait_for("Allow", || allow_button(desk).filter(|&spot| desk.pet_window_at(spot).is_some()))
}

#[track_caller]
pub fn click_allow(desk: &Desk) {
    desk.click(wait_for_allow(desk));
}

#[track_caller]
pub fn click_deny(desk: &Desk) {
    let (x, y) = wait_for_allow(desk);
    desk.click((x + 50, y));
}
