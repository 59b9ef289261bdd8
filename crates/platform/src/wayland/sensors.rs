//! Clear surfaces that take the pointer in place of the layer surfaces that are seen.
//!
//! Wayland gives the pointer's place only relative to a surface, and compositors disagree on what that means for a
//! surface that moves during a press. So a sensor follows its pane, but lies still from a press until the release.

use std::collections::HashMap;
use std::rc::Rc;

use codogotchi_core::geometry::{Desktop, Point, Rect};
use codogotchi_core::region::Region;
use smithay_client_toolkit::dispatch2::Dispatch2;
use smithay_client_toolkit::reexports::client::protocol::wl_buffer::WlBuffer;
use smithay_client_toolkit::reexports::client::protocol::wl_callback::{self, WlCallback};
use smithay_client_toolkit::reexports::client::protocol::wl_shm::Format;
use smithay_client_toolkit::reexports::client::protocol::wl_surface::WlSurface;
use smithay_client_toolkit::reexports::client::{Connection, QueueHandle};
use smithay_client_toolkit::reexports::protocols::wp::viewporter::client::wp_viewport::WpViewport;
use smithay_client_toolkit::shell::WaylandSurface;
use smithay_client_toolkit::shell::wlr_layer::{Layer, LayerShell, LayerSurface};
use smithay_client_toolkit::shm::Shm;
use smithay_client_toolkit::shm::raw::RawPool;

use super::client::{Client, Kit, Shell, Silent, place};
use super::pane::{Berth, Pane};
use crate::error::PlatformError;
use crate::interface::SurfaceId;

pub struct Sensors {
    by_id: HashMap<SurfaceId, Sensor>,
    /// One over each whole output, while the menu is open or a drag goes on. Not every compositor keeps a pressed
    /// pointer with the surface that it has left.
    nets: Vec<Sensor>,
    clear_pixel: WlBuffer,
}

struct Sensor {
    viewport: Option<WpViewport>,
    surface: LayerSurface,
    berth: Berth,
    frame: Rect<i32, Desktop>,
    clickable: Option<Rc<Region>>,
    /// The corner that pointer events are measured from, which lags behind `frame` until the compositor has moved it.
    origin: Point<i32, Desktop>,
    is_mapped: bool,
}

impl Sensors {
    pub fn new(shm: &Shm, queue: &QueueHandle<Client>) -> Result<Self, PlatformError> {
        // New shared memory is all zeros, and a buffer outlives its pool.
        let mut pool = RawPool::new(4, shm).map_err(PlatformError::window)?;
        let clear_pixel = pool.create_buffer(0, 1, 1, 4, Format::Argb8888, Silent, queue);
        Ok(Self { by_id: HashMap::new(), nets: Vec::new(), clear_pixel })
    }

    /// The id that a surface senses for, which a net lacks, and its corner.
    pub fn find(&self, surface: &WlSurface) -> Option<(Option<SurfaceId>, Point<i32, Desktop>)> {
        let own = self.by_id.iter().map(|(id, sensor)| (Some(*id), sensor));
        let mut all = own.chain(self.nets.iter().map(|net| (None, net)));
        all.find(|(_, sensor)| sensor.surface.wl_surface() == surface).map(|(id, sensor)| (id, sensor.origin))
    }

    pub fn configured(&mut self, surface: &LayerSurface) {
        let mut all = self.by_id.values_mut().chain(&mut self.nets);
        if let Some(sensor) = all.find(|sensor| sensor.surface == *surface && !sensor.is_mapped) {
            sensor.is_mapped = true;
            surface.attach(Some(&self.clear_pixel), 0, 0);
            surface.wl_surface().damage(0, 0, i32::MAX, i32::MAX);
            surface.commit();
        }
    }

    pub fn closed(&mut self, surface: &LayerSurface) {
        self.by_id.retain(|_, sensor| sensor.surface != *surface);
        self.nets.retain(|net| net.surface != *surface);
    }

    pub fn follow(&mut self, client: &Client) {
        let (kit, held) = (&*client.kit, client.mouse.held());
        let Shell::Layer(shell) = &kit.shell else { return };
        let takes_clicks = |pane: &Pane| {
            !pane.spec.is_popup() && pane.is_visible.get() && !pane.clickable.borrow().rectangles().is_empty()
        };
        self.by_id.retain(|&id, sensor| {
            let is_its_own = |pane: Rc<Pane>| takes_clicks(&pane) && pane.berth.as_ref() == Some(&sensor.berth);
            client.pane(id).is_some_and(|pane| held == Some(id) || is_its_own(pane))
        });
        let mut is_dragging = false;
        for pane in client.panes().filter(|pane| takes_clicks(pane)) {
            let (Some(berth), frame) = (&pane.berth, pane.frame.get()) else { continue };
            let sensor =
                self.by_id.entry(pane.spec.id).or_insert_with(|| Sensor::new(kit, shell, berth.clone(), frame));
            if held == Some(pane.spec.id) {
                is_dragging = sensor.frame != frame || !self.nets.is_empty();
            } else {
                sensor.follow(kit, frame, &pane.clickable.borrow());
            }
        }
        // The nets go last, which makes the compositor look again at what lies under the pointer.
        if !is_dragging && client.visible_popups().next().is_none() {
            self.nets.clear();
        } else if self.nets.is_empty() {
            for (output, bounds) in client.screens.outputs() {
                let net =
                    Sensor::new(kit, shell, Berth { output: output.clone(), bounds, layer: Layer::Overlay }, bounds);
                self.nets.push(net);
            }
        }
    }
}

impl Sensor {
    /// All of it takes the pointer until it is told otherwise.
    fn new(kit: &Kit, shell: &LayerShell, berth: Berth, frame: Rect<i32, Desktop>) -> Self {
        let surface = kit.layer_surface(shell, berth.layer, &berth.output);
        let viewport = kit.viewport(surface.wl_surface());
        let sensor = Self { viewport, surface, berth, frame, clickable: None, origin: frame.origin, is_mapped: false };
        sensor.request_geometry();
        sensor.surface.commit();
        sensor
    }

    fn request_geometry(&self) {
        place(&self.surface, self.frame, self.berth.bounds);
        self.viewport.iter().for_each(|it| it.set_destination(self.frame.width().max(1), self.frame.height().max(1)));
    }

    fn follow(&mut self, kit: &Kit, frame: Rect<i32, Desktop>, clickable: &Rc<Region>) {
        let has_moved = std::mem::replace(&mut self.frame, frame) != frame;
        let is_reshaped = self.clickable.replace(Rc::clone(clickable)).is_none_or(|it| !Rc::ptr_eq(&it, clickable));
        if has_moved {
            self.request_geometry();
        }
        if is_reshaped {
            kit.set_input_region(self.surface.wl_surface(), clickable.rectangles());
        }
        if has_moved || is_reshaped {
            self.surface.commit();
        }
        if has_moved {
            kit.connection.display().sync(&kit.queue, Arrival(self.surface.wl_surface().clone(), frame.origin));
        }
    }
}

impl Drop for Sensor {
    fn drop(&mut self) {
        self.viewport.iter().for_each(WpViewport::destroy);
    }
}

/// Marks the place in the stream of events from which a sensor is at its new corner.
struct Arrival(WlSurface, Point<i32, Desktop>);

impl Dispatch2<WlCallback, Client> for Arrival {
    fn event(
        &self,
        client: &mut Client,
        _: &WlCallback,
        _: wl_callback::Event,
        _: &Connection,
        _: &QueueHandle<Client>,
    ) {
        let sensors = client.sensors.iter_mut().flat_map(|sensors| sensors.by_id.values_mut());
        sensors.filter(|sensor| *sensor.surface.wl_surface() == self.0).for_each(|sensor| sensor.origin = self.1);
    }
}
