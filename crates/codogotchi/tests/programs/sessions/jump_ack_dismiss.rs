//! `jump`, `ack` and `dismiss`, where no terminal can be found.

use codogotchi_testkit::{Outcome, Sandbox};

use super::fixtures::*;
use crate::support::manual::samples;

#[track_caller]
fn assert_jumps_try(sandbox: &Sandbox, projects: &[&str]) {
    for project in projects {
        let outcome = sandbox.run(&["jump"]);
        let sentence = format!("codogotchi: Its terminal was not found; it runs in /work/{project}\n");
        assert_eq!((outcome.code, outcome.stderr), (Some(1), sentence));
    }
}

#[test]
fn a_jump_that_fails_says_where_the_session_is_acknowledges_nothing_and_goes_round() {
    let sandbox = machine();
    for (name, state) in
        [("done", FINISHED), ("failed", FAILED), ("first", WAITS), ("second", WAITS), ("busy", PROMPTED)]
    {
        send_event(&sandbox, name, name, state);
    }
    let before = sessions(&sandbox);
    assert_jumps_try(&sandbox, &["first", "second", "failed", "done", "first", "second"]);
    assert_eq!(sessions(&sandbox), before);

    sandbox.ok(&["ack"]);
    assert_jumps_try(&sandbox, &["first", "second", "first"]);
    send_event(&sandbox, "new", "new", WAITS);
    assert_jumps_try(&sandbox, &["new", "second", "first", "new"]);
    for name in ["first", "second"] {
        sandbox.ok(&["dismiss", name]);
    }
    send_event(&sandbox, "new", "new", PROMPTED);
    assert_eq!(sandbox.ok(&["jump"]), "Nothing needs you.\n");
    sandbox.ok(&["config", "set", "presenting", "true"]);
    assert_eq!(sandbox.run(&["jump", "busy"]).stderr, "codogotchi: Its terminal was not found\n");
}

#[test]
fn jump_starts_its_round_again_if_its_file_is_broken() {
    let sandbox = machine();
    for name in ["first", "second"] {
        send_event(&sandbox, name, name, WAITS);
    }
    for broken in ["{", r#"{"visits": 7}"#] {
        sandbox.write(".codogotchi/jumped.json", broken);
        for project in ["/work/first", "/work/second"] {
            assert!(sandbox.run(&["jump"]).stderr.contains(project));
        }
    }
}

#[test]
fn a_dismissed_session_is_gone_until_it_moves_on() {
    let sandbox = machine();
    send_event(&sandbox, "a", "shop", WAITS);
    send_event(&sandbox, "b", "blog", PROMPTED);
    let _watch = start_watch(&sandbox, "plain");
    wait_for_line(&sandbox, "shop waits · 1 working");
    sandbox.ok(&["dismiss", "shop"]);
    wait_for_line(&sandbox, "1 working");
    send_event(&sandbox, "a", "shop", "PreCompact");
    assert_eq!(sessions(&sandbox), "b:thinking");
    send_event(&sandbox, "a", "shop", FINISHED);
    wait_for_line(&sandbox, "shop is done · 1 working");

    assert_eq!(sandbox.run(&["dismiss"]).code, Some(2));
    for name in ["", "nothing"] {
        assert!(sandbox.run(&["dismiss", name]).stderr.contains("no session matches"));
    }
    sandbox.ok(&["dismiss", "--all"]);
    wait_for_line(&sandbox, "");
}

#[test]
fn the_manuals_commands_run() {
    let sandbox = machine();
    send_event(&sandbox, "a", "shop", WAITS);
    for line in [samples("docs/jump.md", "sh"), samples("docs/sessions.md", "sh")].concat().concat().lines() {
        let outcome = Outcome::of(sandbox.command("sh").args(["-c", line]), b"");
        let is_lost_terminal = line.contains(" jump") && outcome.stderr.contains("it runs in /work/shop");
        assert!(outcome.code == Some(0) || is_lost_terminal, "{line}: {outcome:?}");
    }
    assert_eq!(sessions(&sandbox), "");
}
