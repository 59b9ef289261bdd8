//! On X11, with nothing broken.

use std::sync::{Arc, Mutex};

use codogotchi_testkit::{BACKDROP, Desk, sandbox, wait_until};
use x11rb::protocol::xproto::ConnectionExt as _;

use super::paused::Paused;
use super::run;
use crate::support::bus::Bus;

pub struct Tray {
    pub icons: Arc<Mutex<Vec<String>>>,
    pub takes_icons: bool,
}

#[zbus::interface(name = "org.kde.StatusNotifierWatcher")]
impl Tray {
    fn register_status_notifier_item(&self, service: String) {
        self.icons.lock().unwrap().extend(self.takes_icons.then(|| format!("{service}/StatusNotifierItem")));
    }

    #[zbus(property)]
    fn registered_status_notifier_items(&self) -> Vec<String> {
        self.icons.lock().unwrap().clone()
    }
}

/// The tray lasts as long as what is returned.
pub fn add_tray(desk: &mut Desk, takes_icons: bool) -> (zbus::Connection, Bus) {
    let bus = Bus::start(desk);
    desk.set_variable("DBUS_SESSION_BUS_ADDRESS", bus.address());
    let tray = Tray { icons: Arc::default(), takes_icons };
    (bus.serve("org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher", tray), bus)
}

pub fn pointer(desk: &Desk) -> (i16, i16, u16) {
    let pointer = desk.x11.query_pointer(desk.root).unwrap().reply().unwrap();
    (pointer.root_x, pointer.root_y, pointer.mask.into())
}

#[test]
#[ignore = "needs Xvfb and dbus-daemon: cargo xtask test"]
fn every_check_passes_beside_a_running_pet_and_all_is_left_as_it_was() {
    let mut desk = Desk::new(sandbox!());
    let _tray = add_tray(&mut desk, true);
    // Just where the pattern would go.
    desk.write(".codogotchi/welcome.json", "{}");
    desk.write(".codogotchi/config.json", r#"{"motion": "reduced"}"#);
    let _users_pet = desk.launch(&["run", "--position", "440,400", "--scale", "0.5"]);
    wait_until("the user's pet", || desk.status()["running"] == true && !desk.other_windows().is_empty());
    let (windows, before) = (desk.other_windows(), pointer(&desk));

    let report = run(&desk);
    report.assert_passes_but_for(&[]);
    assert_eq!(report.json["backend"], "X11");
    assert_eq!(report.json["pictured"], serde_json::json!(["transparency", "drag", "hook", "menu"]));
    assert!(report.picture.is_some() && !report.shows(BACKDROP));
    assert!(!report.json.to_string().contains(desk.home().to_str().unwrap()));

    assert_eq!((pointer(&desk), desk.backdrop_clicks()), (before, vec![]));
    wait_until("its windows to go", || desk.other_windows() == windows && desk.focus() == desk.backdrop);
    let status = desk.status();
    assert!(status["running"] == true && status["sessions"] == serde_json::json!([]), "{status}");
}

#[test]
#[ignore = "needs Xvfb: cargo xtask test"]
fn without_a_compositor_only_blending_cannot_run_even_with_swapped_buttons_and_a_scale() {
    let mut desk = Desk::without_compositor(sandbox!());
    desk.set_variable("WINIT_X11_SCALE_FACTOR", "1.25");
    let mut buttons = desk.x11.get_pointer_mapping().unwrap().reply().unwrap().map;
    buttons.swap(0, 2);
    desk.x11.set_pointer_mapping(&buttons).unwrap().reply().unwrap();
    run(&desk).assert_passes_but_for(&["blending", "tray"]);
}

#[test]
#[ignore = "needs Xvfb: cargo xtask test"]
fn an_interruption_ends_the_pet_and_puts_the_pointer_back() {
    let desk = Desk::new(sandbox!());
    let before = pointer(&desk);
    let paused = Paused::after("solid_click", &desk);
    assert_ne!(pointer(&desk), before);
    paused.interrupt();
    assert_eq!((paused.release(), pointer(&desk)), (Some(1), before));
    wait_until("its windows to go", || desk.other_windows().is_empty());
}
