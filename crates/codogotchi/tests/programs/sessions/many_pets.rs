//! A pet for each session, by the screen's pixels.

use codogotchi_core::rows::{Row, Tier};
use codogotchi_testkit::probe::{self, Sighting};
use codogotchi_testkit::sway::{LEFT_BUTTON, Sway};
use codogotchi_testkit::{Desk, Sandbox, wait_for, wait_until};
use image::RgbImage;

use super::fixtures::*;
use super::terminals::{foot, sway_focuses, two_panes, wait_until_active, xterm};

const IDLE: Row = Tier::Codex.row(0);
const FAILING: Row = Tier::Codex.row(5);
const WAITING: Row = Tier::Codex.row(6);
const WORKING: Row = Tier::Codex.row(7);
const THINKING: Row = Tier::Codex.row(8);
/// Solid, and clear of all that is looked for.
const CLICKED: (u32, u32) = (140, 110);
const LAUNCH: [&str; 4] = ["--pet", "./probe", "--scale", "1"];

fn prepare(sandbox: &Sandbox) {
    probe::write(sandbox.home().join("probe"), &[Tier::Codex]);
    sandbox.ok(&["config", "set", "pets_per", "session"]);
}

/// Returns the pets in the order of `rows`, once they and no others are on screen at their full size.
#[track_caller]
fn wait_for_pets<const N: usize>(screenshot: impl Fn() -> RgbImage, rows: [Row; N]) -> [Sighting; N] {
    wait_for(&format!("pets on {rows:?}"), || {
        let pets = probe::find_all(&screenshot(), 1.0);
        let is_level =
            pets.windows(2).all(|two| two[0].origin.1 == two[1].origin.1 && two[1].origin.0 >= two[0].origin.0 + 192);
        let in_order: Option<Vec<_>> =
            rows.iter().map(|&row| pets.iter().copied().find(|pet| pet.row == row)).collect();
        in_order.filter(|_| pets.len() == N && is_level)?.try_into().ok()
    })
}

/// `left` and `right` are the sessions of real terminals. Returns the pet of `left`, which is then at work.
fn three_enter_and_one_leaves(sandbox: &Sandbox, screenshot: impl Fn() -> RgbImage) -> Sighting {
    sandbox.ok(&["emit", "implementing", "--session", "script"]);
    send_event(sandbox, "right", "shop", WAITS);
    let before = wait_for_pets(&screenshot, [THINKING, WAITING, WORKING]);
    send_event(sandbox, "right", "shop", "SessionEnd");
    let after = wait_for_pets(&screenshot, [THINKING, WORKING]);
    assert_eq!(after.map(|pet| pet.origin.0), [before[0].origin.0, before[2].origin.0]);
    after[0]
}

#[test]
#[ignore = "needs Xvfb, xterm and tmux: cargo xtask test"]
fn on_x11_each_session_has_a_pet_and_a_click_goes_to_its_pane() {
    let desk = Desk::new(machine());
    prepare(&desk);
    let tmux = Tmux::new(&desk, "socket");
    let [left, right] = two_panes(&desk, &tmux, PROMPTED);
    let (_xterm, window) = xterm(&desk, &tmux.attach_command("work"));
    assert_eq!(tmux.shown_pane(), right);
    wait_for_sessions(&desk, "left:thinking right:thinking");
    desk.open_window();
    let _pet = desk.launch(&LAUNCH);

    let pet = three_enter_and_one_leaves(&desk, || desk.screenshot());
    desk.hover(pet.spot(CLICKED));
    desk.click(pet.spot(CLICKED));
    wait_until_active(&desk, window);
    wait_until("its pane", || tmux.shown_pane() == left);
}

#[test]
#[ignore = "needs sway, foot and a graphics driver: cargo xtask test"]
fn on_sway_each_session_has_a_pet_and_a_click_goes_to_its_window() {
    let sway = Sway::new(machine(), &[1.0]);
    prepare(&sway);
    let [left, _right] = ["left", "right"].map(|id| foot(&sway, id, PROMPTED));
    wait_for_sessions(&sway, "left:thinking right:thinking");
    let _pet = sway.launch(&LAUNCH);

    let pet = three_enter_and_one_leaves(&sway, || sway.screenshot(0));
    assert!(!sway_focuses(&sway, &left));
    sway.hover(pet.spot(CLICKED));
    sway.click(pet.spot(CLICKED), LEFT_BUTTON);
    wait_until("its terminal", || sway_focuses(&sway, &left));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn past_the_cap_a_blocked_session_takes_a_pet_and_with_none_one_is_left() {
    let desk = Desk::new(machine());
    prepare(&desk);
    desk.ok(&["config", "set", "max_pets", "2"]);
    let _pet = desk.launch(&LAUNCH);
    wait_for_pets(|| desk.screenshot(), [IDLE]);
    for (id, event) in [("a", PROMPTED), ("b", FAILED), ("c", WAITS)] {
        send_event(&desk, id, id, PROMPTED);
        send_event(&desk, id, id, event);
    }
    wait_for_pets(|| desk.screenshot(), [WAITING, FAILING]);
    desk.ok(&["dismiss", "--all"]);
    wait_for_pets(|| desk.screenshot(), [IDLE]);
}
