//! Asks AppKit for the monitors, the pointer and the full-screen app, in desktop coordinates.

use codogotchi_core::geometry::{Desktop, Point, Rect, point2, rect};
use codogotchi_core::placement::{Monitor, Monitors};
use objc2::MainThreadMarker;
use objc2::rc::Retained;
use objc2_app_kit::{NSApplication, NSApplicationPresentationOptions, NSEvent, NSScreen};
use objc2_foundation::{NSPoint, NSRect, NSSize};

use super::coordinates::Flip;
use super::front_app;
use super::full_screen::monitor_filled;

/// The first screen is the primary one.
fn flip(main_thread: MainThreadMarker) -> Flip {
    let primary = NSScreen::screens(main_thread).firstObject();
    Flip { primary_height: primary.map_or(0.0, |screen| screen.frame().size.height) }
}

fn from_cocoa(main_thread: MainThreadMarker, NSRect { origin, size }: NSRect) -> Rect<i32, Desktop> {
    flip(main_thread).rect_to_desktop(rect(origin.x, origin.y, size.width, size.height))
}

pub fn to_cocoa(main_thread: MainThreadMarker, area: Rect<i32, Desktop>) -> NSRect {
    let area = flip(main_thread).rect_to_cocoa(area);
    NSRect::new(NSPoint::new(area.min_x(), area.min_y()), NSSize::new(area.width(), area.height()))
}

pub fn all(main_thread: MainThreadMarker) -> Option<Monitors> {
    let screens = NSScreen::screens(main_thread).to_vec();
    let monitors = screens.iter().map(|screen| Monitor {
        bounds: from_cocoa(main_thread, screen.frame()),
        work_area: from_cocoa(main_thread, screen.visibleFrame()),
        units_per_logical: 1.0,
        pixels_per_unit: screen.backingScaleFactor(),
    });
    Monitors::new(monitors.collect())
}

pub fn pointer(main_thread: MainThreadMarker) -> Point<f64, Desktop> {
    let NSPoint { x, y } = NSEvent::mouseLocation();
    flip(main_thread).point_to_desktop(point2(x, y))
}

/// The active app's options tell what its window's size cannot: below a notch, full screen is as tall as maximised.
pub fn full_screen_app(main_thread: MainThreadMarker) -> Option<Rect<i32, Desktop>> {
    let full_screen = NSApplicationPresentationOptions::FullScreen | NSApplicationPresentationOptions::HideMenuBar;
    if !NSApplication::sharedApplication(main_thread).currentSystemPresentationOptions().intersects(full_screen) {
        return None;
    }
    let bounds = |screen: Retained<NSScreen>| from_cocoa(main_thread, screen.frame());
    let monitors: Vec<_> = NSScreen::screens(main_thread).iter().map(bounds).collect();
    // The main screen should be the one with the keyboard's window, but under a full-screen app it is the first.
    monitor_filled(&front_app::windows(), &monitors).or_else(|| NSScreen::mainScreen(main_thread).map(bounds))
}
