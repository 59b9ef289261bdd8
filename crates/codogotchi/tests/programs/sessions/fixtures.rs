//! Mock agents, a private tmux, and ways to read the sessions.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use codogotchi_testkit::{Outcome, Running, Sandbox, sandbox, wait_for, wait_until};
use serde_json::{Value, json};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_codogotchi");
pub const PROMPTED: &str = "UserPromptSubmit";
pub const WAITS: &str = "PermissionRequest";
pub const FINISHED: &str = "Stop";
pub const FAILED: &str = "StopFailure";

/// A home with `codogotchi`, and whatever [`install`] adds, on its `PATH`.
pub fn machine() -> Sandbox {
    let mut sandbox = sandbox!();
    let bin = sandbox.home().join("bin");
    fs::create_dir(&bin).unwrap();
    symlink(PROGRAM, bin.join("codogotchi")).unwrap();
    sandbox.set_variable("PATH", format!("{}:/usr/bin:/bin", bin.display()));
    sandbox.set_variable("LANG", "C.UTF-8");
    // Otherwise tmux and the terminals run commands with the login shell of whoever runs the tests.
    sandbox.set_variable("SHELL", "/bin/sh");
    sandbox
}

pub fn install(sandbox: &Sandbox, name: &str, script: &str) {
    sandbox.write_script(format!("bin/{name}"), script);
}

#[track_caller]
pub fn output(command: &mut Command) -> String {
    let outcome = Outcome::of(command, b"");
    assert_eq!(outcome.code, Some(0), "{command:?}: {outcome:?}");
    outcome.stdout
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

pub fn payload(id: &str, project: &str, event: &str) -> String {
    json!({"session_id": id, "cwd": format!("/work/{project}"), "hook_event_name": event, "tool_name": "Bash"})
        .to_string()
}

/// An event of a session whose process and terminal are unknown.
pub fn send_event(sandbox: &Sandbox, id: &str, project: &str, event: &str) {
    sandbox.hook(&["--agent", "claude_code"], payload(id, project, event));
}

/// The command of a mock Claude Code in the project `shop`, which reports one event and runs until its input ends.
pub fn mock_agent(sandbox: &Sandbox, id: &str, event: &str) -> [String; 3] {
    let script =
        sandbox.write(format!("{id}/claude"), "echo \"$1\" | codogotchi hook --agent claude_code\nread -r line\n");
    ["sh".into(), script.display().to_string(), payload(id, "shop", event)]
}

/// Each session as `id@host:activity`, with `!` if it needs you and `?` if its link is lost, in order of that text.
pub fn sessions(sandbox: &Sandbox) -> String {
    let word = |session: &Value| {
        let host = session["host"].as_str().map(|host| format!("@{host}")).unwrap_or_default();
        let flag = |key: &str, mark| if session[key] == true { mark } else { "" };
        let [id, activity] = ["id", "activity"].map(|key| session[key].as_str().unwrap());
        format!("{id}{host}:{activity}{}{}", flag("needs_you", "!"), flag("link_lost", "?"))
    };
    let mut words: Vec<_> = sandbox.status()["sessions"].as_array().unwrap().iter().map(word).collect();
    words.sort();
    words.join(" ")
}

#[track_caller]
pub fn wait_for_sessions(sandbox: &Sandbox, expected: &str) {
    let mut last = String::new();
    wait_until(expected, || {
        let now = sessions(sandbox);
        if now != last {
            eprintln!("sessions: {now}");
        }
        last = now;
        last == expected
    });
}

/// Starts `watch`, whose lines go to the file `watched`.
pub fn start_watch(sandbox: &Sandbox, format: &str) -> Running {
    let lines = File::options().create(true).append(true).open(sandbox.home().join("watched")).unwrap();
    let mut command = sandbox.codogotchi();
    Running(command.args(["watch", "--format", format]).stdin(Stdio::null()).stdout(lines).spawn().unwrap())
}

#[track_caller]
pub fn wait_for_line(sandbox: &Sandbox, line: &str) {
    let printed = || String::from_utf8_lossy(&fs::read(sandbox.home().join("watched")).unwrap()).into_owned();
    wait_until(line, || printed().lines().last() == Some(line));
}

/// A far side that prints this, and then nothing until we go.
pub fn link_to_recording(near: &Sandbox, name: &str, stream: &str) {
    let file = near.write(format!("streams/{name}"), stream);
    let script = "cat \"$0\"; cat > /dev/null";
    near.ok(&["link", "add", name, "--no-check", "--", "sh", "-c", script, file.to_str().unwrap()]);
}

/// A private tmux server.
pub struct Tmux<'a> {
    sandbox: &'a Sandbox,
    pub socket: String,
}

impl<'a> Tmux<'a> {
    pub fn new(sandbox: &'a Sandbox, name: &str) -> Self {
        Self { sandbox, socket: sandbox.home().join(name).display().to_string() }
    }

    fn command(&self) -> Command {
        let mut command = self.sandbox.command("tmux");
        command.args(["-f", "/dev/null", "-S", &self.socket]);
        command
    }

    /// The first words are split at spaces, and the rest are passed as they are.
    #[track_caller]
    pub fn run(&self, words: &str, rest: &[String]) -> String {
        output(self.command().args(words.split(' ')).args(rest)).trim_end().to_owned()
    }

    pub fn attach_command(&self, session: &str) -> [String; 6] {
        ["tmux", "-S", &self.socket, "attach", "-t", session].map(str::to_owned)
    }

    /// The pane that the one client shows, once there is one.
    pub fn shown_pane(&self) -> String {
        wait_for("a client", || Some(self.run("list-clients -F #{pane_id}", &[])).filter(|pane| !pane.is_empty()))
    }
}

impl Drop for Tmux<'_> {
    fn drop(&mut self) {
        let _ = self.command().arg("kill-server").output();
    }
}
