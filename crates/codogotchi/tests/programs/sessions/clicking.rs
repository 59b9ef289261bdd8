//! From the pet's marks to a real terminal.

use codogotchi_testkit::{BACKDROP, Desk, Running, wait_until};

use super::fixtures::*;
use super::terminals::{two_panes, wait_until_active, xterm};

/// The first of two marks of the pet of [`launch_pet`].
const FIRST_MARK: (i32, i32) = (862, 385);

fn launch_pet(desk: &Desk) -> Running {
    let pet = desk.launch(&["--pet", "mikan", "--position", "800,400"]);
    wait_until("the marks", || desk.pixel(FIRST_MARK) != BACKDROP && desk.pet_window_at(FIRST_MARK).is_some());
    pet
}

#[test]
#[ignore = "needs Xvfb, xterm and tmux: cargo xtask test"]
fn a_click_on_a_mark_selects_its_tmux_pane_and_clears_only_that_mark() {
    let desk = Desk::new(machine());
    let tmux = Tmux::new(&desk, "socket");
    let [left, right] = two_panes(&desk, &tmux, WAITS);
    let (_xterm, window) = xterm(&desk, &tmux.attach_command("work"));
    assert_eq!(tmux.shown_pane(), right);
    wait_for_sessions(&desk, "left:waiting_for_input! right:waiting_for_input!");
    desk.open_window();
    let _pet = launch_pet(&desk);

    desk.click(FIRST_MARK);
    wait_until_active(&desk, window);
    wait_for_sessions(&desk, "left:waiting_for_input right:waiting_for_input!");
    wait_until("its pane", || tmux.shown_pane() == left);
}

#[test]
#[ignore = "needs Xvfb, xterm and tmux: cargo xtask test"]
fn a_finished_sessions_mark_clears_when_its_pane_has_the_focus() {
    let desk = Desk::new(machine());
    let tmux = Tmux::new(&desk, "socket");
    two_panes(&desk, &tmux, FINISHED);
    wait_for_sessions(&desk, "left:standby! right:standby!");
    let _pet = launch_pet(&desk);
    let _xterm = xterm(&desk, &tmux.attach_command("work"));
    desk.move_pointer((10, 10));
    wait_for_sessions(&desk, "left:standby! right:standby");
}
