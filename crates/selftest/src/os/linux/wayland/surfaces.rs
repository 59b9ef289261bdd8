//! Our own Wayland surfaces, each of one colour: the backdrop's window, and clear covers that find the pointer.

use smithay_client_toolkit::dispatch2::Dispatch2;
use smithay_client_toolkit::reexports::client::Connection;
use smithay_client_toolkit::reexports::client::protocol::wl_buffer::WlBuffer;
use smithay_client_toolkit::reexports::client::protocol::wl_compositor::WlCompositor;
use smithay_client_toolkit::reexports::client::protocol::wl_shm::{Format, WlShm};
use smithay_client_toolkit::reexports::client::protocol::wl_surface::WlSurface;
use smithay_client_toolkit::reexports::protocols::wp::viewporter::client::wp_viewporter::WpViewporter;
use smithay_client_toolkit::reexports::protocols::xdg::shell::client::{
    xdg_surface::{self, XdgSurface},
    xdg_toplevel::{self, XdgToplevel},
    xdg_wm_base::{self, XdgWmBase},
};
use smithay_client_toolkit::reexports::protocols_wlr::layer_shell::v1::client::{
    zwlr_layer_shell_v1::{Layer, ZwlrLayerShellV1},
    zwlr_layer_surface_v1::{self as layer_surface, Anchor, ZwlrLayerSurfaceV1 as LayerSurface},
};
use smithay_client_toolkit::shm::Shm;
use smithay_client_toolkit::shm::raw::RawPool;

use super::events::{Heard, Ignored, Listen, Output, Queue};
use super::{Wayland, refused};
use crate::desktop::{Answer, BACKDROP};

/// Not the pet's name, which users' rules match.
const NAME: &str = "self-test-backdrop";
/// Some compositors stretch a single pixel with blurred edges.
const BUFFER_SIDE: i32 = 64;

/// A clear layer surface over a whole output, which closes when this is dropped.
pub struct OutputCover {
    pub wl_surface: WlSurface,
    layer_surface: LayerSurface,
}

impl Drop for OutputCover {
    fn drop(&mut self) {
        self.layer_surface.destroy();
        self.wl_surface.destroy();
    }
}

/// Paints a surface whenever it is configured.
struct Painter {
    wl_surface: WlSurface,
    buffer: WlBuffer,
}

impl Painter {
    fn paint(&self) {
        self.wl_surface.attach(Some(&self.buffer), 0, 0);
        self.wl_surface.damage(0, 0, i32::MAX, i32::MAX);
        self.wl_surface.commit();
    }
}

impl Wayland {
    /// The colour is blue, green, red and alpha.
    fn painter(&self, (width, height): (i32, i32), colour: [u8; 4]) -> Answer<Painter> {
        let queue = self.queue.handle();
        let wl_surface = self.bind::<WlCompositor>()?.create_surface(&queue, Ignored);
        self.bind::<WpViewporter>()?.get_viewport(&wl_surface, &queue, Ignored).set_destination(width, height);
        let pixels = colour.repeat((BUFFER_SIDE * BUFFER_SIDE) as usize);
        let mut pool = RawPool::new(pixels.len(), &Shm::from(self.bind::<WlShm>()?)).map_err(refused)?;
        pool.mmap()[..pixels.len()].copy_from_slice(&pixels);
        let buffer =
            pool.create_buffer(0, BUFFER_SIDE, BUFFER_SIDE, 4 * BUFFER_SIDE, Format::Argb8888, Ignored, &queue);
        Ok(Painter { wl_surface, buffer })
    }

    pub(super) fn cover_output(&mut self, output: &Output) -> Answer<OutputCover> {
        let painter = self.painter(output.bounds.size.to_tuple(), [0; 4])?;
        let wl_surface = painter.wl_surface.clone();
        let (shell, queue) = (self.bind::<ZwlrLayerShellV1>()?, self.queue.handle());
        let layer_surface =
            shell.get_layer_surface(&wl_surface, Some(&output.wl_output), Layer::Overlay, NAME.into(), &queue, painter);
        layer_surface.set_anchor(Anchor::all());
        layer_surface.set_exclusive_zone(-1);
        self.show(&wl_surface)?;
        Ok(OutputCover { wl_surface, layer_surface })
    }

    /// Its fixed size makes a tiling compositor float it. It closes with the connection.
    pub(super) fn open_window(&mut self, (width, height): (i32, i32)) -> Answer<WlSurface> {
        let [red, green, blue] = BACKDROP;
        let (painter, queue) = (self.painter((width, height), [blue, green, red, 255])?, self.queue.handle());
        let wl_surface = painter.wl_surface.clone();
        let shell: XdgWmBase = self.globals.bind(&queue, 1..=1, Listen).map_err(refused)?;
        let window = shell.get_xdg_surface(&wl_surface, &queue, painter).get_toplevel(&queue, Listen);
        window.set_app_id(NAME.into());
        window.set_title("Self-test backdrop".into());
        window.set_min_size(width, height);
        window.set_max_size(width, height);
        self.show(&wl_surface)?;
        Ok(wl_surface)
    }

    fn show(&mut self, wl_surface: &WlSurface) -> Answer<()> {
        wl_surface.commit();
        // The first brings its configuration, and the second delivers its picture.
        self.roundtrip()?;
        self.roundtrip()
    }
}

impl Dispatch2<LayerSurface, Heard> for Painter {
    fn event(&self, _: &mut Heard, surface: &LayerSurface, event: layer_surface::Event, _: &Connection, _: &Queue) {
        if let layer_surface::Event::Configure { serial, .. } = event {
            surface.ack_configure(serial);
            self.paint();
        }
    }
}

impl Dispatch2<XdgSurface, Heard> for Painter {
    fn event(&self, _: &mut Heard, surface: &XdgSurface, event: xdg_surface::Event, _: &Connection, _: &Queue) {
        if let xdg_surface::Event::Configure { serial } = event {
            surface.ack_configure(serial);
            self.paint();
        }
    }
}

impl Dispatch2<XdgToplevel, Heard> for Listen {
    fn event(&self, heard: &mut Heard, _: &XdgToplevel, event: xdg_toplevel::Event, _: &Connection, _: &Queue) {
        if let xdg_toplevel::Event::Configure { states, .. } = event {
            heard.has_keyboard =
                states.as_chunks().0.contains(&u32::from(xdg_toplevel::State::Activated).to_ne_bytes());
        }
    }
}

impl Dispatch2<XdgWmBase, Heard> for Listen {
    fn event(&self, _: &mut Heard, shell: &XdgWmBase, event: xdg_wm_base::Event, _: &Connection, _: &Queue) {
        if let xdg_wm_base::Event::Ping { serial } = event {
            shell.pong(serial);
        }
    }
}
