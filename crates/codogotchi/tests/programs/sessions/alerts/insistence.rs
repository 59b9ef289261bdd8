//! A wait that is left, in the real window.

use codogotchi_core::rows::Tier::{Basic, Codex, Enhanced};
use serde_json::json;

use crate::support::desk_with_pet::{DeskWithPet, IDLE, in_seconds};

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn the_pet_jumps_for_a_wait_that_is_left_and_stays_frustrated_until_it_is_acknowledged() {
    let desk = DeskWithPet::new(&[Codex, Basic, Enhanced]);
    let wait_since = |minutes: i64| {
        let session = json!({"activity_state": "waiting_for_input", "updated_at": in_seconds(-60 * minutes)});
        desk.write(".codogotchi/state.d/left.json", session.to_string());
    };
    wait_since(10);
    desk.wait_for_row(Codex.row(4));
    desk.wait_for_row(Basic.row(7));
    wait_since(45);
    desk.wait_for_row(Enhanced.row(1));
    desk.ok(&["ack"]);
    desk.wait_for_row(IDLE);
}
