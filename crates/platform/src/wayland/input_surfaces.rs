//! Clear layer surfaces that take the pointer for the ones that are drawn into.
//!
//! Wayland gives the pointer's position only relative to a surface, and compositors disagree on what that means for a
//! surface that moves during a press. So an input surface follows the drawn one, but lies still from a press until
//! the release.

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
use smithay_client_toolkit::shell::WaylandSurface as _;
use smithay_client_toolkit::shell::wlr_layer::{KeyboardInteractivity, Layer, LayerShell, LayerSurface};
use smithay_client_toolkit::shm::Shm;
use smithay_client_toolkit::shm::raw::RawPool;

use super::client::{Client, IgnoreEvents};
use super::globals::{Globals, SurfaceProtocol, set_layer_geometry};
use super::pointer::EventSource;
use super::surface::{OutputLayer, SurfaceState};
use crate::error::PlatformError;
use crate::interface::SurfaceId;

pub struct InputSurfaces {
    by_id: HashMap<SurfaceId, InputSurface>,
    /// One over each whole output, while a popup is open or a drag goes on. Not every compositor keeps a pressed
    /// pointer with the surface that it has left.
    output_covers: Vec<InputSurface>,
    clear_pixel: WlBuffer,
}

struct InputSurface {
    viewport: Option<WpViewport>,
    surface: LayerSurface,
    output_layer: OutputLayer,
    frame: Rect<i32, Desktop>,
    clickable: Option<Rc<Region>>,
    /// The corner that pointer events are measured from, which lags behind `frame` until the compositor has moved it.
    origin: Point<i32, Desktop>,
    is_mapped: bool,
}

impl InputSurfaces {
    pub fn new(shm: &Shm, queue: &QueueHandle<Client>) -> Result<Self, PlatformError> {
        // New shared memory is all zeros, and a buffer outlives its pool.
        let mut pool = RawPool::new(4, shm).map_err(PlatformError::window)?;
        let clear_pixel = pool.create_buffer(0, 1, 1, 4, Format::Argb8888, IgnoreEvents, queue);
        Ok(Self { by_id: HashMap::new(), output_covers: Vec::new(), clear_pixel })
    }

    pub fn event_source(&self, wl_surface: &WlSurface) -> Option<EventSource> {
        for (&id, input) in &self.by_id {
            if input.surface.wl_surface() == wl_surface {
                return Some(EventSource { surface: Some(id), origin: input.origin });
            }
        }
        let cover = self.output_covers.iter().find(|cover| cover.surface.wl_surface() == wl_surface)?;
        Some(EventSource { surface: None, origin: cover.origin })
    }

    pub fn configured(&mut self, surface: &LayerSurface) {
        let mut all = self.by_id.values_mut().chain(&mut self.output_covers);
        if let Some(input) = all.find(|input| input.surface == *surface && !input.is_mapped) {
            input.is_mapped = true;
            surface.attach(Some(&self.clear_pixel), 0, 0);
            surface.wl_surface().damage(0, 0, i32::MAX, i32::MAX);
            surface.commit();
        }
    }

    pub fn closed(&mut self, surface: &LayerSurface) {
        self.by_id.retain(|_, input| input.surface != *surface);
        self.output_covers.retain(|cover| cover.surface != *surface);
    }

    /// Opens, moves and closes input surfaces to match the drawn ones.
    pub fn update(&mut self, client: &Client) {
        let globals = &*client.globals;
        let SurfaceProtocol::Layer(layer_shell) = &globals.protocol else { return };
        let held = client.pointer.held();
        self.by_id.retain(|&id, input| {
            let Some(drawn) = client.surface(id) else { return false };
            held == Some(id)
                || (needs_input_surface(&drawn) && drawn.output_layer.as_ref() == Some(&input.output_layer))
        });

        let mut is_dragging = false;
        for drawn in client.surfaces().filter(|drawn| needs_input_surface(drawn)) {
            let Some(output_layer) = &drawn.output_layer else { continue };
            let frame = drawn.frame.get();
            let open = || InputSurface::new(globals, layer_shell, output_layer.clone(), frame);
            let input = self.by_id.entry(drawn.spec.id).or_insert_with(open);
            if held == Some(drawn.spec.id) {
                is_dragging = input.frame != frame || !self.output_covers.is_empty();
            } else {
                input.update(globals, frame, &drawn.clickable.borrow());
            }
        }

        // The covers go last, which makes the compositor look again at what lies under the pointer.
        if !is_dragging && !client.has_visible_popup() {
            self.output_covers.clear();
        } else if self.output_covers.is_empty() {
            for (output, bounds) in client.outputs.all() {
                let on_top = OutputLayer { output: output.clone(), bounds, layer: Layer::Overlay };
                let cover = InputSurface::new(globals, layer_shell, on_top, bounds);
                if client.has_visible_popup() && !client.keyboards.is_empty() {
                    // It takes effect with the cover's picture.
                    cover.surface.set_keyboard_interactivity(KeyboardInteractivity::Exclusive);
                }
                self.output_covers.push(cover);
            }
        }
    }
}

/// A popup's clicks are taken by the output covers.
fn needs_input_surface(drawn: &SurfaceState) -> bool {
    !drawn.spec.is_popup() && drawn.is_visible.get() && !drawn.clickable.borrow().rectangles().is_empty()
}

impl InputSurface {
    /// All of it takes the pointer until it is told otherwise.
    fn new(globals: &Globals, layer_shell: &LayerShell, output_layer: OutputLayer, frame: Rect<i32, Desktop>) -> Self {
        let surface = globals.layer_surface(layer_shell, output_layer.layer, &output_layer.output);
        let viewport = globals.viewport(surface.wl_surface());
        let input =
            Self { viewport, surface, output_layer, frame, clickable: None, origin: frame.origin, is_mapped: false };
        input.send_geometry();
        input.surface.commit();
        input
    }

    fn send_geometry(&self) {
        set_layer_geometry(&self.surface, self.frame, self.output_layer.bounds);
        if let Some(viewport) = &self.viewport {
            viewport.set_destination(self.frame.width().max(1), self.frame.height().max(1));
        }
    }

    fn update(&mut self, globals: &Globals, frame: Rect<i32, Desktop>, clickable: &Rc<Region>) {
        let has_moved = self.frame != frame;
        let is_reshaped = self.clickable.as_ref().is_none_or(|before| !Rc::ptr_eq(before, clickable));
        self.frame = frame;
        self.clickable = Some(Rc::clone(clickable));
        if has_moved {
            self.send_geometry();
        }
        if is_reshaped {
            globals.set_input_region(self.surface.wl_surface(), clickable.rectangles());
        }
        if has_moved || is_reshaped {
            self.surface.commit();
        }
        if has_moved {
            let marker = MoveApplied { surface: self.surface.wl_surface().clone(), origin: frame.origin };
            globals.connection.display().sync(&globals.queue, marker);
        }
    }
}

impl Drop for InputSurface {
    fn drop(&mut self) {
        if let Some(viewport) = &self.viewport {
            viewport.destroy();
        }
    }
}

/// Marks the point in the stream of events from which an input surface is at its new corner.
struct MoveApplied {
    surface: WlSurface,
    origin: Point<i32, Desktop>,
}

impl Dispatch2<WlCallback, Client> for MoveApplied {
    fn event(
        &self,
        client: &mut Client,
        _: &WlCallback,
        _: wl_callback::Event,
        _: &Connection,
        _: &QueueHandle<Client>,
    ) {
        let Some(input_surfaces) = &mut client.input_surfaces else { return };
        for input in input_surfaces.by_id.values_mut() {
            if *input.surface.wl_surface() == self.surface {
                input.origin = self.origin;
            }
        }
    }
}
