//! Claude Code's version, learned from its own files when its program cannot be asked.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::time::{Duration, SystemTime};

use codogotchi_testkit::{Sandbox, sandbox};
use serde_json::{Value, json};

const NEW: &str = "2.1.358";
/// It has an event for API errors, but none for Esc.
const OLD: &str = "2.1.100";
const REGISTRY: &str = ".claude/sessions/41.json";
const TRANSCRIPT: &str = ".claude/projects/-work-shop/abc.jsonl";

fn machine() -> Sandbox {
    let mut sandbox = sandbox!();
    sandbox.set_variable("PATH", sandbox.home().join("bin"));
    sandbox.write(".claude/settings.json", "{}");
    sandbox
}

fn record(version: &str) -> String {
    format!("{}\n", json!({"version": version}))
}

fn extension(sandbox: &Sandbox, editor: &str, version: &str) -> String {
    let folder = format!("{editor}/extensions/anthropic.claude-code-{version}-linux-x64");
    sandbox.write(format!("{folder}/package.json"), "{}");
    folder
}

fn make_older(sandbox: &Sandbox, name: &str, days: u64) {
    let then = SystemTime::now() - Duration::from_hours(24 * days);
    File::open(sandbox.home().join(name)).unwrap().set_modified(then).unwrap();
}

/// Whether installing leaves an event for API errors, and one for Esc.
fn install(sandbox: &Sandbox) -> (bool, bool) {
    sandbox.ok(&["hooks", "install", "--platform", "claude_code"]);
    let settings: Value =
        serde_json::from_slice(&fs::read(sandbox.home().join(".claude/settings.json")).unwrap()).unwrap();
    (settings["hooks"].get("StopFailure").is_some(), settings["hooks"].get("Interrupt").is_some())
}

fn doctor(sandbox: &Sandbox) -> String {
    sandbox.run(&["doctor"]).stdout
}

#[test]
fn each_of_its_files_gives_the_version() {
    let long_transcript =
        record("1.0.0") + &record("x").repeat(50_000) + &record(NEW) + "{\"a\": {\"version\": \"1.0.0\"}}\n{\"to";
    for (name, contents) in [
        (REGISTRY, record(NEW)),
        (TRANSCRIPT, long_transcript),
        (".local/share/claude/versions/2.1.358", String::new()),
        (".nvm/versions/node/v24.1.0/lib/node_modules/@anthropic-ai/claude-code/package.json", record(NEW)),
        (".claude/local/node_modules/@anthropic-ai/claude-code/package.json", record(NEW)),
        (".vscode-server/extensions/anthropic.claude-code-2.1.358-linux-x64/package.json", String::new()),
    ] {
        let sandbox = machine();
        sandbox.write(name, contents);
        assert_eq!(install(&sandbox), (true, true), "{name}");
    }
}

#[test]
fn no_other_file_is_read() {
    let sandbox = machine();
    for name in [".claude/sessions/41.key", ".claude/sessions/41.key.json", ".claude/.credentials.json"] {
        sandbox.write(name, record(NEW));
    }
    symlink("41.key", sandbox.home().join(REGISTRY)).unwrap();
    assert_eq!(install(&sandbox), (false, false));
}

#[test]
fn the_oldest_copy_in_use_decides_and_what_updates_left_behind_does_not() {
    let sandbox = machine();
    sandbox.write_script("bin/claude", &format!("echo {NEW}"));
    sandbox.write(REGISTRY, record(OLD));
    let in_cursor = extension(&sandbox, ".cursor", OLD);
    extension(&sandbox, ".vscode", "2.0.1");
    extension(&sandbox, ".vscode", NEW);
    assert_eq!(install(&sandbox), (true, false));
    assert!(sandbox.ok(&["hooks", "status"]).contains(&in_cursor));
    make_older(&sandbox, &in_cursor, 90);
    assert_eq!(install(&sandbox), (true, true));

    let sandbox = machine();
    sandbox.write(TRANSCRIPT, record(NEW));
    sandbox.write(REGISTRY, record(OLD));
    assert_eq!(install(&sandbox), (true, false));
    make_older(&sandbox, REGISTRY, 3);
    assert_eq!(install(&sandbox), (true, true));
}

#[test]
fn hooks_that_lack_events_are_out_of_date_once_the_version_is_known() {
    let sandbox = machine();
    assert_eq!(install(&sandbox), (false, false));
    assert!(sandbox.ok(&["hooks", "status"]).contains("version is not known"));
    assert!(!doctor(&sandbox).contains("out of date"));

    sandbox.write(REGISTRY, record(NEW));
    for report in [doctor(&sandbox), sandbox.ok(&["hooks", "status"])] {
        for words in ["out of date", "Interrupt", "hooks install --platform claude_code"] {
            assert!(report.contains(words), "{words}: {report}");
        }
    }
    assert_eq!(install(&sandbox), (true, true));
    assert!(!doctor(&sandbox).contains("out of date"));

    sandbox.write_script("bin/claude", &format!("echo {OLD}"));
    let outcome = sandbox.run(&["doctor"]);
    assert!(outcome.code == Some(1) && outcome.stdout.contains("rejects"), "{outcome:?}");
    assert_eq!(install(&sandbox), (true, false));
    assert!(!doctor(&sandbox).contains("out of date"));
}
