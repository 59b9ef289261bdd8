//! Many hooks at once.

use std::fs::{self, File};

use codogotchi_testkit::{Sandbox, sandbox};
use serde_json::json;

use super::{CLAUDE, Watch, activities, payload};

fn all_at_once(sandbox: &Sandbox, payload: impl Fn(usize) -> String) {
    let inputs: Vec<_> = (0..64).map(|number| sandbox.write(format!("payloads/{number}"), payload(number))).collect();
    let start = |input| sandbox.command(sandbox.hook_program()).args(CLAUDE).stdin(File::open(input).unwrap()).spawn();
    let hooks: Vec<_> = inputs.iter().map(|input| start(input).unwrap()).collect();
    for mut hook in hooks {
        assert!(hook.wait().unwrap().success());
    }
}

#[test]
fn sixty_four_hooks_on_one_session_lose_nothing() {
    let sandbox = sandbox!();
    let watch = Watch::start(&sandbox);
    for (event, expected) in [("SubagentStart", 64), ("SubagentStop", 0)] {
        all_at_once(&sandbox, |n| {
            json!({"session_id": "s", "hook_event_name": event, "agent_id": n.to_string()}).to_string()
        });
        assert_eq!(sandbox.status()["sessions"][0]["subagents"], expected);
        watch.wait_for(event, |status| status["sessions"][0]["subagents"] == expected);
    }
    assert_eq!((fs::read_dir(sandbox.data().join("state.d")).unwrap().count(), watch.warnings().as_str()), (1, ""));
}

#[test]
fn sixty_four_hooks_on_as_many_sessions_lose_nothing_and_count_one_minute() {
    let sandbox = sandbox!();
    sandbox.write(".codogotchi/rpg-state.json", r#"{"half_hearts": 3}"#);
    let watch = Watch::start(&sandbox);
    all_at_once(&sandbox, |number| payload(&number.to_string(), "PreToolUse", "pytest"));
    let expected = ["testing"; 64].join(" ");
    assert_eq!(
        (activities(&sandbox.status()), &sandbox.status()["health"]["active_minutes"]),
        (expected.clone(), &json!(1))
    );
    watch.wait_for_activities(&expected);

    all_at_once(&sandbox, |number| payload(&number.to_string(), "SessionEnd", ""));
    watch.wait_for_activities("");
    assert_eq!((fs::read_dir(sandbox.data().join("state.d")).unwrap().count(), watch.warnings().as_str()), (0, ""));
}
