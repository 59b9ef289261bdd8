//! Real repositories, and mock agents that keep a title in their own files.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use codogotchi_testkit::{Running, Sandbox};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::fixtures::output;

#[track_caller]
pub fn git(sandbox: &Sandbox, words: &str) {
    let author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
    output(sandbox.command("git").args(author).args(words.split(' ')));
}

/// The repository `shop` on the branch `main`, with a folder `web`.
pub fn make_shop(sandbox: &Sandbox) -> PathBuf {
    git(sandbox, "init -q -b main shop");
    git(sandbox, "-C shop commit -q --allow-empty -m First");
    fs::create_dir(sandbox.home().join("shop/web")).unwrap();
    sandbox.home().join("shop")
}

/// The command of a mock Claude Code with no hooks, which waits for an approval until its input ends.
///
/// `source` is where its name comes from: `derived`, `auto` or `user`.
pub fn claude(sandbox: &Sandbox, id: &str, folder: &Path, [name, source]: [&str; 2]) -> Vec<String> {
    let entry = json!({
        "sessionId": id, "cwd": folder, "entrypoint": "cli", "procStart": "%s", "status": "waiting",
        "name": name, "nameSource": source,
    });
    let script = format!(
        "mkdir -p ~/.claude/sessions\n\
         printf '{entry}' \"$(cut -d ' ' -f 22 /proc/$$/stat)\" > ~/.claude/sessions/$$.json\n\
         read -r line\n"
    );
    vec!["sh".into(), sandbox.write(format!("{id}/claude"), script).display().to_string()]
}

/// With no terminal.
pub fn start(sandbox: &Sandbox, command: &[String]) -> Running {
    Running::tool(sandbox.command(&command[0]).args(&command[1..]).stdin(Stdio::piped()))
}

/// Writes the rollout of a thread of Codex that is at work, and returns its lock for someone to hold.
pub fn codex_thread(sandbox: &Sandbox, id: &str, folder: &Path) -> PathBuf {
    let now = Timestamp::now();
    let header = json!({"id": id, "cwd": folder, "originator": "codex-tui"});
    let lines = [("session_meta", header), ("event_msg", json!({"type": "task_started"}))]
        .map(|(kind, payload)| format!("{}\n", json!({"timestamp": now, "type": kind, "payload": payload})));
    sandbox.write(format!(".codex/sessions/{}/rollout-now-{id}.jsonl", now.strftime("%Y/%m/%d")), lines.concat());
    sandbox.write(format!(".codex/thread-writer-locks/{id}.lock"), "")
}

pub fn hold(lock: &Path) -> File {
    let file = File::open(lock).unwrap();
    file.lock().unwrap();
    file
}

/// Each session as `id: label`, with `@host` for a link's, in order of that text.
pub fn labels(status: &Value) -> Vec<String> {
    let label = |session: &Value| {
        let host = session["host"].as_str().map(|host| format!("@{host}")).unwrap_or_default();
        format!("{}: {}{host}", session["id"].as_str().unwrap(), session["label"].as_str().unwrap())
    };
    let mut labels: Vec<_> = status["sessions"].as_array().into_iter().flatten().map(label).collect();
    labels.sort();
    labels
}

#[track_caller]
pub fn wait_for_labels(expected: &[&str], status: impl Fn() -> Value) {
    let mut last = Vec::new();
    codogotchi_testkit::wait_until(&format!("{expected:?}"), || {
        let now = labels(&status());
        if now != last {
            eprintln!("labels: {now:?}");
        }
        last = now;
        last == expected
    });
}
