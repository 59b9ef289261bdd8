//! What holds for the output of every command: secrets, JSON in a terminal, and a closed pipe.

use std::io;
use std::process::Stdio;

use codogotchi_testkit::sandbox;
use serde_json::{Value, json};

#[test]
fn the_list_of_settings_hides_a_login_in_the_address_of_ntfy() {
    let sandbox = sandbox!();
    sandbox.ok(&["config", "set", "ntfy.topic", "pets"]);
    for (address, listed) in [
        ("https://ntfy.example/a", "https://ntfy.example/a"),
        ("https://ann:secret@ntfy.example/a", "https://(hidden)@ntfy.example/a"),
        ("http://ann:secret/@secret@ntfy.example", "http://(hidden)@ntfy.example"),
    ] {
        sandbox.ok(&["config", "set", "ntfy.server", address]);
        let settings: Value = serde_json::from_str(&sandbox.ok(&["config", "list", "--json"])).unwrap();
        assert_eq!(settings["ntfy.server"], listed);
        assert!(!sandbox.ok(&["config", "list"]).contains("secret"));
        assert_eq!(sandbox.ok(&["config", "get", "ntfy.server"]).trim_end(), address);
    }
    let report = sandbox.run(&["doctor"]).stdout;
    assert!(report.contains("The password for ntfy travels unencrypted") && !report.contains("secret"), "{report}");
}

#[test]
fn json_escapes_what_could_reorder_a_line() {
    let mut sandbox = sandbox!();
    let name = "a\u{202E}b";
    sandbox.set_variable("CODOGOTCHI_HOME", sandbox.home().join(name));
    sandbox.set_variable("CLAUDE_CONFIG_DIR", sandbox.home().join(name).join("claude"));
    sandbox.write(format!("{name}/config.json"), json!({"shell_rules": {name: "testing"}}).to_string());
    let prompt = json!({"session_id": "s", "cwd": format!("/work/{name}"), "hook_event_name": "UserPromptSubmit"});
    sandbox.write("payloads", prompt.to_string());
    for command in [
        "config list",
        "doctor",
        "hooks status",
        "hooks install --dry-run --platform claude_code",
        "hooks replay --platform claude_code payloads",
    ] {
        let arguments: Vec<_> = command.split(' ').chain(["--json"]).collect();
        let printed = sandbox.run(&arguments).stdout;
        let value: Value = serde_json::from_str(&printed).unwrap();
        assert!(!printed.contains(name) && value.to_string().contains(name), "{command}: {printed}");
    }
}

#[test]
fn a_closed_pipe_does_not_turn_a_failure_into_a_success() {
    let sandbox = sandbox!();
    sandbox.write(".claude/settings.json", "{ broken");
    for command in ["doctor", "hooks status", "hooks install --platform claude_code --json", "pet validate nothing"] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let status = sandbox.codogotchi().args(command.split(' ')).stdout(writer).stderr(Stdio::null()).status();
        assert_eq!(status.unwrap().code(), Some(1), "{command}");
    }
}
