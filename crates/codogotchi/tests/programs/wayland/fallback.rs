//! The plain window, for a compositor with neither layer shell nor XWayland.

use codogotchi_testkit::sway::Sway;
use codogotchi_testkit::{sandbox, wait_for};
use jiff::{SignedDuration, Timestamp};

use super::scene::{IDLE, Scene};

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn a_plain_window_says_so_and_is_dragged_with_its_label() {
    let mut sway = Sway::new(sandbox!(), &[1.0]);
    sway.set_variable("CODOGOTCHI_BACKEND", "window");
    let scene = Scene::on(sway, &[1.0], &[]);
    let seen = scene.shows(0, IDLE);
    assert!(scene.output().contains("an ordinary window"), "{}", scene.output());

    let (x, y) = scene.grab(seen.origin);
    // The compositor takes over from wherever the pointer is by then.
    let mut step = 0;
    let moved = wait_for("the window to move", || {
        step = (step + 5).min(200);
        scene.move_pointer((x - step, y));
        scene.sighting_on(0).filter(|now| now.origin.0 < seen.origin.0 - 40)
    });
    scene.put_down();
    scene.move_pointer((5, 5));
    let (x, y) = scene.shows(0, IDLE).origin;
    assert!(x <= moved.origin.0 && y == seen.origin.1);

    let (since, expires_at) = (Timestamp::now(), Timestamp::now() + SignedDuration::from_hours(1));
    let gate = serde_json::json!({"gate": "open_pr", "since": since, "expires_at": expires_at});
    scene.write(".codogotchi/gate.json", gate.to_string());
    wait_for("the label", || scene.has_label((x, y)).then_some(()));
    assert_eq!(scene.windows().len(), 2);

    scene.ok(&["hide"]);
    wait_for("the window to close", || (scene.windows().len() == 1).then_some(()));
    scene.ok(&["show"]);
    wait_for("the window to open", || scene.sighting_on(0));
}

#[test]
fn an_unknown_back_end_is_named() {
    let mut sandbox = sandbox!();
    sandbox.set_variable("CODOGOTCHI_BACKEND", "gnome");
    let outcome = sandbox.run(&["run"]);
    assert_eq!(outcome.code, Some(1));
    assert!(outcome.stderr.contains("\"gnome\"") && outcome.stderr.contains("layer-shell"), "{}", outcome.stderr);
}
