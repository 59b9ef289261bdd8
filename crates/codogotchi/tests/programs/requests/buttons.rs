//! A pet that answers, and clicks on its buttons.

use codogotchi_core::rows::Tier::Codex;
use codogotchi_testkit::{Desk, probe, sandbox, wait_for, wait_until};

use crate::support::desk_with_pet::DeskWithPet;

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

#[track_caller]
pub fn wait_for_allow(desk: &Desk) -> (i32, i32) {
    desk.move_pointer((5, 5));
    wait_for("Allow", || desk.allow_button().filter(|&spot| desk.pet_window_at(spot).is_some()))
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
