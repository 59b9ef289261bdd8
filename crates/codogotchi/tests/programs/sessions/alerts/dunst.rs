//! Notifications in a real service, with real clicks.

use std::process::Stdio;

use codogotchi_testkit::{Desk, Key, Running, wait_for, wait_until};
use x11rb::protocol::xproto::{ConnectionExt, MapState};

use super::configure;
use crate::sessions::fixtures::*;
use crate::sessions::terminals::{wait_until_active, xterm};
use crate::support::bus::Bus;

const SERVICE: &str = "org.freedesktop.Notifications";
const PATH: &str = "/org/freedesktop/Notifications";
/// As most desktops do. dunst's own default takes the middle button for that.
const SETTINGS: &str = "[global]\nmouse_left_click = do_action, close_current\n[urgency_normal]\ntimeout = 0\n";

struct Dunst {
    _process: Running,
    bus: Bus,
}

impl Dunst {
    fn start(desk: &mut Desk) -> Self {
        let bus = Bus::start(desk);
        desk.set_variable("DBUS_SESSION_BUS_ADDRESS", bus.address());
        let (mut command, settings) = (desk.command("dunst"), desk.write("dunstrc", SETTINGS));
        command.arg("-print").arg("-config").arg(settings);
        let dunst = Self { _process: desk.start(command.stderr(Stdio::null())), bus };
        dunst.wait_for_count(0);
        configure(desk, &[("notify_after_seconds", "1")]);
        dunst
    }

    #[track_caller]
    fn wait_for_count(&self, count: u32) {
        let shown = || self.bus.get::<u32>(SERVICE, PATH, "org.dunstproject.cmd0.displayedLength");
        wait_until(&format!("{count} notifications"), || shown() == Some(count));
    }
}

/// The summary of each notification so far.
fn summaries(desk: &Desk) -> Vec<String> {
    let summary = |line: &str| Some(line.trim().strip_prefix("summary: '")?.strip_suffix('\'')?.to_owned());
    desk.output().lines().filter_map(summary).collect()
}

fn click_notification(desk: &Desk) {
    let middle = |window| {
        let attributes = desk.x11.get_window_attributes(window).unwrap().reply().ok()?;
        let is_dunsts = attributes.override_redirect && attributes.map_state == MapState::VIEWABLE;
        let frame = desk.x11.get_geometry(window).unwrap().reply().ok().filter(|it| is_dunsts && it.height > 20)?;
        Some((i32::from(frame.x) + i32::from(frame.width) / 2, i32::from(frame.y) + i32::from(frame.height) / 2))
    };
    let windows = || desk.x11.query_tree(desk.root).unwrap().reply().unwrap().children;
    desk.click(wait_for("dunst's window", || windows().into_iter().find_map(middle)));
}

#[test]
#[ignore = "needs dunst, Xvfb, xterm and a graphics driver: cargo xtask test"]
fn a_click_on_a_notification_raises_the_terminal_and_acknowledges() {
    let mut desk = Desk::new(machine());
    let dunst = Dunst::start(&mut desk);
    let (_xterm, window) = xterm(&desk, &mock_agent(&desk, "a", WAITS));
    wait_for_sessions(&desk, "a:waiting_for_input!");
    desk.open_window();
    let _pet = desk.launch(&[]);
    dunst.wait_for_count(1);
    click_notification(&desk);
    wait_until_active(&desk, window);
    wait_for_sessions(&desk, "a:waiting_for_input");
    assert_eq!(summaries(&desk), ["shop needs you"]);

    dunst.wait_for_count(0);
    send_event(&desk, "b", "blog", FAILED);
    dunst.wait_for_count(1);
    click_notification(&desk);
    wait_until("an answer", || summaries(&desk).last().unwrap() == "The session's terminal cannot be raised");
    assert_eq!(sessions(&desk), "a:waiting_for_input b:errored!");
}

#[test]
#[ignore = "needs dunst, Xvfb and a graphics driver: cargo xtask test"]
fn each_outcome_is_notified_and_withdrawn_when_it_is_no_longer_true() {
    let mut desk = Desk::new(machine());
    let dunst = Dunst::start(&mut desk);
    let _pet = desk.launch(&[]);
    for (count, (id, event)) in (1..).zip([("a", WAITS), ("b", FAILED), ("c", FINISHED), ("d", WAITS)]) {
        send_event(&desk, id, id, event);
        dunst.wait_for_count(count);
    }
    wait_until("their words", || summaries(&desk) == ["a needs you", "b failed", "c finished", "d needs you"]);
    send_event(&desk, "a", "a", PROMPTED);
    dunst.wait_for_count(3);
    desk.ok(&["ack", "b"]);
    dunst.wait_for_count(2);
    desk.ok(&["dismiss", "c"]);
    dunst.wait_for_count(1);
    configure(&desk, &[("presenting", "true")]);
    dunst.wait_for_count(0);

    send_event(&desk, "e", "e", WAITS);
    dunst.wait_for_count(1);
    desk.ok(&["stop"]);
    dunst.wait_for_count(0);
}

#[test]
#[ignore = "needs dunst, Xvfb, xterm and a graphics driver: cargo xtask test"]
fn nothing_is_raised_for_the_terminal_that_the_user_is_at() {
    let mut desk = Desk::new(machine());
    let dunst = Dunst::start(&mut desk);
    let _xterm = xterm(&desk, &mock_agent(&desk, "a", FAILED));
    wait_for_sessions(&desk, "a:errored!");
    send_event(&desk, "b", "blog", FINISHED);
    let _pet = desk.launch(&[]);
    wait_until("a notification", || {
        desk.tap_key(Key::Shift);
        !summaries(&desk).is_empty()
    });
    dunst.wait_for_count(1);
    assert_eq!(summaries(&desk), ["blog finished"]);
}
