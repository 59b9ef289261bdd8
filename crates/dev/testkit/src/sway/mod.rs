//! A private Wayland desktop: headless sway, with a mouse and screens that can be read.

mod guest;
mod server;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::ops::{Deref, DerefMut};
use std::process::Stdio;
use std::sync::{Mutex, MutexGuard};

use image::RgbImage;
use serde_json::Value;

use self::guest::Guest;
pub use self::guest::{LEFT_BUTTON, RIGHT_BUTTON};
use self::server::Server;
use crate::sandbox::{Running, Sandbox, wait_for};

/// The logical size of every output. They stand in a row from the left.
pub const SIZE: (i32, i32) = (800, 480);
const MISSING: &str = "a program that the Wayland tests need is missing; `cargo xtask test` installs it";

/// A [`Sandbox`] with a desktop. One focused window, the backdrop, fills the first output and counts its clicks.
pub struct Sway {
    guest: Mutex<Guest>,
    server: Server,
    /// Another sway, whose windows are this one's outputs.
    host: Option<Server>,
    sandbox: Sandbox,
}

impl Sway {
    /// One output for each scale.
    pub fn new(sandbox: Sandbox, scales: &[f64]) -> Self {
        let outputs = (0..).zip(scales).map(|(index, scale)| {
            let (width, height, x) = (f64::from(SIZE.0) * scale, f64::from(SIZE.1) * scale, index * SIZE.0);
            format!("output HEADLESS-{} mode {width}x{height} scale {scale} position {x} 0\n", index + 1)
        });
        let server = Server::start(&sandbox, &outputs.collect::<String>(), scales.len(), None);
        Self::on(sandbox, server, None)
    }

    /// With outputs that can be unplugged, which sway 1.7's headless ones cannot.
    pub fn with_plugs(sandbox: Sandbox, outputs: usize) -> Self {
        let host = Server::start(&sandbox, "for_window [title=.] floating enable", 1, None);
        let server = Server::start(&sandbox, &format!("output * mode {}x{}", SIZE.0, SIZE.1), outputs, Some(&host));
        Self::on(sandbox, server, Some(host))
    }

    fn on(mut sandbox: Sandbox, server: Server, host: Option<Server>) -> Self {
        sandbox.set_variable("WAYLAND_DISPLAY", &server.display);
        sandbox.set_variable("SWAYSOCK", &server.control);
        let sway = Self { guest: Guest::connect(&server.display).into(), server, host, sandbox };
        sway.order(&format!("focus output {}", sway.output_name(0)));
        sway.guest().open_backdrop();
        wait_for("the backdrop", || sway.backdrop_is_active().then_some(()));
        sway.move_pointer((5, 5));
        sway
    }

    /// Each output's left edge and name.
    fn outputs(&self) -> BTreeMap<i32, String> {
        let describe = |it: &Value| Some((it["rect"]["x"].as_i64()? as i32, it["name"].as_str()?.to_owned()));
        self.ask(&["--type", "get_outputs"]).as_array().unwrap().iter().filter_map(describe).collect()
    }

    pub fn output_name(&self, index: i32) -> String {
        wait_for("an output", || self.outputs().remove(&(index * SIZE.0)))
    }

    pub fn unplug(&self, output: i32) {
        let (host, name) = (self.host.as_ref().expect("a sway with plugs"), self.output_name(output));
        host.ask(&self.sandbox, &[&format!("[title={name}] kill")]);
        wait_for("the output to go", || self.outputs().values().all(|other| *other != name).then_some(()));
    }

    /// As with a screen that is off, no frame is shown any more, and none is asked for.
    pub fn set_screens_on(&self, are_on: bool) {
        self.host
            .as_ref()
            .expect("a sway with plugs")
            .ask(&self.sandbox, &[if are_on { "workspace 1" } else { "workspace 2" }]);
    }

    /// Adds an output on the right.
    pub fn plug(&self) {
        self.order("create_output");
    }

    fn guest(&self) -> MutexGuard<'_, Guest> {
        let mut guest = self.guest.lock().unwrap();
        guest.catch_up();
        guest
    }

    fn ask(&self, arguments: &[&str]) -> Value {
        self.server.ask(&self.sandbox, arguments)
    }

    /// Runs one of sway's commands.
    pub fn order(&self, command: &str) {
        self.ask(&["--", command]);
    }

    /// Sway's description of each window, tiled or floating.
    pub fn windows(&self) -> Vec<Value> {
        let (mut nodes, mut windows) = (vec![self.ask(&["--type", "get_tree"])], Vec::new());
        while let Some(node) = nodes.pop() {
            nodes.extend(["nodes", "floating_nodes"].iter().filter_map(|key| node[key].as_array()).flatten().cloned());
            windows.extend(node["app_id"].is_string().then_some(node));
        }
        windows
    }

    /// In physical pixels, with the cursor drawn in.
    pub fn screenshot(&self, output: i32) -> RgbImage {
        drop(self.guest());
        let shot =
            self.command("grim").args(["-l", "0", "-o", &self.output_name(output), "-"]).output().expect(MISSING);
        image::load_from_memory(&shot.stdout).unwrap_or_else(|_| panic!("grim: {shot:?}")).into_rgb8()
    }

    /// Returns once sway has dealt with it, as the other actions of the mouse do.
    pub fn move_pointer(&self, to: (i32, i32)) {
        self.guest().move_pointer(to, (self.outputs().len() as i32 * SIZE.0, SIZE.1));
    }

    pub fn press(&self, button: u32) {
        self.guest().set_button(button, true);
    }

    pub fn release(&self, button: u32) {
        self.guest().set_button(button, false);
    }

    pub fn click(&self, at: (i32, i32), button: u32) {
        self.move_pointer(at);
        self.press(button);
        self.release(button);
    }

    /// Away from the user is positive.
    pub fn scroll(&self, notches: i32) {
        self.guest().scroll(notches);
    }

    /// Where the backdrop was clicked since this was last asked.
    pub fn backdrop_clicks(&self) -> Vec<(i32, i32)> {
        std::mem::take(&mut self.guest().backdrop.clicks)
    }

    /// Whether the pointer's events go to the backdrop.
    pub fn backdrop_has_pointer(&self) -> bool {
        self.guest().backdrop.pointer.is_some()
    }

    pub fn backdrop_is_active(&self) -> bool {
        self.guest().backdrop.is_active
    }

    /// How often the backdrop has lost the keyboard.
    pub fn backdrop_interruptions(&self) -> u32 {
        self.guest().backdrop.interruptions
    }

    /// Keeps a strip along the bottom of the first output, as a taskbar does.
    pub fn add_panel(&self, height: u32) {
        self.guest().add_panel(height);
    }

    pub fn crash(&mut self) {
        self.server.process.0.kill().unwrap();
    }

    /// Starts `codogotchi`; what it prints goes to [`Self::output`].
    pub fn launch(&self, arguments: &[&str]) -> Running {
        let log = File::options().create(true).append(true).open(self.home().join("output")).unwrap();
        let mut command = self.codogotchi();
        command.args(arguments).stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log);
        Running(command.spawn().unwrap())
    }

    pub fn output(&self) -> String {
        fs::read_to_string(self.home().join("output")).unwrap_or_default()
    }
}

impl Drop for Sway {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let log = fs::read_to_string(self.home().join("sway.log")).unwrap_or_default();
            eprintln!("the pet printed:\n{}\nsway printed:\n{log}", self.output());
        }
    }
}

impl Deref for Sway {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl DerefMut for Sway {
    fn deref_mut(&mut self) -> &mut Sandbox {
        &mut self.sandbox
    }
}
