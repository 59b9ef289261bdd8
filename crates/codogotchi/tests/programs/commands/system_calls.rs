//! Faults that only the kernel can give, made with strace, and the system calls that a hook makes.

use std::fs;
use std::path::Path;
use std::process::Command;

use codogotchi_testkit::{Outcome, Sandbox, sandbox, wait_for};
use serde_json::json;

use super::{CLAUDE, Watch, activities, payload};

/// The program stays our own child, so that ending it ends the tracer too.
fn traced(sandbox: &Sandbox, options: &[&str], program: impl AsRef<Path>) -> Command {
    let mut command = sandbox.command("strace");
    command.args(["-D", "-qq", "-o", "trace"]).args(options).arg(program.as_ref());
    command
}

#[test]
#[ignore = "needs strace: cargo xtask test"]
fn a_program_that_is_killed_in_mid_write_leaves_the_old_file_whole() {
    let sandbox = sandbox!();
    sandbox.hook(CLAUDE, payload("s", "PermissionRequest", "pytest"));
    sandbox.ok(&["config", "set", "scale", "2"]);
    sandbox.ok(&["gate", "advance", "--ttl", "600"]);
    let before = sandbox.status();
    let watch = Watch::start(&sandbox);
    for arguments in ["hook --agent claude_code", "config set scale 3", "gate open_pr", "ack", "health pause"] {
        for fault in ["inject=write:signal=KILL", "inject=/^rename:signal=KILL"] {
            let mut program = traced(&sandbox, &["-e", fault], sandbox.codogotchi().get_program());
            let outcome = Outcome::of(program.args(arguments.split(' ')), payload("s", "Stop", "").as_bytes());
            assert_eq!(outcome.code, None, "{arguments}");
        }
    }
    assert_eq!((sandbox.status(), &*sandbox.ok(&["config", "get", "scale"])), (before, "2\n"));
    sandbox.hook(CLAUDE, payload("s", "Stop", ""));
    watch.wait_for_activities("standby");
    assert_eq!((watch.lines().len(), &*watch.warnings()), (2, ""));
}

#[test]
#[ignore = "needs strace: cargo xtask test"]
fn a_full_or_read_only_disk_is_silent_in_the_hook_and_loses_nothing() {
    let sandbox = sandbox!();
    let settings = sandbox.write(".claude/settings.json", "{\"mine\": 1}");
    sandbox.hook(CLAUDE, payload("s", "PermissionRequest", "pytest"));
    sandbox.ok(&["config", "set", "scale", "2"]);
    let watch = Watch::start(&sandbox);
    for fault in ["inject=write:error=ENOSPC", "inject=/^rename:error=EROFS"] {
        let mut hook = traced(&sandbox, &["-e", fault], sandbox.hook_program());
        let outcome = Outcome::of(hook.args(CLAUDE), payload("s", "Stop", "").as_bytes());
        assert_eq!((outcome.code, outcome.stdout + &outcome.stderr), (Some(0), String::new()));
    }
    for command in ["emit testing", "config set scale 3", "hooks install --platform claude_code"] {
        let fault = ["-e", "inject=/^rename:error=ENOSPC"];
        let mut program = traced(&sandbox, &fault, sandbox.codogotchi().get_program());
        let outcome = Outcome::of(program.args(command.split(' ')), b"");
        assert!(outcome.code == Some(1) && outcome.stderr.contains("No space left"), "{command}: {outcome:?}");
    }
    assert_eq!(
        (activities(&sandbox.status()), sandbox.ok(&["config", "get", "scale"])),
        ("waiting_for_input".into(), "2\n".into())
    );
    assert_eq!(fs::read_to_string(settings).unwrap(), "{\"mine\": 1}");
    assert_eq!(fs::read_dir(sandbox.data().join("state.d")).unwrap().count(), 1);
    sandbox.hook(CLAUDE, payload("s", "Stop", ""));
    watch.wait_for_activities("standby");
}

#[test]
#[ignore = "needs strace: cargo xtask test"]
fn with_no_watches_left_it_polls_and_says_so() {
    for fault in ["inject=inotify_add_watch:error=ENOSPC", "inject=inotify_init1:error=EMFILE"] {
        let sandbox = sandbox!();
        let options = ["-f", "-e", "trace=/^inotify", "-e", fault];
        let watch = Watch::start_as(&sandbox, &mut traced(&sandbox, &options, sandbox.codogotchi().get_program()));
        for activity in ["testing", "editing", "reading"] {
            sandbox.ok(&["emit", activity]);
            watch.wait_for_activities(activity);
        }
        assert_eq!(watch.warnings().matches("looking for changes twice a second").count(), 1, "{fault}");
    }
}

/// The names of the calls about files and processes that a tool's start makes, among this many other sessions.
fn calls_of_a_hook(others: usize) -> Vec<String> {
    let sandbox = sandbox!();
    let other = json!({"activity_state": "reading", "updated_at": jiff::Timestamp::now()}).to_string();
    for number in 0..others {
        sandbox.write(format!(".codogotchi/state.d/{number}.json"), &other);
    }
    sandbox.hook(CLAUDE, payload("s", "UserPromptSubmit", ""));
    let mut hook = traced(&sandbox, &["-e", "trace=%file,%desc,%process,%network"], sandbox.hook_program());
    Outcome::of(hook.args(CLAUDE), payload("s", "PreToolUse", "pytest").as_bytes());
    let trace = || fs::read_to_string(sandbox.home().join("trace")).ok().filter(|trace| trace.contains("exit_group"));
    let trace = wait_for("the end of the trace", trace);
    let is_memory = |line: &&str| line.starts_with("mmap(") || line.contains("CLONE_THREAD");
    trace.lines().filter(|line| !is_memory(line)).filter_map(|line| Some(line.split_once('(')?.0.to_owned())).collect()
}

#[test]
#[ignore = "needs strace: cargo xtask test"]
fn a_hook_lists_no_folder_starts_nothing_and_does_the_same_among_a_thousand_sessions() {
    let calls = calls_of_a_hook(10);
    assert!(calls.iter().any(|call| call.starts_with("rename")), "{calls:?}");
    let is_costly =
        |call: &&String| ["getdents", "clone", "fork", "socket", "sync"].iter().any(|name| call.contains(name));
    assert_eq!(calls.iter().find(is_costly), None);
    assert_eq!(calls_of_a_hook(1000), calls);
}
