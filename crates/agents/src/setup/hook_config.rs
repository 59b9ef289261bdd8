//! Fills in a spec's templates, which gives what is installed to connect the agent.

use codogotchi_specs::Agent;
use codogotchi_specs::spec::{Handler, HandlerValue, Hooks, InstalledEvent};
use serde_json::{Map, Value};

use super::command::HookCommand;
use super::settings::{Entry, Layout};

pub(super) enum HookConfig {
    /// Entries in a JSON file that may hold other things.
    Hooks(Layout, Vec<Entry>),
    /// A file that is all ours.
    Plugin(String),
}

impl HookConfig {
    pub fn new(agent: Agent, command: &HookCommand) -> Self {
        let owner = agent.hooks_owner();
        let Some(hooks) = &owner.spec().hooks else {
            // The build has checked that a spec with no hooks has a plugin.
            let source = owner.spec().plugin.as_ref().map_or("", |plugin| plugin.source.0);
            return Self::Plugin(command.plugin(owner, source));
        };
        let entry = |event: &InstalledEvent| Entry {
            event: event.name.0,
            handler: handler(owner, hooks, event, command),
            grouped: hooks.grouped || event.matcher.is_some(),
            matcher: event.matcher.map(|matcher| matcher.0),
            since: event.since,
        };
        let layout = Layout { key: hooks.key.0, versioned: hooks.versioned, comments: hooks.comments };
        Self::Hooks(layout, hooks.events.iter().map(entry).collect())
    }
}

fn handler(agent: Agent, hooks: &Hooks, event: &InstalledEvent, command: &HookCommand) -> Value {
    let mut handler = Map::new();
    for (key, template) in template_for(hooks, command).0.iter() {
        let value = match *template {
            HandlerValue::Literal(text) => text.0.into(),
            HandlerValue::Flag(flag) => flag.into(),
            HandlerValue::Timeout => event.timeout.unwrap_or(hooks.timeout).into(),
            HandlerValue::Command { before, quoting, after } => {
                format!("{before}{}{after}", command.line(agent, &event.name, quoting)).into()
            }
        };
        handler.insert(key.to_string(), value);
    }
    handler.into()
}

fn template_for<'a>(hooks: &'a Hooks, command: &HookCommand) -> &'a Handler {
    match (&hooks.windows_bare_handler, &hooks.windows_handler) {
        (Some(bare), _) if command.windows && command.needs_no_quotes_on_windows() => bare,
        (_, Some(quoted)) if command.windows => quoted,
        _ => &hooks.handler,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::settings;

    /// The files in `golden/` are what version 0.1.0 writes, and of a plugin the lines that depend on the machine.
    /// A changed line makes Codex ask its users for trust again, and every agent's hooks read as out of date.
    #[track_caller]
    fn assert_writes(golden: &str, program: &str, home: Option<&str>, windows: bool) {
        let command = HookCommand { program: program.into(), home: home.map(String::from), windows };
        let sections: Vec<_> = golden.split("==> ").filter_map(|section| section.split_once('\n')).collect();
        assert_eq!(sections.len(), 9);
        for (agent, expected) in sections {
            let written = match HookConfig::new(agent.parse().unwrap(), &command) {
                HookConfig::Hooks(layout, mut entries) => {
                    // Added since, which leaves the other lines as they were.
                    entries.retain(|entry| entry.event != "PostToolBatch");
                    settings::install("", layout, &entries, None).unwrap()
                }
                HookConfig::Plugin(source) => source.split_inclusive('\n').take(6).collect(),
            };
            assert_eq!(written, expected, "{agent}");
        }
    }

    #[test]
    fn unix_gets_the_released_lines() {
        assert_writes(include_str!("golden/unix.txt"), "/home/ann/.codogotchi/bin/codogotchi-hook", None, false);
        let (program, home) = ("/home/O'B & $c/bin/codogotchi-hook", "/home/O'B & $c");
        assert_writes(include_str!("golden/unix-quoted.txt"), program, Some(home), false);
    }

    #[test]
    fn windows_gets_the_released_lines() {
        let program = r"C:\Users\ann\.codogotchi\bin\codogotchi-hook.exe";
        assert_writes(include_str!("golden/windows.txt"), program, None, true);
        let (program, home) = (r"C:\O'B & ^$c\bin\codogotchi-hook.exe", r"C:\O'B & ^$c");
        assert_writes(include_str!("golden/windows-quoted.txt"), program, Some(home), true);
    }
}
