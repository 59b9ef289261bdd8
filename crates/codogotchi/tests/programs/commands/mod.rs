//! The commands that need no window.

pub mod docs;
#[cfg(unix)]
mod exec;
#[cfg(unix)]
mod faults;
#[cfg(unix)]
mod liveness;
mod many_hooks;
#[cfg(unix)]
mod samples;
mod status;
mod stored;
pub mod system;
#[cfg(target_os = "linux")]
mod system_calls;

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use codogotchi_testkit::{Running, Sandbox, wait_for};
use serde_json::{Value, json};

const CLAUDE: &[&str] = &["--agent", "claude_code"];

/// A payload of Claude Code's about running a command.
fn payload(session: &str, event: &str, command: &str) -> String {
    let input = json!({"command": command});
    json!({"session_id": session, "hook_event_name": event, "tool_name": "Bash", "tool_input": input}).to_string()
}

/// The sessions' activities, most urgent first.
fn activities(status: &Value) -> String {
    let sessions = status["sessions"].as_array().unwrap();
    sessions.iter().map(|session| session["activity"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// Whether a value holds everything that the sample does.
fn has_all(value: &Value, sample: &Value) -> bool {
    match sample {
        Value::Object(members) => {
            members.iter().all(|(key, member)| value.get(key).is_some_and(|it| has_all(it, member)))
        }
        Value::Array(items) => items.iter().enumerate().all(|(index, item)| has_all(&value[index], item)),
        _ => value == sample,
    }
}

#[cfg(unix)]
fn signal(name: &str, target: impl std::fmt::Display) {
    Command::new("/bin/sh").args(["-c", &format!("kill -s {name} -- {target}")]).status().unwrap();
}

/// A running `watch --json`, which stands in for the window: the two share the engine.
struct Watch {
    _process: Running,
    streams: [PathBuf; 2],
}

impl Watch {
    fn start(sandbox: &Sandbox) -> Self {
        Self::start_as(sandbox, &mut sandbox.codogotchi())
    }

    fn start_as(sandbox: &Sandbox, command: &mut Command) -> Self {
        let streams = ["out", "err"].map(|name| sandbox.write(format!("watch/{name}"), ""));
        let [out, err] = streams.each_ref().map(|path| File::create(path).unwrap());
        let process = Running(command.args(["watch", "--json"]).stdout(out).stderr(err).spawn().unwrap());
        let watch = Self { _process: process, streams };
        watch.until("its first line", |_| true);
        watch
    }

    fn lines(&self) -> Vec<Value> {
        let text = fs::read_to_string(&self.streams[0]).unwrap();
        let whole = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        whole.map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn warnings(&self) -> String {
        fs::read_to_string(&self.streams[1]).unwrap()
    }

    #[track_caller]
    fn until(&self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        wait_for(what, || self.lines().pop().filter(&holds))
    }

    #[track_caller]
    fn shows(&self, expected: &str) -> Value {
        self.until(&format!("the sessions {expected:?}"), |status| activities(status) == expected)
    }
}
