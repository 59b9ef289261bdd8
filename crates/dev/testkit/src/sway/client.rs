//! The tests' own Wayland client: a virtual mouse and keyboard, and the window that stands for the user's work.

use std::io::Write;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;

use smithay_client_toolkit::dispatch2::Dispatch2;
use smithay_client_toolkit::reexports::client::globals::{GlobalList, GlobalListContents, registry_queue_init};
use smithay_client_toolkit::reexports::client::protocol::wl_buffer::WlBuffer;
use smithay_client_toolkit::reexports::client::protocol::wl_compositor::WlCompositor;
use smithay_client_toolkit::reexports::client::protocol::wl_pointer::{self, Axis, ButtonState, WlPointer};
use smithay_client_toolkit::reexports::client::protocol::wl_registry::{self, WlRegistry};
use smithay_client_toolkit::reexports::client::protocol::wl_seat::WlSeat;
use smithay_client_toolkit::reexports::client::protocol::wl_shm::{Format, WlShm};
use smithay_client_toolkit::reexports::client::protocol::wl_surface::WlSurface;
use smithay_client_toolkit::reexports::client::{Connection, EventQueue, Proxy, QueueHandle, WEnum};
use smithay_client_toolkit::reexports::protocols::wp::viewporter::client::wp_viewport::WpViewport;
use smithay_client_toolkit::reexports::protocols::wp::viewporter::client::wp_viewporter::WpViewporter;
use smithay_client_toolkit::reexports::protocols::xdg::shell::client::xdg_surface::{self, XdgSurface};
use smithay_client_toolkit::reexports::protocols::xdg::shell::client::xdg_toplevel::{self, XdgToplevel};
use smithay_client_toolkit::reexports::protocols::xdg::shell::client::xdg_wm_base::XdgWmBase;
use smithay_client_toolkit::reexports::protocols_misc::zwp_virtual_keyboard_v1::client::{
    zwp_virtual_keyboard_manager_v1::ZwpVirtualKeyboardManagerV1, zwp_virtual_keyboard_v1::ZwpVirtualKeyboardV1,
};
use smithay_client_toolkit::reexports::protocols_wlr::layer_shell::v1::client::{
    zwlr_layer_shell_v1::{Layer, ZwlrLayerShellV1},
    zwlr_layer_surface_v1::{self, Anchor, ZwlrLayerSurfaceV1},
};
use smithay_client_toolkit::reexports::protocols_wlr::virtual_pointer::v1::client::{
    zwlr_virtual_pointer_manager_v1::ZwlrVirtualPointerManagerV1, zwlr_virtual_pointer_v1::ZwlrVirtualPointerV1,
};
pub use smithay_client_toolkit::seat::pointer::{BTN_LEFT as LEFT_BUTTON, BTN_RIGHT as RIGHT_BUTTON};
use smithay_client_toolkit::shm::Shm;
use smithay_client_toolkit::shm::raw::RawPool;

use crate::desk::BACKDROP;
use crate::wait::wait_for;

const KEYMAP: &str = "xkb_keymap { xkb_keycodes { <ESC> = 9; }; xkb_types {}; xkb_compat {}; \
    xkb_symbols { key <ESC> { [ Escape ] }; }; };\0";
const XKB_FORMAT: u32 = 1;
const KEY_ESC: u32 = 1;

pub struct Client {
    pub backdrop: Backdrop,
    globals: GlobalList,
    queue: EventQueue<Backdrop>,
    mouse: ZwlrVirtualPointerV1,
    keyboard: Option<ZwpVirtualKeyboardV1>,
}

/// What the backdrop has heard from sway.
#[derive(Default)]
pub struct Backdrop {
    pub clicks: Vec<(i32, i32)>,
    pub pointer: Option<(i32, i32)>,
    pub is_active: bool,
    pub interruptions: u32,
}

impl Client {
    pub fn connect(socket: &Path) -> Self {
        let connection = Connection::from_socket(wait_for("sway", || UnixStream::connect(socket).ok())).unwrap();
        let (globals, queue) = registry_queue_init(&connection).unwrap();
        let pointers: ZwlrVirtualPointerManagerV1 = globals.bind(&queue.handle(), 1..=1, IgnoredEvents).unwrap();
        let mouse = pointers.create_virtual_pointer(None, &queue.handle(), IgnoredEvents);
        let client = Self { backdrop: Backdrop::default(), globals, queue, mouse, keyboard: None };
        client.bind::<WlSeat>().get_pointer(&client.queue.handle(), PointerEvents);
        client
    }

    fn bind<I: Proxy + 'static>(&self) -> I {
        self.globals.bind(&self.queue.handle(), 1..=1, IgnoredEvents).unwrap()
    }

    pub fn roundtrip(&mut self) {
        self.queue.roundtrip(&mut self.backdrop).unwrap();
    }

    fn solid_surface(&self) -> SolidSurface {
        let (queue, [red, green, blue]) = (self.queue.handle(), BACKDROP);
        let surface = self.bind::<WlCompositor>().create_surface(&queue, IgnoredEvents);
        let viewport = self.bind::<WpViewporter>().get_viewport(&surface, &queue, IgnoredEvents);
        let mut pool = RawPool::new(4, &Shm::from(self.bind::<WlShm>())).unwrap();
        pool.mmap().copy_from_slice(&[blue, green, red, 255]);
        SolidSurface {
            surface,
            viewport,
            pixel: pool.create_buffer(0, 1, 1, 4, Format::Xrgb8888, IgnoredEvents, &queue),
        }
    }

    pub fn open_backdrop(&mut self) {
        let (queue, solid) = (self.queue.handle(), self.solid_surface());
        let window = self.bind::<XdgWmBase>().get_xdg_surface(&solid.surface, &queue, solid.clone());
        window.get_toplevel(&queue, solid.clone()).set_app_id("backdrop".into());
        solid.surface.commit();
    }

    pub fn add_taskbar(&mut self, height: u32) {
        let (queue, solid) = (self.queue.handle(), self.solid_surface());
        let layers = self.bind::<ZwlrLayerShellV1>();
        let taskbar =
            layers.get_layer_surface(&solid.surface, None, Layer::Bottom, "taskbar".into(), &queue, solid.clone());
        taskbar.set_anchor(Anchor::Bottom | Anchor::Left | Anchor::Right);
        taskbar.set_size(0, height);
        taskbar.set_exclusive_zone(height as i32);
        solid.surface.commit();
        // The first brings its size, and the second delivers its picture.
        self.roundtrip();
        self.roundtrip();
    }

    pub fn move_pointer(&mut self, (x, y): (i32, i32), (width, height): (i32, i32)) {
        // A quarter into the pixel, where no rounding can put it in another.
        self.mouse.motion_absolute(0, 4 * x as u32 + 1, 4 * y as u32 + 1, 4 * width as u32, 4 * height as u32);
        self.end_frame();
    }

    pub fn set_button(&mut self, button: u32, is_down: bool) {
        self.mouse.button(0, button, if is_down { ButtonState::Pressed } else { ButtonState::Released });
        self.end_frame();
    }

    pub fn scroll(&mut self, notches: i32) {
        self.mouse.axis_discrete(0, Axis::VerticalScroll, f64::from(-15 * notches), -notches);
        self.end_frame();
    }

    pub fn plug_keyboard(&mut self) {
        let keyboards = self.bind::<ZwpVirtualKeyboardManagerV1>();
        let keyboard = keyboards.create_virtual_keyboard(&self.bind(), &self.queue.handle(), IgnoredEvents);
        let mut keymap = tempfile::tempfile().unwrap();
        keymap.write_all(KEYMAP.as_bytes()).unwrap();
        keyboard.keymap(XKB_FORMAT, keymap.as_fd(), KEYMAP.len() as u32);
        self.keyboard = Some(keyboard);
        self.roundtrip();
    }

    pub fn tap_escape(&mut self) {
        for is_down in [true, false] {
            self.keyboard.as_ref().expect("a keyboard").key(0, KEY_ESC, is_down.into());
        }
        self.roundtrip();
    }

    fn end_frame(&mut self) {
        self.mouse.frame();
        self.roundtrip();
    }
}

/// A surface of one colour at any size.
#[derive(Clone)]
struct SolidSurface {
    surface: WlSurface,
    viewport: WpViewport,
    pixel: WlBuffer,
}

impl SolidSurface {
    fn paint(&self) {
        self.surface.attach(Some(&self.pixel), 0, 0);
        self.surface.damage(0, 0, i32::MAX, i32::MAX);
        self.surface.commit();
    }
}

type Queue = QueueHandle<Backdrop>;

impl Dispatch2<XdgToplevel, Backdrop> for SolidSurface {
    fn event(&self, backdrop: &mut Backdrop, _: &XdgToplevel, event: xdg_toplevel::Event, _: &Connection, _: &Queue) {
        if let xdg_toplevel::Event::Configure { width, height, states } = event {
            self.viewport.set_destination(width.max(1), height.max(1));
            let is_active = states.as_chunks().0.contains(&u32::from(xdg_toplevel::State::Activated).to_ne_bytes());
            backdrop.interruptions += u32::from(backdrop.is_active && !is_active);
            backdrop.is_active = is_active;
        }
    }
}

impl Dispatch2<XdgSurface, Backdrop> for SolidSurface {
    fn event(&self, _: &mut Backdrop, window: &XdgSurface, event: xdg_surface::Event, _: &Connection, _: &Queue) {
        if let xdg_surface::Event::Configure { serial } = event {
            window.ack_configure(serial);
            self.paint();
        }
    }
}

impl Dispatch2<ZwlrLayerSurfaceV1, Backdrop> for SolidSurface {
    fn event(
        &self,
        _: &mut Backdrop,
        taskbar: &ZwlrLayerSurfaceV1,
        event: zwlr_layer_surface_v1::Event,
        _: &Connection,
        _: &Queue,
    ) {
        if let zwlr_layer_surface_v1::Event::Configure { serial, width, height } = event {
            taskbar.ack_configure(serial);
            self.viewport.set_destination(width as i32, height as i32);
            self.paint();
        }
    }
}

struct PointerEvents;

impl Dispatch2<WlPointer, Backdrop> for PointerEvents {
    fn event(&self, backdrop: &mut Backdrop, _: &WlPointer, event: wl_pointer::Event, _: &Connection, _: &Queue) {
        use wl_pointer::Event::{Button, Enter, Leave, Motion};
        match event {
            Enter { surface_x, surface_y, .. } | Motion { surface_x, surface_y, .. } => {
                backdrop.pointer = Some((surface_x as i32, surface_y as i32));
            }
            Leave { .. } => backdrop.pointer = None,
            Button { state: WEnum::Value(ButtonState::Pressed), .. } => backdrop.clicks.extend(backdrop.pointer),
            _ => {}
        }
    }
}

struct IgnoredEvents;

impl<I: Proxy> Dispatch2<I, Backdrop> for IgnoredEvents {
    fn event(&self, _: &mut Backdrop, _: &I, _: I::Event, _: &Connection, _: &Queue) {}
}

impl Dispatch2<WlRegistry, Backdrop> for GlobalListContents {
    fn event(&self, _: &mut Backdrop, _: &WlRegistry, _: wl_registry::Event, _: &Connection, _: &Queue) {}
}

smithay_client_toolkit::delegate_dispatch2!(Backdrop);
