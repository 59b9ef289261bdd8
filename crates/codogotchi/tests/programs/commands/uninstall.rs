//! `uninstall`, and remedies that are run as they are printed.

use std::fs;

use codogotchi_testkit::{Outcome, Sandbox, sandbox};

const USERS: &str = r#"{"model": "mine"}"#;

/// Runs the rest of each line that has these words, and returns how many there were.
#[track_caller]
fn run_printed(sandbox: &Sandbox, text: &str, after: &str) -> usize {
    let commands: Vec<_> = text.lines().filter_map(|line| Some(line.split_once(after)?.1)).collect();
    for command in &commands {
        let outcome = Outcome::of(sandbox.command("/bin/sh").args(["-c", command]), b"");
        assert_eq!(outcome.code, Some(0), "{command}: {outcome:?}");
    }
    commands.len()
}

fn names_in(sandbox: &Sandbox, folder: &str) -> String {
    let entries = fs::read_dir(sandbox.home().join(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names.join(" ")
}

#[test]
fn it_removes_all_but_what_is_the_users_and_a_dry_run_nothing() {
    let sandbox = sandbox!();
    let settings = sandbox.write(".claude/settings.json", USERS);
    sandbox.write(".cursor/hooks.json", "{ broken, and none of ours");
    sandbox.write(".codogotchi/pets/mine/pet.json", "{}");
    sandbox.ok(&["hooks", "install", "--platform", "claude_code,pi"]);
    let mut moved = sandbox.codogotchi();
    moved.args(["hooks", "install", "--platform", "codex"]).env("CODEX_HOME", sandbox.home().join("elsewhere"));
    assert_eq!(Outcome::of(&mut moved, b"").code, Some(0));
    for command in ["autostart on", "config set scale 2", "emit errored", "ack"] {
        sandbox.ok(&command.split(' ').collect::<Vec<_>>());
    }
    let everything = || Outcome::of(sandbox.command("ls").arg("-AlR"), b"").stdout;
    let before = everything();
    let planned = sandbox.ok(&["uninstall", "--dry-run", "--purge"]);
    assert_eq!(everything(), before);
    for words in ["Would disconnect Claude Code", "Would disconnect Codex", "login entry", "config.json, pets"] {
        assert!(planned.contains(words), "{words}: {planned}");
    }

    let said = sandbox.ok(&["uninstall"]);
    assert_eq!(fs::read_to_string(settings).unwrap(), USERS);
    assert!(!sandbox.home().join(".pi").exists() && !sandbox.home().join("elsewhere").exists());
    assert!(sandbox.ok(&["autostart"]).contains("does not start"));
    assert_eq!(names_in(&sandbox, ".codogotchi"), "backups config.json pets rpg-state.json");
    assert_eq!(run_printed(&sandbox, &said, "To delete those too: "), 1);
    sandbox.ok(&["uninstall"]);
    assert!(!sandbox.data().exists());
}

#[test]
fn other_programs_files_stay_even_in_a_purge() {
    let mut sandbox = sandbox!();
    sandbox.write(".codogotchi/.local-xp-cache.json", "{}");
    sandbox.write(".codogotchi/state.d/codex:s.json", r#"{"activity_state": "idle", "updated_at": 1800000000}"#);
    sandbox.write("dotfiles/pets/cat/pet.json", "{}");
    std::os::unix::fs::symlink("../dotfiles/pets", sandbox.data().join("pets")).unwrap();
    assert!(sandbox.ok(&["uninstall", "--purge"]).contains("another program's"));
    assert_eq!(names_in(&sandbox, ".codogotchi"), ".local-xp-cache.json state.d");
    assert_eq!(names_in(&sandbox, "dotfiles/pets"), "cat");

    sandbox.write("backups/thesis", "");
    sandbox.set_variable("CODOGOTCHI_HOME", "~");
    assert_eq!(sandbox.run(&["uninstall", "--purge"]).code, Some(1));
    assert_eq!(names_in(&sandbox, "backups"), "thesis");
}

#[test]
fn hooks_that_cannot_be_removed_keep_their_program() {
    let sandbox = sandbox!();
    sandbox.ok(&["hooks", "install", "--platform", "claude_code,codex"]);
    let installed = fs::read_to_string(sandbox.home().join(".claude/settings.json")).unwrap();
    sandbox.write(".claude/settings.json", installed + "!");
    let outcome = sandbox.run(&["uninstall"]);
    assert!(outcome.code == Some(1) && outcome.stderr.contains("settings.json: line"), "{outcome:?}");
    assert!(sandbox.data().join("bin/codogotchi-hook").exists() && !sandbox.home().join(".codex").exists());
}

#[test]
fn it_names_each_linked_machine_with_a_command_that_removes_its_hooks() {
    let (near, plain, pinned) = (sandbox!(), sandbox!(), sandbox!());
    let program = env!("CARGO_BIN_EXE_codogotchi");
    plain.write_script(".local/bin/codogotchi", &format!("exec '{program}' \"$@\""));
    for (name, far, ending) in [("plain", &plain, &[][..]), ("pinned", &pinned, &[program, "link", "serve"])] {
        far.ok(&["hooks", "install", "--platform", "codex"]);
        let home = format!("HOME={}", far.home().display());
        near.ok(&[&["link", "add", name, "--", "env", &home], ending].concat());
    }
    let said = near.ok(&["uninstall", "--purge"]);
    for (name, far) in [("  plain: ", &plain), ("  pinned: ", &pinned)] {
        assert!(far.home().join(".codex").exists());
        assert_eq!(run_printed(&near, &said, name), 1);
        assert!(!far.home().join(".codex").exists());
    }
}

#[test]
fn remedies_run_as_printed_and_mend_what_they_name() {
    let sandbox = sandbox!();
    let wrong =
        r#"{"scale": "huge", "features": 3, "shell_rules": {"it's $(x)": "idle", "make": "testing"}, "hud": 1}"#;
    sandbox.write(".codogotchi/config.json", wrong);
    sandbox.ok(&["hooks", "install", "--platform", "cursor"]);
    fs::remove_dir_all(sandbox.data().join("bin")).unwrap();
    let report = sandbox.run(&["doctor"]).stdout;
    assert_eq!(run_printed(&sandbox, &report, "remove it: "), 3);
    assert_eq!(run_printed(&sandbox, &report, "To mend it: "), 1);
    let report = sandbox.run(&["doctor"]).stdout;
    assert!(!report.contains("must be") && !report.contains("out of date"), "{report}");
    assert_eq!(sandbox.ok(&["config", "get", "shell_rules.make"]), "testing\n");

    let refused = sandbox.run(&["link", "add", "box", "--", "sh", "-c", "exit 3"]);
    assert_eq!(run_printed(&sandbox, &refused.stderr, "regardless: "), 1);
    assert!(sandbox.ok(&["link"]).contains("sh -c 'exit 3'"));
}
