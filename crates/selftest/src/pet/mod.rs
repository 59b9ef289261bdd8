//! The pet under test: what the checks ask of it, and the real process.

mod environment;
mod home;

use std::process::Command;

use codogotchi_store::Request;

use self::home::ChildProcess;
pub use self::home::ThrowAwayHome;
use crate::desktop::Spot;
use crate::pattern;

/// What the pet logs once it has dropped everything that lived on a lost device.
const RESTARTING_RENDERER: &str = "starting the renderer again";
const LOG_LINES_KEPT: usize = 20;

/// Each error is what was seen.
pub trait Pet {
    /// Returns its process number.
    fn start(&mut self, position: Option<Spot>) -> Result<u32, String>;

    fn has_drawn(&mut self) -> bool;

    /// How it ended, if it has.
    fn ending(&mut self) -> Option<String>;

    /// Starts the hook with one of Claude Code's events.
    fn call_hook(&mut self, event: &str) -> Result<(), String>;

    /// `None` while that call runs.
    fn hook_outcome(&mut self) -> Option<Result<(), String>>;

    fn lose_device(&mut self) -> Result<(), String>;

    fn has_noticed_lost_device(&mut self) -> bool;

    fn ask_to_stop(&mut self);
}

/// Dropping it ends the pet.
pub struct PetProcess<'a> {
    home: &'a ThrowAwayHome,
    window: Option<ChildProcess<'a>>,
    hook: Option<ChildProcess<'a>>,
    /// How many times it had restarted its renderer before it was asked to lose its device.
    earlier_restarts: usize,
}

impl<'a> PetProcess<'a> {
    pub fn new(home: &'a ThrowAwayHome) -> Self {
        Self { home, window: None, hook: None, earlier_restarts: 0 }
    }

    fn output(&self) -> Vec<String> {
        self.window.as_ref().map(ChildProcess::output).unwrap_or_default()
    }

    fn restarts(&self) -> usize {
        self.output().iter().filter(|line| line.contains(RESTARTING_RENDERER)).count()
    }

    pub fn log(&self) -> Vec<String> {
        let mut lines = self.output();
        // The advice to connect an agent is true only of the throw-away home.
        lines.retain(|line| !line.contains("hooks install"));
        lines.split_off(lines.len().saturating_sub(LOG_LINES_KEPT))
    }

    fn spawn(&self, name: &str, command: &mut Command, input: &str) -> Result<ChildProcess<'a>, String> {
        self.home.start(name, command, input).map_err(|error| format!("the {name} did not start: {error}"))
    }
}

impl Pet for PetProcess<'_> {
    fn start(&mut self, position: Option<Spot>) -> Result<u32, String> {
        let mut command = self.home.codogotchi();
        command.arg("run").arg(format!("--scale={}", pattern::SCALE)).arg("--pet").arg(self.home.pattern_folder());
        command.args(position.map(|at| format!("--position={},{}", at.x, at.y)));
        Ok(self.window.insert(self.spawn("pet", &mut command, "")?).id())
    }

    fn has_drawn(&mut self) -> bool {
        codogotchi_store::Window::find(&self.home.data()).is_some_and(|window| window.report.is_some())
    }

    fn ending(&mut self) -> Option<String> {
        self.window.as_mut()?.ending()
    }

    fn call_hook(&mut self, event: &str) -> Result<(), String> {
        let payload = serde_json::json!({
            "hook_event_name": event, "session_id": "self-test", "cwd": "/self-test", "tool_name": "Bash",
        });
        self.hook =
            Some(self.spawn("hook", self.home.hook().args(["--agent", "claude_code"]), &payload.to_string())?);
        Ok(())
    }

    fn hook_outcome(&mut self) -> Option<Result<(), String>> {
        let hook = self.hook.as_mut()?;
        let ending = hook.ending()?;
        Some(if hook.has_succeeded() { Ok(()) } else { Err(format!("the hook failed: {ending}")) })
    }

    fn lose_device(&mut self) -> Result<(), String> {
        self.earlier_restarts = self.restarts();
        match codogotchi_store::send(&self.home.data(), Request::LoseDevice) {
            Ok(true) => Ok(()),
            Ok(false) => Err("the pet no longer takes requests".into()),
            Err(error) => Err(self.home.without_paths(&error.to_string())),
        }
    }

    fn has_noticed_lost_device(&mut self) -> bool {
        self.restarts() > self.earlier_restarts
    }

    fn ask_to_stop(&mut self) {
        // If this fails, the process is killed.
        let _ = codogotchi_store::send(&self.home.data(), Request::Stop);
    }
}
