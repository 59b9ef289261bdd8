//! On sway.

use codogotchi_testkit::sway::{LEFT_BUTTON, Sway};
use codogotchi_testkit::{BACKDROP, sandbox, wait_for, wait_until};
use rustix::process::Signal;

use super::paused::Paused;
use super::run;

#[test]
#[ignore = "needs sway: cargo xtask test"]
fn every_check_passes_at_a_whole_and_a_fractional_scale_and_the_pointer_goes_back() {
    for scales in [&[1.0][..], &[1.5, 1.0]] {
        let sway = Sway::new(sandbox!(), scales);
        sway.move_pointer((33, 444));
        let report = run(&sway);
        report.assert_passes_but_for(&["tray"]);
        assert_eq!(report.json["backend"], "Wayland layer shell");
        assert!(report.picture.is_some() && !report.shows(BACKDROP));

        assert_eq!(sway.backdrop_clicks(), []);
        wait_until("the user's window to have all again", || sway.backdrop_is_active() && sway.backdrop_has_pointer());
        sway.press(LEFT_BUTTON);
        sway.release(LEFT_BUTTON);
        assert_eq!(wait_for("a click", || sway.backdrop_clicks().pop()), (33, 444));
    }
}

#[test]
#[ignore = "needs sway: cargo xtask test"]
fn a_frozen_pet_fails_what_needs_it_to_answer() {
    let sway = Sway::new(sandbox!(), &[1.0]);
    let paused = Paused::after("clear_click", &sway);
    paused.signal_pet(Signal::STOP);
    paused.finish().assert_fails(&["solid_click", "hook", "lost_device"], "a press had no effect");
    assert_eq!(sway.backdrop_clicks(), []);
}

#[test]
#[ignore = "needs sway: cargo xtask test"]
fn a_plain_window_can_only_be_started() {
    let mut sway = Sway::new(sandbox!(), &[1.0]);
    sway.set_variable("CODOGOTCHI_BACKEND", "window");
    let report = run(&sway);
    assert_eq!((report.with("passed"), report.with("failed")), (vec!["start"], vec![]), "{}", report.text);
    assert!(report.text.contains("plain Wayland window") && report.picture.is_none());
}
