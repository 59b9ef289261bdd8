//! How the pet fits into a Linux desktop: its menu, the tray, the motion setting, screen readers and the login entry.

mod launching;
mod menu;
mod motion_setting;
mod screen_reader;
mod tray;

use codogotchi_core::rows::Tier;
use codogotchi_testkit::{Desk, probe, sandbox};

use crate::support::desk_with_pet::DeskWithPet;
use crate::support::install_file_manager;

/// With the probe installed and chosen, as a user's pet is.
fn prepared_desk() -> Desk {
    let mut desk = Desk::new(sandbox!());
    probe::write(desk.data().join("pets/probe"), &[Tier::Codex]);
    desk.write(".codogotchi/config.json", r#"{"pet": "probe", "scale": 1, "gaze": false}"#);
    desk.write(".codogotchi/welcome.json", "{}");
    install_file_manager(&mut desk);
    desk
}

fn launch_at(desk: Desk, (x, y): (i32, i32)) -> DeskWithPet {
    let desk = DeskWithPet::adopt(desk.launch(&["--position", &format!("{x},{y}")]), desk);
    desk.wait_for_pet();
    desk
}
