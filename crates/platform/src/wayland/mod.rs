//! Wayland, with layer shell or as a plain window. winit has no layer shell, so this is an event loop of its own.

mod client;
mod handle;
mod mouse;
mod pane;
mod screens;
mod sensors;
mod toplevels;

use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::Instant;

use codogotchi_core::geometry::{Desktop, Point, Rect};
use codogotchi_core::placement::Monitors;
use codogotchi_render::{Api, Display, WindowSystem};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use smithay_client_toolkit::reexports::client::backend::WaylandError;
use smithay_client_toolkit::reexports::client::globals::{GlobalList, registry_queue_init};
use smithay_client_toolkit::reexports::client::{Connection, EventQueue};

use self::client::Client;
use self::handle::Connected;
use crate::error::PlatformError;
use crate::interface::{Application, Next, Platform, Surface, SurfaceSpec, Waker};

/// The name that compositors' rules match.
const APP_ID: &str = "codogotchi";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Each surface is a layer surface, placed by its margins.
    Layer,
    /// The pet is a window that the compositor places, and the other surfaces hang from it.
    Window,
}

/// A compositor that has said what it offers.
pub struct Compositor {
    connection: Connection,
    globals: GlobalList,
    queue: EventQueue<Client>,
}

pub fn connect() -> Result<Compositor, PlatformError> {
    let refused = |cause: &dyn std::fmt::Display| PlatformError::NoDisplay(format!("Wayland: {cause}"));
    let connection = Connection::connect_to_env().map_err(|error| refused(&error))?;
    let (globals, queue) = registry_queue_init(&connection).map_err(|error| refused(&error))?;
    Ok(Compositor { connection, globals, queue })
}

impl Compositor {
    pub fn best_style(&self) -> Style {
        if self.offers("zwlr_layer_shell_v1") && self.offers("wp_viewporter") { Style::Layer } else { Style::Window }
    }

    pub fn tells_of_full_screen(&self) -> bool {
        self.offers("zwlr_foreign_toplevel_manager_v1")
    }

    fn offers(&self, interface: &str) -> bool {
        self.globals.contents().with_list(|globals| globals.iter().any(|global| global.interface == interface))
    }
}

pub fn run<A: Application>(
    Compositor { connection, globals, queue }: Compositor,
    style: Style,
    start: impl FnOnce(Waker) -> A,
) -> Result<(), A::Error> {
    let (bell, waker) = doorbell().map_err(PlatformError::window)?;
    let mut host = Host { client: Client::new(connection, &globals, queue.handle(), style)?, queue, bell };
    // The outputs describe themselves, and then the room that panels leave on each.
    host.catch_up()?;
    host.catch_up()?;
    let mut program = start(waker);
    loop {
        host.client.inputs.drain(..).for_each(|input| program.input(input));
        let deadline = match program.step(&mut host)? {
            Next::Exit => return Ok(()),
            Next::Wait => None,
            Next::WaitUntil(deadline) => Some(deadline),
        };
        host.wait(deadline).map_err(|error| PlatformError::Window(format!("the compositor is gone: {error}")))?;
    }
}

/// A socket that becomes readable when the waker is called.
fn doorbell() -> io::Result<(UnixStream, Waker)> {
    let (bell, button) = UnixStream::pair()?;
    bell.set_nonblocking(true)?;
    button.set_nonblocking(true)?;
    // A full socket is ringing already.
    Ok((bell, Arc::new(move || drop((&button).write(&[0])))))
}

struct Host {
    client: Client,
    queue: EventQueue<Client>,
    bell: UnixStream,
}

impl Host {
    fn catch_up(&mut self) -> Result<(), PlatformError> {
        self.queue.roundtrip(&mut self.client).map_err(PlatformError::window)?;
        self.client.survey();
        Ok(())
    }

    /// Returns at the deadline, the waker's call or any input. Other events, such as a freed buffer, cost no step.
    fn wait(&mut self, deadline: Option<Instant>) -> Result<(), Box<dyn std::error::Error>> {
        let mut is_due = false;
        self.client.settle();
        loop {
            if self.queue.dispatch_pending(&mut self.client)? > 0 {
                self.client.survey();
            }
            let is_flushed = succeeded(self.queue.flush())?;
            if is_due || !self.client.inputs.is_empty() {
                return Ok(());
            }
            let Some(reading) = self.queue.prepare_read() else { continue };
            let remaining = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            let timeout = remaining.and_then(|remaining| Timespec::try_from(remaining).ok());
            let wanted = if is_flushed { PollFlags::IN } else { PollFlags::IN | PollFlags::OUT };
            let mut sockets =
                [PollFd::from_borrowed_fd(reading.connection_fd(), wanted), PollFd::new(&self.bell, PollFlags::IN)];
            match poll(&mut sockets, timeout.as_ref()) {
                Ok(_) | Err(rustix::io::Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
            let [has_events, has_rung] = sockets.map(|socket| !(socket.revents() - PollFlags::OUT).is_empty());
            if has_events {
                succeeded(reading.read())?;
            }
            if has_rung {
                let _ = self.bell.read(&mut [0; 256]);
            }
            is_due = has_rung || deadline.is_some_and(|deadline| deadline <= Instant::now());
        }
    }
}

/// False if the socket would have blocked.
fn succeeded<T>(outcome: Result<T, WaylandError>) -> Result<bool, WaylandError> {
    match outcome {
        Err(WaylandError::Io(error)) if error.kind() == io::ErrorKind::WouldBlock => Ok(false),
        outcome => outcome.map(|_| true),
    }
}

impl Platform for Host {
    fn display(&self) -> Display {
        Display { system: WindowSystem::Wayland, handle: Arc::new(Connected(self.client.kit.connection.clone())) }
    }

    fn monitors(&self) -> Option<Monitors> {
        self.client.screens.monitors()
    }

    fn composites(&self) -> bool {
        true
    }

    fn is_primary_button_down(&self) -> Option<bool> {
        Some(self.client.mouse.held().is_some())
    }

    fn pointer(&self) -> Option<Point<f64, Desktop>> {
        None
    }

    fn await_pointer(&mut self) {}

    fn full_screen_app(&self) -> Option<Rect<i32, Desktop>> {
        self.client.full_screen_app
    }

    fn open(
        &mut self,
        spec: SurfaceSpec,
        frame: Rect<i32, Desktop>,
        _: Api,
    ) -> Result<Box<dyn Surface>, PlatformError> {
        let surface = pane::open(&mut self.client, spec, frame)?;
        // Nothing may be drawn before the compositor's first answer.
        self.catch_up()?;
        if surface.was_refused() {
            return Err(PlatformError::window("the compositor closed a new surface"));
        }
        Ok(Box::new(surface))
    }
}
