//! The installed entries, run by a stand-in for Claude Code beside a real pet.

use std::fs;
use std::io::Read;
use std::os::unix::net::UnixListener;
use std::path::{Path, PathBuf};

use codogotchi_agents::quote::posix;
use codogotchi_testkit::{Desk, wait_for, wait_until};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::buttons::{answering_pet, click_allow, click_deny, wait_for_allow};
use crate::commands::mock_agent::MockAgent;
use crate::commands::signal;
use crate::support::overlay::{wait_for_no_title, wait_for_title};

const COMMAND: &str = "rm -rf xyzzy-build";

struct Claude {
    process: MockAgent,
    home: PathBuf,
    entrypoint: &'static str,
}

impl Claude {
    fn start(desk: &Desk) -> Self {
        let claude = Self { process: MockAgent::start(desk, "claude"), home: desk.home().into(), entrypoint: "cli" };
        claude.set_status("busy");
        claude
    }

    fn set_status(&self, status: &str) {
        let now = Timestamp::now().as_millisecond();
        let entry = json!({"sessionId": "s", "entrypoint": self.entrypoint, "status": status, "statusUpdatedAt": now});
        fs::create_dir_all(self.home.join(".claude/sessions")).unwrap();
        fs::write(self.home.join(format!(".claude/sessions/{}.json", self.process.0.id())), entry.to_string()).unwrap();
    }

    /// Shows its prompt and starts the entries. What they print is kept once all have left.
    fn ask(&mut self, command: &str, subagent: Option<&str>) {
        let payload = json!({
            "session_id": "s", "agent_id": subagent, "cwd": "/work/shop", "hook_event_name": "PermissionRequest",
            "tool_name": "Bash", "tool_input": {"command": command},
        });
        let settings: Value =
            serde_json::from_slice(&fs::read(self.home.join(".claude/settings.json")).unwrap()).unwrap();
        let run = |entry: &Value| {
            let line = posix(entry["hooks"][0]["command"].as_str().unwrap());
            format!("echo {} | sh -c {line}; ", posix(&payload.to_string()))
        };
        let entries: String = settings["hooks"]["PermissionRequest"].as_array().unwrap().iter().map(run).collect();
        let _ = fs::remove_file(self.home.join("printed"));
        self.set_status("waiting");
        // Not from a subshell, which would have the agent's name.
        let script = posix(&format!("{{ {entries} }} > ~/printing; mv ~/printing ~/printed"));
        self.process.run(&format!("sh -c {script} &"));
    }

    /// Waits for the hooks to leave.
    #[track_caller]
    fn decision(&self) -> Option<String> {
        let printed = wait_for("the hooks to leave", || fs::read_to_string(self.home.join("printed")).ok());
        let reply = (!printed.is_empty()).then(|| serde_json::from_str::<Value>(&printed).unwrap())?;
        Some(reply["hookSpecificOutput"]["decision"]["behavior"].as_str().unwrap().to_owned())
    }
}

fn holds_text(path: &Path, text: &str) -> bool {
    match fs::read_dir(path) {
        Ok(mut entries) => entries.any(|entry| holds_text(&entry.unwrap().path(), text)),
        // The pet's temporary files come and go.
        Err(_) => {
            let bytes = fs::read(path).unwrap_or_default();
            !path.ends_with("codogotchi-hook") && String::from_utf8_lossy(&bytes).contains(text)
        }
    }
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn the_first_answer_wins_and_no_text_is_stored() {
    let desk = answering_pet("claude_code");
    let mut claude = Claude::start(&desk);
    claude.ask(COMMAND, None);
    wait_for_title(&desk, COMMAND);
    assert!(!holds_text(&desk.data(), "xyzzy"));
    click_allow(&desk);
    assert_eq!(claude.decision().as_deref(), Some("allow"));

    claude.ask("git push --force", None);
    wait_for_title(&desk, "git push --force");
    click_deny(&desk);
    assert_eq!(claude.decision().as_deref(), Some("deny"));

    claude.ask("cargo publish", None);
    wait_for_allow(&desk);
    // The terminal has answered, and shows the next prompt at once.
    claude.set_status("waiting");
    assert_eq!(claude.decision(), None);
    wait_until("the buttons to go", || desk.allow_button().is_none());
    desk.assert_backdrop_has_focus();
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn no_hook_waits_for_a_subagent_or_a_headless_run() {
    let desk = answering_pet("claude_code");
    let mut claude = Claude::start(&desk);
    claude.ask(COMMAND, Some("helper"));
    assert_eq!(claude.decision(), None);
    wait_for_title(&desk, COMMAND);
    claude.entrypoint = "sdk-cli";
    claude.ask("cargo publish", None);
    assert_eq!((claude.decision(), desk.allow_button()), (None, None));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_frozen_or_killed_pet_allows_nothing_and_keeps_no_hook() {
    let mut desk = answering_pet("claude_code");
    let (mut claude, pet) = (Claude::start(&desk), desk.pet.0.id());
    signal("STOP", pet);
    claude.ask(COMMAND, None);
    wait_until("the request", || desk.status()["sessions"][0]["blocked"] == true);
    claude.set_status("busy");
    assert_eq!(claude.decision(), None);
    signal("CONT", pet);

    claude.ask("cargo publish", None);
    wait_for_allow(&desk);
    signal("KILL", pet);
    assert_eq!(claude.decision(), None);
    claude.ask("git push", None);
    assert_eq!(claude.decision(), None);

    // The next pet clears away the socket that this one left. Until this one has ended, it holds the lock.
    desk.pet.wait_for_exit();
    let socket = socket_of(&desk);
    desk.pet = desk.launch(&["--pet", "./probe"]);
    wait_until("the old socket to go", || !socket.exists() && socket_of(&desk) != socket);
    let socket = socket_of(&desk);
    desk.ok(&["stop"]);
    wait_until("the socket to go", || !socket.parent().unwrap().exists());
}

fn socket_of(desk: &Desk) -> PathBuf {
    let file: Value = serde_json::from_slice(&fs::read(desk.data().join("request-socket.json")).unwrap()).unwrap();
    file["address"].as_str().unwrap().into()
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_program_that_takes_the_sockets_place_is_told_nothing_and_not_waited_for() {
    let desk = answering_pet("claude_code");
    let mut claude = Claude::start(&desk);
    let socket = socket_of(&desk);
    fs::remove_file(&socket).unwrap();
    let impostor = UnixListener::bind(&socket).unwrap();
    claude.ask(COMMAND, None);
    assert_eq!(claude.decision(), None);
    // The entry that answers has connected. The one that only shows may have run out of time before it did.
    impostor.set_nonblocking(true).unwrap();
    let hooks: Vec<_> = impostor.incoming().map_while(Result::ok).collect();
    assert!(!hooks.is_empty());
    for mut hook in hooks {
        assert_eq!(hook.read(&mut [0]).unwrap(), 0);
    }
    desk.ok(&["stop"]);
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn turning_it_off_by_hand_lets_the_hook_go_and_removes_its_entry() {
    let desk = answering_pet("claude_code");
    let mut claude = Claude::start(&desk);
    claude.ask(COMMAND, None);
    wait_for_allow(&desk);
    desk.write(".codogotchi/config.json", "{}");
    assert_eq!(claude.decision(), None);
    wait_for_no_title(&desk, COMMAND);
    wait_until("the entry to go", || !holds_text(&desk.home().join(".claude/settings.json"), "--request"));
    wait_until("the socket to go", || !desk.data().join("request-socket.json").exists());
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn with_no_hook_the_text_comes_from_the_transcript() {
    let desk = answering_pet("opencode");
    let claude = Claude::start(&desk);
    let registry = desk.home().join(format!(".claude/sessions/{}.json", claude.process.0.id()));
    let call = json!({"type": "tool_use", "id": "call-1", "name": "Bash", "input": {"command": COMMAND}});
    let line = json!({"type": "assistant", "timestamp": Timestamp::now(), "message": {"content": [call]}});
    desk.write(".claude/projects/-work-shop/s.jsonl", format!("{line}\n"));
    let now = Timestamp::now().as_millisecond();
    let entry =
        json!({"sessionId": "s", "cwd": "/work/shop", "entrypoint": "cli", "status": "waiting", "startedAt": now});
    fs::write(registry, entry.to_string()).unwrap();
    wait_for_title(&desk, COMMAND);
    wait_for_title(&desk, "Go to terminal");
    assert_eq!(desk.status()["sessions"][0]["request"], json!({"tool": "Bash"}));
}
