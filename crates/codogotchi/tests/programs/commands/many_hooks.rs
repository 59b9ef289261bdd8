//! Many hooks at once.

use std::fs::{self, File};
use std::time::{Duration, Instant};

use codogotchi_testkit::{Sandbox, sandbox, wait_until};
use serde_json::{Value, json};

use super::{CLAUDE, Watch, activities, payload};

/// A hook stops waiting for a lock whose holder has stalled for this long, and may then undo another's change.
const STALL_TIMEOUT: Duration = Duration::from_millis(500);

/// Returns whether the status is then right. It must be, unless the machine was so slow that a hook may have given up.
#[track_caller]
fn all_at_once(sandbox: &Sandbox, payload: impl Fn(usize) -> String, is_right: impl Fn(&Value) -> bool) -> bool {
    let inputs: Vec<_> = (0..64).map(|number| sandbox.write(format!("payloads/{number}"), payload(number))).collect();
    let start = |input| sandbox.command(sandbox.hook_program()).args(CLAUDE).stdin(File::open(input).unwrap()).spawn();
    let began = Instant::now();
    let hooks: Vec<_> = inputs.iter().map(|input| start(input).unwrap()).collect();
    for mut hook in hooks {
        assert!(hook.wait().unwrap().success());
    }
    let (was_slow, status) = (began.elapsed() >= STALL_TIMEOUT, sandbox.status());
    assert!(is_right(&status) || was_slow, "{status}");
    is_right(&status)
}

fn session_files(sandbox: &Sandbox) -> usize {
    fs::read_dir(sandbox.data().join("state.d")).unwrap().count()
}

#[test]
fn sixty_four_hooks_on_one_session_lose_nothing() {
    wait_until("a run that loses nothing", || {
        let sandbox = sandbox!();
        let watch = Watch::start(&sandbox);
        for (event, expected) in [("SubagentStart", 64), ("SubagentStop", 0)] {
            let payload = |number: usize| {
                json!({"session_id": "s", "hook_event_name": event, "agent_id": number.to_string()}).to_string()
            };
            let has_all_of_them = |status: &Value| status["sessions"][0]["subagents"] == expected;
            if !all_at_once(&sandbox, payload, has_all_of_them) {
                return false;
            }
            watch.wait_for(event, has_all_of_them);
        }
        assert_eq!((session_files(&sandbox), watch.warnings().as_str()), (1, ""));
        true
    });
}

#[test]
fn sixty_four_hooks_on_as_many_sessions_lose_nothing_and_count_one_minute() {
    wait_until("a run that loses nothing", || {
        let sandbox = sandbox!();
        sandbox.write(".codogotchi/rpg-state.json", r#"{"half_hearts": 3}"#);
        let watch = Watch::start(&sandbox);
        for (event, expected) in [("PreToolUse", ["testing"; 64].join(" ")), ("SessionEnd", String::new())] {
            let is_right = |status: &Value| activities(status) == expected && status["health"]["active_minutes"] == 1;
            if !all_at_once(&sandbox, |number| payload(&number.to_string(), event, "pytest"), is_right) {
                return false;
            }
            watch.wait_for_activities(&expected);
        }
        assert_eq!((session_files(&sandbox), watch.warnings().as_str()), (0, ""));
        true
    });
}
