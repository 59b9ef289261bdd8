//! The command itself, with no display.

use codogotchi_testkit::sandbox;

use super::run;

#[test]
fn without_a_display_it_fails_and_says_why() {
    let sandbox = sandbox!();
    sandbox.write("report/self-test.png", "from an earlier run");
    let report = run(&sandbox);
    report.assert_fails(&["start"], "there is no display");
    assert_eq!(report.with("skipped").len(), 12);
    assert!(!sandbox.home().join("report/self-test.png").exists() && !sandbox.data().exists());

    let outcome = sandbox.run(&["self-test"]);
    assert_eq!(outcome.code, Some(1));
    assert!(outcome.stdout.starts_with("failed   start ") && outcome.stdout.contains("self-test -o"), "{outcome:?}");
}

#[test]
fn a_folder_that_cannot_be_made_is_refused_before_anything_runs() {
    let sandbox = sandbox!();
    sandbox.write("taken", "a file");
    let outcome = sandbox.run(&["self-test", "-o", "taken"]);
    assert_eq!((outcome.code, &*outcome.stdout), (Some(1), ""));
    assert!(outcome.stderr.contains("the report cannot be written to taken: "), "{outcome:?}");
}
