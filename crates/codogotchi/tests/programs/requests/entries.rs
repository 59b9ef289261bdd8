//! The separate entry in agents' settings, which follows the setting `answering`.

use std::fs;

use codogotchi_testkit::{Sandbox, sandbox};
use serde_json::{Value, json};

const CLAUDE: &str = ".claude/settings.json";
const PLUGIN: &str = ".config/opencode/plugins/codogotchi.js";
const USERS: &str = "{\n  \"hooks\": {\n    \"PermissionRequest\": [{\"hooks\": [{\"command\": \"mine\"}]}]\n  }\n}\n";

fn read(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.home().join(name)).unwrap()
}

fn states(sandbox: &Sandbox) -> Vec<Value> {
    let status = sandbox.ok(&["hooks", "status", "--json", "--platform", "claude_code,opencode"]);
    let status: Value = serde_json::from_str(&status).unwrap();
    status["agents"].as_array().unwrap().iter().map(|agent| agent["state"].clone()).collect()
}

fn connected() -> Sandbox {
    let sandbox = sandbox!();
    sandbox.write(CLAUDE, USERS);
    sandbox.ok(&["hooks", "install", "--platform", "claude_code,opencode"]);
    sandbox
}

#[test]
fn turning_it_on_adds_one_entry_and_turning_it_off_gives_the_bytes_back() {
    let sandbox = connected();
    let before = [CLAUDE, PLUGIN].map(|name| read(&sandbox, name));
    assert!(sandbox.ok(&["config", "set", "answering", "true"]).contains("If OpenCode is running, restart it"));
    let mut settings: Value = serde_json::from_str(&read(&sandbox, CLAUDE)).unwrap();
    let added = settings["hooks"]["PermissionRequest"].as_array_mut().unwrap().pop().unwrap();
    assert!(added["hooks"][0]["command"].as_str().unwrap().contains("--event PermissionRequest --request answer"));
    assert_eq!(settings, serde_json::from_str::<Value>(&before[0]).unwrap());
    assert!(read(&sandbox, PLUGIN).contains("MAY_ANSWER = true"));
    assert_eq!(states(&sandbox), ["connected"; 2]);
    assert!(!sandbox.ok(&["hooks", "install"]).contains(": connected"));

    sandbox.ok(&["config", "unset", "answering"]);
    assert_eq!([CLAUDE, PLUGIN].map(|name| read(&sandbox, name)), before);
    sandbox.ok(&["config", "set", "show_requests", "true"]);
    assert!(read(&sandbox, CLAUDE) == before[0] && read(&sandbox, PLUGIN).contains("MAY_ANSWER = false"));
}

#[test]
fn it_connects_no_agent_and_goes_with_the_other_hooks() {
    let sandbox = sandbox!();
    sandbox.write(CLAUDE, USERS);
    assert_eq!(sandbox.ok(&["config", "set", "answering", "true"]), "Claude Code gets buttons once it is connected.\n");
    assert_eq!(read(&sandbox, CLAUDE), USERS);
    sandbox.ok(&["hooks", "install"]);
    assert!(read(&sandbox, CLAUDE).contains("--request answer"));
    sandbox.ok(&["hooks", "uninstall"]);
    assert_eq!(read(&sandbox, CLAUDE), USERS);
}

#[test]
fn a_setting_that_was_edited_by_hand_shows_as_out_of_date() {
    let sandbox = connected();
    sandbox.write(".codogotchi/config.json", json!({"answering": true}).to_string());
    assert_eq!(states(&sandbox), ["outdated"; 2]);
    sandbox.ok(&["hooks", "install"]);
    assert_eq!(states(&sandbox), ["connected"; 2]);
}

#[test]
fn settings_that_do_not_parse_are_named_and_left_alone() {
    let sandbox = connected();
    let broken = read(&sandbox, CLAUDE) + "}";
    sandbox.write(CLAUDE, &broken);
    let outcome = sandbox.run(&["config", "set", "answering", "true"]);
    assert!(outcome.code == Some(1) && outcome.stderr.contains("settings.json"), "{}", outcome.stderr);
    assert!(read(&sandbox, CLAUDE) == broken && read(&sandbox, PLUGIN).contains("MAY_ANSWER = true"));
}

#[test]
fn the_opt_in_for_codex_states_its_side_effects() {
    assert!(sandbox!().ok(&["config", "set", "answering_codex", "true"]).contains("User-Agent"));
}

#[test]
fn status_names_the_tool_and_never_its_input() {
    let sandbox = sandbox!();
    sandbox.ok(&["config", "set", "show_requests", "true"]);
    for (event, request) in [("PermissionRequest", json!({"tool": "Bash"})), ("PostToolUse", Value::Null)] {
        let input = json!({"command": "echo xyzzy"});
        let payload = json!({"session_id": "s", "hook_event_name": event, "tool_name": "Bash", "tool_input": input});
        sandbox.hook(&["--agent", "claude_code"], payload.to_string());
        let status = sandbox.status();
        assert_eq!((&status["sessions"][0]["request"], status.to_string().contains("xyzzy")), (&request, false));
    }
}
