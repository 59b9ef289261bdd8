//! From the pet's marks to a real terminal.

use codogotchi_testkit::{BACKDROP, Desk, Running, wait_for};

use super::support::*;
use super::terminals::{becomes_active, two_panes, xterm};

/// The middle of the marks of [`pet`].
const MARKS: (i32, i32) = (872, 385);

fn pet(desk: &Desk) -> Running {
    let pet = desk.launch(&["--pet", "mikan", "--position", "800,400"]);
    wait_for("the marks", || (desk.pixel(MARKS) != BACKDROP).then_some(()));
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
    shows(&desk, "left:waiting_for_input! right:waiting_for_input!");
    desk.open_window();
    let _pet = pet(&desk);

    desk.click((MARKS.0 - 10, MARKS.1));
    becomes_active(&desk, window);
    shows(&desk, "left:waiting_for_input right:waiting_for_input!");
    assert_eq!(tmux.shown_pane(), left);
}

#[test]
#[ignore = "needs Xvfb, xterm and tmux: cargo xtask test"]
fn a_finished_sessions_mark_clears_when_its_pane_has_the_focus() {
    let desk = Desk::new(machine());
    let tmux = Tmux::new(&desk, "socket");
    two_panes(&desk, &tmux, FINISHED);
    shows(&desk, "left:standby! right:standby!");
    let _pet = pet(&desk);
    let _xterm = xterm(&desk, &tmux.attach_command("work"));
    shows(&desk, "left:standby! right:standby");
}
