//! The pages on commands and settings say what the program does.

use codogotchi_testkit::{Sandbox, sandbox};
use serde_json::Value;

use crate::support::manual::{in_backticks, samples, table_rows};

const COMMANDS: &str = "docs/commands.md";
const SETTINGS: &str = "docs/settings.md";

/// Every command that can be run as it stands, such as `pet list`, from the program's own help.
pub fn commands(sandbox: &Sandbox) -> Vec<String> {
    let (mut found, mut waiting) = (Vec::new(), vec![String::new()]);
    while let Some(command) = waiting.pop() {
        let help = sandbox.ok(&command.split_whitespace().chain(["-h"]).collect::<Vec<_>>());
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
        let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        let names = names.filter(|name| !["", "help"].contains(name));
        waiting.extend(names.map(|name| format!("{command} {name}").trim_start().to_owned()));
        let is_only_a_group = command.is_empty() || help.contains("Commands:") && help.contains("<COMMAND>");
        if !is_only_a_group {
            found.push(command);
        }
    }
    found
}

#[test]
fn the_commands_page_lists_exactly_the_commands_that_exist() {
    let name = |usage: &str| {
        let words = usage.split(' ').take_while(|word| word.starts_with(|first: char| first.is_ascii_lowercase()));
        words.collect::<Vec<_>>().join(" ")
    };
    let listed: Vec<_> =
        table_rows(COMMANDS).iter().flat_map(|row| in_backticks(&row[0]).map(name).collect::<Vec<_>>()).collect();
    let real = commands(&sandbox!());
    let missing: Vec<_> = real.iter().filter(|command| !listed.contains(command)).collect();
    assert!(missing.is_empty(), "add to docs/commands.md a row, | `NAME ARGUMENTS` | What it does |, for {missing:?}");
    let gone: Vec<_> = listed.iter().filter(|command| !real.contains(command)).collect();
    assert!(gone.is_empty(), "remove from docs/commands.md the commands that do not exist: {gone:?}");
}

#[test]
fn the_settings_page_lists_exactly_the_keys_with_their_defaults() {
    let real: serde_json::Map<_, _> = serde_json::from_str(&sandbox!().ok(&["config", "list", "--json"])).unwrap();
    let real: Vec<_> = real.iter().map(|(key, default)| format!("| `{key}` | `{default}` |")).collect();
    let listed = table_rows(SETTINGS).into_iter().filter(|row| row[0].starts_with('`'));
    let listed: Vec<_> = listed.map(|row| format!("| {} | {} |", row[0], row[1])).collect();
    let missing: Vec<_> = real.iter().filter(|row| !listed.contains(row)).collect();
    assert!(
        missing.is_empty(),
        "docs/settings.md needs rows that begin so, and then say what the key does: {missing:#?}"
    );
    let gone: Vec<_> = listed.iter().filter(|row| !real.contains(row)).collect();
    assert!(gone.is_empty(), "remove from docs/settings.md the rows of keys that do not exist: {gone:#?}");
}

#[test]
fn the_sample_settings_file_applies_whole() {
    let sandbox = sandbox!();
    sandbox.write(".codogotchi/config.json", &samples(SETTINGS, "jsonc")[0]);
    let outcome = sandbox.run(&["config", "list", "--json"]);
    let settings: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(outcome.stderr, "");
    assert!(settings["scale"] == 1.5 && settings["features.rpg_enabled"] == false);
    assert_eq!(settings["shell_rules"]["./check.sh"], "testing");
}

#[cfg(unix)]
#[test]
fn every_shell_sample_runs() {
    let mut sandbox = sandbox!();
    let programs = sandbox.hook_program().parent().unwrap().to_owned();
    sandbox.set_variable("PATH", format!("{}:/usr/bin:/bin", programs.display()));
    for page in [COMMANDS, SETTINGS, "docs/menu.md"] {
        for sample in samples(page, "sh") {
            let outcome = codogotchi_testkit::Outcome::of(sandbox.command("bash").args(["-ec", &sample]), b"");
            assert_eq!((outcome.code, outcome.stderr.as_str()), (Some(0), ""), "{sample}");
        }
    }
}
