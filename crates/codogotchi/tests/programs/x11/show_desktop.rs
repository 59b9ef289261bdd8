//! The pet stays on screen when the window manager hides windows.

use codogotchi_core::rows::Tier::Codex;
use codogotchi_testkit::{BACKDROP, wait_until};
use x11rb::protocol::xproto::ClientMessageEvent;

use crate::support::desk_with_pet::{DeskWithPet, IDLE, START, send_event};
use crate::support::overlay::wait_for_title;

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn the_pet_stays_while_the_desktop_is_shown_and_after_another_app_opens() {
    let desk = DeskWithPet::new(&[Codex]);
    desk.tell_window_manager(ClientMessageEvent::new(
        32,
        desk.root,
        desk.atom("_NET_SHOWING_DESKTOP"),
        [1, 0, 0, 0, 0],
    ));
    wait_until("the other windows to go", || desk.pixel((5, 5)) != BACKDROP);
    desk.wait_for_pet_at(START);
    send_event(&desk, "Hëlium-lab", "PermissionRequest");
    wait_for_title(&desk, "Hëlium-lab");
    assert_eq!(desk.property(desk.root, "_NET_SHOWING_DESKTOP"), [1], "a bubble brought the other windows back");

    let app = desk.open_window();
    wait_until("a managed window again", || desk.other_windows().contains(&desk.pet_window()));
    desk.wait_for_pet_at(START);
    wait_for_title(&desk, "Hëlium-lab");
    assert_eq!(desk.focus(), app);
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_minimised_pet_comes_back() {
    const ICONIC: u32 = 3;
    let desk = DeskWithPet::new(&[Codex]);
    for _ in 0..2 {
        let window = desk.pet_window();
        desk.tell_window_manager(ClientMessageEvent::new(
            32,
            window,
            desk.atom("WM_CHANGE_STATE"),
            [ICONIC, 0, 0, 0, 0],
        ));
        wait_until("a new window", || desk.pet_window() != window);
        assert_eq!(desk.wait_for_row(IDLE).origin, START);
    }
    desk.assert_backdrop_has_focus();
}
