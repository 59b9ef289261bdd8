//! The desktop's setting for reduced motion, given by a mock of its portal.

use std::collections::HashMap;

use codogotchi_core::rows::Tier::Codex;
use codogotchi_testkit::wait_for;
use futures_lite::future::block_on;
use zbus::zvariant::{OwnedValue, Value};

use super::{launch_at, prepared_desk};
use crate::support::bus::Bus;

const PATH: &str = "/org/freedesktop/portal/desktop";
const GNOME: &str = "org.gnome.desktop.interface";

struct Portal;

#[zbus::interface(name = "org.freedesktop.portal.Settings")]
impl Portal {
    fn read_all(&self, groups: Vec<String>) -> HashMap<String, HashMap<String, OwnedValue>> {
        let gnome = groups.into_iter().filter(|group| group == GNOME);
        gnome.map(|group| (group, [("enable-animations".to_owned(), false.into())].into())).collect()
    }
}

#[test]
#[ignore = "needs Xvfb and dbus-daemon: cargo xtask test"]
fn the_pet_keeps_still_while_the_desktop_asks_for_less_motion() {
    let desk = prepared_desk();
    let bus = Bus::start(&desk);
    let portal = bus.serve("org.freedesktop.portal.Desktop", PATH, Portal);
    let desk = launch_at(desk, (500, 150));
    let change = |group: &str, key: &str, value: Value| {
        let (interface, body) = ("org.freedesktop.portal.Settings", (group, key, value));
        block_on(portal.emit_signal(None::<&str>, PATH, interface, "SettingChanged", &body)).unwrap();
    };
    desk.ok(&["emit", "testing"]);
    desk.wait_for_row(Codex.row(7));
    desk.assert_stops_drawing();
    let still = desk.wait_for_pet();

    change(GNOME, "enable-animations", true.into());
    desk.assert_keeps_row(Codex.row(7));
    change("org.freedesktop.appearance", "reduced-motion", 1_u32.into());
    desk.assert_stops_drawing();
    wait_for("the same still", || desk.sighting().filter(|seen| *seen == still));
    desk.ok(&["config", "set", "motion", "full"]);
    desk.assert_keeps_row(Codex.row(7));
}
