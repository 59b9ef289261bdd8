//! `jump`, `ack` and `dismiss`, where no terminal can be found.

use codogotchi_testkit::Outcome;

use super::support::*;

#[test]
fn jump_takes_the_longest_wait_first_and_says_where_it_is() {
    let sandbox = machine();
    for (name, state) in
        [("done", FINISHED), ("failed", FAILED), ("first", WAITS), ("second", WAITS), ("busy", PROMPTED)]
    {
        event(&sandbox, name, name, state);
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
    event(&sandbox, "a", "shop", WAITS);
    event(&sandbox, "b", "blog", PROMPTED);
    let _watch = watch(&sandbox, "plain");
    has_printed(&sandbox, "shop waits · 1 working");
    sandbox.ok(&["dismiss", "shop"]);
    has_printed(&sandbox, "1 working");
    event(&sandbox, "a", "shop", "PreCompact");
    assert_eq!(sessions(&sandbox), "b:thinking");
    event(&sandbox, "a", "shop", FINISHED);
    has_printed(&sandbox, "shop is done · 1 working");

    assert_eq!(sandbox.run(&["dismiss"]).code, Some(2));
    for name in ["", "nothing"] {
        assert!(sandbox.run(&["dismiss", name]).stderr.contains("no session matches"));
    }
    sandbox.ok(&["dismiss", "--all"]);
    has_printed(&sandbox, "");
}

#[test]
fn the_manuals_commands_run() {
    let sandbox = machine();
    event(&sandbox, "a", "shop", WAITS);
    for line in samples("docs/sessions.md").concat().lines() {
        let outcome = Outcome::of(sandbox.command("sh").args(["-c", line]), b"");
        let is_lost_terminal = line.contains(" jump") && outcome.stderr.contains("it runs in /work/shop");
        assert!(outcome.code == Some(0) || is_lost_terminal, "{line}: {outcome:?}");
    }
    assert_eq!(sessions(&sandbox), "");
}
