//! The hook's opt-in log: what it says, and what it must never hold.

use std::fs;
use std::process::Stdio;

use codogotchi_core::agent::Agent;
use codogotchi_testkit::{Running, Sandbox, sandbox, wait_for};
use serde_json::{Value, json};

use super::hook::assert_silent;
use super::recordings;

const MARKER: &str = "xyzzy";
const SESSION: &str = r#"{"session_id": "s"}"#;

fn logging(level: &str) -> Sandbox {
    let mut sandbox = sandbox!();
    sandbox.set_variable("CODOGOTCHI_LOG", level);
    sandbox
}

fn log(sandbox: &Sandbox) -> String {
    fs::read_to_string(sandbox.data().join("hook.log")).unwrap()
}

/// The log's lines for one more call, which must print nothing.
#[track_caller]
fn log_of_call(sandbox: &Sandbox, agent: &str, event: &str, payload: &str) -> String {
    let _ = fs::remove_file(sandbox.data().join("hook.log"));
    assert_silent(sandbox.hook(&["--agent", agent, "--event", event], payload));
    log(sandbox)
}

#[test]
fn the_variable_chooses_how_much_is_logged() {
    for (value, lines) in [("", 0), ("0", 0), ("OFF", 0), ("warn", 0), ("info", 1), ("debug", 2), ("1", 2), ("yes", 2)]
    {
        let sandbox = logging(value);
        assert_silent(sandbox.hook(&["--agent", "codex", "--event", "Stop"], SESSION));
        let log = fs::read_to_string(sandbox.data().join("hook.log")).ok();
        assert_eq!(log.map(|log| log.lines().count()), (lines > 0).then_some(lines), "{value:?}");
    }
    let unset = sandbox!();
    assert_silent(unset.hook(&["--agent", "codex", "--event", "Stop"], SESSION));
    assert!(unset.data().is_dir() && !unset.data().join("hook.log").exists());
}

#[test]
fn it_says_what_was_recorded_or_why_nothing_was() {
    let sandbox = logging("debug");
    sandbox.ok(&["hooks", "install", "--platform", "copilot"]);
    let long = json!({"session_id": "s".repeat(5000)}).to_string();
    let tool = r#"{"session_id": "t", "tool_name": "Bash", "tool_input": {"command": "cargo test"}}"#;
    for (agent, event, payload, expected) in [
        ("codex", "SessionEnd", SESSION, "codex SessionEnd: nothing recorded: the session is not known"),
        ("codex", "pre_tool_use", tool, "called as --agent codex --event PreToolUse"),
        ("codex", "PostToolUse", tool, "codex PostToolUse: recorded ToolEnded(testing) in session #"),
        ("codex", "New", SESSION, "codex (unknown event): nothing recorded: the event is not in this agent's spec"),
        ("codex", "Stop", "{}", "nothing recorded: the payload names no session"),
        ("codex", "Stop", &long, "nothing recorded: an id or a folder in the payload is too long"),
        ("codex", "Stop", "{", "the input held no whole JSON object"),
        ("opencode", "message.part.updated", r#"{"sessionID": "s"}"#, "gives this case of the event no meaning"),
        ("claude_code", "Stop", r#"{"timestamp": 1}"#, "copilot Stop: nothing recorded: it came through another"),
    ] {
        let log = log_of_call(&sandbox, agent, event, payload);
        assert!(log.contains(expected), "{expected:?} is not in:\n{log}");
    }
}

#[test]
fn a_store_error_is_logged_without_its_path() {
    let sandbox = logging("error");
    sandbox.write(".codogotchi/state.d", "a file");
    let log = log_of_call(&sandbox, "codex", "Stop", &json!({"session_id": MARKER}).to_string());
    assert!(log.contains("ERROR") && log.contains("failed to store TurnEnded") && !log.contains(MARKER), "{log}");
}

#[test]
fn giving_up_on_a_silent_input_is_logged() {
    let sandbox = logging("warn");
    // Rather than wait for a slow disk the hook goes without its last line, so a busy machine may need another try.
    wait_for("the watchdog's line", || {
        let mut hook = Running(sandbox.command(sandbox.hook_program()).stdin(Stdio::piped()).spawn().unwrap());
        assert!(wait_for("the hook to exit", || hook.0.try_wait().unwrap()).success());
        let log = fs::read_to_string(sandbox.data().join("hook.log")).ok()?;
        log.contains("gave up: no whole payload arrived in time").then_some(())
    });
}

#[test]
fn a_full_log_gives_way_to_a_new_one() {
    let sandbox = logging("info");
    sandbox.write(".codogotchi/hook.log", "x".repeat(256 << 10));
    assert_silent(sandbox.hook(&["--agent", "codex", "--event", "Stop"], SESSION));
    assert!(log(&sandbox).starts_with("20") && sandbox.data().join("hook.log.1").exists());
}

/// Puts the marker in every text, but for those under the keys in `except`.
fn mark(value: &mut Value, except: &[&str]) {
    match value {
        Value::String(text) => text.push_str(MARKER),
        Value::Array(items) => items.iter_mut().for_each(|item| mark(item, except)),
        Value::Object(members) => {
            for (key, member) in members.iter_mut() {
                if !except.contains(&key.as_str()) {
                    mark(member, except);
                }
            }
            members.insert(MARKER.to_owned(), MARKER.into());
        }
        _ => {}
    }
}

#[test]
fn no_text_of_a_payload_or_an_argument_is_logged() {
    let sandbox = logging("trace");
    for name in ["claude-sub", "codex-code", "copilot-basic", "gemini-apierror", "opencode-apierror", "pi-tui"] {
        let agent = recordings::agent_of(name);
        for line in recordings::read(name).lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
            let Some(event) = line["event"].as_str() else { continue };
            // With its name kept the event is recorded, and with that marked too it is unknown.
            for (except, event) in [(&["hook_event_name", "type"][..], event), (&[], MARKER)] {
                let mut payload = line["payload"].clone();
                mark(&mut payload, except);
                sandbox.hook(&["--agent", agent.name(), "--event", event], payload.to_string());
            }
        }
    }
    let mut payload = json!({
        "session_id": "", "sessionID": "", "conversationId": "", "agent_id": "", "origin": "", "cwd": "", "error": "",
        "workspace_roots": [""], "tool_name": "", "tool_use_id": "", "toolCall": {"name": "", "args": {"command": ""}},
    });
    mark(&mut payload, &[]);
    for agent in Agent::NAMES.iter().copied().chain([MARKER]) {
        for event in ["PostToolUse", MARKER] {
            sandbox.hook(&["--agent", agent, "--event", event, MARKER], payload.to_string());
        }
    }
    let log = log(&sandbox);
    assert!(log.contains("recorded ToolStarted") && log.contains("from a subagent") && log.contains("(unknown event)"));
    assert!(!log.to_lowercase().contains(MARKER), "{log}");
}
