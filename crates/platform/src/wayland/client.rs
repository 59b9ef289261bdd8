//! All that we know of the compositor, and the handlers that keep it current.

use std::rc::{Rc, Weak};

use codogotchi_core::geometry::{Desktop, Rect};
use smithay_client_toolkit::compositor::{CompositorHandler, CompositorState, Region as WlRegion};
use smithay_client_toolkit::dispatch2::Dispatch2;
use smithay_client_toolkit::output::OutputState;
use smithay_client_toolkit::reexports::client::globals::GlobalList;
use smithay_client_toolkit::reexports::client::protocol::wl_output::{Transform, WlOutput};
use smithay_client_toolkit::reexports::client::protocol::wl_surface::WlSurface;
use smithay_client_toolkit::reexports::client::{Connection, Proxy, QueueHandle};
use smithay_client_toolkit::reexports::protocols::wp::viewporter::client::wp_viewport::WpViewport;
use smithay_client_toolkit::reexports::protocols::wp::viewporter::client::wp_viewporter::WpViewporter;
use smithay_client_toolkit::registry::{ProvidesRegistryState, RegistryState};
use smithay_client_toolkit::seat::SeatState;
use smithay_client_toolkit::shell::WaylandSurface;
use smithay_client_toolkit::shell::wlr_layer::{
    Anchor, Layer, LayerShell, LayerShellHandler, LayerSurface, LayerSurfaceConfigure,
};
use smithay_client_toolkit::shell::xdg::XdgShell;
use smithay_client_toolkit::shell::xdg::window::{Window, WindowConfigure, WindowHandler};
use smithay_client_toolkit::shm::{Shm, ShmHandler};
use smithay_client_toolkit::subcompositor::SubcompositorState;
use smithay_client_toolkit::{delegate_dispatch2, delegate_registry, registry_handlers};

use super::mouse::Mouse;
use super::pane::Pane;
use super::screens::Screens;
use super::sensors::Sensors;
use super::toplevels::Toplevels;
use super::{APP_ID, Style};
use crate::error::PlatformError;
use crate::interface::{Input, SurfaceId, SurfaceSpec};

pub struct Client {
    registry: RegistryState,
    pub kit: Rc<Kit>,
    pub shm: Shm,
    pub screens: Screens,
    pub toplevels: Toplevels,
    pub full_screen_app: Option<Rect<i32, Desktop>>,
    pub panes: Vec<Weak<Pane>>,
    /// Only with layer shell.
    pub sensors: Option<Sensors>,
    pub mouse: Mouse,
    pub inputs: Vec<Input>,
}

/// The globals that make surfaces.
pub struct Kit {
    pub connection: Connection,
    pub queue: QueueHandle<Client>,
    pub compositor: CompositorState,
    pub viewporter: Option<WpViewporter>,
    pub shell: Shell,
}

pub enum Shell {
    Layer(LayerShell),
    Window(Box<XdgShell>, SubcompositorState),
}

impl Kit {
    /// A surface that margins place from its output's corner, whatever panels there are.
    pub fn layer_surface(&self, shell: &LayerShell, layer: Layer, output: &WlOutput) -> LayerSurface {
        let surface = self.compositor.create_surface(&self.queue);
        let surface = shell.create_layer_surface(&self.queue, surface, layer, Some(APP_ID), Some(output));
        surface.set_anchor(Anchor::TOP | Anchor::LEFT);
        surface.set_exclusive_zone(-1);
        surface
    }

    pub fn viewport(&self, surface: &WlSurface) -> Option<WpViewport> {
        Some(self.viewporter.as_ref()?.get_viewport(surface, &self.queue, Silent))
    }

    pub fn set_input_region(&self, surface: &WlSurface, rectangles: &[Rect<i32, Desktop>]) {
        let Ok(region) = WlRegion::new(&self.compositor) else { return };
        for (index, area) in rectangles.iter().enumerate() {
            region.add(area.min_x(), area.min_y(), area.width(), area.height());
            // libwayland's buffer is small, and older versions end the connection if it cannot be emptied.
            if index % 128 == 127 {
                self.drain();
            }
        }
        surface.set_input_region(Some(region.wl_region()));
    }

    fn drain(&self) {
        if self.connection.flush().is_err() {
            let _ = self.connection.roundtrip();
        }
    }
}

pub fn place(surface: &LayerSurface, frame: Rect<i32, Desktop>, output: Rect<i32, Desktop>) {
    let corner = frame.origin - output.origin;
    surface.set_margin(corner.y, 0, 0, corner.x);
    surface.set_size(frame.width().max(1) as u32, frame.height().max(1) as u32);
}

impl Client {
    pub fn new(
        connection: Connection,
        globals: &GlobalList,
        queue: QueueHandle<Self>,
        style: Style,
    ) -> Result<Self, PlatformError> {
        let compositor = CompositorState::bind(globals, &queue).map_err(PlatformError::window)?;
        let shm = Shm::bind(globals, &queue).map_err(PlatformError::window)?;
        let shell = match style {
            Style::Layer => LayerShell::bind(globals, &queue).map(Shell::Layer),
            Style::Window => SubcompositorState::bind(compositor.wl_compositor().clone(), globals, &queue)
                .and_then(|children| Ok(Shell::Window(XdgShell::bind(globals, &queue)?.into(), children))),
        };
        let (shell, viewporter) = (shell.map_err(PlatformError::window)?, globals.bind(&queue, 1..=1, Silent).ok());
        let sensors = (style == Style::Layer).then(|| Sensors::new(&shm, &queue)).transpose()?;
        Ok(Self {
            registry: RegistryState::new(globals),
            screens: Screens::new(OutputState::new(globals, &queue)),
            toplevels: Toplevels::new(globals, &queue),
            mouse: Mouse::new(SeatState::new(globals, &queue)),
            kit: Rc::new(Kit { connection, queue, compositor, viewporter, shell }),
            shm,
            full_screen_app: None,
            panes: Vec::new(),
            sensors,
            inputs: Vec::new(),
        })
    }

    pub fn panes(&self) -> impl Iterator<Item = Rc<Pane>> + use<'_> {
        self.panes.iter().filter_map(Weak::upgrade)
    }

    pub fn pane(&self, id: SurfaceId) -> Option<Rc<Pane>> {
        self.panes().find(|pane| pane.spec.id == id)
    }

    /// The oldest first.
    pub fn visible_popups(&self) -> impl Iterator<Item = Rc<Pane>> + use<'_> {
        self.panes().filter(|pane| pane.spec.is_popup() && pane.is_visible.get())
    }

    pub fn pane_of(&self, surface: &WlSurface) -> Option<Rc<Pane>> {
        self.panes().find(|pane| pane.canvas.surface() == surface)
    }

    /// Only the top layer lies under launchers and old screen lockers, but it lies under a full-screen app too.
    pub fn layer_for(&self, spec: SurfaceSpec) -> Layer {
        if spec.is_popup() || self.full_screen_app.is_some() { Layer::Overlay } else { Layer::Top }
    }

    /// Works out what a batch of events means together.
    pub fn survey(&mut self) {
        let before = (self.screens.monitors(), self.full_screen_app);
        self.screens.refresh(&self.kit);
        self.full_screen_app = self.toplevels.full_screen_output().and_then(|output| self.screens.bounds_of(output));
        if before != (self.screens.monitors(), self.full_screen_app) {
            self.inputs.push(Input::DesktopChanged);
            self.panes().for_each(|pane| pane.desktop_changed(self));
        }
        self.mouse.check_presence(&mut self.inputs);
    }

    /// Sends what a step of the application changed.
    pub fn settle(&mut self) {
        self.panes.retain(|pane| pane.strong_count() > 0);
        for pane in self.panes() {
            let parent = pane.spec.parent().and_then(|id| self.pane(id));
            pane.commit(parent.as_deref());
        }
        if let Some(mut sensors) = self.sensors.take() {
            sensors.follow(self);
            self.sensors = Some(sensors);
        }
        self.mouse.check_presence(&mut self.inputs);
    }
}

impl LayerShellHandler for Client {
    fn closed(&mut self, _: &Connection, _: &QueueHandle<Self>, layer: &LayerSurface) {
        if let Some(pane) = self.pane_of(layer.wl_surface()) {
            pane.retire();
            self.inputs.push(Input::Exposed(pane.spec.id));
        }
        self.sensors.iter_mut().for_each(|sensors| sensors.closed(layer));
    }

    fn configure(
        &mut self,
        _: &Connection,
        _: &QueueHandle<Self>,
        layer: &LayerSurface,
        configure: LayerSurfaceConfigure,
        _: u32,
    ) {
        self.screens.measured(layer, configure.new_size);
        self.sensors.iter_mut().for_each(|sensors| sensors.configured(layer));
        if let Some(pane) = self.pane_of(layer.wl_surface()) {
            self.inputs.extend(pane.configured());
        }
    }
}

impl WindowHandler for Client {
    fn request_close(&mut self, _: &Connection, _: &QueueHandle<Self>, _: &Window) {
        self.inputs.push(Input::CloseRequested);
    }

    fn configure(&mut self, _: &Connection, _: &QueueHandle<Self>, window: &Window, news: WindowConfigure, _: u32) {
        let Some(pane) = self.pane_of(window.wl_surface()) else { return };
        self.inputs.extend(pane.configured());
        // The answer counts only with a commit, which the next frame brings.
        self.inputs.push(Input::Exposed(pane.spec.id));
        // A window hears of a click elsewhere only by losing the keyboard.
        if !news.is_activated() && self.visible_popups().any(|popup| popup.spec.parent() == Some(pane.spec.id)) {
            self.inputs.push(Input::PopupDismissed);
        }
    }
}

impl CompositorHandler for Client {
    fn frame(&mut self, _: &Connection, _: &QueueHandle<Self>, surface: &WlSurface, _: u32) {
        if let Some(pane) = self.pane_of(surface) {
            self.inputs.extend(pane.frame_used());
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
pub struct Silent;

impl<I: Proxy> Dispatch2<I, Client> for Silent {
    fn event(&self, _: &mut Client, _: &I, _: I::Event, _: &Connection, _: &QueueHandle<Client>) {}
}

delegate_registry!(Client);
delegate_dispatch2!(Client);
