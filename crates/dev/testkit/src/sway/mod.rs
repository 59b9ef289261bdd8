//! A private Wayland desktop: headless sway, with a mouse and screens that can be read.

mod client;
mod server;

use std::collections::BTreeMap;
use std::fs;
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard};

use image::RgbImage;
use serde_json::Value;

use self::client::Client;
pub use self::client::{LEFT_BUTTON, RIGHT_BUTTON};
use self::server::Server;
use crate::wait::{wait_for, wait_until};
use crate::{Running, Sandbox};

/// The logical size of every output. They stand in a row from the left.
pub const SIZE: (i32, i32) = (800, 480);

/// A [`Sandbox`] with a desktop. One focused window, the backdrop, fills the first output and counts its clicks.
pub struct Sway {
    client: Mutex<Client>,
    server: Server,
    /// Another sway, whose windows are this one's outputs.
    outer: Option<Server>,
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
    pub fn with_removable_outputs(sandbox: Sandbox, outputs: usize) -> Self {
        let outer = Server::start(&sandbox, "for_window [title=.] floating enable", 1, None);
        let server = Server::start(&sandbox, &format!("output * mode {}x{}", SIZE.0, SIZE.1), outputs, Some(&outer));
        Self::on(sandbox, server, Some(outer))
    }

    fn on(mut sandbox: Sandbox, server: Server, outer: Option<Server>) -> Self {
        sandbox.set_variable("WAYLAND_DISPLAY", &server.display);
        sandbox.set_variable("SWAYSOCK", &server.control);
        let sway = Self { client: Client::connect(&server.display).into(), server, outer, sandbox };
        sway.send_command(&format!("focus output {}", sway.output_name(0)));
        sway.client().open_backdrop();
        wait_until("the backdrop", || sway.backdrop_is_active());
        sway.move_pointer((5, 5));
        sway
    }

    /// Each output's left edge and name.
    fn outputs(&self) -> BTreeMap<i32, String> {
        let describe = |it: &Value| Some((it["rect"]["x"].as_i64()? as i32, it["name"].as_str()?.to_owned()));
        self.swaymsg(&["--type", "get_outputs"]).as_array().unwrap().iter().filter_map(describe).collect()
    }

    pub fn output_name(&self, index: i32) -> String {
        wait_for("an output", || self.outputs().remove(&(index * SIZE.0)))
    }

    pub fn unplug(&self, output: i32) {
        let (outer, name) = (self.outer.as_ref().expect("a sway with removable outputs"), self.output_name(output));
        outer.swaymsg(&self.sandbox, &[&format!("[title={name}] kill")]);
        wait_until("the output to go", || self.outputs().values().all(|other| *other != name));
    }

    /// As with a screen that is off, no frame is shown any more, and none is asked for.
    pub fn set_screens_on(&self, are_on: bool) {
        let outer = self.outer.as_ref().expect("a sway with removable outputs");
        outer.swaymsg(&self.sandbox, &[if are_on { "workspace 1" } else { "workspace 2" }]);
    }

    /// Adds an output on the right.
    pub fn plug(&self) {
        self.send_command("create_output");
    }

    fn client(&self) -> MutexGuard<'_, Client> {
        let mut client = self.client.lock().unwrap();
        client.roundtrip();
        client
    }

    fn swaymsg(&self, arguments: &[&str]) -> Value {
        self.server.swaymsg(&self.sandbox, arguments)
    }

    /// Runs one of sway's commands.
    pub fn send_command(&self, command: &str) {
        self.swaymsg(&["--", command]);
    }

    /// Sway's description of each window, tiled or floating.
    pub fn windows(&self) -> Vec<Value> {
        let (mut nodes, mut windows) = (vec![self.swaymsg(&["--type", "get_tree"])], Vec::new());
        while let Some(node) = nodes.pop() {
            for children in ["nodes", "floating_nodes"] {
                nodes.extend(node[children].as_array().into_iter().flatten().cloned());
            }
            if node["app_id"].is_string() {
                windows.push(node);
            }
        }
        windows
    }

    /// In physical pixels, with the cursor drawn in.
    pub fn screenshot(&self, output: i32) -> RgbImage {
        drop(self.client());
        let shot = self
            .command("grim")
            .args(["-l", "0", "-o", &self.output_name(output), "-"])
            .output()
            .expect("grim, which `cargo xtask test` installs");
        image::load_from_memory(&shot.stdout).unwrap_or_else(|_| panic!("grim: {shot:?}")).into_rgb8()
    }

    /// Returns once sway has dealt with it, as the other actions of the mouse do.
    pub fn move_pointer(&self, to: (i32, i32)) {
        self.client().move_pointer(to, (self.outputs().len() as i32 * SIZE.0, SIZE.1));
    }

    pub fn press(&self, button: u32) {
        self.client().set_button(button, true);
    }

    pub fn release(&self, button: u32) {
        self.client().set_button(button, false);
    }

    pub fn click(&self, at: (i32, i32), button: u32) {
        self.move_pointer(at);
        self.press(button);
        self.release(button);
    }

    /// Moves the pointer onto one of the pet's surfaces, which can take it later than their picture shows.
    #[track_caller]
    pub fn hover(&self, spot: (i32, i32)) {
        wait_until("the pet to take the pointer", || {
            self.move_pointer((spot.0 + 1, spot.1));
            self.move_pointer(spot);
            !self.backdrop_has_pointer()
        });
    }

    /// Moves the pointer onto the backdrop, waiting for any surface of the pet's there to go.
    #[track_caller]
    pub fn hover_over_backdrop(&self, spot: (i32, i32)) {
        wait_until("the backdrop to get the pointer", || {
            self.move_pointer((spot.0 + 1, spot.1));
            self.move_pointer(spot);
            self.backdrop_has_pointer()
        });
    }

    /// Away from the user is positive.
    pub fn scroll(&self, notches: i32) {
        self.client().scroll(notches);
    }

    pub fn plug_keyboard(&self) {
        self.client().plug_keyboard();
    }

    pub fn tap_escape(&self) {
        self.client().tap_escape();
    }

    /// Where the backdrop was clicked since this was last asked.
    pub fn backdrop_clicks(&self) -> Vec<(i32, i32)> {
        std::mem::take(&mut self.client().backdrop.clicks)
    }

    /// Whether the pointer's events go to the backdrop.
    pub fn backdrop_has_pointer(&self) -> bool {
        self.client().backdrop.pointer.is_some()
    }

    pub fn backdrop_is_active(&self) -> bool {
        self.client().backdrop.is_active
    }

    /// How often the backdrop has lost the keyboard.
    pub fn backdrop_interruptions(&self) -> u32 {
        self.client().backdrop.interruptions
    }

    /// Keeps a strip along the bottom of the first output, as a taskbar does.
    pub fn add_taskbar(&self, height: u32) {
        self.client().add_taskbar(height);
    }

    pub fn crash(&mut self) {
        self.server.process.0.kill().unwrap();
    }

    /// Starts `codogotchi`; what it prints goes to [`Self::output`].
    pub fn launch(&self, arguments: &[&str]) -> Running {
        self.start(self.codogotchi().args(arguments))
    }

    pub fn output(&self) -> String {
        self.sandbox.output()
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
