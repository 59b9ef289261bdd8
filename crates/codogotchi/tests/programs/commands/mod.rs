//! The commands that need no window.

#[cfg(target_os = "linux")]
mod agent_files;
mod architecture;
mod docs;
#[cfg(unix)]
mod exec;
#[cfg(unix)]
mod faults;
#[cfg(unix)]
mod gauges;
#[cfg(unix)]
mod history;
#[cfg(unix)]
mod liveness;
mod many_hooks;
#[cfg(unix)]
pub mod mock_agent;
mod names;
mod output;
mod own_files;
#[cfg(unix)]
mod samples;
mod status;
mod stored;
mod system;
#[cfg(target_os = "linux")]
mod system_calls;
// On Windows the login entry is in the registry, which no throw-away home contains.
#[cfg(unix)]
mod uninstall;
mod watch;

use serde_json::{Value, json};

use self::watch::Watch;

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
pub fn signal(name: &str, target: impl std::fmt::Display) {
    std::process::Command::new("/bin/sh").args(["-c", &format!("kill -s {name} -- {target}")]).status().unwrap();
}
