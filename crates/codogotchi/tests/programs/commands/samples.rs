//! The samples in `examples/` and in the manual.

use std::{env, fs};

use codogotchi_testkit::{Outcome, Sandbox, sandbox};
use serde_json::Value;

use super::{Watch, activities, has_all};
use crate::support::manual::{project_file, samples};

/// With our programs on `PATH`, and stand-ins for the tools that the samples run.
fn sandbox_with_tools() -> Sandbox {
    let mut sandbox = sandbox!();
    let tools = sandbox.home().join("tools");
    fs::create_dir(&tools).unwrap();
    for name in ["cargo", "make"] {
        std::os::unix::fs::symlink("/usr/bin/true", tools.join(name)).unwrap();
    }
    let ours = sandbox.hook_program().parent().unwrap().to_owned();
    sandbox.set_variable("PATH", env::join_paths([ours, tools, "/usr/bin".into(), "/bin".into()]).unwrap());
    sandbox
}

fn run_example(sandbox: &Sandbox, name: &str, arguments: &[&str], input: &str) -> Outcome {
    Outcome::of(sandbox.command("sh").arg(project_file("examples").join(name)).args(arguments), input.as_bytes())
}

#[test]
fn the_release_script_ends_finished_or_failed() {
    let sandbox = sandbox_with_tools();
    assert_eq!(run_example(&sandbox, "release.sh", &["true"], "y\n").code, Some(0));
    assert_eq!(activities(&sandbox.status()), "standby");
    assert_eq!(run_example(&sandbox, "release.sh", &["false"], "").code, Some(1));
    assert_eq!(activities(&sandbox.status()), "errored");
    assert_eq!(run_example(&sandbox, "release.sh", &["true"], "n\n").code, Some(0));
    assert_eq!(activities(&sandbox.status()), "");
}

#[test]
fn the_git_hook_passes_the_tests_verdict_on() {
    let sandbox = sandbox_with_tools();
    assert_eq!(run_example(&sandbox, "pre-push", &[], "").code, Some(0));
    assert_eq!(activities(&sandbox.status()), "standby");
    let cargo = sandbox.home().join("tools/cargo");
    fs::remove_file(&cargo).and_then(|()| std::os::unix::fs::symlink("/usr/bin/false", &cargo)).unwrap();
    assert_eq!(run_example(&sandbox, "pre-push", &[], "").code, Some(1));
}

#[test]
fn the_sample_turn_of_claude_code_drives_the_pet() {
    let sandbox = sandbox_with_tools();
    let watch = Watch::start(&sandbox);
    let payloads = fs::read_to_string(project_file("examples/claude-turn.jsonl")).unwrap();
    let expected = ["idle", "thinking", "testing", "waiting_for_input", "thinking", "standby", ""];
    assert_eq!(payloads.lines().count(), expected.len());
    for (payload, activity) in payloads.lines().zip(expected) {
        sandbox.hook(&[], payload);
        watch.wait_for_activities(activity);
    }
}

#[test]
fn the_sample_gate_and_settings_are_read_without_a_warning() {
    let sandbox = sandbox_with_tools();
    for name in ["gate.json", "config.json"] {
        sandbox.write(format!(".codogotchi/{name}"), fs::read(project_file("examples").join(name)).unwrap());
    }
    sandbox.ok(&["exec", "--", "sh", "-c", "codogotchi status --json > seen || ./x smoke"]);
    let seen: Value = serde_json::from_slice(&fs::read(sandbox.home().join("seen")).unwrap()).unwrap();
    assert!(seen["activity"] == "testing" && seen["gate"] == "open_pr" && seen["ticket"] == "SHOP-12", "{seen}");
    assert_eq!((sandbox.run(&["status"]).stderr, sandbox.ok(&["config", "get", "scale"])), ("".into(), "1\n".into()));
}

#[test]
fn the_manuals_commands_run() {
    let pages = ["docs/status.md", "docs/scripts.md", "docs/health.md", "docs/agents.md"];
    for block in pages.iter().flat_map(|page| samples(page, "sh")) {
        let outcome = Outcome::of(sandbox_with_tools().command("sh").args(["-ec", &block]), b"");
        assert_eq!((outcome.code, &*outcome.stderr), (Some(0), ""), "{block}");
    }
}

#[test]
fn the_manuals_files_give_the_manuals_status() {
    let sandbox = sandbox!();
    let [session, gate, health] = samples("docs/files.md", "json").try_into().unwrap();
    sandbox.write(".codogotchi/state.d/deploy.json", session);
    sandbox.write(".codogotchi/gate.json", gate);
    sandbox.write(".codogotchi/rpg-state.json", health);
    let (status, sample) = (sandbox.status(), serde_json::from_str(&samples("docs/scripts.md", "json")[0]).unwrap());
    assert!(has_all(&status, &sample), "{status}");
}
