//! On X11, with each thing that it checks broken from outside.

use codogotchi_testkit::{Desk, sandbox, wait_for, wait_until};
use rustix::process::Signal;
use x11rb::connection::Connection;
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{
    ClientMessageEvent, ClipOrdering, ConnectionExt as _, CreateWindowAux, EventMask, GrabMode, GrabStatus, InputFocus,
    Window, WindowClass,
};
use x11rb::{CURRENT_TIME, NONE};

use super::paused::Paused;
use super::run;
use super::x11::{add_tray, pointer};

/// Once it is mapped and its pet has shaped it.
fn pattern_window(desk: &Desk) -> Window {
    let window = wait_for("the pattern", || desk.other_windows().into_iter().find(|&it| desk.belongs_to_pet(it)));
    desk.wait_for_window_manager();
    desk.ping(window);
    window
}

fn set_state(desk: &Desk, window: Window, state: &str, is_on: bool) {
    let message =
        ClientMessageEvent::new(32, window, desk.atom("_NET_WM_STATE"), [is_on.into(), desk.atom(state), 0, 1, 0]);
    desk.tell_window_manager(message);
    desk.wait_for_window_manager();
}

#[test]
#[ignore = "needs Xvfb: cargo xtask test"]
fn an_opaque_window_fails_transparency() {
    // A compositor that claims the screen and blends nothing.
    let desk = Desk::without_compositor(sandbox!());
    desk.x11.set_selection_owner(desk.backdrop, desk.atom("_NET_WM_CM_S0"), CURRENT_TIME).unwrap().check().unwrap();
    let report = run(&desk);
    report.assert_fails(&["transparency", "blending"], "the window is a box: a clear pixel is #000000");
    assert!(report.shows([0; 3]));
}

#[test]
#[ignore = "needs Xvfb: cargo xtask test"]
fn a_covering_window_fails_on_top_and_is_neither_clicked_nor_shown() {
    const PRIVATE: [u8; 3] = [1, 250, 251];
    let desk = Desk::new(sandbox!());
    let paused = Paused::after("start", &desk);
    pattern_window(&desk);
    let (cover, class) = (desk.x11.generate_id().unwrap(), WindowClass::INPUT_OUTPUT);
    let colour = u32::from_be_bytes([0, PRIVATE[0], PRIVATE[1], PRIVATE[2]]);
    let attributes =
        CreateWindowAux::new().background_pixel(colour).override_redirect(1).event_mask(EventMask::BUTTON_PRESS);
    desk.x11.create_window(0, cover, desk.root, 300, 300, 400, 300, 0, class, 0, &attributes).unwrap();
    desk.x11.map_window(cover).unwrap().check().unwrap();

    let report = paused.finish();
    report.assert_fails(&["on_top"], "another program's window covers the pattern");
    assert!(report.picture.is_some() && !report.shows(PRIVATE));
    assert_eq!(desk.backdrop_clicks(), []);
}

#[test]
#[ignore = "needs Xvfb: cargo xtask test"]
fn a_pet_that_is_not_kept_above_fails_on_top() {
    let desk = Desk::new(sandbox!());
    let paused = Paused::after("start", &desk);
    set_state(&desk, pattern_window(&desk), "_NET_WM_STATE_BELOW", true);
    paused.finish().assert_fails(&["on_top"], "the backdrop shows where the pattern should be");
}

#[test]
#[ignore = "needs Xvfb: cargo xtask test"]
fn a_full_input_region_fails_the_clear_click() {
    let desk = Desk::new(sandbox!());
    let paused = Paused::after("blending", &desk);
    desk.x11.shape_mask(SO::SET, SK::INPUT, pattern_window(&desk), 0, 0, NONE).unwrap().check().unwrap();
    desk.wait_for_window_manager();
    paused.finish().assert_fails(&["clear_click"], "a click on the hole in the pattern goes to the pet");
}

#[test]
#[ignore = "needs Xvfb: cargo xtask test"]
fn an_empty_input_region_fails_the_solid_click() {
    let desk = Desk::new(sandbox!());
    let paused = Paused::after("blending", &desk);
    let (window, order) = (pattern_window(&desk), ClipOrdering::UNSORTED);
    desk.x11.shape_rectangles(SO::SET, SK::INPUT, order, window, 0, 0, &[]).unwrap().check().unwrap();
    desk.wait_for_window_manager();
    paused.finish().assert_fails(&["solid_click"], "a click on a solid pixel goes to the backdrop");
}

#[test]
#[ignore = "needs Xvfb and dbus-daemon: cargo xtask test"]
fn a_taskbar_button_a_taken_keyboard_and_a_missing_tray_icon_each_fail() {
    let mut desk = Desk::new(sandbox!());
    let _tray = add_tray(&mut desk, false);
    let paused = Paused::after("menu", &desk);
    let window = pattern_window(&desk);
    set_state(&desk, window, "_NET_WM_STATE_SKIP_TASKBAR", false);
    desk.x11.set_input_focus(InputFocus::PARENT, window, CURRENT_TIME).unwrap().check().unwrap();
    // A new device brings a new window, whose hints are right again. So the pet must not get to make one.
    paused.signal_pet(Signal::STOP);
    paused.finish().assert_fails(&["tray", "lost_device", "taskbar", "keyboard"], "the pet had the keyboard");
}

#[test]
#[ignore = "needs Xvfb: cargo xtask test"]
fn a_frozen_pet_fails_the_drag_the_hook_the_menu_and_the_lost_device() {
    let desk = Desk::new(sandbox!());
    let before = pointer(&desk);
    let paused = Paused::after("solid_click", &desk);
    paused.signal_pet(Signal::STOP);
    paused.finish().assert_fails(&["drag", "hook", "menu", "lost_device"], "a right click opened no menu");
    assert_eq!((pointer(&desk), desk.backdrop_clicks()), (before, vec![]));
}

#[test]
#[ignore = "needs Xvfb: cargo xtask test"]
fn a_pet_that_ends_fails_once() {
    let desk = Desk::new(sandbox!());
    let paused = Paused::after("drag", &desk);
    paused.signal_pet(Signal::KILL);
    paused.finish().assert_fails(&["hook"], "the pet ended: signal: 9");
}

#[test]
#[ignore = "needs Xvfb: cargo xtask test"]
fn a_program_that_holds_the_pointer_gets_no_click() {
    let desk = Desk::new(sandbox!());
    let paused = Paused::after("blending", &desk);
    wait_until("the pointer", || {
        let (mode, presses) = (GrabMode::ASYNC, EventMask::BUTTON_PRESS);
        let grab = desk.x11.grab_pointer(false, desk.backdrop, presses, mode, mode, NONE, NONE, CURRENT_TIME);
        grab.unwrap().reply().unwrap().status == GrabStatus::SUCCESS
    });
    paused.finish().assert_fails(&["clear_click", "solid_click"], "goes to another program");
    assert_eq!(desk.backdrop_clicks(), []);
}
