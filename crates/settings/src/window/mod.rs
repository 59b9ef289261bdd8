//! Gives the pages an ordinary window, and runs its event loop.

mod dropping;
mod graphics;
mod input;
mod open_window;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use codogotchi_render::RenderError;
use codogotchi_store::Home;
use codogotchi_store::settings_window::{Page, Raise, SettingsInstance};
use codogotchi_system::{AppearanceWatcher, Wish};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use crate::task;
use open_window::OpenWindow;

const LOOK_FOR_REQUESTS_EVERY: Duration = Duration::from_millis(250);

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("the settings window cannot open: {0}")]
    NoWindow(String),
    #[error(transparent)]
    Render(#[from] RenderError),
}

impl SettingsError {
    fn no_window(cause: impl ToString) -> Self {
        Self::NoWindow(cause.to_string())
    }
}

/// What other threads have for the window.
enum ThreadEvent {
    RepaintAt(Instant),
    Raise(Raise),
    Wish(Wish),
    ScreenReader,
    ReaderAction(egui::accesskit::ActionRequest),
}

#[derive(Clone)]
struct EventSender(Sender<ThreadEvent>, EventLoopProxy);

impl EventSender {
    fn send(&self, event: ThreadEvent) {
        let _ = self.0.send(event);
        self.1.wake_up();
    }
}

/// Returns when the window is closed. Call it on the main thread.
pub fn run(home: Home, instance: SettingsInstance, page: Page) -> Result<(), SettingsError> {
    codogotchi_system::allocator::return_large_blocks();
    codogotchi_system::second_gpu::leave_asleep();
    let mut builder = EventLoop::builder();
    // The bundle has no Dock icon, for the pet's sake, and this window needs one.
    #[cfg(target_os = "macos")]
    {
        use winit::platform::macos::{ActivationPolicy, EventLoopBuilderExtMacOS};
        builder.with_activation_policy(ActivationPolicy::Regular);
    }
    let event_loop = builder.build().map_err(|_| SettingsError::no_window("there is no display"))?;
    let (sender, events) = mpsc::channel();
    let sender = EventSender(sender, event_loop.create_proxy());
    let (for_requests, for_wishes) = (sender.clone(), sender.clone());
    task::spawn(move || {
        loop {
            thread::sleep(LOOK_FOR_REQUESTS_EVERY);
            if let Some(raise) = instance.take_request() {
                for_requests.send(ThreadEvent::Raise(raise));
            }
        }
    });
    let _appearance = AppearanceWatcher::start(move |wish| for_wishes.send(ThreadEvent::Wish(wish)));
    let failure = Rc::new(RefCell::new(None));
    let handler = Handler { home, page, sender, events, window: None, failure: Rc::clone(&failure) };
    event_loop.run_app(handler).map_err(SettingsError::no_window)?;
    failure.take().map_or(Ok(()), Err)
}

struct Handler {
    home: Home,
    page: Page,
    sender: EventSender,
    events: Receiver<ThreadEvent>,
    window: Option<OpenWindow>,
    failure: Rc<RefCell<Option<SettingsError>>>,
}

impl Handler {
    fn close(&mut self, event_loop: &dyn ActiveEventLoop, failure: Option<SettingsError>) {
        self.failure.replace(failure);
        self.window = None;
        event_loop.exit();
    }
}

impl ApplicationHandler for Handler {
    fn can_create_surfaces(&mut self, event_loop: &dyn ActiveEventLoop) {
        match OpenWindow::new(event_loop, self.home.clone(), self.page, &self.sender) {
            Ok(window) => self.window = Some(window),
            Err(error) => self.close(event_loop, Some(error)),
        }
    }

    fn window_event(&mut self, event_loop: &dyn ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = &mut self.window else { return };
        match window.handle(event_loop, event) {
            Ok(()) if !window.is_closing => {}
            outcome => self.close(event_loop, outcome.err()),
        }
    }

    fn about_to_wait(&mut self, event_loop: &dyn ActiveEventLoop) {
        let Some(window) = &mut self.window else { return };
        self.events.try_iter().for_each(|event| window.take_in(event));
        event_loop.set_control_flow(window.ask_for_frame_if_due().map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}
