//! A stand-in for Claude Code, which the pet finds by its own files and then answers.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::Stdio;

use codogotchi_testkit::{Desk, Running, wait_for, wait_until};
use jiff::Timestamp;
use serde_json::{Value, json};

const COMMAND: &str = "cargo test";
/// For each line of its input, it runs both entries for a request. `$1` is the hook.
const SCRIPT: &str = r#"echo
while read -r line; do
    "$1" --agent claude_code < request
    "$1" --agent claude_code --request answer < request > replying
    mv replying reply
done"#;

/// It exits when it is dropped.
pub struct FollowedAgent<'a> {
    desk: &'a Desk,
    process: Running,
    session: String,
    started_at: Timestamp,
}

impl<'a> FollowedAgent<'a> {
    pub fn start(desk: &'a Desk, number: usize) -> Self {
        let mut command = desk.command(desk.write_script("claude", SCRIPT));
        let mut process = Running::tool(command.arg(desk.hook_program()).stdin(Stdio::piped()).stdout(Stdio::piped()));
        // Until it has printed a line, its process may not yet have its name.
        process.0.stdout.as_mut().expect("a pipe").read_exact(&mut [0]).expect("the agent's first line");
        let agent = Self { desk, process, session: format!("followed-{number}"), started_at: Timestamp::now() };
        agent.set_status("idle");
        agent
    }

    /// No hook reports this.
    pub fn run_tests(&self) {
        self.set_status("busy");
        self.add_to_transcript("user", json!({"content": "Run the tests."}));
        let call = json!({"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": COMMAND}});
        let usage = json!({"input_tokens": 900, "output_tokens": 40});
        self.add_to_transcript("assistant", json!({"id": self.session, "content": [call], "usage": usage}));
    }

    /// On a machine that is too busy the hook gives up, as it must. Then it asks again.
    pub fn ask_until_allowed(&mut self) {
        let request = json!({
            "session_id": self.session, "cwd": "/work/shop", "hook_event_name": "PermissionRequest",
            "tool_name": "Bash", "tool_input": {"command": COMMAND},
        });
        self.desk.write("request", request.to_string());
        wait_until("a request to be allowed", || self.ask_and_click_allow().contains(r#""behavior":"allow""#));
    }

    /// Returns what the hook printed.
    fn ask_and_click_allow(&mut self) -> String {
        let (desk, reply) = (self.desk, self.desk.home().join("reply"));
        let _ = fs::remove_file(&reply);
        self.set_status("waiting");
        writeln!(self.process.0.stdin.as_mut().expect("a pipe")).expect("a running agent");
        wait_for("the hook to leave", || {
            if let Some(spot) = desk.allow_button().filter(|&spot| desk.pet_window_at(spot).is_some()) {
                desk.click(spot);
                // In case that click came too early: under the pointer, Allow has another colour.
                desk.move_pointer((5, 5));
            }
            fs::read_to_string(&reply).ok()
        })
    }

    fn registry_file(&self) -> PathBuf {
        self.desk.home().join(format!(".claude/sessions/{}.json", self.process.0.id()))
    }

    fn set_status(&self, status: &str) {
        let entry = json!({
            "sessionId": self.session, "cwd": "/work/shop", "entrypoint": "cli",
            "startedAt": self.started_at.as_millisecond(),
            "status": status, "statusUpdatedAt": Timestamp::now().as_millisecond(),
        });
        self.desk.write(self.registry_file(), entry.to_string());
    }

    fn add_to_transcript(&self, kind: &str, message: Value) {
        let folder = self.desk.home().join(".claude/projects/-work-shop");
        fs::create_dir_all(&folder).expect("a writable home");
        let file = File::options().create(true).append(true).open(folder.join(format!("{}.jsonl", self.session)));
        let line = json!({"type": kind, "timestamp": Timestamp::now(), "message": message});
        file.and_then(|mut file| file.write_all(format!("{line}\n").as_bytes())).expect("a writable home");
    }
}

impl Drop for FollowedAgent<'_> {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.registry_file());
    }
}
