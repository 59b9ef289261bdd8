//! The tests: they move the pointer, look at the screen and read what the application prints.

use codogotchi_core::geometry::{Desktop, Point, point2, vec2};
use codogotchi_testkit::sway::{LEFT_BUTTON, Sway};
use codogotchi_testkit::{Desk, Sandbox, wait_for};
use image::RgbImage;
use libtest_mimic::Trial;

use crate::application::{ARGUMENT, BESIDE_LARGE, BESIDE_SMALL, LARGE, RECTANGLES, Rectangle, SMALL};

/// They are ignored by default, as they need a desktop's programs and a graphics driver: `cargo xtask test`.
pub fn all() -> Vec<Trial> {
    let trial = |name: &str, test: fn()| {
        let run = move || {
            test();
            Ok(())
        };
        Trial::test(name, run).with_ignored_flag(true)
    };
    vec![
        trial("on_x11_each_surface_has_its_own_input_and_drag", on_x11),
        trial("with_layer_shell_each_surface_has_its_own_input_and_drag", with_layer_shell),
        trial("as_plain_windows_each_has_its_own_input_and_attached_surface", as_plain_windows),
    ]
}

fn on_x11() {
    let desk = Desk::new(sandbox());
    let _application = desk.launch(&[ARGUMENT]);
    click_each_and_drag_one(&desk);
}

fn with_layer_shell() {
    let sway = Sway::new(sandbox(), &[1.0]);
    let _application = sway.launch(&[ARGUMENT]);
    click_each_and_drag_one(&sway);
}

/// Sway centres both windows, the small one in front, so each is clicked near its corner. It gives a window no
/// input outside its own rectangle, so the attached surfaces are only looked at.
fn as_plain_windows() {
    let mut sway = Sway::new(sandbox(), &[1.0]);
    sway.set_variable("CODOGOTCHI_BACKEND", "window");
    let _application = sway.launch(&[ARGUMENT]);
    for (parent, attached) in [(SMALL, BESIDE_SMALL), (LARGE, BESIDE_LARGE)] {
        let shift = wait_for("a surface beside its parent", || {
            let shift = corner_of(&sway, parent)? - parent.frame.origin;
            (corner_of(&sway, attached)? == attached.frame.origin + shift).then_some(shift)
        });
        // A window is not told where it is, so positions count from where the application believes it to be.
        let believed = parent.frame.origin + vec2(20, 20);
        press(&sway, parent, believed + shift, believed);
        release(&sway, parent, believed);
    }
}

fn sandbox() -> Sandbox {
    Sandbox::new(std::env::current_exe().unwrap())
}

fn click_each_and_drag_one(desktop: &impl TestDesktop) {
    for rectangle in RECTANGLES {
        wait_for_corner(desktop, rectangle, rectangle.frame.origin);
        let centre = rectangle.frame.center();
        press(desktop, rectangle, centre, centre);
        release(desktop, rectangle, centre);
    }

    let (from, distance) = (SMALL.frame.origin + vec2(20, 20), vec2(30, 20));
    press(desktop, SMALL, from, from);
    desktop.move_to(from + distance);
    wait_for_corner(desktop, SMALL, SMALL.frame.origin + distance);
    release(desktop, SMALL, from + distance);
    wait_for_corner(desktop, BESIDE_SMALL, BESIDE_SMALL.frame.origin + distance);
    for unmoved in [LARGE, BESIDE_LARGE] {
        assert_eq!(corner_of(desktop, unmoved), Some(unmoved.frame.origin));
    }

    let moved_centre = BESIDE_SMALL.frame.center() + distance;
    press(desktop, BESIDE_SMALL, moved_centre, moved_centre);
    release(desktop, BESIDE_SMALL, moved_centre);
    assert_eq!(desktop.printed().matches("Pressed").count(), 6, "a press arrived twice");
}

/// What takes a surface's clicks can arrive a moment after its picture, so this first waits until it has the pointer.
fn press(desktop: &impl TestDesktop, on: Rectangle, spot: Point<i32, Desktop>, reported: Point<i32, Desktop>) {
    wait_for("the surface to take the pointer", || {
        desktop.move_to(spot + vec2(1, 0));
        desktop.move_to(spot);
        has_printed(desktop, on, "Moved", reported).then_some(())
    });
    desktop.set_button(true);
    wait_for("the press", || has_printed(desktop, on, "Pressed(Primary)", reported).then_some(()));
}

fn release(desktop: &impl TestDesktop, on: Rectangle, reported: Point<i32, Desktop>) {
    desktop.set_button(false);
    wait_for("the release", || has_printed(desktop, on, "Released(Primary)", reported).then_some(()));
}

fn has_printed(desktop: &impl TestDesktop, on: Rectangle, action: &str, at: Point<i32, Desktop>) -> bool {
    desktop.printed().contains(&format!("{:?} {action} at {:?}", on.id, at.to_tuple()))
}

fn wait_for_corner(desktop: &impl TestDesktop, rectangle: Rectangle, corner: Point<i32, Desktop>) {
    let what = format!("{:?} at {corner:?}", rectangle.id);
    wait_for(&what, || corner_of(desktop, rectangle).filter(|&seen| seen == corner));
}

/// The first pixel of its colour.
fn corner_of(desktop: &impl TestDesktop, rectangle: Rectangle) -> Option<Point<i32, Desktop>> {
    let screen = desktop.screen();
    let (x, y, _) = screen.enumerate_pixels().find(|(_, _, pixel)| pixel.0 == rectangle.colour)?;
    Some(point2(x as i32, y as i32))
}

/// What the tests need of either private desktop.
trait TestDesktop {
    fn screen(&self) -> RgbImage;
    fn printed(&self) -> String;
    fn move_to(&self, spot: Point<i32, Desktop>);
    fn set_button(&self, is_down: bool);
}

impl TestDesktop for Desk {
    fn screen(&self) -> RgbImage {
        self.screenshot()
    }

    fn printed(&self) -> String {
        self.output()
    }

    fn move_to(&self, spot: Point<i32, Desktop>) {
        self.move_pointer(spot.to_tuple());
    }

    fn set_button(&self, is_down: bool) {
        if is_down { self.press(1) } else { self.release(1) }
    }
}

impl TestDesktop for Sway {
    fn screen(&self) -> RgbImage {
        self.screenshot(0)
    }

    fn printed(&self) -> String {
        self.output()
    }

    fn move_to(&self, spot: Point<i32, Desktop>) {
        self.move_pointer(spot.to_tuple());
    }

    fn set_button(&self, is_down: bool) {
        if is_down { self.press(LEFT_BUTTON) } else { self.release(LEFT_BUTTON) }
    }
}
