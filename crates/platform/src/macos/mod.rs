//! macOS. winit makes non-activating panels, and AppKit is asked for the rest.
#![expect(unsafe_code)]

mod lookout;
mod news;
mod panel;
mod rules;
mod screens;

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

use self::lookout::Lookout;
use self::news::News;
use self::panel::{MacSurface, Panel};
use crate::backend::Description;
use crate::error::PlatformError;
use crate::interface::{Button, Input, PointerAction, Surface, SurfaceId, SurfaceSpec, Waker};
use crate::winit_loop::Native;

pub const DESCRIPTION: Description = Description { name: "macOS", reason: "it is this system's only one", limits: &[] };

/// How far, in points, a trackpad scrolls for what a wheel calls a notch.
const POINTS_PER_NOTCH: f64 = 30.0;

pub struct Os {
    main: MainThreadMarker,
    panels: Vec<Weak<Panel>>,
    lookout: Lookout,
    news: News,
    /// What the left button meant when it went down: with Control it is the other one.
    left_button: Button,
}

impl Os {
    fn panels(&self) -> Vec<Rc<Panel>> {
        self.panels.iter().filter_map(Weak::upgrade).collect()
    }

    fn button(&mut self, button: MouseButton, is_press: bool) -> Option<PointerAction> {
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

impl Native for Os {
    const SYSTEM: WindowSystem = WindowSystem::MacOs;

    fn configure(builder: &mut EventLoopBuilder) {
        builder
            .with_activation_policy(ActivationPolicy::Accessory)
            .with_activate_ignoring_other_apps(false)
            .with_default_menu(false);
    }

    fn connect(_: &EventLoop, waker: Waker) -> Result<Self, PlatformError> {
        Ok(Self {
            main: MainThreadMarker::new().ok_or_else(|| PlatformError::window("this is not the main thread"))?,
            panels: Vec::new(),
            lookout: Lookout::new(Arc::clone(&waker)),
            news: News::subscribe(waker),
            left_button: Button::Primary,
        })
    }

    fn monitors(&self, _: &dyn ActiveEventLoop) -> Option<Monitors> {
        screens::monitors(self.main)
    }

    fn composites(&self) -> bool {
        true
    }

    fn is_primary_button_down(&self) -> Option<bool> {
        Some(NSEvent::pressedMouseButtons() & 1 != 0)
    }

    fn pointer(&self) -> Option<Point<f64, Desktop>> {
        Some(screens::pointer(self.main))
    }

    fn await_pointer(&mut self) {
        self.lookout.await_pointer(screens::pointer(self.main));
    }

    fn full_screen_app(&self) -> Option<Rect<i32, Desktop>> {
        screens::full_screen_app(self.main)
    }

    fn attributes(&self, common: WindowAttributes, frame: Rect<i32, Desktop>, _: Api) -> WindowAttributes {
        // A shadow would keep the outline of an earlier frame.
        let panel = WindowAttributesMacOS::default().with_panel(true).with_has_shadow(false);
        common
            .with_position(LogicalPosition::new(frame.min_x(), frame.min_y()))
            .with_surface_size(LogicalSize::new(frame.width(), frame.height()))
            .with_platform_attributes(Box::new(panel))
    }

    fn adopt(&mut self, window: Arc<dyn Window>, spec: SurfaceSpec) -> Result<Box<dyn Surface>, PlatformError> {
        let panel = Rc::new(Panel::new(window, spec.id, self.main)?);
        self.panels.retain(|panel| panel.strong_count() > 0);
        self.panels.push(Rc::downgrade(&panel));
        Ok(Box::new(MacSurface(panel)))
    }

    fn translate(&mut self, surface: SurfaceId, event: &WindowEvent) -> Option<Input> {
        let panel = self.panels().into_iter().find(|panel| panel.id == surface)?;
        // An event's own position is within the panel, which moves during a drag.
        let mut at = screens::pointer(self.main);
        let action = match event {
            WindowEvent::ScaleFactorChanged { .. } => return Some(Input::DesktopChanged),
            WindowEvent::PointerMoved { .. } if panel.takes_pointer() => PointerAction::Moved,
            WindowEvent::PointerButton { position, button, state, .. } => {
                if state.is_pressed() {
                    // By now the pointer may have moved on.
                    at = panel.frame().origin.to_f64() + vec2(position.x, position.y) / panel.scale();
                }
                self.button(button.clone().mouse_button()?, state.is_pressed())?
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => {
                PointerAction::Scrolled((*lines).into())
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
                PointerAction::Scrolled(pixels.y / panel.scale() / POINTS_PER_NOTCH)
            }
            _ => return None,
        };
        Some(Input::Pointer { surface, at, action })
    }

    fn take_input(&mut self) -> Vec<Input> {
        let mut inputs = self.lookout.take_input();
        if self.news.take() {
            // AppKit moves windows by itself when screens change.
            self.panels().iter().for_each(|panel| panel.restore());
            inputs.push(Input::DesktopChanged);
        }
        inputs
    }

    fn settle(&mut self) -> Option<Instant> {
        let panels = self.panels();
        let next_look = self.lookout.look(&panels, screens::pointer(self.main));
        [next_look, self.news.second_look()].into_iter().flatten().min()
    }
}
