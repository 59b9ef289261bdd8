//! The tray icon and the desktop's motion setting, on a private session bus.

use std::collections::HashMap;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use codogotchi_testkit::wait_for;
use futures_lite::future::block_on;
use zbus::zvariant::{OwnedValue, Value};

use super::bus::Bus;
use super::scene::{Scene, desk, pet_on};

struct Watcher(Sender<String>);

#[zbus::interface(name = "org.kde.StatusNotifierWatcher")]
impl Watcher {
    fn register_status_notifier_item(&self, service: String) {
        self.0.send(service).unwrap();
    }
}

type Properties = HashMap<String, OwnedValue>;
type Pixmaps = Vec<(i32, i32, Vec<u8>)>;

/// A bar, once the pet has put its icon in it.
struct Bar<'a> {
    bus: &'a Bus,
    item: String,
    _watcher: zbus::Connection,
}

impl<'a> Bar<'a> {
    fn start(bus: &'a Bus) -> Self {
        let (sender, items) = mpsc::channel();
        let watcher = bus.serve("org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher", Watcher(sender));
        Self { bus, item: wait_for("the icon", || items.try_recv().ok()), _watcher: watcher }
    }

    fn get<R: TryFrom<OwnedValue>>(&self, property: &str) -> R {
        self.bus.get((&self.item, "/StatusNotifierItem"), &format!("org.kde.StatusNotifierItem.{property}")).unwrap()
    }

    #[track_caller]
    fn shows(&self, status: &str, tooltip: &str) -> Pixmaps {
        let title = || self.get::<(String, Pixmaps, String, String)>("ToolTip").2;
        wait_for(tooltip, || (self.get::<String>("Status") == status && title() == tooltip).then_some(()));
        self.get("IconPixmap")
    }

    /// An item's id, and whether it is ticked.
    fn find(&self, label: &str) -> Option<(i32, bool)> {
        let everything = (Vec::from_iter(1..2000), vec!["label", "toggle-state"]);
        let items: Vec<(i32, Properties)> =
            self.bus.call((&self.item, "/MenuBar"), "com.canonical.dbusmenu.GetGroupProperties", &everything).unwrap();
        let (id, item) = items.iter().find(|(_, item)| item.get("label").is_some_and(|it| **it == label.into()))?;
        Some((*id, item.get("toggle-state").is_some_and(|state| **state == Value::I32(1))))
    }

    /// Ids change with the layout, which may happen between finding an item and clicking it.
    #[track_caller]
    fn click(&self, label: &str) {
        let event = |(id, _)| (id, "clicked", Value::I32(0), 0_u32);
        let send =
            |item| self.bus.call::<()>((&self.item, "/MenuBar"), "com.canonical.dbusmenu.Event", &event(item)).ok();
        wait_for(label, || self.find(label).and_then(send));
    }

    #[track_caller]
    fn ticks(&self, label: &str) {
        wait_for(&format!("a tick at {label}"), || self.find(label).filter(|&(_, is_ticked)| is_ticked));
    }
}

const JUMP: &str = "Go to the session that needs you";

#[test]
#[ignore = "needs Xvfb and dbus-daemon"]
fn the_icon_shows_who_needs_you_and_its_menu_does_everything() {
    let desk = desk();
    let bus = Bus::start(&desk);
    let mut scene = Scene::on(desk, "500,150");
    // A bar that comes after the pet gets the icon, and so does one that restarts.
    Bar::start(&bus).shows("Active", "Probe");
    let bar = Bar::start(&bus);
    let calm = bar.shows("Active", "Probe");
    assert_eq!(bar.find(JUMP), None);

    scene.event("shop", "PermissionRequest");
    let calling = bar.shows("NeedsAttention", "Claude Code in shop needs you: waiting for input");
    assert!(calling != calm && calling == bar.get::<Pixmaps>("AttentionIconPixmap"));
    assert!(calling.iter().all(|(width, height, bytes)| bytes.len() as i32 == 4 * width * height));
    bar.click("Presenting: hide names");
    bar.shows("NeedsAttention", "Claude Code needs you: waiting for input");
    bar.ticks("Presenting: hide names");
    scene.event("shop", "SessionEnd");
    assert_eq!(bar.shows("Active", "Probe"), calm);
    scene.ok(&["emit", "errored"]);
    bar.shows("NeedsAttention", "A script needs you: failed");
    bar.click(JUMP);
    bar.shows("Active", "Probe");

    scene.ok(&["config", "set", "motion", "full"]);
    bar.ticks("Full");
    bar.click("Hide");
    scene.is_empty();
    bar.click("Show");
    pet_on(&scene, 1.0);

    let newcomer = scene.write(".codogotchi/pets/new/pet.json", r#"{"displayName": "New_comer"}"#);
    std::fs::copy(scene.data().join("pets/probe/spritesheet.webp"), newcomer.with_file_name("spritesheet.webp"))
        .unwrap();
    bus.call::<bool>((&bar.item, "/MenuBar"), "com.canonical.dbusmenu.AboutToShow", &0).unwrap();
    bar.click("New__comer");
    bar.shows("Active", "New_comer");
    bar.ticks("New__comer");

    wait_for("the thread that connected to end, as it wakes twice a second", || {
        (!scene.threads().iter().any(|name| name.starts_with("blocking"))).then_some(())
    });
    bar.click("Quit");
    scene.has_quit();
}

struct Portal;

#[zbus::interface(name = "org.freedesktop.portal.Settings")]
impl Portal {
    fn read_all(&self, groups: Vec<String>) -> HashMap<String, Properties> {
        let gnome = groups.into_iter().filter(|group| group == "org.gnome.desktop.interface");
        gnome.map(|group| (group, [("enable-animations".to_owned(), false.into())].into())).collect()
    }
}

#[test]
#[ignore = "needs Xvfb and dbus-daemon"]
fn the_pet_keeps_still_while_the_desktop_asks_for_less_motion() {
    const PATH: &str = "/org/freedesktop/portal/desktop";
    let desk = desk();
    let bus = Bus::start(&desk);
    let portal = bus.serve("org.freedesktop.portal.Desktop", PATH, Portal);
    let scene = Scene::on(desk, "500,150");
    scene.ok(&["emit", "testing"]);
    let change = |group: &str, key: &str, value: Value| {
        let body = (group, key, value);
        block_on(portal.emit_signal(None::<&str>, PATH, "org.freedesktop.portal.Settings", "SettingChanged", &body))
            .unwrap();
    };
    let comes_to_rest = || {
        let mut last = (pet_on(&scene, 1.0), Instant::now());
        wait_for("a still", || {
            let seen = pet_on(&scene, 1.0);
            last = if seen == last.0 { last } else { (seen, Instant::now()) };
            (seen.row.index == 7 && last.1.elapsed() > Duration::from_millis(1500)).then_some(seen)
        })
    };

    let still = comes_to_rest();
    change("org.gnome.desktop.interface", "enable-animations", true.into());
    wait_for("motion", || (pet_on(&scene, 1.0) != still).then_some(()));
    change("org.freedesktop.appearance", "reduced-motion", 1_u32.into());
    assert_eq!(comes_to_rest(), still);
    scene.ok(&["config", "set", "motion", "full"]);
    wait_for("motion", || (pet_on(&scene, 1.0) != still).then_some(()));
}
