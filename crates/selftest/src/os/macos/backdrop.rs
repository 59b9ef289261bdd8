//! The backdrop on macOS, and the application that owns it.

use objc2::rc::{Retained, autoreleasepool};
use objc2::{MainThreadMarker, MainThreadOnly};
use objc2_app_kit::{
    NSApplication, NSApplicationActivationOptions, NSApplicationActivationPolicy, NSBackingStoreType, NSColor,
    NSEventMask, NSEventType, NSRunningApplication, NSScreen, NSWindow, NSWindowAnimationBehavior, NSWindowStyleMask,
    NSWindowTitleVisibility, NSWorkspace,
};
use objc2_foundation::{NSDefaultRunLoopMode, NSPoint, NSRect, NSSize};

use crate::desktop::{Area, BACKDROP, Spot};

/// Dropping it closes it, and gives the keyboard back.
pub struct Backdrop {
    main_thread: MainThreadMarker,
    application: Retained<NSApplication>,
    window: Retained<NSWindow>,
    earlier_app: Option<Retained<NSRunningApplication>>,
    pub presses: u32,
}

impl Backdrop {
    /// It is hidden at first.
    pub fn new(main_thread: MainThreadMarker) -> Self {
        let earlier_app = NSWorkspace::sharedWorkspace().frontmostApplication();
        let application = NSApplication::sharedApplication(main_thread);
        application.setActivationPolicy(NSApplicationActivationPolicy::Accessory);
        application.finishLaunching();

        // A window with no title bar cannot have the keyboard, so it has one that does not show.
        let style = NSWindowStyleMask::Titled | NSWindowStyleMask::FullSizeContentView;
        let frame = NSRect::new(NSPoint::ZERO, NSSize::new(100.0, 100.0));
        // SAFETY: the window is told at once not to release itself, so that we are its only owner.
        let window = unsafe {
            let (allocated, backing) = (NSWindow::alloc(main_thread), NSBackingStoreType::Buffered);
            let window = NSWindow::initWithContentRect_styleMask_backing_defer(allocated, frame, style, backing, false);
            window.setReleasedWhenClosed(false);
            window
        };
        let [red, green, blue] = BACKDROP.map(|level| f64::from(level) / 255.0);
        window.setBackgroundColor(Some(&NSColor::colorWithSRGBRed_green_blue_alpha(red, green, blue, 1.0)));
        window.setTitlebarAppearsTransparent(true);
        window.setTitleVisibility(NSWindowTitleVisibility::Hidden);
        window.setHasShadow(false);
        window.setMovable(false);
        window.setAnimationBehavior(NSWindowAnimationBehavior::None);
        Self { main_thread, application, window, earlier_app, presses: 0 }
    }

    pub fn number(&self) -> u32 {
        self.window.windowNumber() as u32
    }

    /// AppKit counts upwards from the bottom of the primary screen.
    fn to_cocoa(&self, x: f64, y: f64) -> NSPoint {
        let primary = NSScreen::screens(self.main_thread).firstObject();
        NSPoint::new(x, primary.map_or(0.0, |screen| screen.frame().size.height) - y)
    }

    pub fn show(&self, frame: Area) {
        let frame = frame.to_f64();
        let corner = self.to_cocoa(frame.min_x(), frame.max_y());
        self.window.setFrame_display(NSRect::new(corner, NSSize::new(frame.width(), frame.height())), true);
        self.raise();
    }

    pub fn raise(&self) {
        // Its successor needs macOS 14.
        #[expect(deprecated)]
        self.application.activateIgnoringOtherApps(true);
        self.window.makeKeyAndOrderFront(None);
        self.window.orderFrontRegardless();
    }

    pub fn has_keyboard(&self) -> bool {
        self.window.isKeyWindow()
    }

    /// The number of the window, of any app, that would get a click here.
    pub fn number_at(&self, spot: Spot) -> u32 {
        let point = self.to_cocoa(f64::from(spot.x) + 0.5, f64::from(spot.y) + 0.5);
        NSWindow::windowNumberAtPoint_belowWindowWithWindowNumber(point, 0, self.main_thread) as u32
    }

    pub fn handle_events(&mut self) {
        // SAFETY: it is a constant string.
        let mode = unsafe { NSDefaultRunLoopMode };
        autoreleasepool(|_| {
            let next =
                || self.application.nextEventMatchingMask_untilDate_inMode_dequeue(NSEventMask::Any, None, mode, true);
            while let Some(event) = next() {
                match event.r#type() {
                    // Passed on, a press could start a tracking loop that waits for its release.
                    NSEventType::LeftMouseDown | NSEventType::RightMouseDown => self.presses += 1,
                    NSEventType::KeyDown => {}
                    _ => self.application.sendEvent(&event),
                }
            }
            self.application.updateWindows();
        });
    }
}

impl Drop for Backdrop {
    fn drop(&mut self) {
        if let Some(app) = self.earlier_app.as_ref().filter(|_| self.application.isActive()) {
            app.activateWithOptions(NSApplicationActivationOptions::empty());
        }
        self.window.close();
    }
}
