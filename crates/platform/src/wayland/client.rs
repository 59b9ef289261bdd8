//! `Client`, which holds all that we know of the compositor, and the handlers of its events about surfaces.

use std::rc::{Rc, Weak};

use codogotchi_core::geometry::{Desktop, Rect};
use smithay_client_toolkit::compositor::CompositorHandler;
use smithay_client_toolkit::dispatch2::Dispatch2;
use smithay_client_toolkit::output::OutputState;
use smithay_client_toolkit::reexports::client::globals::GlobalList;
use smithay_client_toolkit::reexports::client::protocol::wl_output::{Transform, WlOutput};
use smithay_client_toolkit::reexports::client::protocol::wl_surface::WlSurface;
use smithay_client_toolkit::reexports::client::{Connection, Proxy, QueueHandle};
use smithay_client_toolkit::registry::{ProvidesRegistryState, RegistryState};
use smithay_client_toolkit::seat::SeatState;
use smithay_client_toolkit::shell::WaylandSurface as _;
use smithay_client_toolkit::shell::wlr_layer::{Layer, LayerShellHandler, LayerSurface, LayerSurfaceConfigure};
use smithay_client_toolkit::shell::xdg::window::{Window, WindowConfigure, WindowHandler};
use smithay_client_toolkit::shm::{Shm, ShmHandler};
use smithay_client_toolkit::{delegate_dispatch2, delegate_registry, registry_handlers};

use super::Style;
use super::full_screen::Toplevels;
use super::globals::Globals;
use super::input_surfaces::InputSurfaces;
use super::keyboard::Keyboards;
use super::outputs::Outputs;
use super::pointer::PointerState;
use super::surface::SurfaceState;
use crate::error::PlatformError;
use crate::interface::{Input, SurfaceId, SurfaceSpec};

pub struct Client {
    registry: RegistryState,
    pub globals: Rc<Globals>,
    pub shm: Shm,
    pub outputs: Outputs,
    pub toplevels: Toplevels,
    pub full_screen_app: Option<Rect<i32, Desktop>>,
    /// The oldest first. The application owns them.
    pub surfaces: Vec<Weak<SurfaceState>>,
    /// Only with layer shell.
    pub input_surfaces: Option<InputSurfaces>,
    pub pointer: PointerState,
    pub keyboards: Keyboards,
    /// What the application has yet to be given.
    pub inputs: Vec<Input>,
}

impl Client {
    pub fn new(
        connection: Connection,
        offered: &GlobalList,
        queue: QueueHandle<Self>,
        style: Style,
    ) -> Result<Self, PlatformError> {
        let globals = Globals::bind(connection, offered, queue.clone(), style).map_err(PlatformError::window)?;
        let shm = Shm::bind(offered, &queue).map_err(PlatformError::window)?;
        let input_surfaces = match style {
            Style::Layer => Some(InputSurfaces::new(&shm, &queue)?),
            Style::Window => None,
        };
        Ok(Self {
            registry: RegistryState::new(offered),
            outputs: Outputs::new(OutputState::new(offered, &queue)),
            toplevels: Toplevels::new(offered, &queue),
            pointer: PointerState::new(SeatState::new(offered, &queue)),
            keyboards: Keyboards::default(),
            globals: Rc::new(globals),
            shm,
            full_screen_app: None,
            surfaces: Vec::new(),
            input_surfaces,
            inputs: Vec::new(),
        })
    }

    pub fn surfaces(&self) -> impl Iterator<Item = Rc<SurfaceState>> + use<'_> {
        self.surfaces.iter().filter_map(Weak::upgrade)
    }

    pub fn visible_popups(&self) -> impl Iterator<Item = Rc<SurfaceState>> + use<'_> {
        self.surfaces().filter(|surface| surface.spec.is_popup() && surface.is_visible.get())
    }

    pub fn has_visible_popup(&self) -> bool {
        self.visible_popups().next().is_some()
    }

    pub fn surface(&self, id: SurfaceId) -> Option<Rc<SurfaceState>> {
        self.surfaces().find(|surface| surface.spec.id == id)
    }

    pub fn surface_with(&self, wl_surface: &WlSurface) -> Option<Rc<SurfaceState>> {
        self.surfaces().find(|surface| surface.wl_surface() == wl_surface)
    }

    /// Only the top layer lies under launchers and old screen lockers, but it lies under a full-screen app too.
    pub fn layer_for(&self, spec: SurfaceSpec) -> Layer {
        if spec.is_popup() || self.full_screen_app.is_some() { Layer::Overlay } else { Layer::Top }
    }

    /// Works out what a batch of events means together.
    pub fn after_events(&mut self) {
        let (monitors_before, full_screen_before) = (self.outputs.monitors(), self.full_screen_app);
        self.outputs.refresh(&self.globals);
        self.full_screen_app = self.toplevels.full_screen_output().and_then(|output| self.outputs.bounds_of(output));
        if monitors_before != self.outputs.monitors() || full_screen_before != self.full_screen_app {
            self.inputs.push(Input::DesktopChanged);
            for surface in self.surfaces() {
                surface.desktop_changed(self);
            }
        }
        self.pointer.report_if_left(&mut self.inputs);
    }

    /// Sends what a step of the application changed.
    pub fn after_step(&mut self) {
        self.surfaces.retain(|surface| surface.strong_count() > 0);
        for surface in self.surfaces() {
            let parent = surface.spec.parent().and_then(|id| self.surface(id));
            surface.commit(parent.as_deref());
        }
        if let Some(mut input_surfaces) = self.input_surfaces.take() {
            input_surfaces.update(self);
            self.input_surfaces = Some(input_surfaces);
        }
        self.pointer.report_if_left(&mut self.inputs);
    }
}

impl LayerShellHandler for Client {
    fn closed(&mut self, _: &Connection, _: &QueueHandle<Self>, layer: &LayerSurface) {
        if let Some(surface) = self.surface_with(layer.wl_surface()) {
            surface.mark_obsolete();
            self.inputs.push(Input::Exposed(surface.spec.id));
        }
        if let Some(input_surfaces) = &mut self.input_surfaces {
            input_surfaces.closed(layer);
        }
    }

    fn configure(
        &mut self,
        _: &Connection,
        _: &QueueHandle<Self>,
        layer: &LayerSurface,
        configure: LayerSurfaceConfigure,
        _: u32,
    ) {
        self.outputs.configured(layer, configure.new_size);
        if let Some(input_surfaces) = &mut self.input_surfaces {
            input_surfaces.configured(layer);
        }
        if let Some(surface) = self.surface_with(layer.wl_surface()) {
            self.inputs.extend(surface.configured());
        }
    }
}

impl WindowHandler for Client {
    fn request_close(&mut self, _: &Connection, _: &QueueHandle<Self>, _: &Window) {
        self.inputs.push(Input::CloseRequested);
    }

    fn configure(&mut self, _: &Connection, _: &QueueHandle<Self>, window: &Window, state: WindowConfigure, _: u32) {
        let Some(surface) = self.surface_with(window.wl_surface()) else { return };
        self.inputs.extend(surface.configured());
        // The answer counts only with a commit, which the next frame brings.
        self.inputs.push(Input::Exposed(surface.spec.id));
        // A window hears of a click elsewhere only by losing the keyboard.
        let has_popup = self.visible_popups().any(|popup| popup.spec.parent() == Some(surface.spec.id));
        if has_popup && !state.is_activated() {
            self.inputs.push(Input::PopupDismissed);
        }
    }
}

impl CompositorHandler for Client {
    fn frame(&mut self, _: &Connection, _: &QueueHandle<Self>, wl_surface: &WlSurface, _: u32) {
        if let Some(surface) = self.surface_with(wl_surface) {
            self.inputs.extend(surface.allow_frame());
        }
    }

    // The scale comes from the outputs, since it is needed before there is a surface.
    fn scale_factor_changed(&mut self, _: &Connection, _: &QueueHandle<Self>, _: &WlSurface, _: i32) {}

    fn transform_changed(&mut self, _: &Connection, _: &QueueHandle<Self>, _: &WlSurface, _: Transform) {}

    fn surface_enter(&mut self, _: &Connection, _: &QueueHandle<Self>, _: &WlSurface, _: &WlOutput) {}

    fn surface_leave(&mut self, _: &Connection, _: &QueueHandle<Self>, _: &WlSurface, _: &WlOutput) {}
}

impl ShmHandler for Client {
    fn shm_state(&mut self) -> &mut Shm {
        &mut self.shm
    }
}

impl ProvidesRegistryState for Client {
    fn registry(&mut self) -> &mut RegistryState {
        &mut self.registry
    }

    registry_handlers![OutputState, SeatState];
}

/// For an object whose events, if it has any, mean nothing to us.
pub struct IgnoreEvents;

impl<I: Proxy> Dispatch2<I, Client> for IgnoreEvents {
    fn event(&self, _: &mut Client, _: &I, _: I::Event, _: &Connection, _: &QueueHandle<Client>) {}
}

delegate_registry!(Client);
delegate_dispatch2!(Client);
