//! `jump`, `ack` and `dismiss`, where no terminal can be found.

use codogotchi_testkit::Outcome;

use super::fixtures::*;
use crate::support::manual::samples;

#[test]
fn jump_takes_the_longest_wait_first_and_says_where_it_is() {
    let sandbox = machine();
    for (name, state) in
        [("done", FINISHED), ("failed", FAILED), ("first", WAITS), ("second", WAITS), ("busy", PROMPTED)]
    {
        send_event(&sandbox, name, name, state);
    }
    for name in ["first", "second", "failed", "done"] {
        let outcome = sandbox.run(&["jump"]);
        let sentence = format!("codogotchi: Its terminal was not found; it runs in /work/{name}\n");
        assert_eq!((outcome.code, outcome.stderr), (Some(1), sentence));
    }
    assert_eq!(sandbox.ok(&["jump"]), "Nothing needs you.\n");
    sandbox.ok(&["config", "set", "presenting", "true"]);
    assert_eq!(sandbox.run(&["jump", "busy"]).stderr, "codogotchi: Its terminal was not found\n");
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
    for line in samples("docs/sessions.md", "sh").concat().lines() {
        let outcome = Outcome::of(sandbox.command("sh").args(["-c", line]), b"");
        let is_lost_terminal = line.contains(" jump") && outcome.stderr.contains("it runs in /work/shop");
        assert!(outcome.code == Some(0) || is_lost_terminal, "{line}: {outcome:?}");
    }
    assert_eq!(sessions(&sandbox), "");
}
