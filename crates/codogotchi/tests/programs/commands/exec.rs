//! `exec`, which runs a command and shows it as a session.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use codogotchi_testkit::{Outcome, Running, Sandbox, sandbox};

use super::{Watch, activities, signal};

/// Returns once the script has printed a line.
fn start(sandbox: &Sandbox, script: &str) -> Running {
    let mut command = sandbox.codogotchi();
    command.args(["exec", "--", "sh", "-c", script]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut exec = Running(command.spawn().unwrap());
    BufReader::new(exec.0.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    exec
}

#[test]
fn streams_arguments_and_the_exit_code_pass_through() {
    let sandbox = sandbox!();
    let script = r#"cat; printf '[%s]' "$@" >&2; exit 42"#;
    let arguments = ["exec", "--", "sh", "-c", script, "sh", "--help", "a b", "", "$xyzzy"];
    let outcome = Outcome::of(sandbox.codogotchi().args(arguments), b"in\0put");
    assert_eq!((outcome.code, &*outcome.stdout, &*outcome.stderr), (Some(42), "in\0put", "[--help][a b][][$xyzzy]"));
    let status = sandbox.status();
    assert!(activities(&status) == "errored" && status["sessions"][0]["needs_you"] == true, "{status}");
    assert_eq!(Outcome::of(sandbox.command("grep").args(["-r", "xyzzy", "."]), b"").code, Some(1));
}

#[test]
fn it_shows_the_commands_activity_and_then_its_outcome() {
    let sandbox = sandbox!();
    let watch = Watch::start(&sandbox);
    let mut exec = start(&sandbox, "echo; read line || exit 0; cargo test");
    assert_eq!(watch.wait_for_activities("testing")["sessions"][0]["agent"], "exec");
    assert!(exec.0.wait().unwrap().success());
    watch.wait_for_activities("standby");
}

#[test]
fn a_signal_reaches_the_command_which_decides_what_follows() {
    // Not INT or HUP, which a job in the background inherits as ignored.
    for name in ["TERM", "USR1", "ALRM"] {
        let sandbox = sandbox!();
        let mut exec =
            start(&sandbox, &format!("trap 'exit 7' {name}; echo; for _ in $(seq 600); do sleep 0.05; done"));
        signal(name, exec.0.id());
        assert_eq!(exec.0.wait().unwrap().code(), Some(7), "{name}");
    }
}

#[test]
fn it_ends_by_the_commands_signal_and_an_interrupt_is_no_failure() {
    for (name, number, expected) in [("TERM", 15, ""), ("KILL", 9, "errored")] {
        let sandbox = sandbox!();
        let mut exec = start(&sandbox, &format!("echo; kill -s {name} $$"));
        assert_eq!((exec.0.wait().unwrap().signal(), &*activities(&sandbox.status())), (Some(number), expected));
    }
}

#[test]
fn when_it_is_killed_its_session_goes() {
    let sandbox = sandbox!();
    let watch = Watch::start(&sandbox);
    let exec = start(&sandbox, "echo; head -n 1");
    watch.wait_for_activities("reading");
    drop(exec);
    watch.wait_for_activities("");
}

#[test]
fn a_command_that_cannot_start_has_the_shells_codes() {
    let sandbox = sandbox!();
    sandbox.write("data", "");
    let codes = ["no-such-program", "./data"].map(|program| sandbox.run(&["exec", "--", program]).code);
    assert_eq!((codes, &*activities(&sandbox.status())), ([Some(127), Some(126)], "errored errored"));
}

#[test]
fn the_command_runs_even_if_the_pet_cannot_show_it() {
    let sandbox = sandbox!();
    sandbox.write(".codogotchi", "a file");
    assert_eq!(sandbox.ok(&["exec", "echo", "ran"]), "ran\n");
}
