//! The event loop of every desktop that winit serves.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Instant;

use codogotchi_core::geometry::{Desktop, Point, Rect};
use codogotchi_core::placement::Monitors;
use codogotchi_render::{Api, Display, WindowSystem};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::run_on_demand::EventLoopExtRunOnDemand;
use winit::event_loop::{ActiveEventLoop, ControlFlow, DeviceEvents, EventLoop, EventLoopBuilder};
use winit::window::{Window, WindowAttributes, WindowId, WindowLevel};

use crate::error::PlatformError;
use crate::interface::{Application, Input, Next, Platform, Surface, SurfaceId, SurfaceSpec, Waker};

/// What an OS adds to winit.
pub trait Native: Sized {
    const SYSTEM: WindowSystem;

    fn configure(builder: &mut EventLoopBuilder);

    fn connect(event_loop: &EventLoop, waker: Waker) -> Result<Self, PlatformError>;

    fn monitors(&self, event_loop: &dyn ActiveEventLoop) -> Option<Monitors>;

    fn composites(&self) -> bool;

    fn is_primary_button_down(&self) -> Option<bool>;

    fn pointer(&self) -> Option<Point<f64, Desktop>>;

    fn await_pointer(&mut self);

    fn full_screen_app(&self) -> Option<Rect<i32, Desktop>>;

    /// Adds the frame, and whatever else this OS needs, to the common attributes.
    fn attributes(&self, common: WindowAttributes, frame: Rect<i32, Desktop>, api: Api) -> WindowAttributes;

    /// Finishes a window that is still hidden.
    fn adopt(&mut self, window: Arc<dyn Window>, spec: SurfaceSpec) -> Result<Box<dyn Surface>, PlatformError>;

    /// Translates the events that differ by OS, such as the pointer's.
    fn translate(&mut self, surface: SurfaceId, event: &WindowEvent) -> Option<Input>;

    /// Input that reached this back end some other way than through winit.
    fn take_input(&mut self) -> Vec<Input>;

    /// Follows each step. Returns when the back end itself needs the next one.
    fn settle(&mut self) -> Option<Instant> {
        None
    }
}

pub fn run<N: Native, A: Application>(start: impl FnOnce(Waker) -> A) -> Result<(), A::Error> {
    let mut builder = EventLoop::builder();
    N::configure(&mut builder);
    let mut event_loop = builder.build().map_err(|error| PlatformError::NoDisplay(error.to_string()))?;
    // Otherwise every move of the mouse, anywhere, could wake us.
    event_loop.listen_device_events(DeviceEvents::Never);
    let proxy = event_loop.create_proxy();
    let waker: Waker = Arc::new(move || proxy.wake_up());
    let native = N::connect(&event_loop, Arc::clone(&waker))?;
    let mut driver = Driver { app: Some(start(waker)), native, windows: HashMap::new(), outcome: Ok(()) };
    event_loop.run_app_on_demand(&mut driver).map_err(PlatformError::window)?;
    driver.outcome
}

#[cfg(not(target_os = "macos"))]
pub fn in_physical_frame(attributes: WindowAttributes, frame: Rect<i32, Desktop>) -> WindowAttributes {
    use winit::dpi::{PhysicalPosition, PhysicalSize};
    attributes
        .with_position(PhysicalPosition::new(frame.min_x(), frame.min_y()))
        .with_surface_size(PhysicalSize::new(frame.width(), frame.height()))
}

struct Driver<N, A: Application> {
    /// Dropped on exit, while its windows' loop still runs.
    app: Option<A>,
    native: N,
    windows: HashMap<WindowId, OpenWindow>,
    outcome: Result<(), A::Error>,
}

struct OpenWindow {
    spec: SurfaceSpec,
    /// Only tells whether the application still holds it.
    window: Weak<dyn Window>,
}

impl<N: Native, A: Application> ApplicationHandler for Driver<N, A> {
    /// The first step follows at once, and any step may open windows.
    fn can_create_surfaces(&mut self, _: &dyn ActiveEventLoop) {}

    fn window_event(&mut self, _: &dyn ActiveEventLoop, window: WindowId, event: WindowEvent) {
        let (Some(app), Some(&OpenWindow { spec, .. })) = (&mut self.app, self.windows.get(&window)) else { return };
        let input = match event {
            WindowEvent::RedrawRequested => Some(Input::Exposed(spec.id)),
            WindowEvent::Occluded(covered) => Some(Input::Covered(spec.id, covered)),
            WindowEvent::CloseRequested if spec.is_draggable() => Some(Input::CloseRequested),
            _ => self.native.translate(spec.id, &event),
        };
        if let Some(input) = input {
            app.input(input);
        }
    }

    fn about_to_wait(&mut self, event_loop: &dyn ActiveEventLoop) {
        let Some(app) = &mut self.app else { return };
        self.native.take_input().into_iter().for_each(|input| app.input(input));
        let deadline = match app.step(&mut Host { event_loop, native: &mut self.native, windows: &mut self.windows }) {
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
    windows: &'a mut HashMap<WindowId, OpenWindow>,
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

    fn open(
        &mut self,
        spec: SurfaceSpec,
        frame: Rect<i32, Desktop>,
        api: Api,
    ) -> Result<Box<dyn Surface>, PlatformError> {
        let common = WindowAttributes::default()
            .with_title("codogotchi")
            .with_visible(false)
            .with_active(false)
            .with_transparent(true)
            .with_decorations(false)
            .with_resizable(false)
            .with_window_level(WindowLevel::AlwaysOnTop);
        let attributes = self.native.attributes(common, frame, api);
        let window: Arc<dyn Window> = self.event_loop.create_window(attributes).map_err(PlatformError::window)?.into();
        self.windows.retain(|_, earlier| earlier.spec.id != spec.id && earlier.window.strong_count() > 0);
        self.windows.insert(window.id(), OpenWindow { spec, window: Arc::downgrade(&window) });
        self.native.adopt(window, spec)
    }
}
