//! A window with only what winit itself offers: its whole rectangle takes clicks.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use codogotchi_core::geometry::{Desktop, Point, Rect, point2, rect};
use codogotchi_core::placement::{Monitor, Monitors};
use codogotchi_core::region::Region;
use codogotchi_render::{Api, WindowSystem};
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::{MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoopBuilder};
use winit::window::{Window, WindowAttributes};

use super::winit_loop::{Native, in_physical_frame};
use crate::error::DesktopError;
use crate::platform::{Button, Input, PointerAction, Role, Surface, Waker, WindowHandle};

#[derive(Default)]
pub struct Plain {
    windows: HashMap<Role, Weak<dyn Window>>,
}

impl Native for Plain {
    const SYSTEM: WindowSystem = if cfg!(windows) {
        WindowSystem::Windows
    } else if cfg!(target_os = "macos") {
        WindowSystem::MacOs
    } else {
        WindowSystem::Wayland
    };

    fn configure(_: &mut EventLoopBuilder) {}

    fn connect(_: Waker) -> Result<Self, DesktopError> {
        Ok(Self::default())
    }

    fn monitors(&self, event_loop: &dyn ActiveEventLoop) -> Option<Monitors> {
        let monitors = event_loop.available_monitors().filter_map(|monitor| {
            let (corner, size) = (monitor.position()?, monitor.current_video_mode()?.size());
            let bounds = rect(corner.x, corner.y, size.width as i32, size.height as i32);
            Some(Monitor { bounds, work_area: bounds, units_per_logical: monitor.scale_factor(), pixels_per_unit: 1.0 })
        });
        Monitors::new(monitors.collect())
    }

    fn composites(&self) -> bool {
        true
    }

    fn is_primary_button_down(&self) -> Option<bool> {
        None
    }

    fn pointer(&self) -> Option<Point<f64, Desktop>> {
        None
    }

    fn await_pointer(&mut self) {}

    fn full_screen_app(&self) -> Option<Rect<i32, Desktop>> {
        None
    }

    fn attributes(&self, common: WindowAttributes, frame: Rect<i32, Desktop>, _: Api) -> WindowAttributes {
        in_physical_frame(common, frame)
    }

    fn adopt(&mut self, window: Arc<dyn Window>, role: Role) -> Result<Box<dyn Surface>, DesktopError> {
        self.windows.insert(role, Arc::downgrade(&window));
        Ok(Box::new(PlainSurface(window)))
    }

    fn translate(&mut self, role: Role, event: &WindowEvent) -> Option<Input> {
        let (position, action) = match event {
            WindowEvent::ScaleFactorChanged { .. } => return Some(Input::DesktopChanged),
            WindowEvent::PointerMoved { position, .. } => (position, PointerAction::Moved),
            WindowEvent::PointerButton { position, button, state, .. } => {
                let button = match button.clone().mouse_button()? {
                    MouseButton::Left => Button::Primary,
                    MouseButton::Right => Button::Secondary,
                    _ => return None,
                };
                (
                    position,
                    if state.is_pressed() { PointerAction::Pressed(button) } else { PointerAction::Released(button) },
                )
            }
            _ => return None,
        };
        let corner = self.windows.get(&role)?.upgrade()?.outer_position().unwrap_or_default();
        Some(Input::Pointer {
            role,
            at: point2(f64::from(corner.x) + position.x, f64::from(corner.y) + position.y),
            action,
        })
    }

    fn take_input(&mut self) -> Vec<Input> {
        Vec::new()
    }
}

struct PlainSurface(Arc<dyn Window>);

impl Surface for PlainSurface {
    fn handle(&self) -> Box<dyn WindowHandle> {
        Box::new(Arc::clone(&self.0))
    }

    fn set_frame(&mut self, frame: Rect<i32, Desktop>) {
        let _ = self.0.request_surface_size(PhysicalSize::new(frame.width(), frame.height()).into());
        self.0.set_outer_position(PhysicalPosition::new(frame.min_x(), frame.min_y()).into());
    }

    fn set_clickable(&mut self, region: &Region) {
        let _ = self.0.set_cursor_hittest(!region.rectangles().is_empty());
    }

    /// These desktops always blend.
    fn set_outline(&mut self, _: Option<&Region>) {}

    fn set_visible(&mut self, visible: bool) {
        self.0.set_visible(visible);
    }
}
