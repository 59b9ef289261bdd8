//! One panel. It is moved and shown without winit, which would give it the keyboard.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use codogotchi_core::geometry::{Desktop, Point, Rect};
use codogotchi_core::region::Region;
use codogotchi_render::handles::{HasWindowHandle, RawWindowHandle};
use objc2::MainThreadMarker;
use objc2::rc::Retained;
use objc2_app_kit::{NSPanel, NSStatusWindowLevel, NSView, NSWindowAnimationBehavior, NSWindowCollectionBehavior};
use winit::window::Window;

use super::rules::is_hit;
use super::screens::to_cocoa;
use crate::error::PlatformError;
use crate::interface::{Surface, SurfaceId, WindowHandle};

pub struct Panel {
    pub id: SurfaceId,
    main: MainThreadMarker,
    panel: Retained<NSPanel>,
    window: Arc<dyn Window>,
    frame: Cell<Rect<i32, Desktop>>,
    clickable: RefCell<Region>,
    is_visible: Cell<bool>,
    takes_pointer: Cell<bool>,
}

impl Panel {
    pub fn new(window: Arc<dyn Window>, id: SurfaceId, main: MainThreadMarker) -> Result<Self, PlatformError> {
        let panel = panel_of(&window).ok_or_else(|| PlatformError::window("the window is not a panel"))?;
        panel.setBecomesKeyOnlyIfNeeded(true);
        panel.setHidesOnDeactivate(false);
        panel.setCanHide(false);
        // The floating level lies under full-screen apps and the Dock.
        panel.setLevel(NSStatusWindowLevel);
        panel.setCollectionBehavior(
            NSWindowCollectionBehavior::CanJoinAllSpaces
                | NSWindowCollectionBehavior::FullScreenAuxiliary
                | NSWindowCollectionBehavior::Stationary
                | NSWindowCollectionBehavior::IgnoresCycle,
        );
        panel.setAnimationBehavior(NSWindowAnimationBehavior::None);
        panel.setIgnoresMouseEvents(true);
        panel.unregisterDraggedTypes();
        Ok(Self {
            id,
            main,
            panel,
            window,
            frame: Cell::default(),
            clickable: RefCell::default(),
            is_visible: false.into(),
            takes_pointer: false.into(),
        })
    }

    pub fn frame(&self) -> Rect<i32, Desktop> {
        self.frame.get()
    }

    pub fn scale(&self) -> f64 {
        self.window.scale_factor()
    }

    /// The frame, if there is anything in it to click.
    pub fn target(&self) -> Option<Rect<i32, Desktop>> {
        (self.is_visible.get() && !self.clickable.borrow().rectangles().is_empty()).then(|| self.frame())
    }

    pub fn takes_pointer(&self) -> bool {
        self.takes_pointer.get()
    }

    /// Takes the mouse or lets it through, and returns whether that is a change.
    pub fn follow(&self, pointer: Point<f64, Desktop>) -> bool {
        let is_over = self.target().is_some_and(|frame| is_hit(frame, &self.clickable.borrow(), pointer));
        let has_changed = self.takes_pointer.replace(is_over) != is_over;
        if has_changed {
            self.panel.setIgnoresMouseEvents(!is_over);
        }
        has_changed
    }

    /// Puts the panel where the application last put it.
    pub fn restore(&self) {
        if !self.frame().is_empty() {
            self.panel.setFrame_display(to_cocoa(self.main, self.frame()), false);
        }
    }
}

fn panel_of(window: &Arc<dyn Window>) -> Option<Retained<NSPanel>> {
    let RawWindowHandle::AppKit(handle) = window.window_handle().ok()?.as_raw() else { return None };
    // SAFETY: the handle is of a view that lives as long as the window, and winit gives it only on the main thread.
    let view = unsafe { handle.ns_view.cast::<NSView>().as_ref() };
    view.window()?.downcast().ok()
}

pub struct MacSurface(pub Rc<Panel>);

impl Surface for MacSurface {
    fn handle(&self) -> Box<dyn WindowHandle> {
        Box::new(Arc::clone(&self.0.window))
    }

    fn set_frame(&mut self, frame: Rect<i32, Desktop>) {
        self.0.frame.set(frame);
        self.0.restore();
    }

    fn set_clickable(&mut self, region: &Region) {
        self.0.clickable.replace(region.clone());
    }

    /// macOS always blends.
    fn set_outline(&mut self, _: Option<&Region>) {}

    fn set_visible(&mut self, visible: bool) {
        self.0.is_visible.set(visible);
        if visible {
            self.0.panel.orderFrontRegardless();
        } else {
            self.0.panel.orderOut(None);
        }
    }
}
