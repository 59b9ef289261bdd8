//! A private X11 desktop: Xvfb, Openbox and picom, with a mouse and a screen that can be read.

mod allow_button;
mod frame_counter;
mod keyboard;
mod pointer;
mod xvfb;

use std::ops::{Deref, DerefMut};
use std::process::{Command, Stdio};

use image::RgbImage;
use x11rb::connection::Connection;
use x11rb::properties::{WmClass, WmSizeHints, WmSizeHintsSpecification};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    self, AtomEnum, ClientMessageEvent, ConnectionExt as _, EventMask, ImageFormat, PropMode, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

pub use self::frame_counter::FrameCounter;
pub use self::keyboard::Key;
use self::xvfb::Xvfb;
use crate::wait::wait_until;
use crate::{Running, Sandbox};

/// The colour of the window that covers a test's screen.
pub const BACKDROP: [u8; 3] = [0x28, 0x58, 0x48];
const USUAL_SIZE: (u16, u16) = (1024, 640);

/// A [`Sandbox`] with a desktop. One focused window, the backdrop, covers the screen and counts its clicks.
pub struct Desk {
    compositor: Option<Running>,
    _window_manager: Running,
    pub x11: RustConnection,
    pub root: Window,
    pub backdrop: Window,
    server: Xvfb,
    sandbox: Sandbox,
}

impl Desk {
    pub fn new(sandbox: Sandbox) -> Self {
        let mut desk = Self::without_compositor(sandbox);
        desk.start_compositor();
        desk
    }

    pub fn without_compositor(sandbox: Sandbox) -> Self {
        Self::with_size(sandbox, USUAL_SIZE)
    }

    /// It has no compositor.
    pub fn with_size(mut sandbox: Sandbox, size: (u16, u16)) -> Self {
        let server = Xvfb::start(&sandbox, size);
        sandbox.set_variable("DISPLAY", &server.display);
        sandbox.set_variable("WINIT_X11_SCALE_FACTOR", "1");

        let x11 = server.connect();
        let window_manager = start_silently(sandbox.command("openbox").args(["--startup", "touch managed"]));
        wait_until("Openbox", || sandbox.home().join("managed").exists());
        let root = x11.setup().roots[0].root;
        let mut desk =
            Self { compositor: None, _window_manager: window_manager, x11, root, backdrop: 0, server, sandbox };
        desk.backdrop = desk.open_window();
        desk.move_pointer((i32::from(size.0) - 5, 5));
        desk
    }

    pub fn start_compositor(&mut self) {
        self.compositor =
            Some(start_silently(self.command("picom").args(["--backend", "xrender", "--config", "/dev/null"])));
        let owner = || self.x11.get_selection_owner(self.atom("_NET_WM_CM_S0")).unwrap().reply().unwrap().owner;
        wait_until("picom", || owner() != x11rb::NONE);
    }

    pub fn stop_compositor(&mut self) {
        self.compositor = None;
    }

    /// Opens another frameless window over the whole screen, and waits until it has the keyboard.
    pub fn open_window(&self) -> Window {
        let (x11, [red, green, blue]) = (&self.x11, BACKDROP);
        let window = x11.generate_id().unwrap();
        let attributes = xproto::CreateWindowAux::new()
            .background_pixel(u32::from_be_bytes([0, red, green, blue]))
            .event_mask(EventMask::BUTTON_PRESS);
        let (screen, class) = (&x11.setup().roots[0], WindowClass::INPUT_OUTPUT);
        // Two pixels short, or Openbox takes it for a full-screen window.
        let (width, height) = (screen.width_in_pixels, screen.height_in_pixels - 2);
        x11.create_window(0, window, self.root, 0, 0, width, height, 0, class, 0, &attributes).unwrap();
        let position = Some((WmSizeHintsSpecification::UserSpecified, 0, 0));
        WmSizeHints { position, ..WmSizeHints::new() }.set_normal_hints(x11, window).unwrap();
        let motif = self.atom("_MOTIF_WM_HINTS");
        x11.change_property32(PropMode::REPLACE, window, motif, motif, &[2, 0, 0, 0, 0]).unwrap();
        x11.map_window(window).unwrap();
        wait_until("a new window to get the keyboard", || self.focus() == window);
        window
    }

    pub fn focus(&self) -> Window {
        self.x11.get_input_focus().unwrap().reply().unwrap().focus
    }

    pub fn atom(&self, name: &str) -> u32 {
        self.x11.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    pub fn property(&self, window: Window, name: &str) -> Vec<u32> {
        let reply = self.x11.get_property(false, window, self.atom(name), AtomEnum::ANY, 0, 1024).unwrap().reply();
        reply.iter().flat_map(|reply| reply.value32().into_iter().flatten()).collect()
    }

    /// The managed windows other than the backdrop, oldest first.
    pub fn other_windows(&self) -> Vec<Window> {
        self.property(self.root, "_NET_CLIENT_LIST").into_iter().filter(|&window| window != self.backdrop).collect()
    }

    pub fn belongs_to_pet(&self, window: Window) -> bool {
        self.has_class(window, b"codogotchi")
    }

    pub fn settings_window(&self) -> Option<Window> {
        self.other_windows().into_iter().find(|&window| self.has_class(window, b"codogotchi-settings"))
    }

    /// False of a window that has just gone, which Openbox may still list.
    fn has_class(&self, window: Window, wanted: &[u8]) -> bool {
        let class = WmClass::get(&self.x11, window).unwrap().reply().ok().flatten();
        class.is_some_and(|class| class.class() == wanted)
    }

    pub fn screenshot(&self) -> RgbImage {
        self.picture_of(self.root).expect("the screen")
    }

    /// What a window holds, which the compositor may not yet show. `None` if it has gone or just shrunk.
    pub fn picture_of(&self, window: Window) -> Option<RgbImage> {
        let size = self.x11.get_geometry(window).unwrap().reply().ok()?;
        let request = self.x11.get_image(ImageFormat::Z_PIXMAP, window, 0, 0, size.width, size.height, !0);
        let data = request.unwrap().reply().ok()?.data;
        let pixels = data.as_chunks::<4>().0.iter().flat_map(|&[blue, green, red, _]| [red, green, blue]);
        RgbImage::from_raw(size.width.into(), size.height.into(), pixels.collect())
    }

    /// Far cheaper than a screenshot.
    pub fn pixel(&self, (x, y): (i32, i32)) -> [u8; 3] {
        let request = self.x11.get_image(ImageFormat::Z_PIXMAP, self.root, x as i16, y as i16, 1, 1, !0);
        let data = request.unwrap().reply().unwrap().data;
        [data[2], data[1], data[0]]
    }

    pub fn set_full_screen(&self, window: Window, is_full_screen: bool) {
        let change = [is_full_screen.into(), self.atom("_NET_WM_STATE_FULLSCREEN"), 0, 1, 0];
        self.tell_window_manager(ClientMessageEvent::new(32, window, self.atom("_NET_WM_STATE"), change));
    }

    pub fn tell_window_manager(&self, message: ClientMessageEvent) {
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.x11.send_event(false, self.root, mask, message).unwrap().check().unwrap();
    }

    /// Returns once Openbox has dealt with all that was asked of it so far, such as moving or focusing a window.
    #[track_caller]
    pub fn wait_for_window_manager(&self) {
        // It answers in order, and this is a question with no effect.
        let (window, class) = (self.x11.generate_id().unwrap(), WindowClass::INPUT_OUTPUT);
        self.x11.create_window(0, window, self.root, 0, 0, 1, 1, 0, class, 0, &Default::default()).unwrap();
        self.tell_window_manager(ClientMessageEvent::new(32, window, self.atom("_NET_REQUEST_FRAME_EXTENTS"), [0; 5]));
        wait_until("Openbox to answer", || !self.property(window, "_NET_FRAME_EXTENTS").is_empty());
        self.x11.destroy_window(window).unwrap();
    }

    /// Returns once the window's program has gone round its event loop, and so has finished what it was drawing.
    #[track_caller]
    pub fn ping(&self, window: Window) {
        let (x11, ping) = (self.server.connect(), self.atom("_NET_WM_PING"));
        let listening = xproto::ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
        x11.change_window_attributes(self.root, &listening).unwrap();
        let message = ClientMessageEvent::new(32, window, self.atom("WM_PROTOCOLS"), [ping, 0, window, 0, 0]);
        x11.send_event(false, window, EventMask::NO_EVENT, message).unwrap().check().unwrap();
        let is_answer = |event| matches!(event, Event::ClientMessage(it) if it.data.as_data32()[0] == ping);
        wait_until("an answer to a ping", || std::iter::from_fn(|| x11.poll_for_event().unwrap()).any(is_answer));
    }

    /// Starts `codogotchi`; what it prints goes to [`Self::output`].
    pub fn launch(&self, arguments: &[&str]) -> Running {
        self.start(self.codogotchi().args(arguments))
    }

    pub fn output(&self) -> String {
        self.sandbox.output()
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the pet printed:\n{}", self.output());
        }
    }
}

impl Deref for Desk {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl DerefMut for Desk {
    fn deref_mut(&mut self) -> &mut Sandbox {
        &mut self.sandbox
    }
}

fn start_silently(command: &mut Command) -> Running {
    Running::tool(command.stdout(Stdio::null()).stderr(Stdio::null()))
}
