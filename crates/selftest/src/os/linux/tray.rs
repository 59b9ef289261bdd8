//! Finds the pet's StatusNotifier icon, and asks for its menu as a bar does.

use std::collections::HashMap;
use std::env;
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use futures_lite::future::block_on;
use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::Connection;
use zbus::zvariant::{DynamicType, OwnedObjectPath, OwnedValue, Type};

use crate::desktop::{Answer, Unavailable, unavailable};

const BUS: (&str, &str) = ("org.freedesktop.DBus", "/org/freedesktop/DBus");
const WATCHER: (&str, &str) = ("org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher");
const GET: &str = "org.freedesktop.DBus.Properties.Get";
/// A frozen bar or pet never answers.
const TIMEOUT: Duration = Duration::from_secs(2);

/// Its id, its properties and the items in it.
type MenuItem = (i32, HashMap<String, OwnedValue>, Vec<OwnedValue>);

pub fn has_icon(pid: u32) -> Answer<bool> {
    ask(move |bus| {
        if !call(bus, BUS, "org.freedesktop.DBus.NameHasOwner", &WATCHER.0).unwrap_or(false) {
            return unavailable("no tray takes StatusNotifier icons");
        }
        Ok(find_icon(bus, pid).is_some())
    })
    .unwrap_or(Ok(false))
}

/// 0 if there is no answer.
pub fn menu_items(pid: u32) -> usize {
    let count = move |bus: &Connection| {
        let icon = find_icon(bus, pid)?;
        let menu: OwnedValue = call(bus, (&icon, "/StatusNotifierItem"), GET, &("org.kde.StatusNotifierItem", "Menu"))?;
        let menu = OwnedObjectPath::try_from(menu).ok()?;
        let _: bool = call(bus, (&icon, &menu), "com.canonical.dbusmenu.AboutToShow", &0)?;
        let (_revision, (_id, _properties, items)): (u32, MenuItem) =
            call(bus, (&icon, &menu), "com.canonical.dbusmenu.GetLayout", &(0, 1, vec!["label"]))?;
        Some(items.len())
    };
    ask(move |bus| Ok(count(bus))).and_then(Result::ok).flatten().unwrap_or(0)
}

/// The bus name of the icon that the tray has from this process.
fn find_icon(bus: &Connection, pid: u32) -> Option<String> {
    let listed: OwnedValue = call(bus, WATCHER, GET, &(WATCHER.0, "RegisteredStatusNotifierItems"))?;
    let listed: Vec<String> = listed.try_into().ok()?;
    // Some trays add the object's path to the name.
    let mut names = listed.iter().filter_map(|item| item.split(['/', '@']).next());
    let is_pets = |name: &&str| call(bus, BUS, "org.freedesktop.DBus.GetConnectionUnixProcessID", name) == Some(pid);
    names.find(is_pets).map(str::to_owned)
}

/// `None` if it takes too long.
fn ask<T: Send + 'static>(question: impl FnOnce(&Connection) -> Answer<T> + Send + 'static) -> Option<Answer<T>> {
    let no_bus = || Unavailable("there is no session bus, and so no tray".into());
    // Only a bus that already listens, as for the pet: any other kind of address would start one.
    let has_bus = match env::var("DBUS_SESSION_BUS_ADDRESS") {
        Ok(address) => address.starts_with("unix:"),
        Err(_) => env::var_os("XDG_RUNTIME_DIR").is_some_and(|folder| Path::new(&folder).join("bus").exists()),
    };
    if !has_bus {
        return Some(Err(no_bus()));
    }
    let (sender, answer) = mpsc::channel();
    let work =
        move || sender.send(block_on(Connection::session()).map_err(|_| no_bus()).and_then(|bus| question(&bus)));
    thread::Builder::new().spawn(work).ok()?;
    answer.recv_timeout(TIMEOUT).ok()
}

/// `method` begins with its interface.
fn call<R: DeserializeOwned + Type>(
    bus: &Connection,
    (name, path): (&str, &str),
    method: &str,
    arguments: &(impl Serialize + DynamicType),
) -> Option<R> {
    let (interface, method) = method.rsplit_once('.')?;
    block_on(bus.call_method(Some(name), path, Some(interface), method, arguments)).ok()?.body().deserialize().ok()
}
