//! The launcher, beside a script that stands in for `codogotchi`.
#![cfg(unix)]

use std::fs;

use codogotchi_testkit::{Outcome, Sandbox};

fn launch(script: Option<&str>, arguments: &[&str]) -> (Sandbox, Outcome) {
    let sandbox = Sandbox::new("codogotchi");
    if let Some(script) = script {
        sandbox.write_script("codogotchi", script);
    }
    let launcher = sandbox.home().join("launcher");
    // Another process copies it, since a file that one of our threads has open for writing cannot be run.
    let copied = sandbox.command("cp").arg(env!("CARGO_BIN_EXE_codogotchi-launcher")).arg(&launcher).status();
    assert!(copied.unwrap().success());
    let outcome = Outcome::of(sandbox.command(launcher).args(arguments), b"");
    (sandbox, outcome)
}

#[test]
fn it_passes_its_arguments_to_start_and_keeps_advice_to_itself() {
    let script = r#"printf '%s|' "$@" > called; echo running; echo 'No coding agent is connected.' >&2"#;
    let (sandbox, outcome) = launch(Some(script), &["--home", "D:\\José's pets"]);
    assert_eq!((outcome.code, &*outcome.stdout, &*outcome.stderr), (Some(0), "", ""));
    assert_eq!(fs::read_to_string(sandbox.home().join("called")).unwrap(), "start|--home|D:\\José's pets|");
}

#[test]
fn every_failure_says_why() {
    let cases = [
        (Some("echo 'no graphics driver' >&2; exit 1"), "no graphics driver"),
        (Some("exit 3"), "codogotchi failed (exit status: 3)"),
        (None, "Unpack the whole zip"),
    ];
    for (script, reason) in cases {
        let (_, outcome) = launch(script, &[]);
        assert!(outcome.code == Some(1) && outcome.stderr.contains(reason), "{outcome:?}");
    }
}
