//! The event loop of every desktop that winit serves.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use codogotchi_core::geometry::{Desktop, Point, Rect};
use codogotchi_core::placement::Monitors;
use codogotchi_render::{Api, Display, WindowSystem};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::run_on_demand::EventLoopExtRunOnDemand;
use winit::event_loop::{ActiveEventLoop, ControlFlow, DeviceEvents, EventLoop, EventLoopBuilder};
use winit::window::{Window, WindowAttributes, WindowId, WindowLevel};

use super::Program;
use crate::app::Next;
use crate::error::DesktopError;
use crate::platform::{Input, Platform, Role, Surface, Waker};

/// What an OS adds to winit.
pub trait Native: Sized {
    const SYSTEM: WindowSystem;

    fn configure(builder: &mut EventLoopBuilder);

    fn connect(waker: Waker) -> Result<Self, DesktopError>;

    fn monitors(&self, event_loop: &dyn ActiveEventLoop) -> Option<Monitors>;

    fn composites(&self) -> bool;

    fn is_primary_button_down(&self) -> Option<bool>;

    fn pointer(&self) -> Option<Point<f64, Desktop>>;

    fn await_pointer(&mut self);

    fn full_screen_app(&self) -> Option<Rect<i32, Desktop>>;

    /// Adds the frame, and whatever else this OS needs, to the common attributes.
    fn attributes(&self, common: WindowAttributes, frame: Rect<i32, Desktop>, api: Api) -> WindowAttributes;

    /// Finishes a window that is still hidden.
    fn adopt(&mut self, window: Arc<dyn Window>, role: Role) -> Result<Box<dyn Surface>, DesktopError>;

    /// Translates the events that differ by OS, such as the pointer's.
    fn translate(&mut self, role: Role, event: &WindowEvent) -> Option<Input>;

    /// Input that reached this back end some other way than through winit.
    fn take_input(&mut self) -> Vec<Input>;

    /// Follows each step. Returns when the back end itself needs the next one.
    fn settle(&mut self) -> Option<Instant> {
        None
    }
}

pub fn run<N: Native, P: Program>(start: impl FnOnce(Waker) -> P) -> Result<(), DesktopError> {
    let mut builder = EventLoop::builder();
    N::configure(&mut builder);
    let mut event_loop = builder.build().map_err(|error| DesktopError::NoDisplay(error.to_string()))?;
    // Otherwise every move of the mouse, anywhere, could wake us.
    event_loop.listen_device_events(DeviceEvents::Never);
    let proxy = event_loop.create_proxy();
    let waker: Waker = Arc::new(move || proxy.wake_up());
    let native = N::connect(Arc::clone(&waker))?;
    let mut driver = Driver { app: Some(start(waker)), native, roles: HashMap::new(), outcome: Ok(()) };
    event_loop.run_app_on_demand(&mut driver).map_err(DesktopError::window)?;
    driver.outcome
}

#[cfg(not(target_os = "macos"))]
pub fn in_physical_frame(attributes: WindowAttributes, frame: Rect<i32, Desktop>) -> WindowAttributes {
    use winit::dpi::{PhysicalPosition, PhysicalSize};
    attributes
        .with_position(PhysicalPosition::new(frame.min_x(), frame.min_y()))
        .with_surface_size(PhysicalSize::new(frame.width(), frame.height()))
}

struct Driver<N, P> {
    /// Dropped on exit, while its windows' loop still runs.
    app: Option<P>,
    native: N,
    roles: HashMap<WindowId, Role>,
    outcome: Result<(), DesktopError>,
}

impl<N: Native, P: Program> ApplicationHandler for Driver<N, P> {
    /// The first step, which follows at once, opens the windows.
    fn can_create_surfaces(&mut self, _: &dyn ActiveEventLoop) {}

    fn window_event(&mut self, _: &dyn ActiveEventLoop, window: WindowId, event: WindowEvent) {
        let (Some(app), Some(&role)) = (&mut self.app, self.roles.get(&window)) else { return };
        let input = match event {
            WindowEvent::RedrawRequested => Some(Input::Exposed(role)),
            WindowEvent::Occluded(covered) => Some(Input::Covered(role, covered)),
            WindowEvent::CloseRequested if role == Role::Pet => Some(Input::CloseRequested),
            _ => self.native.translate(role, &event),
        };
        if let Some(input) = input {
            app.input(input);
        }
    }

    fn about_to_wait(&mut self, event_loop: &dyn ActiveEventLoop) {
        let Some(app) = &mut self.app else { return };
        self.native.take_input().into_iter().for_each(|input| app.input(input));
        let deadline = match app.step(&mut Host { event_loop, native: &mut self.native, roles: &mut self.roles }) {
            Ok(Next::WaitUntil(deadline)) => Some(deadline),
            Ok(Next::Wait) => None,
            outcome @ (Ok(Next::Exit) | Err(_)) => {
                self.outcome = outcome.map(drop);
                self.app = None;
                return event_loop.exit();
            }
        };
        let deadline = [deadline, self.native.settle()].into_iter().flatten().min();
        event_loop.set_control_flow(deadline.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}

struct Host<'a, N> {
    event_loop: &'a dyn ActiveEventLoop,
    native: &'a mut N,
    roles: &'a mut HashMap<WindowId, Role>,
}

impl<N: Native> Platform for Host<'_, N> {
    fn display(&self) -> Display {
        Display { system: N::SYSTEM, handle: Arc::new(self.event_loop.owned_display_handle()) }
    }

    fn monitors(&self) -> Option<Monitors> {
        self.native.monitors(self.event_loop)
    }

    fn composites(&self) -> bool {
        self.native.composites()
    }

    fn is_primary_button_down(&self) -> Option<bool> {
        self.native.is_primary_button_down()
    }

    fn pointer(&self) -> Option<Point<f64, Desktop>> {
        self.native.pointer()
    }

    fn await_pointer(&mut self) {
        self.native.await_pointer();
    }

    fn full_screen_app(&self) -> Option<Rect<i32, Desktop>> {
        self.native.full_screen_app()
    }

    fn open(&mut self, role: Role, frame: Rect<i32, Desktop>, api: Api) -> Result<Box<dyn Surface>, DesktopError> {
        let common = WindowAttributes::default()
            .with_title("codogotchi")
            .with_visible(false)
            .with_active(false)
            .with_transparent(true)
            .with_decorations(false)
            .with_resizable(false)
            .with_window_level(WindowLevel::AlwaysOnTop);
        let attributes = self.native.attributes(common, frame, api);
        let window: Arc<dyn Window> = self.event_loop.create_window(attributes).map_err(DesktopError::window)?.into();
        self.roles.retain(|_, earlier| *earlier != role);
        self.roles.insert(window.id(), role);
        self.native.adopt(window, role)
    }
}
