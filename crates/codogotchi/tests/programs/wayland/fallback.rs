//! The plain window, for a compositor with neither layer shell nor XWayland.

use codogotchi_testkit::sway::Sway;
use codogotchi_testkit::{sandbox, wait_for, wait_until};
use jiff::{SignedDuration, Timestamp};

use super::sway_with_pet::{IDLE, SwayWithPet};

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn a_plain_window_says_so_and_is_dragged_with_its_label() {
    let mut sway = Sway::new(sandbox!(), &[1.0]);
    sway.set_variable("CODOGOTCHI_BACKEND", "window");
    let sway = SwayWithPet::on(sway, &[1.0], &[]);
    let seen = sway.wait_for_row(0, IDLE);
    sway.wait_for_output("an ordinary window");

    let (x, y) = sway.pick_up(seen.origin);
    // The compositor takes over from wherever the pointer is by then.
    let mut step = 0;
    let moved = wait_for("the window to move", || {
        step = (step + 5).min(200);
        sway.move_pointer((x - step, y));
        sway.sighting_on(0).filter(|now| now.origin.0 < seen.origin.0 - 40)
    });
    sway.put_down(0);
    sway.move_pointer((5, 5));
    let (x, y) = sway.wait_for_row(0, IDLE).origin;
    assert!(x <= moved.origin.0 && y == seen.origin.1);

    let (since, expires_at) = (Timestamp::now(), Timestamp::now() + SignedDuration::from_hours(1));
    let gate = serde_json::json!({"gate": "open_pr", "since": since, "expires_at": expires_at});
    sway.write(".codogotchi/gate.json", gate.to_string());
    wait_until("the label", || sway.has_label((x, y)));
    assert_eq!(sway.windows().len(), 2);

    sway.ok(&["hide"]);
    wait_until("the window to close", || sway.windows().len() == 1);
    sway.ok(&["show"]);
    wait_for("the window to open", || sway.sighting_on(0));
}

#[test]
fn an_unknown_back_end_is_named() {
    let mut sandbox = sandbox!();
    sandbox.set_variable("CODOGOTCHI_BACKEND", "gnome");
    let outcome = sandbox.run(&["run"]);
    assert_eq!(outcome.code, Some(1));
    assert!(outcome.stderr.contains("\"gnome\"") && outcome.stderr.contains("layer-shell"), "{}", outcome.stderr);
}
