//! The back end for X11 and XWayland. winit makes the windows; a connection of our own adds what winit lacks.

mod escape_key;
mod events;
mod monitors;
mod pictures;
mod raw_input;
mod server;
mod surface;
mod xwayland_input_window;

use std::sync::Arc;
use std::time::Instant;

use codogotchi_core::geometry::{Desktop, Point, Rect, point2};
use codogotchi_core::placement::Monitors;
use codogotchi_render::{Api, WindowSystem};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopBuilder};
use winit::platform::x11::{EventLoopBuilderExtX11, WindowAttributesX11, WindowType};
use winit::window::{Window, WindowAttributes};
use x11rb::protocol::xproto::{ConnectionExt, KeyButMask};

use self::events::EventReader;
use self::server::Server;
use self::surface::X11Surface;
use crate::error::PlatformError;
use crate::interface::{Input, Surface, SurfaceId, SurfaceSpec, Waker};
use crate::winit_loop::{OsLayer, with_physical_frame};

pub struct X11 {
    server: Arc<Server>,
    events: EventReader,
}

impl OsLayer for X11 {
    const SYSTEM: WindowSystem = WindowSystem::X11;

    fn configure(builder: &mut EventLoopBuilder) {
        builder.with_x11();
    }

    fn connect(event_loop: &EventLoop, waker: Waker) -> Result<Self, PlatformError> {
        let server = Arc::new(Server::connect()?);
        if raw_input::unsubscribe(event_loop, server.root).is_none() {
            log::debug!("every move of the pointer will wake the pet");
        }
        let events = EventReader::start(Arc::clone(&server), waker).map_err(PlatformError::window)?;
        // After the subscription, so that no change falls between the two.
        monitors::refresh_full_screen_app(&server);
        server.refresh_showing_desktop();
        Ok(Self { server, events })
    }

    fn monitors(&self, event_loop: &dyn ActiveEventLoop) -> Option<Monitors> {
        monitors::query(&self.server, event_loop).ok().and_then(Monitors::new)
    }

    fn composites(&self) -> bool {
        let owner = self.server.connection.get_selection_owner(self.server.compositor_selection);
        owner.ok().and_then(|cookie| cookie.reply().ok()).is_some_and(|reply| reply.owner != x11rb::NONE)
    }

    fn is_primary_button_down(&self) -> Option<bool> {
        let pointer = self.server.connection.query_pointer(self.server.root).ok()?.reply().ok()?;
        let is_down = pointer.mask.contains(KeyButMask::BUTTON1);
        if !is_down {
            self.events.release_all();
        }
        Some(is_down)
    }

    fn pointer(&self) -> Option<Point<f64, Desktop>> {
        if self.server.is_xwayland {
            return None;
        }
        let pointer = self.server.connection.query_pointer(self.server.root).ok()?.reply().ok()?;
        pointer.same_screen.then(|| point2(pointer.root_x.into(), pointer.root_y.into()))
    }

    fn await_pointer(&mut self) {
        if !self.server.is_xwayland {
            events::set_raw_motion_reports(&self.server, true);
        }
    }

    fn full_screen_app(&self) -> Option<Rect<i32, Desktop>> {
        self.server.full_screen_app()
    }

    fn window_attributes(&self, common: WindowAttributes, frame: Rect<i32, Desktop>, _: Api) -> WindowAttributes {
        // Tiling window managers float a utility window.
        let x11 = WindowAttributesX11::default()
            .with_name("codogotchi", "codogotchi")
            .with_x11_window_type(vec![WindowType::Utility]);
        with_physical_frame(common, frame).with_platform_attributes(Box::new(x11))
    }

    fn wrap_window(&mut self, window: Arc<dyn Window>, spec: SurfaceSpec) -> Result<Box<dyn Surface>, PlatformError> {
        let surface = X11Surface::new(Arc::clone(&self.server), window, spec).map_err(PlatformError::window)?;
        self.events.register(surface.state());
        Ok(Box::new(surface))
    }

    fn translate(&mut self, _: SurfaceId, event: &WindowEvent) -> Option<Input> {
        matches!(event, WindowEvent::ScaleFactorChanged { .. }).then_some(Input::DesktopChanged)
    }

    fn take_input(&mut self) -> Vec<Input> {
        let inputs = self.events.take_input();
        if inputs.contains(&Input::DesktopChanged) {
            monitors::refresh_full_screen_app(&self.server);
            self.server.refresh_showing_desktop();
        }
        for surface in self.events.surfaces() {
            surface.give_up_if_minimised();
        }
        inputs
    }

    fn after_step(&mut self) -> Option<Instant> {
        self.events
            .surfaces()
            .flat_map(|surface| [surface.gives_up_at(), surface.looks_for_pointer_at()])
            .flatten()
            .min()
    }
}
