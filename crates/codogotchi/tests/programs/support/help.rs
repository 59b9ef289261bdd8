//! Reads what the program prints for `-h`.

use codogotchi_testkit::Sandbox;

pub struct Help {
    /// Such as `pet list`.
    pub command: String,
    pub about: String,
    /// Without the program's name.
    pub usage: String,
    pub subcommands: Vec<String>,
    pub arguments: Vec<Item>,
    pub options: Vec<Item>,
}

/// One entry of a list in the help.
pub struct Item {
    pub name: String,
    pub text: String,
}

impl Help {
    /// The empty command is the program itself.
    pub fn of(sandbox: &Sandbox, command: &str) -> Self {
        let text = sandbox.ok(&command.split_whitespace().chain(["-h"]).collect::<Vec<_>>());
        let usage = text.lines().find_map(|line| line.strip_prefix("Usage: ")?.split_once(' ')).unwrap().1;
        let subcommands = items(&text, "Commands:").into_iter().map(|item| item.name);
        Self {
            command: command.to_owned(),
            about: text.lines().next().unwrap().to_owned(),
            usage: usage.to_owned(),
            subcommands: subcommands.filter(|name| name != "help").collect(),
            arguments: items(&text, "Arguments:"),
            options: items(&text, "Options:").into_iter().filter(|item| item.name != "-h, --help").collect(),
        }
    }

    /// Of this command and all below it, leaving out those that only group others.
    pub fn of_all_under(sandbox: &Sandbox, command: &str) -> Vec<Self> {
        let help = Self::of(sandbox, command);
        let below = |name: &String| Self::of_all_under(sandbox, format!("{command} {name}").trim_start());
        let below: Vec<_> = help.subcommands.iter().flat_map(below).collect();
        let is_only_a_group = command.is_empty() || (!below.is_empty() && help.usage.ends_with("<COMMAND>"));
        (!is_only_a_group).then_some(help).into_iter().chain(below).collect()
    }
}

fn items(help: &str, heading: &str) -> Vec<Item> {
    // Where names are long, each one's text is on the next line.
    let help = help.replace("\n          ", "  ");
    let lines = help.lines().skip_while(|line| *line != heading).skip(1).take_while(|line| !line.is_empty());
    let item = |line: &str| {
        let (name, text) = line.trim().split_once("  ").unwrap_or((line.trim(), ""));
        Item { name: name.to_owned(), text: text.trim().to_owned() }
    };
    lines.map(item).collect()
}
