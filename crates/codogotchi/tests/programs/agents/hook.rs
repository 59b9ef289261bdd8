//! The hook: harmless whatever it is given, and right about who called it.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use codogotchi_store::Home;
use codogotchi_store::sessions::SessionFile;
use codogotchi_testkit::{Outcome, Running, Sandbox, sandbox, wait_for};
use serde_json::{Value, json};

const CLAUDE: &[&str] = &["--agent", "claude_code"];
const PROMPT: &str = r#"{"session_id": "s", "hook_event_name": "UserPromptSubmit"}"#;

#[track_caller]
pub(super) fn assert_silent(outcome: Outcome) {
    assert_eq!((outcome.code, outcome.stdout.as_str(), outcome.stderr.as_str()), (Some(0), "", ""));
}

/// Each session as `agent:activity` at its last event. `status` would show a tool that has ended for only 3 seconds.
fn sessions(sandbox: &Sandbox) -> String {
    let paths = codogotchi_store::sessions::files(&Home::at(sandbox.data()));
    let files = paths.iter().filter_map(|path| SessionFile::read(path).unwrap());
    let lines: Vec<_> = files.map(|file| format!("{}:{}", file.key.origin(), file.session.last_activity())).collect();
    lines.join(" ")
}

/// Sends each event with these shared fields, and checks the reply and the sessions after it.
#[track_caller]
fn check_steps(sandbox: &Sandbox, agent: &str, shared: Value, steps: &[(&str, Value, &str, &str)]) {
    for (event, fields, reply, expected) in steps {
        let mut payload = shared.as_object().unwrap().clone();
        payload.extend(fields.as_object().unwrap().clone());
        let outcome = sandbox.hook(&["--agent", agent, "--event", event], Value::Object(payload).to_string());
        assert_eq!((outcome.stdout.trim(), sessions(sandbox).as_str()), (*reply, *expected), "{event} {fields}");
    }
}

#[test]
fn wrong_arguments_and_garbage_are_silent_and_change_nothing() {
    let sandbox = sandbox!();
    let deep = format!(r#"{{"a": {}}}"#, "[".repeat(200_000));
    let mistyped = r#"{"session_id": 1, "hook_event_name": "Stop", "cwd": []}"#;
    let unknown = r#"{"session_id": "s", "hook_event_name": "New"}"#;
    for payload in [b"", &b"\xFF\x00{\x00"[..], b"[]", b"{}", deep.as_bytes(), mistyped.as_bytes(), unknown.as_bytes()]
    {
        assert_silent(sandbox.hook(CLAUDE, payload));
    }
    for arguments in [&["--agent"][..], &["--agent", "emacs"], &["--what", "-x", ""], &["--help"], &["--event="]] {
        assert_silent(sandbox.hook(arguments, "not JSON"));
        assert_silent(Outcome::of(sandbox.codogotchi().arg("hook").args(arguments), b"{"));
    }
    assert_eq!(sessions(&sandbox), "");
}

#[test]
fn a_payload_of_50_megabytes_is_silent() {
    let content = "x".repeat(50 << 20);
    let payload =
        format!(r#"{{"session_id": "s", "hook_event_name": "PreToolUse", "tool_input": {{"a": "{content}"}}}}"#);
    assert_silent(sandbox!().hook(CLAUDE, payload));
}

#[test]
fn a_folder_that_cannot_be_written_is_silent() {
    for obstacle in [".codogotchi", ".codogotchi/state.d"] {
        let sandbox = sandbox!();
        sandbox.write(obstacle, "a file");
        assert_silent(sandbox.hook(CLAUDE, PROMPT));
    }
}

#[test]
fn it_does_not_wait_for_its_input_to_close() {
    for (sent, expected) in [(PROMPT, "claude_code:thinking"), (&PROMPT[..20], ""), ("", "")] {
        let sandbox = sandbox!();
        let started = sandbox.command(sandbox.hook_program()).args(CLAUDE).stdin(Stdio::piped()).spawn();
        let mut hook = Running(started.unwrap());
        hook.0.stdin.as_mut().unwrap().write_all(sent.as_bytes()).unwrap();
        assert!(wait_for("the hook to exit", || hook.0.try_wait().unwrap()).success());
        assert_eq!(sessions(&sandbox), expected);
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs strace: cargo xtask test"]
fn a_payload_that_is_there_counts_though_the_hook_is_slow_to_read_it() {
    let sandbox = sandbox!();
    let payload = sandbox.write("payload", PROMPT).canonicalize().unwrap();
    // The hook's last deadline still holds, so a busy machine may need another try.
    codogotchi_testkit::wait_until("the prompt to be recorded", || {
        let mut strace = sandbox.command("strace");
        strace.args(["-qq", "-o", "trace", "-e", "inject=read:delay_enter=1200000:when=1", "-P"]).arg(&payload);
        strace.arg(sandbox.hook_program()).args(CLAUDE).stdin(fs::File::open(&payload).unwrap());
        Running::tool(&mut strace).wait_for_exit();
        sessions(&sandbox) == "claude_code:thinking"
    });
    assert!(fs::read_to_string(sandbox.home().join("trace")).unwrap().contains("(DELAYED)"));
}

#[test]
fn an_agent_that_needs_a_reply_gets_it_even_for_garbage() {
    let sandbox = sandbox!();
    assert_eq!(sandbox.hook(&["--agent=antigravity", "--event=Stop"], "?").stdout, "{}\n");
    assert_silent(sandbox.hook(&["--agent", "antigravity", "--event", "PreToolUse"], "?"));
}

#[test]
fn the_users_shell_rules_apply() {
    let sandbox = sandbox!();
    sandbox.write(".codogotchi/config.json", r#"{"shell_rules": {"./x smoke": "testing"}}"#);
    let tool = json!({"tool_name": "Bash", "tool_input": {"command": "cd a && ./x smoke -v"}});
    check_steps(&sandbox, "codex", json!({"session_id": "s"}), &[("PreToolUse", tool, "", "codex:testing")]);
}

#[test]
fn cursor_as_documented() {
    let shell = |code| json!({"tool_name": "Shell", "tool_input": {"command": "npm test"}, "tool_output": format!(r#"{{"exitCode": {code}}}"#)});
    let go_on = r#"{"continue":true}"#;
    let sandbox = sandbox!();
    check_steps(
        &sandbox,
        "cursor",
        json!({"conversation_id": "c", "cursor_version": "3", "cwd": "", "workspace_roots": ["/work/shop"]}),
        &[
            ("sessionStart", json!({}), "{}", "cursor:idle"),
            ("beforeSubmitPrompt", json!({}), go_on, "cursor:thinking"),
            ("postToolUse", shell(0), "{}", "cursor:testing"),
            ("postToolUse", shell(1), "{}", "cursor:errored"),
            ("stop", json!({"status": "aborted"}), "{}", "cursor:idle"),
            ("beforeSubmitPrompt", json!({}), go_on, "cursor:thinking"),
            ("stop", json!({"status": "completed"}), "{}", "cursor:standby"),
            ("beforeSubmitPrompt", json!({}), go_on, "cursor:thinking"),
            ("stop", json!({"status": "error"}), "{}", "cursor:errored"),
        ],
    );
    assert_eq!(sandbox.status()["sessions"][0]["project"], "shop");
}

#[test]
fn antigravity_as_documented() {
    let edit = json!({"toolCall": {"name": "replace_file_content", "args": {}}, "error": ""});
    check_steps(
        &sandbox!(),
        "antigravity",
        json!({"conversationId": "c", "workspacePaths": []}),
        &[
            ("PreInvocation", json!({}), "{}", "antigravity:thinking"),
            ("PostToolUse", edit, "{}", "antigravity:editing"),
            ("Stop", json!({"fullyIdle": true, "terminationReason": "NO_TOOL_CALL"}), "{}", "antigravity:standby"),
            ("PostToolUse", json!({"toolCall": null, "error": ""}), "{}", "antigravity:standby"),
            ("PreInvocation", json!({}), "{}", "antigravity:thinking"),
            ("Stop", json!({"fullyIdle": false}), "{}", "antigravity:thinking"),
            ("Stop", json!({"fullyIdle": true, "error": "quota"}), "{}", "antigravity:errored"),
        ],
    );
}

#[test]
fn a_refusal_in_opencode_is_no_failure_and_no_success() {
    let bus = |kind, properties| json!({"type": kind, "properties": properties});
    let failed = json!({"part": {"tool": "bash", "callID": "1", "state": {"status": "error"}}});
    check_steps(
        &sandbox!(),
        "opencode",
        json!({"sessionID": "s"}),
        &[
            ("event", bus("permission.asked", json!({"callID": "1"})), "", "opencode:waiting_for_input"),
            ("event", bus("permission.replied", json!({"reply": "reject"})), "", "opencode:idle"),
            ("event", bus("message.part.updated", failed), "", "opencode:idle"),
            ("event", bus("session.idle", json!({})), "", "opencode:idle"),
        ],
    );
}

#[test]
fn vs_code_is_told_from_copilot_cli_though_they_share_a_file() {
    let tool = json!({"hook_event_name": "PreToolUse", "tool_name": "grep_search", "tool_use_id": "1"});
    check_steps(
        &sandbox!(),
        "copilot",
        json!({"timestamp": "2026-01-01T00:00:00Z"}),
        &[
            ("userPromptSubmitted", json!({"hookEventName": "UserPromptSubmit"}), "", "vscode:thinking"),
            ("preToolUse", tool, "", "vscode:searching"),
            ("agentStop", json!({"hook_event_name": "Stop"}), "", "vscode:standby"),
        ],
    );
}

#[test]
fn cursor_running_claudes_hooks_counts_once_and_as_cursor() {
    let sandbox = sandbox!();
    let cursor = json!({"conversation_id": "c", "cursor_version": "3", "tool_name": "Read"});
    let named = |event| json!({"hook_event_name": event});
    let prompt = ("UserPromptSubmit", named("beforeSubmitPrompt"), r#"{"continue":true}"#, "cursor:thinking");
    check_steps(&sandbox, "claude_code", cursor.clone(), &[prompt]);

    sandbox.ok(&["hooks", "install", "--platform", "cursor"]);
    // Counted twice, these two reads would be cramming.
    for agent in ["cursor", "claude_code", "cursor", "claude_code"] {
        check_steps(&sandbox, agent, cursor.clone(), &[("postToolUse", named("postToolUse"), "{}", "cursor:reading")]);
    }
}

#[test]
fn without_an_agent_the_variable_or_the_shape_names_it() {
    for (payload, agent) in [
        (json!({"hook_event_name": "UserPromptSubmit", "session_id": "s"}), "claude_code"),
        (json!({"hook_event_name": "UserPromptSubmit", "session_id": "s", "turn_id": "t"}), "codex"),
        (json!({"hook_event_name": "user_prompt_submit", "session_id": "s"}), "codex"),
        (json!({"hook_event_name": "beforeSubmitPrompt", "conversation_id": "s"}), "cursor"),
        (json!({"hook_event_name": "BeforeAgent", "session_id": "s"}), "gemini"),
        (json!({"sessionId": "s", "prompt": "p"}), "copilot"),
        (json!({"conversationId": "s"}), "antigravity"),
        (json!({"event": {"type": "agent_start"}, "session_id": "s"}), "pi"),
    ] {
        let sandbox = sandbox!();
        sandbox.hook(&[], payload.to_string());
        assert_eq!(sessions(&sandbox), format!("{agent}:thinking"));
    }
    let mut sandbox = sandbox!();
    sandbox.set_variable("CODOGOTCHI_ORIGIN", "codex");
    assert_silent(sandbox.hook(&[], PROMPT));
    assert_eq!(sessions(&sandbox), "codex:thinking");
}

fn assert_nowhere(marker: &str, path: &Path) {
    assert!(!path.to_string_lossy().contains(marker), "{path:?}");
    if path.is_dir() {
        fs::read_dir(path).unwrap().for_each(|entry| assert_nowhere(marker, &entry.unwrap().path()));
    } else {
        assert!(!String::from_utf8_lossy(&fs::read(path).unwrap()).contains(marker), "{path:?}");
    }
}

#[test]
fn prompts_commands_files_and_errors_are_stored_nowhere() {
    const MARKER: &str = "xyzzy";
    let input = json!({"command": MARKER, "CommandLine": MARKER, "content": MARKER, "file_path": MARKER});
    let payload = json!({
        "session_id": "s", "conversationId": "s", "prompt": MARKER, "error": MARKER, "message": MARKER,
        "last_assistant_message": MARKER, "user_email": MARKER, "notification_type": "permission_prompt",
        "tool_name": "Bash", "tool_input": input, "tool_response": MARKER,
        "toolCall": {"name": "run_command", "args": input},
        "event": {"toolName": "bash", "args": input, "result": MARKER},
        "input": {"sessionID": "s", "tool": "bash", "args": input}, "output": {"output": MARKER},
    });
    let sandbox = sandbox!();
    for (agent, events) in [
        ("claude_code", "UserPromptSubmit PreToolUse PermissionRequest Notification PostToolUseFailure StopFailure"),
        ("codex", "UserPromptSubmit PreToolUse PostToolUse Stop"),
        ("cursor", "beforeSubmitPrompt postToolUseFailure"),
        ("copilot", "userPromptSubmitted preToolUse notification errorOccurred"),
        ("vscode", "UserPromptSubmit PreToolUse"),
        ("gemini", "BeforeAgent BeforeTool AfterTool AfterAgent"),
        ("antigravity", "PostToolUse Stop"),
        ("opencode", "chat.message tool.execute.before tool.execute.after"),
        ("pi", "tool_execution_start tool_execution_end"),
    ] {
        for event in events.split(' ') {
            sandbox.hook(&["--agent", agent, "--event", event], payload.to_string());
            assert_nowhere(MARKER, sandbox.home());
        }
    }
    let status = sandbox.status();
    assert_eq!(status["sessions"].as_array().unwrap().len(), 9);
    assert!(!status.to_string().contains(MARKER));
}
