//! A private Wayland desktop: headless sway, with a mouse and screens that can be read.

mod guest;

use std::fs::{self, File};
use std::ops::{Deref, DerefMut};
use std::os::unix::fs::{MetadataExt, chown};
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{Mutex, MutexGuard};

use image::RgbImage;
use serde_json::Value;
use tempfile::TempDir;

use self::guest::Guest;
pub use self::guest::{LEFT_BUTTON, RIGHT_BUTTON};
use crate::sandbox::{Running, Sandbox, wait_for};

/// The logical size of every output. They stand in a row from the left.
pub const SIZE: (i32, i32) = (800, 480);
const NOBODY: u32 = 65534;
const MISSING: &str = "a program that the Wayland tests need is missing; `cargo xtask test` installs it";

/// A [`Sandbox`] with a desktop. One focused window, the backdrop, fills the first output and counts its clicks.
pub struct Sway {
    guest: Mutex<Guest>,
    compositor: Running,
    _runtime: TempDir,
    sandbox: Sandbox,
}

impl Sway {
    /// One output for each scale.
    pub fn new(mut sandbox: Sandbox, scales: &[f64]) -> Self {
        let runtime = TempDir::with_prefix("sway-").unwrap();
        let mut config = String::from("xwayland disable\nswaybg_command -\ndefault_border none\n");
        for (index, scale) in (0..).zip(scales) {
            let (width, height, x) = (f64::from(SIZE.0) * scale, f64::from(SIZE.1) * scale, index * SIZE.0);
            config += &format!("output {} mode {width}x{height} scale {scale} position {x} 0\n", output_name(index));
        }
        fs::write(runtime.path().join("config"), config).unwrap();

        let mut command = sandbox.command("setpriv");
        // Sway refuses to run as root.
        if runtime.path().metadata().unwrap().uid() == 0 {
            chown(runtime.path(), Some(NOBODY), Some(NOBODY)).unwrap();
            command.args([&format!("--reuid={NOBODY}"), &format!("--regid={NOBODY}"), "--clear-groups"]);
        }
        command.args(["sway", "--unsupported-gpu", "--config", "config"]).current_dir(runtime.path());
        command.env("HOME", runtime.path()).env("XDG_RUNTIME_DIR", runtime.path());
        command.envs([("WLR_BACKENDS", "headless"), ("WLR_RENDERER", "pixman"), ("WLR_LIBINPUT_NO_DEVICES", "1")]);
        command.env("WLR_HEADLESS_OUTPUTS", scales.len().to_string());
        let log = File::create(sandbox.home().join("sway.log")).unwrap();
        let compositor = Running(command.stdout(Stdio::null()).stderr(log).spawn().expect(MISSING));

        let socket = |prefix: &str| -> PathBuf {
            wait_for("sway's sockets", || {
                let mut paths = fs::read_dir(runtime.path()).unwrap().map(|entry| entry.unwrap());
                let is_it = |name: &str| name.starts_with(prefix) && !name.ends_with(".lock");
                paths.find(|entry| is_it(&entry.file_name().to_string_lossy())).map(|entry| entry.path())
            })
        };
        let (display, control) = (socket("wayland-"), socket("sway-ipc"));
        sandbox.set_variable("WAYLAND_DISPLAY", &display);
        sandbox.set_variable("SWAYSOCK", control);
        let sway = Self { guest: Guest::connect(&display).into(), compositor, _runtime: runtime, sandbox };
        sway.order(&format!("focus output {}", output_name(0)));
        sway.guest().open_backdrop();
        wait_for("the backdrop", || sway.backdrop_is_active().then_some(()));
        sway.move_pointer((5, 5));
        sway
    }

    fn guest(&self) -> MutexGuard<'_, Guest> {
        let mut guest = self.guest.lock().unwrap();
        guest.catch_up();
        guest
    }

    fn ask(&self, arguments: &[&str]) -> Value {
        let output = self.command("swaymsg").arg("--raw").args(arguments).output().expect(MISSING);
        assert!(output.status.success(), "swaymsg {arguments:?}: {output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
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
        let shot = self.command("grim").args(["-l", "0", "-o", &output_name(output), "-"]).output().expect(MISSING);
        image::load_from_memory(&shot.stdout).unwrap_or_else(|_| panic!("grim: {shot:?}")).into_rgb8()
    }

    /// Returns once sway has dealt with it, as the other actions of the mouse do.
    pub fn move_pointer(&self, to: (i32, i32)) {
        let outputs = self.ask(&["--type", "get_outputs"]);
        let active = outputs.as_array().unwrap().iter().filter(|output| output["active"] == true);
        let lefts: Vec<_> = active.map(|output| output["rect"]["x"].as_i64().unwrap() as i32).collect();
        let (left, right) = (*lefts.iter().min().unwrap(), lefts.iter().max().unwrap() + SIZE.0);
        self.guest().move_pointer((to.0 - left, to.1), (right - left, SIZE.1));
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
        self.compositor.0.kill().unwrap();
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

pub fn output_name(index: i32) -> String {
    format!("HEADLESS-{}", index + 1)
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
