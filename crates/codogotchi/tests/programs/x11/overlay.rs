//! Marks, bubbles and the card, read back from the screen.

use codogotchi_core::rows::Tier::Codex;
use codogotchi_testkit::{Desk, probe, sandbox, wait_for, wait_for_brief, wait_until};
use serde_json::json;

use crate::support::desk_with_pet::{DeskWithPet, START, in_seconds, send_event};
use crate::support::overlay::{
    Bounds, dismiss_only_session, find_title, overlay_bounds, wait_for_no_title, wait_for_title,
};

const AMBER: [u8; 3] = [0xFF, 0xC5, 0x3D];

fn write_busy_sessions(desk: &Desk, count: usize) {
    for number in 0..count {
        let session = json!({"activity_state": "thinking", "updated_at": in_seconds(0)});
        desk.write(format!(".codogotchi/state.d/codex:{number}.json"), session.to_string());
    }
}

/// A window gets its size, its place and its picture at different moments, so one look may fall between them.
#[track_caller]
fn wait_for_overlay(desk: &Desk, what: &str, cell: (i32, i32), fits: impl Fn(&Bounds) -> bool) {
    wait_for(what, || overlay_bounds(&desk.screenshot(), cell).filter(&fits));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn of_twelve_sessions_the_one_that_waits_is_named_across_a_restart_unless_presenting() {
    let mut desk = DeskWithPet::new(&[Codex]);
    assert_eq!(overlay_bounds(&desk.screenshot(), START), None, "with nothing going on there is only the pet");
    send_event(&desk, "Hëlium-lab", "PermissionRequest");
    write_busy_sessions(&desk, 11);
    wait_for_title(&desk, "Hëlium-lab");
    assert_eq!(find_title(&desk.screenshot(), "Helium-lob"), None);
    assert_eq!(desk.wait_for_row(Codex.row(6)).origin, START);

    desk.ok(&["stop"]);
    wait_for_no_title(&desk, "Hëlium-lab");
    desk.pet = desk.launch(&["--pet", "./probe"]);
    wait_for_title(&desk, "Hëlium-lab");
    desk.ok(&["config", "set", "presenting", "true"]);
    wait_for_title(&desk, "Claude Code");
    assert_eq!(find_title(&desk.screenshot(), "Hëlium-lab"), None);
    desk.assert_backdrop_has_focus();
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn two_hundred_sessions_stay_tidy_and_on_screen_in_a_corner() {
    let desk = Desk::new(sandbox!());
    write_busy_sessions(&desk, 199);
    send_event(&desk, "Hëlium-lab", "PermissionRequest");
    probe::write(desk.home().join("probe"), &[Codex]);
    let desk = DeskWithPet::adopt(desk.launch(&["--pet", "./probe", "--scale", "1", "--position", "0,0"]), desk);
    wait_for_title(&desk, "Hëlium-lab");
    let is_below_pet = |it: &Bounds| it.left > 0 && it.top >= 208;
    wait_for_overlay(&desk, "a small bubble", (0, 0), |it| is_below_pet(it) && it.right < 270 && it.bottom < 208 + 100);

    desk.hover_over_pet();
    wait_for_title(&desk, "Codex");
    wait_for_overlay(&desk, "a card that fits", (0, 0), |it| is_below_pet(it) && it.right < 320 && it.bottom < 636);
    desk.hover(wait_for_title(&desk, "Hëlium-lab"));
    desk.press(5);
    desk.release(5);
    wait_for_no_title(&desk, "Hëlium-lab");
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_finished_session_is_named_and_then_has_only_a_mark_and_can_be_dismissed_from_the_card() {
    let desk = DeskWithPet::new(&[Codex]);
    let finish_a_turn = || {
        send_event(&desk, "Hëlium-lab", "UserPromptSubmit");
        send_event(&desk, "Hëlium-lab", "Stop");
    };
    wait_for_brief("its name", finish_a_turn, || find_title(&desk.screenshot(), "Hëlium-lab"));
    wait_for_no_title(&desk, "Hëlium-lab");
    desk.wait_for_row(Codex.row(3));
    wait_for_overlay(&desk, "only a mark", START, |it| it.right - it.left < 30 && it.bottom - it.top < 30);

    dismiss_only_session(&desk, "Hëlium-lab");
    desk.move_pointer((5, 5));
    wait_until("only the pet", || overlay_bounds(&desk.screenshot(), START).is_none());
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_click_beside_a_bubble_passes_and_one_on_it_says_where_a_lost_terminal_is() {
    let desk = DeskWithPet::new(&[Codex]);
    send_event(&desk, "Hëlium-lab", "PermissionRequest");
    let title = wait_for_title(&desk, "Hëlium-lab");
    let beside_the_mark = (title.0, START.1 + 208 + 12);
    wait_until("the input shape", || desk.is_backdrop_at(beside_the_mark) && desk.pet_window_at(title).is_some());
    desk.click(beside_the_mark);
    assert_eq!(desk.backdrop_clicks(), [beside_the_mark]);
    wait_for_brief("the notice", || desk.click(title), || find_title(&desk.screenshot(), "Its terminal was not"));
    assert_eq!(desk.status()["sessions"][0]["needs_you"], true);
    assert_eq!(desk.backdrop_clicks(), []);
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn an_acknowledged_wait_keeps_a_hollow_mark() {
    let desk = DeskWithPet::new(&[Codex]);
    send_event(&desk, "Hëlium-lab", "PermissionRequest");
    wait_for_title(&desk, "Hëlium-lab");
    let (x, y) = (START.0 + 96, START.1 + 208 + 3 + 12);
    wait_until("a solid mark", || desk.pixel((x + 2, y)) == AMBER);
    desk.ok(&["ack"]);
    wait_for_no_title(&desk, "Hëlium-lab");
    let is_amber = |spot| desk.pixel(spot)[0] > 200;
    wait_until("a hollow mark", || !is_amber((x + 2, y)) && is_amber((x + 5, y)));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_tall_card_above_the_pet_stays_open_under_a_still_pointer() {
    let desk = Desk::new(sandbox!());
    for session in ["Hëlium-lab", "blog", "docs", "shop"] {
        send_event(&desk, session, "UserPromptSubmit");
    }
    probe::write(desk.home().join("probe"), &[Codex]);
    let desk = DeskWithPet::adopt(desk.launch(&["--pet", "./probe", "--scale", "1", "--position", "400,420"]), desk);
    for _ in 0..2 {
        desk.hover_over_pet();
        wait_for_title(&desk, "Hëlium-lab");
        // This takes a second, and the card would close in half of one.
        desk.break_a_session_file();
        assert!(find_title(&desk.screenshot(), "Hëlium-lab").is_some());
        desk.move_pointer((5, 5));
        wait_for_no_title(&desk, "Hëlium-lab");
    }
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn the_card_closes_only_if_the_pointer_leaves_while_another_program_has_grabbed_it() {
    let desk = DeskWithPet::new(&[Codex]);
    send_event(&desk, "Hëlium-lab", "UserPromptSubmit");
    desk.hover_over_pet();
    wait_for_title(&desk, "Hëlium-lab");
    desk.with_pointer_grabbed(|| {
        // This takes a second, and the card would close in less.
        desk.break_a_session_file();
        assert!(find_title(&desk.screenshot(), "Hëlium-lab").is_some());
        desk.move_pointer((5, 5));
    });
    wait_for_no_title(&desk, "Hëlium-lab");
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn hearts_show_briefly_after_a_change() {
    let desk = DeskWithPet::new(&[Codex]);
    // They show for four seconds from each change, which a slow machine can spend on opening their window.
    let mut half_hearts = [3, 4].into_iter().cycle();
    wait_until("the hearts", || {
        desk.write_health(half_hearts.next().unwrap(), None);
        desk.assert_keeps_row(Codex.row(0));
        desk.has_label()
    });
    wait_until("the hearts to go", || !desk.has_label());
}
