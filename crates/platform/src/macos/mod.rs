//! The macOS back end. winit makes non-activating `NSPanel`s, and AppKit is asked for the rest.
#![expect(unsafe_code)]

mod coordinates;
mod desktop_observer;
mod front_app;
mod full_screen;
mod monitors;
mod pointer_tracker;
mod surface;
mod tracking_schedule;

use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::Instant;

use codogotchi_core::geometry::{Desktop, Point, Rect, vec2};
use codogotchi_core::placement::Monitors;
use codogotchi_render::{Api, WindowSystem};
use objc2::MainThreadMarker;
use objc2_app_kit::{NSEvent, NSEventModifierFlags};
use winit::dpi::{LogicalPosition, LogicalSize};
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopBuilder};
use winit::platform::macos::{ActivationPolicy, EventLoopBuilderExtMacOS, WindowAttributesMacOS};
use winit::window::{Window, WindowAttributes};

use self::desktop_observer::DesktopObserver;
use self::pointer_tracker::PointerTracker;
use self::surface::{MacSurface, SurfaceState};
use crate::backend::Description;
use crate::error::PlatformError;
use crate::interface::{Button, Input, PointerAction, Surface, SurfaceId, SurfaceSpec, Waker};
use crate::winit_loop::OsLayer;

pub const DESCRIPTION: Description = Description { name: "macOS", reason: "it is this system's only one", limits: &[] };

/// How far, in points, a trackpad scrolls for what a wheel calls a notch.
const POINTS_PER_NOTCH: f64 = 30.0;

pub struct MacOs {
    main_thread: MainThreadMarker,
    surfaces: Vec<Weak<SurfaceState>>,
    pointer_tracker: PointerTracker,
    desktop_observer: DesktopObserver,
    /// What the left button meant when it went down: with Control it is the other one.
    left_button: Button,
}

impl MacOs {
    fn surfaces(&self) -> Vec<Rc<SurfaceState>> {
        self.surfaces.iter().filter_map(Weak::upgrade).collect()
    }

    fn button_action(&mut self, button: MouseButton, is_press: bool) -> Option<PointerAction> {
        if is_press && button == MouseButton::Left {
            let with_control = NSEvent::modifierFlags_class().contains(NSEventModifierFlags::Control);
            self.left_button = if with_control { Button::Secondary } else { Button::Primary };
        }
        let button = match button {
            MouseButton::Left => self.left_button,
            MouseButton::Right => Button::Secondary,
            _ => return None,
        };
        Some(if is_press { PointerAction::Pressed(button) } else { PointerAction::Released(button) })
    }
}

impl OsLayer for MacOs {
    const SYSTEM: WindowSystem = WindowSystem::MacOs;

    fn configure(builder: &mut EventLoopBuilder) {
        builder
            .with_activation_policy(ActivationPolicy::Accessory)
            .with_activate_ignoring_other_apps(false)
            .with_default_menu(false);
    }

    fn connect(_: &EventLoop, waker: Waker) -> Result<Self, PlatformError> {
        Ok(Self {
            main_thread: MainThreadMarker::new().ok_or_else(|| PlatformError::window("this is not the main thread"))?,
            surfaces: Vec::new(),
            pointer_tracker: PointerTracker::new(Arc::clone(&waker)),
            desktop_observer: DesktopObserver::subscribe(waker),
            left_button: Button::Primary,
        })
    }

    fn monitors(&self, _: &dyn ActiveEventLoop) -> Option<Monitors> {
        monitors::all(self.main_thread)
    }

    fn composites(&self) -> bool {
        true
    }

    fn is_primary_button_down(&self) -> Option<bool> {
        Some(NSEvent::pressedMouseButtons() & 1 != 0)
    }

    fn pointer(&self) -> Option<Point<f64, Desktop>> {
        Some(monitors::pointer(self.main_thread))
    }

    fn await_pointer(&mut self) {
        self.pointer_tracker.await_pointer(monitors::pointer(self.main_thread));
    }

    fn full_screen_app(&self) -> Option<Rect<i32, Desktop>> {
        monitors::full_screen_app(self.main_thread)
    }

    fn window_attributes(&self, common: WindowAttributes, frame: Rect<i32, Desktop>, _: Api) -> WindowAttributes {
        // A shadow would keep the outline of an earlier frame.
        let macos = WindowAttributesMacOS::default().with_panel(true).with_has_shadow(false);
        common
            .with_position(LogicalPosition::new(frame.min_x(), frame.min_y()))
            .with_surface_size(LogicalSize::new(frame.width(), frame.height()))
            .with_platform_attributes(Box::new(macos))
    }

    fn wrap_window(&mut self, window: Arc<dyn Window>, spec: SurfaceSpec) -> Result<Box<dyn Surface>, PlatformError> {
        let surface = Rc::new(SurfaceState::new(window, spec.id, self.main_thread)?);
        self.surfaces.retain(|surface| surface.strong_count() > 0);
        self.surfaces.push(Rc::downgrade(&surface));
        Ok(Box::new(MacSurface { state: surface, is_draggable: spec.is_draggable() }))
    }

    fn translate(&mut self, id: SurfaceId, event: &WindowEvent) -> Option<Input> {
        let surface = self.surfaces().into_iter().find(|surface| surface.id == id)?;
        // An event's own position is within the surface, which moves during a drag.
        let mut at = monitors::pointer(self.main_thread);
        let action = match event {
            WindowEvent::ScaleFactorChanged { .. } => return Some(Input::DesktopChanged),
            WindowEvent::PointerMoved { .. } if surface.takes_pointer() => PointerAction::Moved,
            WindowEvent::PointerButton { position, button, state, .. } => {
                if state.is_pressed() {
                    // By now the pointer may have moved on.
                    at = surface.frame().origin.to_f64() + vec2(position.x, position.y) / surface.scale();
                }
                self.button_action(button.clone().mouse_button()?, state.is_pressed())?
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => {
                PointerAction::Scrolled((*lines).into())
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
                PointerAction::Scrolled(pixels.y / surface.scale() / POINTS_PER_NOTCH)
            }
            _ => return None,
        };
        Some(Input::Pointer { surface: id, at, action })
    }

    fn take_input(&mut self) -> Vec<Input> {
        let mut inputs = self.pointer_tracker.take_input();
        if self.desktop_observer.take_change() {
            // AppKit moves windows by itself when screens change.
            for surface in self.surfaces() {
                surface.apply_frame();
            }
            inputs.push(Input::DesktopChanged);
        }
        inputs
    }

    fn after_step(&mut self) -> Option<Instant> {
        let surfaces = self.surfaces();
        for surface in &surfaces {
            surface.show_if_due();
        }
        let next_update = self.pointer_tracker.update(&surfaces, monitors::pointer(self.main_thread));
        [next_update, self.desktop_observer.recheck_at()].into_iter().flatten().min()
    }
}
