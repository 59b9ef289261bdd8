//! A private X11 desktop: Xvfb, Openbox and picom, with a mouse and a screen that can be read.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::ops::{Deref, DerefMut};
use std::process::{Command, Stdio};

use image::RgbImage;
use x11rb::connection::Connection;
use x11rb::properties::{WmSizeHints, WmSizeHintsSpecification};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{self, AtomEnum, ConnectionExt as _, EventMask, ImageFormat, PropMode, Window};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use crate::sandbox::{Running, Sandbox, wait_for};

pub const BACKDROP: [u8; 3] = [0x28, 0x58, 0x48];
const SIZE: (u16, u16) = (1024, 640);
const MISSING: &str = "a program that the window tests need is missing; `cargo xtask test` installs it";

/// A [`Sandbox`] with a desktop. One focused window, the backdrop, covers the screen and counts its clicks.
pub struct Desk {
    compositor: Option<Running>,
    _window_manager: Running,
    pub x11: RustConnection,
    pub root: Window,
    pub backdrop: Window,
    _server: Server,
    sandbox: Sandbox,
}

/// Xvfb, which is asked to end so that it removes its socket.
struct Server(Running);

impl Drop for Server {
    fn drop(&mut self) {
        if Command::new("sh").arg("-c").arg(format!("kill {}", self.0.0.id())).status().is_ok_and(|it| it.success()) {
            let _ = self.0.0.wait();
        }
    }
}

impl Desk {
    pub fn new(sandbox: Sandbox) -> Self {
        let mut desk = Self::without_compositor(sandbox);
        desk.start_compositor();
        desk
    }

    pub fn without_compositor(mut sandbox: Sandbox) -> Self {
        let screen = format!("{}x{}x24", SIZE.0, SIZE.1);
        let mut command = sandbox.command("Xvfb");
        command.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            &screen,
            "-dpi",
            "96",
            "-nocursor",
            "-nolisten",
            "tcp",
            "-noreset",
        ]);
        let mut server = Server(Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect(MISSING)));
        let mut number = String::new();
        BufReader::new(server.0.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim());
        sandbox.set_variable("DISPLAY", &display);
        sandbox.set_variable("WINIT_X11_SCALE_FACTOR", "1");

        let (x11, _) = x11rb::connect(Some(&display)).expect("Xvfb answers");
        let window_manager = quietly(sandbox.command("openbox").args(["--startup", "touch managed"]));
        wait_for("Openbox", || sandbox.home().join("managed").exists().then_some(()));
        let root = x11.setup().roots[0].root;
        let mut desk = Self {
            compositor: None,
            _window_manager: window_manager,
            x11,
            root,
            backdrop: 0,
            _server: server,
            sandbox,
        };
        desk.backdrop = desk.open_window();
        desk.move_pointer((i32::from(SIZE.0) - 5, 5));
        desk
    }

    pub fn start_compositor(&mut self) {
        self.compositor = Some(quietly(self.command("picom").args(["--backend", "xrender", "--config", "/dev/null"])));
        let owner = || self.x11.get_selection_owner(self.atom("_NET_WM_CM_S0")).unwrap().reply().unwrap().owner;
        wait_for("picom", || (owner() != x11rb::NONE).then_some(()));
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
        // Two pixels short, or Openbox takes it for a full-screen window.
        let class = xproto::WindowClass::INPUT_OUTPUT;
        x11.create_window(0, window, self.root, 0, 0, SIZE.0, SIZE.1 - 2, 0, class, 0, &attributes).unwrap();
        let position = Some((WmSizeHintsSpecification::UserSpecified, 0, 0));
        WmSizeHints { position, ..WmSizeHints::new() }.set_normal_hints(x11, window).unwrap();
        let motif = self.atom("_MOTIF_WM_HINTS");
        x11.change_property32(PropMode::REPLACE, window, motif, motif, &[2, 0, 0, 0, 0]).unwrap();
        x11.map_window(window).unwrap();
        wait_for("a new window to get the keyboard", || (self.focus() == window).then_some(()));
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

    pub fn screenshot(&self) -> RgbImage {
        let request = self.x11.get_image(ImageFormat::Z_PIXMAP, self.root, 0, 0, SIZE.0, SIZE.1, !0);
        let data = request.unwrap().reply().unwrap().data;
        let pixels = data.as_chunks::<4>().0.iter().flat_map(|&[blue, green, red, _]| [red, green, blue]);
        RgbImage::from_raw(SIZE.0.into(), SIZE.1.into(), pixels.collect()).unwrap()
    }

    /// Far cheaper than a screenshot.
    pub fn pixel(&self, (x, y): (i32, i32)) -> [u8; 3] {
        let request = self.x11.get_image(ImageFormat::Z_PIXMAP, self.root, x as i16, y as i16, 1, 1, !0);
        let data = request.unwrap().reply().unwrap().data;
        [data[2], data[1], data[0]]
    }

    pub fn set_full_screen(&self, window: Window, is_full_screen: bool) {
        let change = [is_full_screen.into(), self.atom("_NET_WM_STATE_FULLSCREEN"), 0, 1, 0];
        let message = xproto::ClientMessageEvent::new(32, window, self.atom("_NET_WM_STATE"), change);
        let to_the_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.x11.send_event(false, self.root, to_the_manager, message).unwrap().check().unwrap();
    }

    /// Returns once it has been delivered. Openbox holds each click up, and passes it on from wherever the pointer is
    /// by then; until it has, nobody else can grab the pointer.
    pub fn click(&self, spot: (i32, i32)) {
        self.move_pointer(spot);
        self.press(1);
        self.release(1);
        let (free, none, now) = (xproto::GrabMode::ASYNC, x11rb::NONE, x11rb::CURRENT_TIME);
        wait_for("the click to be delivered", || {
            let grab = self.x11.grab_pointer(false, self.root, EventMask::NO_EVENT, free, free, none, none, now);
            (grab.unwrap().reply().unwrap().status == xproto::GrabStatus::SUCCESS).then_some(())
        });
        self.x11.ungrab_pointer(now).unwrap().check().unwrap();
    }

    pub fn move_pointer(&self, (x, y): (i32, i32)) {
        self.fake(xproto::MOTION_NOTIFY_EVENT, 0, x, y);
    }

    /// 1 is the left button, 3 the right, and 4 and 5 the wheel.
    pub fn press(&self, button: u8) {
        self.fake(xproto::BUTTON_PRESS_EVENT, button, 0, 0);
    }

    pub fn release(&self, button: u8) {
        self.fake(xproto::BUTTON_RELEASE_EVENT, button, 0, 0);
    }

    fn fake(&self, kind: u8, detail: u8, x: i32, y: i32) {
        self.x11.xtest_fake_input(kind, detail, 0, self.root, x as i16, y as i16, 0).unwrap().check().unwrap();
    }

    /// Where the backdrop was clicked since this was last asked.
    pub fn backdrop_clicks(&self) -> Vec<(i32, i32)> {
        self.x11.sync().unwrap();
        let events = std::iter::from_fn(|| self.x11.poll_for_event().unwrap());
        let click = |event| match event {
            Event::ButtonPress(press) => Some((press.root_x.into(), press.root_y.into())),
            _ => None,
        };
        events.filter_map(click).collect()
    }

    /// Starts `codogotchi`; what it prints goes to [`Self::output`].
    pub fn launch(&self, arguments: &[&str]) -> Running {
        let log = File::options().create(true).append(true).open(self.home().join("output")).unwrap();
        let mut command = self.codogotchi();
        Running(
            command.args(arguments).stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap(),
        )
    }

    pub fn output(&self) -> String {
        fs::read_to_string(self.home().join("output")).unwrap_or_default()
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

fn quietly(command: &mut Command) -> Running {
    Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect(MISSING))
}
