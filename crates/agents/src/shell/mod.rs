//! Classifies a shell command as an activity, such as testing or reading.

mod parse;
mod program;
mod tables;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use codogotchi_core::activity::Activity::{self, *};

pub(crate) use parse::Dialect;
use parse::{Command, MAX_DEPTH, MOST_WORDS};

use crate::word_lists::listed;

/// A user's own rule: commands that begin with these words are this activity.
pub type ShellRule = (String, Activity);

/// Of several parts, the first in this order wins.
const PRECEDENCE: [Activity; 8] = [Testing, Verifying, GitOps, Editing, WebSearch, Implementing, Searching, Reading];

/// Only this much of a command is read.
const LONGEST_SCRIPT: usize = 1 << 20;
/// Of a script with more different commands than this, the first half and the last are looked at. The agent waits.
const MOST_COMMANDS: usize = 1000;
/// How many programs are looked up in all, since scripts hold scripts.
const MOST_LOOKUPS: usize = 4 * MOST_COMMANDS;

/// The activity of a command line in sh or PowerShell.
pub fn classify_command(script: &str, rules: &[ShellRule]) -> Activity {
    classify(script, Dialect::Posix, rules)
}

pub(crate) fn classify(script: &str, dialect: Dialect, rules: &[ShellRule]) -> Activity {
    let script = &script[..script.floor_char_boundary(LONGEST_SCRIPT)];
    Classifier { rules: &by_program(rules), depth: 0, lookups: &Cell::new(0) }
        .script(script, dialect)
        .unwrap_or(Implementing)
}

/// The activity of a program and its arguments, already split into words.
pub fn classify_words(words: &[String], rules: &[ShellRule]) -> Activity {
    let bounded = |word: &String| word[..word.floor_char_boundary(LONGEST_SCRIPT)].to_owned();
    let words: Vec<_> = words.iter().take(MOST_WORDS).map(bounded).collect();
    Classifier { rules: &by_program(rules), depth: 0, lookups: &Cell::new(0) }
        .words(&words, None)
        .unwrap_or(Implementing)
}

fn by_program(rules: &[ShellRule]) -> HashMap<String, Vec<&ShellRule>> {
    let mut groups = HashMap::<_, Vec<_>>::new();
    for rule in rules {
        if let Some(first) = rule.0.split_whitespace().next() {
            groups.entry(program::name(first)).or_default().push(rule);
        }
    }
    groups
}

/// An activity outside the order can only come from a user's rule, and so comes first.
fn strongest(activities: impl IntoIterator<Item = Activity>) -> Option<Activity> {
    activities.into_iter().min_by_key(|activity| PRECEDENCE.iter().position(|other| other == activity))
}

/// A word after which a command begins.
fn is_keyword(word: &str) -> bool {
    listed("! { catch do elif else elseif finally if then try until while", word)
}

/// Its methods return `None` for what does not count.
#[derive(Clone, Copy)]
struct Classifier<'a> {
    rules: &'a HashMap<String, Vec<&'a ShellRule>>,
    depth: usize,
    lookups: &'a Cell<usize>,
}

impl Classifier<'_> {
    fn deeper(self) -> Option<Self> {
        self.lookups.set(self.lookups.get() + 1);
        (self.depth < MAX_DEPTH && self.lookups.get() <= MOST_LOOKUPS).then_some(Self { depth: self.depth + 1, ..self })
    }

    fn script(self, script: &str, dialect: Dialect) -> Option<Activity> {
        let parsed = parse::parse(script, dialect);
        let mut seen = HashSet::new();
        let mut commands: Vec<_> = parsed.iter().filter(|command| seen.insert(*command)).collect();
        if commands.len() > MOST_COMMANDS {
            commands.drain(MOST_COMMANDS / 2..commands.len() - MOST_COMMANDS / 2);
        }
        // PowerShell edits in place with `(Get-Content f) -replace a, b | Set-Content f`.
        let has = |wanted: &str| {
            commands.iter().flat_map(|command| &command.words).any(|word| word.eq_ignore_ascii_case(wanted))
        };
        let replaces = (has("-replace") && has("set-content")).then_some(Editing);
        let parts = |arguments: bool| {
            let wanted = commands.iter().filter(move |command| command.is_argument == arguments);
            wanted.filter_map(move |command| self.command(command))
        };
        strongest(parts(false).chain(replaces)).or_else(|| strongest(parts(true)))
    }

    fn command(self, command: &Command) -> Option<Activity> {
        let name = command.words.first().map(|word| program::name(word)).unwrap_or_default();
        let echoes = name == "cat" && command.input.is_some();
        let activity =
            if command.is_suffix || echoes { None } else { self.words(&command.words, command.input.as_deref()) };
        let only_looks = matches!(activity, None | Some(Reading | Searching)) && name != "xargs";
        let is_filter = only_looks || (activity == Some(Implementing) && listed(tables::FILTERS, &name));
        match activity {
            _ if command.after_pipe && is_filter => None,
            None | Some(Reading) if command.writes_file && !command.is_suffix => Some(Implementing),
            _ => activity,
        }
    }
}
