//! A running `watch --json`, which stands in for the window: the two share the engine.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use codogotchi_testkit::{Running, Sandbox, wait_for};
use serde_json::Value;

use super::activities;

pub struct Watch {
    #[cfg_attr(not(unix), expect(dead_code, reason = "only tests of signals use it"))]
    pub process: Running,
    stdout: PathBuf,
    stderr: PathBuf,
}

impl Watch {
    pub fn start(sandbox: &Sandbox) -> Self {
        Self::start_as(sandbox, &mut sandbox.codogotchi())
    }

    pub fn start_as(sandbox: &Sandbox, command: &mut Command) -> Self {
        let (stdout, stderr) = (sandbox.write("watch/out", ""), sandbox.write("watch/err", ""));
        command.args(["watch", "--json"]).stdout(File::create(&stdout).unwrap()).stderr(File::create(&stderr).unwrap());
        let watch = Self { process: Running(command.spawn().unwrap()), stdout, stderr };
        watch.wait_for("its first line", |_| true);
        watch
    }

    pub fn lines(&self) -> Vec<Value> {
        // The last line may be half written, and end inside a character.
        let bytes = fs::read(&self.stdout).unwrap();
        let whole = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
        whole.map(|line| serde_json::from_slice(line).unwrap()).collect()
    }

    pub fn warnings(&self) -> String {
        fs::read_to_string(&self.stderr).unwrap()
    }

    /// The newest status, once this holds of it.
    #[track_caller]
    pub fn wait_for(&self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        wait_for(what, || self.lines().pop().filter(&holds))
    }

    #[track_caller]
    pub fn wait_for_activities(&self, expected: &str) -> Value {
        self.wait_for(&format!("the sessions {expected:?}"), |status| activities(status) == expected)
    }
}
