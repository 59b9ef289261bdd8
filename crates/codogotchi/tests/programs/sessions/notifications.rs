//! Desktop notifications, on a private bus.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, Sender};

use codogotchi_testkit::{Desk, Sandbox, TIMEOUT};
use zbus::zvariant::OwnedValue;

use super::fixtures::*;
use crate::support::bus::Bus;

struct Notification {
    summary: String,
    body: String,
}

struct Service(Sender<Notification>);

type NotifyArguments = (String, u32, String, String, String, Vec<String>, HashMap<String, OwnedValue>, i32);

#[zbus::interface(name = "org.freedesktop.Notifications")]
impl Service {
    fn notify(&self, arguments: NotifyArguments) -> u32 {
        let (_app, _replaces, _icon, summary, body, ..) = arguments;
        self.0.send(Notification { summary, body }).unwrap();
        1
    }
}

/// A mock of the desktop's notification service.
struct Notifications {
    shown: Receiver<Notification>,
    _connection: zbus::Connection,
    _bus: Bus,
}

impl Notifications {
    fn start(sandbox: &mut Sandbox) -> Self {
        let bus = Bus::start(sandbox);
        sandbox.set_variable("DBUS_SESSION_BUS_ADDRESS", bus.address());
        let (sender, shown) = mpsc::channel();
        let connection = bus.serve("org.freedesktop.Notifications", "/org/freedesktop/Notifications", Service(sender));
        Self { shown, _connection: connection, _bus: bus }
    }

    fn next(&self) -> Notification {
        self.shown.recv_timeout(TIMEOUT).expect("a notification")
    }
}

#[test]
#[ignore = "needs D-Bus, Xvfb and a graphics driver: cargo xtask test"]
fn each_wait_is_announced_once_even_across_a_restart() {
    let mut desk = Desk::new(machine());
    let notifications = Notifications::start(&mut desk);
    desk.ok(&["config", "set", "notify_after_seconds", "1"]);
    send_event(&desk, "seen", "seen", WAITS);
    desk.ok(&["ack"]);
    desk.ok(&["config", "set", "notify_on.finished", "false"]);
    send_event(&desk, "done", "done", FINISHED);
    let _first = desk.launch(&[]);
    send_event(&desk, "a", "shop", WAITS);
    let Notification { summary, body } = notifications.next();
    assert_eq!(summary, "shop needs you");
    assert!(body.starts_with("Claude Code has waited ") && body.ends_with(" s for an approval."), "{body}");
    send_event(&desk, "b", "blog", WAITS);
    assert_eq!(notifications.next().summary, "blog needs you");

    desk.ok(&["stop"]);
    desk.ok(&["config", "set", "presenting", "true"]);
    let _second = desk.launch(&[]);
    send_event(&desk, "a", "shop", PROMPTED);
    send_event(&desk, "a", "shop", WAITS);
    assert_eq!(notifications.next().summary, "Claude Code [1] needs you");
    desk.ok(&["config", "set", "presenting", "false"]);
    send_event(&desk, "c", "last", WAITS);
    assert_eq!(notifications.next().summary, "last needs you");
}

#[test]
#[ignore = "needs D-Bus, Xvfb and a graphics driver: cargo xtask test"]
fn a_file_with_a_wrong_part_is_announced() {
    let mut desk = Desk::new(machine());
    let notifications = Notifications::start(&mut desk);
    let _pet = desk.launch(&[]);
    desk.write(".codogotchi/config.json", r#"{"scale": !}"#);
    assert_eq!(notifications.next().summary, "Codogotchi cannot read all of config.json");
    desk.write(".codogotchi/rpg-state.json", r#"{"half_hearts": "many"}"#);
    assert_eq!(notifications.next().summary, "Codogotchi cannot read all of rpg-state.json");
}

#[test]
#[ignore = "needs D-Bus: cargo xtask test"]
fn a_jump_from_a_hot_key_says_where_the_session_is() {
    let mut sandbox = machine();
    let notifications = Notifications::start(&mut sandbox);
    send_event(&sandbox, "a", "<R&D>", WAITS);
    sandbox.run(&["jump"]);
    assert_eq!(notifications.next().body, "Its terminal was not found; it runs in /work/&lt;R&amp;D&gt;");
}

#[test]
fn a_launch_that_finds_no_display_uses_up_no_notification() {
    let sandbox = machine();
    sandbox.ok(&["config", "set", "notify_after_seconds", "0.000001"]);
    send_event(&sandbox, "a", "shop", WAITS);
    let outcome = sandbox.run(&["run"]);
    assert!(outcome.code == Some(1) && outcome.stderr.contains("no display"), "{}", outcome.stderr);
    assert!(!sandbox.data().join("notified.json").exists());
}
