//! Desktop notifications, on a private bus.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use codogotchi_testkit::{Desk, Running, Sandbox};
use zbus::zvariant::OwnedValue;

use super::support::*;

struct Service(Sender<[String; 2]>);

type Notification = (String, u32, String, String, String, Vec<String>, HashMap<String, OwnedValue>, i32);

#[zbus::interface(name = "org.freedesktop.Notifications")]
impl Service {
    fn notify(&self, notification: Notification) -> u32 {
        self.0.send([notification.3, notification.4]).unwrap();
        1
    }
}

struct Bus {
    shown: Receiver<[String; 2]>,
    _connection: zbus::Connection,
    _daemon: Running,
}

impl Bus {
    fn new(sandbox: &mut Sandbox) -> Self {
        // With no folder of services, nothing can be started through it.
        let settings = format!(
            "<busconfig><listen>unix:path={}/private-bus</listen><policy context='default'>\
             <allow own='*'/><allow send_destination='*'/><allow receive_sender='*'/></policy></busconfig>",
            sandbox.home().display()
        );
        sandbox.write("bus.xml", settings);
        let mut daemon = sandbox.command("dbus-daemon");
        daemon.args(["--config-file=bus.xml", "--nofork", "--print-address"]);
        let mut daemon = Running(daemon.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let address = BufReader::new(daemon.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        sandbox.set_variable("DBUS_SESSION_BUS_ADDRESS", &address);
        let (sender, shown) = mpsc::channel();
        let service = zbus::connection::Builder::address(address.as_str())
            .and_then(|builder| builder.name("org.freedesktop.Notifications"))
            .and_then(|builder| builder.serve_at("/org/freedesktop/Notifications", Service(sender)));
        Self { shown, _connection: futures_lite::future::block_on(service.unwrap().build()).unwrap(), _daemon: daemon }
    }

    fn next(&self) -> [String; 2] {
        self.shown.recv_timeout(Duration::from_secs(60)).expect("a notification")
    }
}

#[test]
#[ignore = "needs D-Bus, Xvfb and a graphics driver: cargo xtask test"]
fn each_wait_is_announced_once_even_across_a_restart() {
    let mut desk = Desk::new(machine());
    let bus = Bus::new(&mut desk);
    desk.ok(&["config", "set", "notify_after_seconds", "1"]);
    event(&desk, "seen", "seen", WAITS);
    desk.ok(&["ack"]);
    event(&desk, "done", "done", FINISHED);
    let pet = desk.launch(&[]);
    event(&desk, "a", "shop", WAITS);
    let [summary, body] = bus.next();
    assert_eq!(summary, "shop needs you");
    assert!(body.starts_with("Claude Code has waited ") && body.ends_with(" s for an approval."), "{body}");
    event(&desk, "b", "blog", WAITS);
    assert_eq!(bus.next()[0], "blog needs you");

    drop(pet);
    desk.ok(&["config", "set", "presenting", "true"]);
    let _pet = desk.launch(&[]);
    event(&desk, "a", "shop", PROMPTED);
    event(&desk, "a", "shop", WAITS);
    assert_eq!(bus.next()[0], "Claude Code needs you");
    desk.ok(&["config", "set", "presenting", "false"]);
    event(&desk, "c", "last", WAITS);
    assert_eq!(bus.next()[0], "last needs you");
}

#[test]
#[ignore = "needs D-Bus: cargo xtask test"]
fn a_jump_from_a_hot_key_says_where_the_session_is() {
    let mut sandbox = machine();
    let bus = Bus::new(&mut sandbox);
    event(&sandbox, "a", "<R&D>", WAITS);
    sandbox.run(&["jump"]);
    assert_eq!(bus.next()[1], "Its terminal was not found; it runs in /work/&lt;R&amp;D&gt;");
}
