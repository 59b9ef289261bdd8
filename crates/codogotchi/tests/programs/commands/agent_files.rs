//! Sessions that are found and followed through their agents' own files.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use codogotchi_testkit::{Outcome, Running, Sandbox, sandbox, wait_until};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::mock_agent::MockAgent;
use super::{Watch, activities, has_all};

const MARKER: &str = "xyzzy-secret";
const THREAD: &str = "thread-1";

/// Gives the record the present time.
fn append(path: &Path, mut record: Value) {
    record["timestamp"] = json!(Timestamp::now());
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut file = File::options().create(true).append(true).open(path).unwrap();
    file.write_all(format!("{record}\n").as_bytes()).unwrap();
}

struct Claude {
    process: MockAgent,
    registry: PathBuf,
    transcript: PathBuf,
    started_at: Timestamp,
}

impl Claude {
    fn start(sandbox: &Sandbox) -> Self {
        let (process, folder) = (MockAgent::start(sandbox, "claude"), sandbox.home().join(".claude"));
        let registry = folder.join(format!("sessions/{}.json", process.0.id()));
        let transcript = folder.join("projects/-srv-caf-/s.jsonl");
        let claude = Self { process, registry, transcript, started_at: Timestamp::now() };
        claude.set_status("idle");
        claude
    }

    /// In place, as it does.
    fn set_status(&self, status: &str) {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.process.0.id())).unwrap();
        let entry = json!({
            "sessionId": "s", "cwd": "/srv/café", "entrypoint": "cli", "procStart": stat.split(' ').nth(21), "name": MARKER,
            "startedAt": self.started_at.as_millisecond(),
            "status": status, "statusUpdatedAt": Timestamp::now().as_millisecond(),
        });
        fs::create_dir_all(self.registry.parent().unwrap()).unwrap();
        fs::write(&self.registry, entry.to_string()).unwrap();
    }

    fn begin_command(&self) {
        self.set_status("busy");
        append(&self.transcript, json!({"type": "user", "message": {"content": MARKER}}));
        let call =
            json!({"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": format!("pytest {MARKER}")}});
        append(&self.transcript, json!({"type": "assistant", "message": {"content": [call]}}));
    }

    fn fail(&self) {
        append(
            &self.transcript,
            json!({"type": "assistant", "isApiErrorMessage": true, "message": {"content": MARKER}}),
        );
        self.set_status("idle");
    }
}

/// At full health `status` shows no active minutes.
fn lose_a_heart(sandbox: &Sandbox) {
    sandbox.write(".codogotchi/rpg-state.json", r#"{"half_hearts": 4, "active_minutes": 0}"#);
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn claude_code_is_followed_with_no_hook_from_before_its_folder_exists() {
    let mut sandbox = sandbox!();
    sandbox.set_variable("TERM_PROGRAM", "a-terminal");
    lose_a_heart(&sandbox);
    let watch = Watch::start(&sandbox);
    let mut claude = Claude::start(&sandbox);
    assert!(has_all(&watch.wait_for_activities("idle")["sessions"][0], &json!({"id": "s", "project": "café"})));
    claude.begin_command();
    watch.wait_for_activities("testing");
    claude.set_status("waiting");
    let asking = json!({"blocked": true, "needs_you": true, "waiting_for": "approval"});
    assert!(has_all(&watch.wait_for_activities("waiting_for_input")["sessions"][0], &asking));
    assert!(sandbox.run(&["jump"]).stderr.contains("a-terminal"));
    sandbox.ok(&["ack"]);
    watch.wait_for("the acknowledgement", |status| status["sessions"][0]["needs_you"] == false);
    claude.set_status("busy");
    watch.wait_for_activities("testing");
    claude.set_status("idle");
    watch.wait_for_activities("idle");
    watch.wait_for("a minute of health", |status| status["health"]["active_minutes"] != 0);

    claude.set_status("waiting");
    watch.wait_for_activities("waiting_for_input");
    claude.process.0.kill().unwrap();
    watch.wait_for_activities("");
    assert_eq!(activities(&sandbox.status()), "");
}

#[test]
fn hooks_and_files_make_one_session_and_no_text_of_either_is_stored() {
    let mut sandbox = sandbox!();
    sandbox.set_variable("CODOGOTCHI_LOG", "debug");
    let watch = Watch::start(&sandbox);
    let mut claude = Claude::start(&sandbox);
    claude
        .process
        .send(&json!({"session_id": "s", "hook_event_name": "UserPromptSubmit", "prompt": MARKER}).to_string());
    claude.begin_command();
    for event in ["PreToolUse", "PermissionRequest"] {
        claude.process.send(&super::payload("s", event, &format!("pytest {MARKER}")));
    }
    claude.set_status("waiting");
    watch.wait_for_activities("waiting_for_input");
    claude.set_status("busy");
    watch.wait_for_activities("testing");
    claude.fail();
    watch.wait_for_activities("errored");
    sandbox.ok(&["ack"]);
    assert!(watch.lines().iter().all(|status| status["sessions"].as_array().unwrap().len() <= 1));
    let stored = files_under(&sandbox.data());
    assert!(stored.iter().any(|path| path.ends_with("hook.log")));
    let printed = format!("{:?}{}{}", watch.lines(), watch.warnings(), sandbox.run(&["doctor"]).stdout);
    assert!(!printed.contains(MARKER));
    for path in stored {
        assert!(!String::from_utf8_lossy(&fs::read(&path).unwrap_or_default()).contains(MARKER), "{}", path.display());
    }
}

#[test]
fn a_session_that_its_hook_has_closed_does_not_come_back_from_its_files() {
    let sandbox = sandbox!();
    let mut claude = Claude::start(&sandbox);
    claude.begin_command();
    claude.process.hook("s", "PreToolUse");
    claude.process.hook("s", "SessionEnd");
    assert_eq!(activities(&sandbox.status()), "");
}

#[test]
fn old_and_stale_files_make_no_sessions() {
    let sandbox = sandbox!();
    let claude = Claude::start(&sandbox);
    claude.begin_command();
    let entry = fs::read_to_string(&claude.registry).unwrap();
    drop(claude);
    // The numbers of killed agents now belong to another process.
    let pid = std::process::id();
    sandbox.write(format!(".claude/sessions/{pid}.json"), entry);
    sandbox.write(format!(".copilot/session-state/old/inuse.{pid}.lock"), "");
    append(&sandbox.home().join(".copilot/session-state/old/events.jsonl"), json!({"type": "user.message"}));
    sandbox.write(format!(".codex/thread-writer-locks/{THREAD}.lock"), "");
    begin_rollout(&sandbox, THREAD, json!({}));
    assert_eq!(activities(&sandbox.status()), "");
}

#[test]
#[ignore = "needs strace"]
fn nothing_there_is_written_or_locked_and_no_credential_is_opened() {
    let sandbox = sandbox!();
    let claude = Claude::start(&sandbox);
    claude.begin_command();
    let _lock = hold_thread(&sandbox, THREAD);
    begin_rollout(&sandbox, THREAD, json!({}));
    for name in [".claude/.credentials.json", ".codex/auth.json", ".copilot/config.json", ".gemini/oauth_creds.json"] {
        sandbox.write(name, MARKER);
    }
    fs::write(claude.registry.with_extension("key"), MARKER).unwrap();
    let (trace, mut command) = (sandbox.home().join("trace"), sandbox.command("strace"));
    command.args(["-f", "-y", "-e", "trace=%file,flock,fcntl", "-o"]).arg(&trace);
    let status = Outcome::of(command.arg(sandbox.codogotchi().get_program()).args(["status", "--json"]), b"").stdout;
    assert_eq!(serde_json::from_str::<Value>(&status).unwrap()["sessions"].as_array().unwrap().len(), 2);
    let trace = fs::read_to_string(trace).unwrap();
    let is_there =
        |line: &&str| ["/.claude", "/.codex", "/.copilot", "/.gemini"].iter().any(|name| line.contains(name));
    let calls: Vec<_> = trace.lines().filter(is_there).collect();
    assert!(calls.iter().any(|call| call.contains("s.jsonl\", O_RDONLY")), "{trace}");
    let forbidden = [
        "O_WRONLY",
        "O_RDWR",
        "O_CREAT",
        "flock(",
        "F_SETLK",
        "mkdir",
        "unlink",
        "rename",
        "cred",
        "auth",
        "config.json",
        ".key",
    ];
    assert_eq!(calls.iter().find(|call| forbidden.iter().any(|word| call.contains(word))), None);
}

#[test]
fn the_setting_and_disconnecting_stop_it() {
    let sandbox = sandbox!();
    let claude = Claude::start(&sandbox);
    claude.begin_command();
    let watch = Watch::start(&sandbox);
    for (off, on) in [
        (&["config", "set", "follow_agent_files", "false"][..], &["config", "unset", "follow_agent_files"][..]),
        (&["hooks", "uninstall", "--platform", "claude_code"], &["hooks", "install", "--platform", "claude_code"]),
    ] {
        watch.wait_for_activities("testing");
        sandbox.ok(off);
        watch.wait_for_activities("");
        assert_eq!(activities(&sandbox.status()), "");
        assert!(sandbox.run(&["doctor"]).stdout.contains("not read"));
        sandbox.ok(on);
    }
    watch.wait_for_activities("testing");
}

#[test]
fn a_changed_format_falls_back_to_hooks_and_doctor_says_so() {
    let sandbox = sandbox!();
    let mut claude = Claude::start(&sandbox);
    assert!(sandbox.run(&["doctor"]).stdout.contains("Claude Code: 1 running session found"));
    append(&claude.transcript, json!({"kind": "interrupted"}));
    let unknown = |path: &Path| format!("{} is in a format that this version does not know", path.display());
    assert!(sandbox.run(&["doctor"]).stdout.contains(&unknown(&claude.transcript)));
    fs::write(&claude.registry, r#"{"conversation": "s", "state": 2}"#).unwrap();
    claude.process.hook("s", "PermissionRequest");
    assert_eq!(activities(&sandbox.status()), "waiting_for_input");
    assert!(sandbox.run(&["doctor"]).stdout.contains(&unknown(&claude.registry)));
}

#[test]
fn a_link_carries_followed_sessions_and_their_work_counts_for_health() {
    let (near, far) = (sandbox!(), sandbox!());
    let (home, program) =
        (format!("HOME={}", far.home().display()), far.codogotchi().get_program().display().to_string());
    lose_a_heart(&near);
    near.ok(&["link", "add", "box", "--", "env", &home, &program, "link", "serve"]);
    let watch = Watch::start(&near);
    let claude = Claude::start(&far);
    claude.begin_command();
    assert_eq!(watch.wait_for_activities("testing")["sessions"][0]["host"], "box");
    claude.set_status("waiting");
    watch.wait_for("a minute of health", |status| status["health"]["active_minutes"] != 0);
}

fn hold_thread(sandbox: &Sandbox, id: &str) -> File {
    let lock = File::open(sandbox.write(format!(".codex/thread-writer-locks/{id}.lock"), "")).unwrap();
    lock.lock().unwrap();
    lock
}

fn codex_event(kind: &str) -> Value {
    json!({"type": "event_msg", "payload": {"type": kind}})
}

/// With a turn under way.
fn begin_rollout(sandbox: &Sandbox, id: &str, mut header: Value) -> PathBuf {
    let day = Timestamp::now().strftime("%Y/%m/%d");
    let rollout = sandbox.home().join(format!(".codex/sessions/{day}/rollout-now-{id}.jsonl"));
    (header["id"], header["cwd"], header["originator"]) = (json!(id), json!(sandbox.home()), json!("codex-tui"));
    append(&rollout, json!({"type": "session_meta", "payload": header}));
    append(&rollout, codex_event("task_started"));
    rollout
}

#[test]
fn codex_is_followed_by_its_lock_with_its_subagents() {
    let sandbox = sandbox!();
    let _locks = [THREAD, "child"].map(|id| hold_thread(&sandbox, id));
    let watch = Watch::start(&sandbox);
    let rollout = begin_rollout(&sandbox, THREAD, json!({}));
    let child = begin_rollout(&sandbox, "child", json!({"session_id": THREAD, "parent_thread_id": THREAD}));
    append(&rollout, codex_event("task_complete"));
    watch
        .wait_for("the subagent", |status| activities(status) == "thinking" && status["sessions"][0]["subagents"] == 1);
    append(&child, codex_event("task_complete"));
    watch.wait_for_activities("standby");
    fs::remove_file(sandbox.home().join(format!(".codex/thread-writer-locks/{THREAD}.lock"))).unwrap();
    watch.wait_for_activities("");
}

#[test]
fn a_session_of_codexs_daemon_calls_nobody_once_its_terminal_has_closed() {
    let sandbox = sandbox!();
    let terminal = MockAgent::start(&sandbox, "codex");
    let lock = sandbox.write(format!(".codex/thread-writer-locks/{THREAD}.lock"), "");
    // `flock` under this name is a process called codex that holds the lock.
    let program = sandbox.write("daemon/codex", "");
    fs::remove_file(&program).and_then(|()| std::os::unix::fs::symlink("/usr/bin/flock", &program)).unwrap();
    let mut command = sandbox.command(program);
    command.arg("--close").arg(lock).args(["sh", "-c", "touch ready; read -r line", "app-server"]);
    let mut daemon = Running::tool(command.stdin(Stdio::piped()));
    wait_until("the lock", || sandbox.home().join("ready").exists());
    begin_rollout(&sandbox, THREAD, json!({}));
    sandbox.hook(&["--agent", "codex"], super::payload(THREAD, "PermissionRequest", "git push"));
    let watch = Watch::start(&sandbox);
    watch.wait_for_activities("waiting_for_input");

    drop(terminal);
    let closed = json!({"terminal_closed": true, "needs_you": false, "blocked": false});
    assert!(has_all(&watch.wait_for_activities("idle")["sessions"][0], &closed));
    let _resumed = MockAgent::start(&sandbox, "codex");
    watch.wait_for_activities("waiting_for_input");
    daemon.0.kill().unwrap();
    watch.wait_for_activities("");
    wait_until("status to agree", || activities(&sandbox.status()).is_empty());
}

#[test]
fn copilot_is_followed_among_few_old_sessions_or_many() {
    for old_sessions in [0, 100] {
        let sandbox = sandbox!();
        for number in 0..old_sessions {
            sandbox.write(format!(".copilot/session-state/old-{number}/events.jsonl"), "{}\n");
        }
        let watch = Watch::start(&sandbox);
        let copilot = MockAgent::start(&sandbox, "copilot");
        let lock = sandbox.write(format!(".copilot/session-state/s/inuse.{}.lock", copilot.0.id()), "");
        let write =
            |kind: &str, data| append(&lock.with_file_name("events.jsonl"), json!({"type": kind, "data": data}));
        write("session.start", json!({"context": {"cwd": "/srv/shop"}}));
        write("user.message", json!({}));
        for id in ["1", "2"] {
            write(
                "tool.execution_start",
                json!({"toolCallId": id, "toolName": "bash", "arguments": {"command": "pytest"}}),
            );
            write("permission.requested", json!({"requestId": id, "permissionRequest": {"toolCallId": id}}));
        }
        watch.wait_for_activities("waiting_for_input");
        write("permission.completed", json!({"requestId": "2"}));
        let status = sandbox.status();
        assert!(has_all(&status["sessions"][0], &json!({"project": "shop", "blocked": true})), "{status}");
        write("permission.completed", json!({"requestId": "1"}));
        watch.wait_for_activities("testing");
        write("abort", json!({}));
        watch.wait_for_activities("idle");
        fs::remove_file(&lock).unwrap();
        watch.wait_for_activities("");
    }
}

/// Of the session `s`, in the sandbox's home, which has had a prompt.
fn begin_gemini_chat(sandbox: &Sandbox) -> PathBuf {
    sandbox.write(".gemini/projects.json", json!({"projects": {sandbox.home().to_str().unwrap(): "shop"}}).to_string());
    let chat = sandbox.home().join(".gemini/tmp/shop/chats/session-now.jsonl");
    append(&chat, json!({"sessionId": "s", "projectHash": "0", "kind": "main"}));
    append(&chat, json!({"id": "1", "type": "user", "content": [{"text": MARKER}]}));
    chat
}

#[test]
fn gemini_is_followed_while_it_is_alone_in_its_folder() {
    let sandbox = sandbox!();
    let watch = Watch::start(&sandbox);
    let _gemini = MockAgent::start(&sandbox, "gemini");
    let chat = begin_gemini_chat(&sandbox);
    watch.wait_for_activities("thinking");
    append(&chat, json!({"id": "2", "type": "gemini", "content": "Done."}));
    watch.wait_for_activities("standby");
    let _second = MockAgent::start(&sandbox, "gemini");
    assert_eq!(activities(&sandbox.status()), "");
}

#[test]
fn an_agents_forks_are_not_taken_for_it() {
    let sandbox = sandbox!();
    let mut gemini = MockAgent::start(&sandbox, "gemini");
    gemini.run("for fork in 1 2; do (sleep 600; :) > /dev/null & done");
    begin_gemini_chat(&sandbox);
    assert_eq!(activities(&sandbox.status()), "thinking");
}

#[test]
fn a_hooked_session_outlives_another_process_that_its_files_were_matched_to() {
    let sandbox = sandbox!();
    let watch = Watch::start(&sandbox);
    let mistaken = MockAgent::start(&sandbox, "gemini");
    begin_gemini_chat(&sandbox);
    watch.wait_for_activities("thinking");

    let mut real = MockAgent::start(&sandbox, "gemini");
    let mut send = |event: &str| {
        let payload = json!({"session_id": "s", "hook_event_name": event});
        real.run(&format!(r#"echo '{payload}' | "$HOOK" --agent gemini > /dev/null"#));
    };
    send("BeforeAgent");
    drop(mistaken);
    // This one is read after the other's end has been seen.
    sandbox.ok(&["emit", "testing"]);
    watch.wait_for("a later event", |status| activities(status).contains("testing"));
    send("AfterAgent");
    watch.wait_for("its finish", |status| activities(status).contains("standby"));
}

#[test]
fn a_session_with_no_file_of_ours_stays_acknowledged_or_dismissed_when_old_entries_go() {
    for (verb, file) in [("ack", "acknowledged.json"), ("dismiss", "dismissed.json")] {
        let sandbox = sandbox!();
        let claude = Claude::start(&sandbox);
        claude.set_status("waiting");
        sandbox.ok(&[verb, "s"]);
        let path = sandbox.data().join(file);
        let read = || serde_json::from_slice::<serde_json::Map<_, _>>(&fs::read(&path).unwrap()).unwrap();
        let mut entries = read();
        entries.extend((0..2000).map(|id| (format!("gone:{id}"), json!(Timestamp::now()))));
        fs::write(&path, Value::Object(entries).to_string()).unwrap();

        sandbox.ok(&["emit", "errored", "--session", "other"]);
        sandbox.ok(&[verb, "other"]);
        assert_eq!(read().len(), 512 + 2);
        assert!(sandbox.status()["sessions"].as_array().unwrap().iter().all(|session| session["needs_you"] == false));
    }
}
