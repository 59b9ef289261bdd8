//! The tray icon and its menu, in a mock of a desktop's bar.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use codogotchi_testkit::{wait_for, wait_until};
use zbus::zvariant::{OwnedValue, Value};

use super::{launch_at, prepared_desk};
use crate::support::bus::Bus;
use crate::support::desk_with_pet::send_event;

/// The bus name of the icon that was registered last.
type NewestIcon = Arc<Mutex<Option<String>>>;

struct Watcher(NewestIcon);

#[zbus::interface(name = "org.kde.StatusNotifierWatcher")]
impl Watcher {
    fn register_status_notifier_item(&self, service: String) {
        *self.0.lock().unwrap() = Some(service);
    }
}

type Pixmaps = Vec<(i32, i32, Vec<u8>)>;

#[derive(Clone, Copy)]
struct MenuItem {
    id: i32,
    is_ticked: bool,
}

/// When one bar takes another's place, the old icon may register with it and then be replaced. So, like a real bar,
/// this follows the registrations and expects that an icon may have gone.
struct Bar<'a> {
    bus: &'a Bus,
    icon: NewestIcon,
    _watcher: zbus::Connection,
}

impl<'a> Bar<'a> {
    fn start(bus: &'a Bus) -> Self {
        let icon = NewestIcon::default();
        let watcher = bus.serve("org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher", Watcher(icon.clone()));
        Self { bus, icon, _watcher: watcher }
    }

    fn icon(&self) -> Option<String> {
        self.icon.lock().unwrap().clone()
    }

    fn get<R: TryFrom<OwnedValue>>(&self, property: &str) -> Option<R> {
        self.bus.get(&self.icon()?, "/StatusNotifierItem", &format!("org.kde.StatusNotifierItem.{property}"))
    }

    /// Returns the icon's pictures.
    #[track_caller]
    fn wait_for_icon(&self, status: &str, tooltip: &str) -> Pixmaps {
        wait_for(tooltip, || {
            let (_, _, title, _): (String, Pixmaps, String, String) = self.get("ToolTip")?;
            if title == tooltip && self.get::<String>("Status")? == status { self.get("IconPixmap") } else { None }
        })
    }

    fn find(&self, label: &str) -> Option<MenuItem> {
        let everything = (Vec::from_iter(1..2000), vec!["label", "toggle-state"]);
        let items: Vec<(i32, HashMap<String, OwnedValue>)> =
            self.bus.call(&self.icon()?, "/MenuBar", "com.canonical.dbusmenu.GetGroupProperties", &everything).ok()?;
        let (id, item) = items.iter().find(|(_, item)| item.get("label").is_some_and(|it| **it == label.into()))?;
        Some(MenuItem { id: *id, is_ticked: item.get("toggle-state").is_some_and(|state| **state == Value::I32(1)) })
    }

    /// `None` if there is no such item or no answer. Ids change with the layout, so it is worth trying again.
    fn try_click(&self, label: &str) -> Option<()> {
        let event = (self.find(label)?.id, "clicked", Value::I32(0), 0_u32);
        self.bus.call(&self.icon()?, "/MenuBar", "com.canonical.dbusmenu.Event", &event).ok()
    }

    #[track_caller]
    fn click(&self, label: &str) {
        wait_for(label, || self.try_click(label));
    }

    #[track_caller]
    fn wait_for_tick(&self, label: &str) {
        wait_until(&format!("a tick at {label}"), || self.find(label).is_some_and(|item| item.is_ticked));
    }
}

const JUMP: &str = "Go to the session that needs you";

#[test]
#[ignore = "needs Xvfb and dbus-daemon: cargo xtask test"]
fn the_icon_shows_who_needs_you_and_its_menu_does_everything() {
    let desk = prepared_desk();
    let bus = Bus::start(&desk);
    let mut desk = launch_at(desk, (500, 150));
    // A bar that comes after the pet gets the icon, and so does one that restarts.
    Bar::start(&bus).wait_for_icon("Active", "Probe");
    let bar = Bar::start(&bus);
    let calm = bar.wait_for_icon("Active", "Probe");
    wait_for("the menu", || bar.find("Quit"));
    assert!(bar.find(JUMP).is_none());

    send_event(&desk, "shop", "PermissionRequest");
    let alerting = bar.wait_for_icon("NeedsAttention", "Claude Code in shop needs you: waiting for input");
    assert!(
        alerting != calm && alerting == wait_for("its other picture", || bar.get::<Pixmaps>("AttentionIconPixmap"))
    );
    assert!(alerting.iter().all(|(width, height, bytes)| bytes.len() as i32 == 4 * width * height));
    bar.click("Presenting: hide names");
    bar.wait_for_icon("NeedsAttention", "Claude Code needs you: waiting for input");
    bar.wait_for_tick("Presenting: hide names");
    bar.click("Mark all as seen");
    assert_eq!(bar.wait_for_icon("NeedsAttention", "Claude Code still needs you: waiting for input"), alerting);
    wait_for("its turn", || bar.find(JUMP));
    send_event(&desk, "shop", "Stop");
    let finished = bar.wait_for_icon("Active", "Claude Code needs you: finished");
    assert!(finished != calm && finished != alerting);
    send_event(&desk, "shop", "SessionEnd");
    assert_eq!(bar.wait_for_icon("Active", "Probe"), calm);
    desk.ok(&["emit", "errored"]);
    bar.wait_for_icon("NeedsAttention", "A script needs you: failed");
    bar.click(JUMP);
    wait_until("the jump", || desk.data().join("jumped.json").exists());
    desk.ok(&["ack"]);
    bar.wait_for_icon("Active", "Probe");

    desk.ok(&["config", "set", "motion", "full"]);
    bar.wait_for_tick("Full");
    bar.click("Hide");
    desk.wait_for_no_pet();
    bar.click("Show");
    desk.wait_for_pet();

    let newcomer = desk.write(".codogotchi/pets/new/pet.json", r#"{"displayName": "New_comer"}"#);
    std::fs::copy(desk.data().join("pets/probe/spritesheet.webp"), newcomer.with_file_name("spritesheet.webp"))
        .unwrap();
    bus.call::<bool>(&bar.icon().unwrap(), "/MenuBar", "com.canonical.dbusmenu.AboutToShow", &0).unwrap();
    bar.click("New__comer");
    bar.wait_for_icon("Active", "New_comer");
    bar.wait_for_tick("New__comer");

    wait_until("the thread that connected to end, as it wakes twice a second", || {
        !desk.pet.threads().iter().any(|thread| thread.name.starts_with("blocking"))
    });
    // The pet may have ended before it answers.
    wait_until("a click on Quit", || bar.try_click("Quit").is_some() || desk.pet.0.try_wait().unwrap().is_some());
    assert!(desk.pet.wait_for_exit().success());
}

#[test]
#[ignore = "needs Xvfb and dbus-daemon: cargo xtask test"]
fn the_icon_comes_back_with_the_session_bus() {
    let mut desk = prepared_desk();
    let mut bus = Bus::start(&desk);
    // As `dbus-run-session` sets it: with the id of this one run of the bus.
    let id = bus.connection.server_guid().to_string();
    desk.set_variable("DBUS_SESSION_BUS_ADDRESS", format!("{},guid={id}", bus.address()));
    let desk = launch_at(desk, (500, 150));
    for seconds_away in [0, 3] {
        let old_bar = Bar::start(&bus);
        old_bar.wait_for_icon("Active", "Probe");
        // The bar goes down with its bus, and not before it.
        let _watcher = old_bar._watcher;
        drop(bus);
        for _ in 0..seconds_away {
            desk.break_a_session_file();
        }
        bus = Bus::start(&desk);
    }
    let bar = Bar::start(&bus);
    send_event(&desk, "shop", "PermissionRequest");
    bar.wait_for_icon("NeedsAttention", "Claude Code in shop needs you: waiting for input");
    bar.click("Hide");
    desk.wait_for_no_pet();
}
