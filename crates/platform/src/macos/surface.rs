//! One macOS surface, an `NSPanel`. It is moved and shown without winit, which would give it the keyboard.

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

use super::coordinates::is_hit;
use super::monitors::to_cocoa;
use crate::error::PlatformError;
use crate::interface::{Surface, SurfaceId, WindowHandle};

/// What the application's [`MacSurface`] and the pointer tracker share.
pub struct SurfaceState {
    pub id: SurfaceId,
    main_thread: MainThreadMarker,
    ns_panel: Retained<NSPanel>,
    window: Arc<dyn Window>,
    frame: Cell<Rect<i32, Desktop>>,
    clickable: RefCell<Region>,
    is_visible: Cell<bool>,
    is_due_to_show: Cell<bool>,
    takes_pointer: Cell<bool>,
}

impl SurfaceState {
    pub fn new(window: Arc<dyn Window>, id: SurfaceId, main_thread: MainThreadMarker) -> Result<Self, PlatformError> {
        let ns_panel = ns_panel_of(&window).ok_or_else(|| PlatformError::window("the window is not a panel"))?;
        ns_panel.setBecomesKeyOnlyIfNeeded(true);
        ns_panel.setHidesOnDeactivate(false);
        ns_panel.setCanHide(false);
        // The floating level lies under full-screen apps and the Dock.
        ns_panel.setLevel(NSStatusWindowLevel);
        ns_panel.setCollectionBehavior(
            NSWindowCollectionBehavior::CanJoinAllSpaces
                | NSWindowCollectionBehavior::FullScreenAuxiliary
                | NSWindowCollectionBehavior::Stationary
                | NSWindowCollectionBehavior::IgnoresCycle,
        );
        ns_panel.setAnimationBehavior(NSWindowAnimationBehavior::None);
        ns_panel.setIgnoresMouseEvents(true);
        ns_panel.unregisterDraggedTypes();
        Ok(Self {
            id,
            main_thread,
            ns_panel,
            window,
            frame: Cell::default(),
            clickable: RefCell::default(),
            is_visible: false.into(),
            is_due_to_show: false.into(),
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
    pub fn clickable_frame(&self) -> Option<Rect<i32, Desktop>> {
        (self.is_visible.get() && !self.clickable.borrow().rectangles().is_empty()).then(|| self.frame())
    }

    pub fn takes_pointer(&self) -> bool {
        self.takes_pointer.get()
    }

    /// Takes the mouse or lets it through, and returns whether that is a change.
    pub fn update_click_through(&self, pointer: Point<f64, Desktop>) -> bool {
        let is_over = self.clickable_frame().is_some_and(|frame| is_hit(frame, &self.clickable.borrow(), pointer));
        let has_changed = self.takes_pointer.replace(is_over) != is_over;
        if has_changed {
            self.ns_panel.setIgnoresMouseEvents(!is_over);
        }
        has_changed
    }

    /// Runs after each step. By then a new surface has its first frame, and its screen reader's adapter, which must
    /// come before AppKit begins to observe a view that shows.
    pub fn show_if_due(&self) {
        if self.is_due_to_show.take() {
            self.ns_panel.orderFrontRegardless();
        }
    }

    /// Puts the surface where the application last put it.
    pub fn apply_frame(&self) {
        if !self.frame().is_empty() {
            self.ns_panel.setFrame_display(to_cocoa(self.main_thread, self.frame()), false);
        }
    }
}

fn ns_panel_of(window: &Arc<dyn Window>) -> Option<Retained<NSPanel>> {
    let RawWindowHandle::AppKit(handle) = window.window_handle().ok()?.as_raw() else { return None };
    // SAFETY: the handle is of a view that lives as long as the window, and winit gives it only on the main thread.
    let view = unsafe { handle.ns_view.cast::<NSView>().as_ref() };
    view.window()?.downcast().ok()
}

/// The application's handle, and the state's only owner.
pub struct MacSurface {
    pub state: Rc<SurfaceState>,
    pub is_draggable: bool,
}

impl Surface for MacSurface {
    fn handle(&self) -> Box<dyn WindowHandle> {
        Box::new(Arc::clone(&self.state.window))
    }

    fn set_frame(&mut self, frame: Rect<i32, Desktop>) {
        self.state.frame.set(frame);
        self.state.apply_frame();
    }

    fn set_clickable(&mut self, region: &Region) {
        self.state.clickable.replace(region.clone());
    }

    /// macOS always blends.
    fn set_outline(&mut self, _: Option<&Region>) {}

    fn set_visible(&mut self, visible: bool) {
        self.state.is_visible.set(visible);
        self.state.is_due_to_show.set(visible);
        if !visible {
            self.state.ns_panel.orderOut(None);
        }
    }

    /// Metal refuses a frame to a panel that has shown before until it shows again, so an overlay would come back
    /// with its last picture stretched to the new size. A new panel is drawn first.
    fn can_hide(&self) -> bool {
        self.is_draggable
    }
}
