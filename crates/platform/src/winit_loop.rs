//! The event loop that X11, Windows and macOS share, on winit, and its implementation of `Platform`.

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

/// What an OS adds to winit. The methods that [`Platform`] has too mean the same.
pub trait OsLayer: Sized {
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
    fn window_attributes(&self, common: WindowAttributes, frame: Rect<i32, Desktop>, api: Api) -> WindowAttributes;

    /// Makes a surface of a window that is still hidden.
    fn wrap_window(&mut self, window: Arc<dyn Window>, spec: SurfaceSpec) -> Result<Box<dyn Surface>, PlatformError>;

    /// Translates the events that differ by OS, such as the pointer's.
    fn translate(&mut self, surface: SurfaceId, event: &WindowEvent) -> Option<Input>;

    /// Input that reached this back end some other way than through winit.
    fn take_input(&mut self) -> Vec<Input>;

    /// Follows each step. Returns when the back end itself needs the next one.
    fn after_step(&mut self) -> Option<Instant> {
        None
    }
}

pub fn run<O: OsLayer, A: Application>(start: impl FnOnce(Waker) -> A) -> Result<(), A::Error> {
    let mut builder = EventLoop::builder();
    O::configure(&mut builder);
    let mut event_loop = builder.build().map_err(|error| PlatformError::NoDisplay(error.to_string()))?;
    // Otherwise every move of the mouse, anywhere, could wake us.
    event_loop.listen_device_events(DeviceEvents::Never);
    let proxy = event_loop.create_proxy();
    let waker: Waker = Arc::new(move || proxy.wake_up());
    let os = O::connect(&event_loop, Arc::clone(&waker))?;
    let mut handler = EventHandler { application: Some(start(waker)), os, windows: HashMap::new(), outcome: Ok(()) };
    event_loop.run_app_on_demand(&mut handler).map_err(PlatformError::window)?;
    handler.outcome
}

#[cfg(not(target_os = "macos"))]
pub fn with_physical_frame(attributes: WindowAttributes, frame: Rect<i32, Desktop>) -> WindowAttributes {
    use winit::dpi::{PhysicalPosition, PhysicalSize};
    attributes
        .with_position(PhysicalPosition::new(frame.min_x(), frame.min_y()))
        .with_surface_size(PhysicalSize::new(frame.width(), frame.height()))
}

struct EventHandler<O, A: Application> {
    /// Dropped on exit, while its windows' loop still runs.
    application: Option<A>,
    os: O,
    windows: HashMap<WindowId, OpenWindow>,
    outcome: Result<(), A::Error>,
}

struct OpenWindow {
    spec: SurfaceSpec,
    /// Only tells whether the application still holds it.
    window: Weak<dyn Window>,
}

impl<O: OsLayer, A: Application> ApplicationHandler for EventHandler<O, A> {
    /// The first step follows at once, and any step may open windows.
    fn can_create_surfaces(&mut self, _: &dyn ActiveEventLoop) {}

    fn window_event(&mut self, _: &dyn ActiveEventLoop, window: WindowId, event: WindowEvent) {
        let Some(application) = &mut self.application else { return };
        let Some(&OpenWindow { spec, .. }) = self.windows.get(&window) else { return };
        let input = match event {
            WindowEvent::RedrawRequested => Some(Input::Exposed(spec.id)),
            WindowEvent::Occluded(covered) => Some(Input::Covered(spec.id, covered)),
            WindowEvent::CloseRequested if spec.is_draggable() => Some(Input::CloseRequested),
            _ => self.os.translate(spec.id, &event),
        };
        if let Some(input) = input {
            application.input(input);
        }
    }

    fn about_to_wait(&mut self, event_loop: &dyn ActiveEventLoop) {
        let Some(application) = &mut self.application else { return };
        for input in self.os.take_input() {
            application.input(input);
        }
        let mut platform = WinitPlatform { event_loop, os: &mut self.os, windows: &mut self.windows };
        let deadline = match application.step(&mut platform) {
            Ok(Next::WaitUntil(deadline)) => Some(deadline),
            Ok(Next::Wait) => None,
            outcome @ (Ok(Next::Exit) | Err(_)) => {
                self.outcome = outcome.map(|_| ());
                self.application = None;
                // On Windows winit waits for a message before it sees the exit, and none may come.
                event_loop.set_control_flow(ControlFlow::Poll);
                event_loop.exit();
                return;
            }
        };
        let deadline = [deadline, self.os.after_step()].into_iter().flatten().min();
        event_loop.set_control_flow(deadline.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}

struct WinitPlatform<'a, O> {
    event_loop: &'a dyn ActiveEventLoop,
    os: &'a mut O,
    windows: &'a mut HashMap<WindowId, OpenWindow>,
}

impl<O: OsLayer> Platform for WinitPlatform<'_, O> {
    fn display(&self) -> Display {
        Display { system: O::SYSTEM, handle: Arc::new(self.event_loop.owned_display_handle()) }
    }

    fn monitors(&self) -> Option<Monitors> {
        self.os.monitors(self.event_loop)
    }

    fn composites(&self) -> bool {
        self.os.composites()
    }

    fn is_primary_button_down(&self) -> Option<bool> {
        self.os.is_primary_button_down()
    }

    fn pointer(&self) -> Option<Point<f64, Desktop>> {
        self.os.pointer()
    }

    fn await_pointer(&mut self) {
        self.os.await_pointer();
    }

    fn full_screen_app(&self) -> Option<Rect<i32, Desktop>> {
        self.os.full_screen_app()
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
        let attributes = self.os.window_attributes(common, frame, api);
        let window: Arc<dyn Window> = self.event_loop.create_window(attributes).map_err(PlatformError::window)?.into();
        self.windows.retain(|_, earlier| earlier.spec.id != spec.id && earlier.window.strong_count() > 0);
        self.windows.insert(window.id(), OpenWindow { spec, window: Arc::downgrade(&window) });
        self.os.wrap_window(window, spec)
    }
}
