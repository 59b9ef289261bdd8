//! One sway process, in a folder of its own.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, chown};
use std::path::PathBuf;
use std::process::Stdio;

use serde_json::Value;
use tempfile::TempDir;

use crate::wait::wait_for;
use crate::{Running, Sandbox};

const NOBODY: u32 = 65534;

pub struct Server {
    pub process: Running,
    pub display: PathBuf,
    pub control: PathBuf,
    _folder: TempDir,
}

impl Server {
    /// Headless, or with its outputs as windows of an outer sway.
    pub fn start(sandbox: &Sandbox, config: &str, outputs: usize, outer: Option<&Self>) -> Self {
        let folder = TempDir::with_prefix("sway-").unwrap();
        let config = format!("xwayland disable\nswaybg_command -\ndefault_border none\n{config}\n");
        fs::write(folder.path().join("config"), config).unwrap();

        let mut command = sandbox.command("setpriv");
        // Sway refuses to run as root.
        if folder.path().metadata().unwrap().uid() == 0 {
            chown(folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
            command.args([&format!("--reuid={NOBODY}"), &format!("--regid={NOBODY}"), "--clear-groups"]);
        }
        command.args(["sway", "--unsupported-gpu", "--config", "config"]).current_dir(folder.path());
        command.env("HOME", folder.path()).env("XDG_RUNTIME_DIR", folder.path());
        command.envs([("WLR_BACKENDS", "headless"), ("WLR_RENDERER", "pixman"), ("WLR_LIBINPUT_NO_DEVICES", "1")]);
        command.env("WLR_HEADLESS_OUTPUTS", outputs.to_string()).env("WLR_WL_OUTPUTS", outputs.to_string());
        if let Some(outer) = outer {
            command.env("WLR_BACKENDS", "wayland").env("WAYLAND_DISPLAY", &outer.display);
        }
        let log = File::options().create(true).append(true).open(sandbox.home().join("sway.log")).unwrap();
        let process = Running::tool(command.stdout(Stdio::null()).stderr(log));

        let socket = |prefix: &str| -> PathBuf {
            wait_for("sway's sockets", || {
                let mut entries = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap());
                let is_it = |name: &str| name.starts_with(prefix) && !name.ends_with(".lock");
                entries.find(|entry| is_it(&entry.file_name().to_string_lossy())).map(|entry| entry.path())
            })
        };
        Self { process, display: socket("wayland-"), control: socket("sway-ipc"), _folder: folder }
    }

    /// Runs `swaymsg`, again if need be, as its window or its socket may not be ready.
    pub fn swaymsg(&self, sandbox: &Sandbox, arguments: &[&str]) -> Value {
        wait_for(&format!("swaymsg {arguments:?}"), || {
            let mut command = sandbox.command("swaymsg");
            let output = command
                .arg("--raw")
                .arg("--socket")
                .arg(&self.control)
                .args(arguments)
                .output()
                .expect("swaymsg, which comes with sway");
            output.status.success().then(|| serde_json::from_slice(&output.stdout).unwrap())
        })
    }
}
