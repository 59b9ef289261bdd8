//! The tables of commands and their options, from the program's own help.

use codogotchi_core::agent::Agent;
use codogotchi_testkit::sandbox;

use super::generated::arguments_in;
use super::table::{code_list, table};
use crate::support::help::{Help, Item};

/// These commands with their subcommands. An option that several of them share is explained once.
pub fn with_options(names: &[&str]) -> String {
    let (sandbox, mut rows) = (sandbox!(), Vec::new());
    for help in names.iter().flat_map(|name| Help::of_all_under(&sandbox, name)) {
        rows.push(vec![format!("`{}`", usage(&help)), help.about.clone()]);
        for row in help.arguments.iter().chain(&help.options).filter_map(explanation) {
            if !rows.contains(&row) {
                rows.push(row);
            }
        }
    }
    table(&["Command", "What it does"], rows)
}

/// The usage line, with the options spelled out.
fn usage(help: &Help) -> String {
    let is_optional = |option: &&Item| !help.usage.split(' ').any(|word| word == long_name(option));
    let optional = help.options.iter().filter(is_optional).map(|option| format!("[{}]", option.name));
    let usage = help.usage.replace("[OPTIONS]", &optional.collect::<Vec<_>>().join(" ")).replace(" [COMMAND]", "");
    usage.replace(['<', '>'], "")
}

/// `--output` of `-o, --output <DIR>`, or a positional argument's own name.
fn long_name(item: &Item) -> &str {
    let name = item.name.split(' ').find(|word| word.starts_with("--")).unwrap_or(&item.name);
    name.trim_matches(['<', '>', '[', ']', '.'])
}

/// `None` where the name says it all.
fn explanation(item: &Item) -> Option<Vec<String>> {
    let mut parts = item.text.split('[').map(|part| part.trim().trim_end_matches(']')).filter(|part| !part.is_empty());
    let sentence = |part: &str| match part.split_once(": ") {
        Some(("default", value)) => format!("Default: {value}"),
        Some(("possible values", values)) if values.split(", ").count() == Agent::ALL.len() => {
            "By [its name](agents.md#what-is-installed)".to_owned()
        }
        Some(("possible values", values)) => format!("One of {}", code_list(values.split(", "))),
        _ => part.to_owned(),
    };
    let first = parts.next().filter(|text| *text != "Print JSON")?;
    let sentences: Vec<_> = [first].into_iter().chain(parts).map(sentence).collect();
    Some(vec![format!("↳ `{}`", long_name(item)), sentences.join(". ")])
}

#[test]
fn every_command_is_in_one_table() {
    let (mut listed, mut real) = (arguments_in("docs/commands.md", "commands"), Help::of(&sandbox!(), "").subcommands);
    listed.sort();
    real.sort();
    assert_eq!(listed, real, "the markers in docs/commands.md must name each command once");
}
