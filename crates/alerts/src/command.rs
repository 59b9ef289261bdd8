//! Runs `alert_command`, with no shell, and gives it one line of JSON.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use codogotchi_core::activity::Activity;
use codogotchi_core::alert::{Alert, AlertKind};
use codogotchi_core::overview::NotificationText;
use codogotchi_files::{plain_json, plain_text};
use codogotchi_process::Helper;
use codogotchi_system::second_gpu;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::AlertError;

pub const TIMEOUT: Duration = Duration::from_secs(10);
/// Of a burst, besides the first.
const MOST_OTHERS: usize = 50;

/// `alerts` is a burst, the most urgent first.
pub fn input(alerts: &[Alert], text: &NotificationText, is_trial: bool, now: Timestamp) -> String {
    let Some((first, others)) = alerts.split_first() else { return String::new() };
    let mut object = describe(first, now);
    object["summary"] = plain_text(&text.summary).into();
    object["message"] = plain_text(&text.body).into();
    object["count"] = alerts.len().into();
    object["others"] = others.iter().take(MOST_OTHERS).map(|alert| describe(alert, now)).collect();
    object["trial"] = is_trial.into();
    plain_json(&object.to_string()) + "\n"
}

fn describe(alert: &Alert, now: Timestamp) -> Value {
    let activity = match alert.kind {
        AlertKind::Asked => Activity::WaitingForInput,
        AlertKind::Failed => Activity::Errored,
        AlertKind::Finished => Activity::Standby,
    };
    json!({
        "outcome": alert.kind,
        "activity": activity,
        "question": alert.question,
        "agent": alert.key.origin(),
        "id": alert.key.id(),
        "project": alert.project,
        "host": alert.host,
        "at": format!("{:.0}", alert.since),
        "left_seconds": now.duration_since(alert.since).as_secs().max(0),
    })
}

/// With `shows_output` it prints to our standard error. Otherwise that is dropped, since no log may hold it.
pub fn run(words: &[String], input: String, timeout: Duration, shows_output: bool) -> Result<(), AlertError> {
    let Some((program, arguments)) = words.split_first() else { return Ok(()) };
    let output = || if shows_output { Stdio::from(std::io::stderr()) } else { Stdio::null() };
    let mut command = Command::new(in_home(program));
    command.args(arguments).stdin(Stdio::piped()).stdout(output()).stderr(output());
    // The pet and `watch` may have been started anywhere.
    if let Some(home) = env::home_dir().filter(|home| home.is_dir()) {
        command.current_dir(home);
    }
    second_gpu::restore_environment(&mut command);
    // A whole command line that was written as one word may go on to hold a secret.
    let program = plain_text(program.split(' ').next().unwrap_or_default());
    let mut helper = match Helper::start(&mut command) {
        Ok(helper) => helper,
        Err(cause) => return Err(AlertError::CommandDidNotStart { program, cause }),
    };
    if let Some(mut stdin) = helper.child().stdin.take() {
        // A program that reads nothing must not block the wait for it.
        let _ = thread::Builder::new().name("alert-input".into()).spawn(move || stdin.write_all(input.as_bytes()));
    }
    match helper.wait_for(timeout) {
        Some(status) if status.success() => Ok(()),
        Some(status) => Err(AlertError::CommandFailed { program, status }),
        None => Err(AlertError::CommandTimedOut { program, seconds: timeout.as_secs() }),
    }
}

/// There is no shell to expand a leading `~`.
fn in_home(program: &str) -> PathBuf {
    match (Path::new(program).strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => program.into(),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_neither_reads_nor_ends_is_ended() {
        let words = ["sleep", "600"].map(str::to_owned);
        let error = run(&words, "x".repeat(1 << 20), Duration::from_millis(20), false).unwrap_err();
        assert!(matches!(error, AlertError::CommandTimedOut { .. }), "{error}");
    }
}
