//! The real window, on X11 and on sway.

use std::collections::HashMap;
use std::fs;

use codogotchi_testkit::sway::Sway;
use codogotchi_testkit::{Desk, Key, Outcome, sandbox, wait_for, wait_until};
use futures_lite::future::block_on;
use image::RgbImage;
use zbus::zvariant::{OwnedValue, Value};

use crate::support::bus::Bus;
use crate::support::overlay::{wait_for_no_title, wait_for_title};

const LIGHT_PAGE: [u8; 3] = [0xF6, 0xF5, 0xF2];
const DARK_PAGE: [u8; 3] = [0x19, 0x1A, 0x22];
const ACCENT: [u8; 3] = [0xFF, 0xC5, 0x3D];
const WELCOME: &str = "Hello! Connect";
const LEFT_BUTTON: u32 = 0x110;

fn shows(screen: &RgbImage, colour: [u8; 3]) -> bool {
    screen.pixels().filter(|pixel| pixel.0 == colour).count() > 20_000
}

/// A spot on the topmost wide run of the accent colour, which on the Agents page is "Connect all".
fn main_button(screen: &RgbImage) -> Option<(i32, i32)> {
    let is_run =
        |x: u32, y: u32| (x..x + 70).all(|x| screen.get_pixel_checked(x, y).is_some_and(|pixel| pixel.0 == ACCENT));
    let (x, y, _) = screen.enumerate_pixels().find(|&(x, y, _)| is_run(x, y) && is_run(x, y + 2))?;
    Some((x as i32 + 30, y as i32 + 12))
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn the_welcome_returns_until_two_clicks_connect_an_agent() {
    let desk = Desk::new(sandbox!());
    let settings = desk.write(".claude/settings.json", "{}");
    let _first = desk.launch(&[]);
    wait_for_title(&desk, WELCOME);
    desk.ok(&["stop"]);
    wait_for_no_title(&desk, WELCOME);

    let _second = desk.launch(&["--position", "20,400"]);
    let welcome = wait_for_title(&desk, WELCOME);
    desk.hover(welcome);
    desk.click(welcome);
    desk.click(wait_for("Connect all", || main_button(&desk.screenshot())));
    wait_until("the hooks", || fs::read_to_string(&settings).unwrap().contains("codogotchi-hook"));

    // It is a process of its own, and there is only one.
    desk.ok(&["stop"]);
    assert!(desk.ok(&["settings", "looks"]).contains("already open"));
    let window = wait_for("its window", || desk.settings_window());
    desk.tell_window_manager(x11rb::protocol::xproto::ClientMessageEvent::new(
        32,
        window,
        desk.atom("_NET_CLOSE_WINDOW"),
        [0; 5],
    ));
    wait_until("the window to close", || desk.other_windows().is_empty());

    let _third = desk.launch(&[]);
    // A gate's label would stand beside the welcome, where a session would end it.
    desk.ok(&["gate", "review_clean", "--ttl", "600"]);
    wait_for_title(&desk, "review clean");
    assert_eq!(crate::support::overlay::find_title(&desk.screenshot(), WELCOME), None);
}

struct DarkPortal;

#[zbus::interface(name = "org.freedesktop.portal.Settings")]
impl DarkPortal {
    fn read_all(&self, _groups: Vec<String>) -> HashMap<String, HashMap<String, OwnedValue>> {
        [("org.freedesktop.appearance".to_owned(), [("color-scheme".to_owned(), 1_u32.into())].into())].into()
    }
}

#[test]
#[ignore = "needs Xvfb, dbus-daemon and at-spi2-core: cargo xtask test"]
fn it_follows_the_desktops_colours_and_works_by_keyboard_and_screen_reader() {
    const PORTAL: &str = "/org/freedesktop/portal/desktop";
    let mut desk = Desk::new(sandbox!());
    let bus = Bus::start(&desk);
    let portal = bus.serve("org.freedesktop.portal.Desktop", PORTAL, DarkPortal);
    let reader = crate::support::screen_reader::Reader::start(&mut desk, &bus);
    reader.switch_on();
    let _window = desk.launch(&["settings", "health"]);
    wait_until("dark colours", || shows(&desk.screenshot(), DARK_PAGE));
    let light = ("org.freedesktop.appearance", "color-scheme", Value::U32(2));
    block_on(portal.emit_signal(None::<&str>, PORTAL, "org.freedesktop.portal.Settings", "SettingChanged", &light))
        .unwrap();
    wait_until("light colours", || shows(&desk.screenshot(), LIGHT_PAGE));

    let setting = |name| desk.ok(&["config", "get", name]).trim().to_owned();
    let (name, path) = wait_for("the switch", || reader.find_control("Weekends are free"));
    bus.call::<bool>(&name, &path, "org.a11y.atspi.Action.DoAction", &0_i32).unwrap();
    wait_until("the reader's click", || setting("health_logic.skip_weekends") == "false");
    bus.call::<bool>(&name, &path, "org.a11y.atspi.Component.GrabFocus", &()).unwrap();
    wait_until("the switch to have the keyboard", || reader.is_focused(&(name.clone(), path.clone())));
    desk.tap_key(Key::Space);
    wait_until("the key", || setting("health_logic.skip_weekends") == "true");
}

#[test]
#[ignore = "needs sway and a graphics driver: cargo xtask test"]
fn on_sway_at_scale_two_it_is_an_ordinary_window_that_takes_clicks() {
    let sway = Sway::new(sandbox!(), &[2.0]);
    let settings = sway.write(".claude/settings.json", "{}");
    let mut window = sway.launch(&["settings", "agents"]);
    wait_until("its window", || sway.windows().iter().any(|window| window["app_id"] == "codogotchi-settings"));
    sway.send_command("[app_id=codogotchi-settings] fullscreen enable");
    wait_until("the hooks", || {
        if let Some((x, y)) = main_button(&sway.screenshot(0)) {
            sway.click((x / 2, y / 2), LEFT_BUTTON);
        }
        fs::read_to_string(&settings).unwrap().contains("codogotchi-hook")
    });
    sway.send_command("[app_id=codogotchi-settings] fullscreen disable");
    // Tiled beside the backdrop, it has less than the size that it asks for.
    sway.ok(&["settings", "pets"]);
    sway.ok(&["config", "set", "theme", "dark"]);
    wait_until("dark colours", || shows(&sway.screenshot(0), DARK_PAGE));
    sway.send_command("[app_id=codogotchi-settings] kill");
    assert!(window.wait_for_exit().success(), "{}", sway.output());
}

#[test]
fn with_no_display_it_says_so_and_names_the_command_that_needs_none() {
    let outcome = Outcome::of(sandbox!().codogotchi().arg("settings"), b"");
    assert!(
        outcome.code == Some(1) && outcome.stderr.contains("no display") && outcome.stderr.contains(" config"),
        "{outcome:?}"
    );
}
