//! The pet as a screen reader finds it: through the real AT-SPI registry, on a private bus.

use std::collections::HashMap;
use std::process::Stdio;

use codogotchi_testkit::{Running, wait_for};
use futures_lite::StreamExt;
use futures_lite::future::{block_on, poll_once};
use zbus::MessageStream;
use zbus::zvariant::{OwnedObjectPath, OwnedValue};

use super::{launch_at, prepared_desk};
use crate::support::bus::Bus;
use crate::support::desk_with_pet::send_event;

const STATUS_PATH: &str = "/org/a11y/bus";
const REGISTRY: &str = "org.a11y.atspi.Registry";

struct Status(bool);

#[zbus::interface(name = "org.a11y.Status")]
impl Status {
    #[zbus(property)]
    fn is_enabled(&self) -> bool {
        self.0
    }

    #[zbus(property)]
    fn set_is_enabled(&mut self, is_enabled: bool) {
        self.0 = is_enabled;
    }
}

type Object = (String, OwnedObjectPath);

fn first_child(bus: &Bus, (name, path): &Object) -> Option<Object> {
    bus.call::<Vec<Object>>(name, path, "org.a11y.atspi.Accessible.GetChildren", &()).ok()?.into_iter().next()
}

fn text(bus: &Bus, (name, path): &Object, property: &str) -> Option<String> {
    bus.get(name, path, &format!("org.a11y.atspi.Accessible.{property}"))
}

#[test]
#[ignore = "needs Xvfb, dbus-daemon and at-spi2-core: cargo xtask test"]
fn a_reader_hears_the_name_the_state_and_each_alert_once() {
    let mut desk = prepared_desk();
    let bus = Bus::start(&desk);
    desk.set_variable("AT_SPI_BUS_ADDRESS", bus.address());
    let _status = bus.serve("org.a11y.Bus", STATUS_PATH, Status(false));
    let mut registry = desk.command("/usr/libexec/at-spi2-registryd");
    let _registry = Running::tool(registry.stdout(Stdio::null()).stderr(Stdio::null()));
    let root = (REGISTRY.to_owned(), OwnedObjectPath::try_from("/org/a11y/atspi/accessible/root").unwrap());
    wait_for("the registry", || text(&bus, &root, "Name"));
    let desk = launch_at(desk, (500, 150));

    // This is how a screen reader makes itself known.
    let switch_on = ("org.a11y.Status", "IsEnabled", OwnedValue::from(true));
    bus.call::<()>("org.a11y.Bus", STATUS_PATH, "org.freedesktop.DBus.Properties.Set", &switch_on).unwrap();
    let pet = wait_for("the pet", || first_child(&bus, &first_child(&bus, &first_child(&bus, &root)?)?));
    let wait_for_state = |state: &str| wait_for(state, || text(&bus, &pet, "Description").filter(|said| said == state));
    wait_for_state("idle");
    wait_for("its name", || text(&bus, &pet, "Name").filter(|name| name == "Probe"));

    let rule = "type='signal',interface='org.a11y.atspi.Event.Object',member='Announcement'";
    let mut signals = block_on(MessageStream::for_match_rule(rule, &bus.connection, None)).unwrap();
    let mut next_announcement = || {
        let signal = wait_for("an announcement", || block_on(poll_once(signals.next())).flatten()).unwrap();
        let body: (String, i32, i32, OwnedValue, HashMap<String, OwnedValue>) = signal.body().deserialize().unwrap();
        String::try_from(body.3).unwrap()
    };

    send_event(&desk, "shop", "PreToolUse");
    wait_for_state("editing");
    send_event(&desk, "shop", "PermissionRequest");
    let alert = "Claude Code in shop needs you: waiting for input";
    assert_eq!(next_announcement(), alert);
    wait_for_state(&format!("waiting for input; {alert}"));

    // Neither other work nor a change of state repeats it, so the next to be heard is the next alert.
    send_event(&desk, "blog", "PreToolUse");
    desk.ok(&["gate", "red_tdd", "--ttl", "600"]);
    wait_for_state(&format!("waiting for input; gate red tdd; {alert}"));
    send_event(&desk, "blog", "Stop");
    assert_eq!(next_announcement(), "Claude Code in blog needs you: finished");

    desk.ok(&["config", "set", "presenting", "true"]);
    wait_for_state("waiting for input; gate red tdd; Claude Code needs you: waiting for input (and 1 more)");
    send_event(&desk, "shop", "StopFailure");
    assert_eq!(next_announcement(), "Claude Code needs you: failed");
}
