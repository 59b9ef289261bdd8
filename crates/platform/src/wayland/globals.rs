//! The compositor's globals that make surfaces, and the requests that every kind of surface shares.

use codogotchi_core::geometry::{Desktop, Rect};
use smithay_client_toolkit::compositor::{CompositorState, Region as WlRegion};
use smithay_client_toolkit::reexports::client::globals::{BindError, GlobalList};
use smithay_client_toolkit::reexports::client::protocol::wl_output::WlOutput;
use smithay_client_toolkit::reexports::client::protocol::wl_surface::WlSurface;
use smithay_client_toolkit::reexports::client::{Connection, QueueHandle};
use smithay_client_toolkit::reexports::protocols::wp::viewporter::client::wp_viewport::WpViewport;
use smithay_client_toolkit::reexports::protocols::wp::viewporter::client::wp_viewporter::WpViewporter;
use smithay_client_toolkit::shell::wlr_layer::{Anchor, Layer, LayerShell, LayerSurface};
use smithay_client_toolkit::shell::xdg::XdgShell;
use smithay_client_toolkit::subcompositor::SubcompositorState;

use super::client::{Client, IgnoreEvents};
use super::{APP_ID, Style};

/// libwayland's buffer is small, and older versions end the connection if it cannot be emptied.
const RECTANGLES_PER_FLUSH: usize = 128;

pub struct Globals {
    pub connection: Connection,
    pub queue: QueueHandle<Client>,
    pub compositor: CompositorState,
    pub viewporter: Option<WpViewporter>,
    pub protocol: SurfaceProtocol,
}

/// The globals that each [`Style`] needs.
pub enum SurfaceProtocol {
    Layer(LayerShell),
    Window { xdg_shell: Box<XdgShell>, subcompositor: SubcompositorState },
}

impl Globals {
    pub fn bind(
        connection: Connection,
        offered: &GlobalList,
        queue: QueueHandle<Client>,
        style: Style,
    ) -> Result<Self, BindError> {
        let compositor = CompositorState::bind(offered, &queue)?;
        let protocol = match style {
            Style::Layer => SurfaceProtocol::Layer(LayerShell::bind(offered, &queue)?),
            Style::Window => SurfaceProtocol::Window {
                subcompositor: SubcompositorState::bind(compositor.wl_compositor().clone(), offered, &queue)?,
                xdg_shell: Box::new(XdgShell::bind(offered, &queue)?),
            },
        };
        let viewporter = offered.bind(&queue, 1..=1, IgnoreEvents).ok();
        Ok(Self { connection, queue, compositor, viewporter, protocol })
    }

    /// A surface whose margins count from its output's corner, whatever taskbars there are.
    pub fn layer_surface(&self, layer_shell: &LayerShell, layer: Layer, output: &WlOutput) -> LayerSurface {
        let surface = self.compositor.create_surface(&self.queue);
        let surface = layer_shell.create_layer_surface(&self.queue, surface, layer, Some(APP_ID), Some(output));
        surface.set_anchor(Anchor::TOP | Anchor::LEFT);
        surface.set_exclusive_zone(-1);
        surface
    }

    pub fn viewport(&self, surface: &WlSurface) -> Option<WpViewport> {
        Some(self.viewporter.as_ref()?.get_viewport(surface, &self.queue, IgnoreEvents))
    }

    pub fn set_input_region(&self, surface: &WlSurface, rectangles: &[Rect<i32, Desktop>]) {
        let Ok(region) = WlRegion::new(&self.compositor) else { return };
        for (index, area) in rectangles.iter().enumerate() {
            region.add(area.min_x(), area.min_y(), area.width(), area.height());
            if (index + 1).is_multiple_of(RECTANGLES_PER_FLUSH) {
                self.flush();
            }
        }
        surface.set_input_region(Some(region.wl_region()));
    }

    /// Waits for the compositor if the socket is full.
    fn flush(&self) {
        if self.connection.flush().is_err() {
            let _ = self.connection.roundtrip();
        }
    }
}

pub fn set_layer_geometry(surface: &LayerSurface, frame: Rect<i32, Desktop>, output_bounds: Rect<i32, Desktop>) {
    let corner = frame.origin - output_bounds.origin;
    surface.set_margin(corner.y, 0, 0, corner.x);
    surface.set_size(frame.width().max(1) as u32, frame.height().max(1) as u32);
}
