//! Classifies a shell command as an activity, such as testing or reading.

mod parse;
mod program;
mod tables;
#[cfg(test)]
mod tests;

use codogotchi_core::activity::Activity::{self, *};

pub(crate) use parse::Dialect;
use parse::{Command, MAX_DEPTH};

use crate::word_lists::listed;

/// A user's own rule: commands that begin with these words are this activity.
pub type ShellRule = (String, Activity);

/// Of several parts, the first in this order wins.
const PRECEDENCE: [Activity; 8] = [Testing, Verifying, GitOps, Editing, WebSearch, Implementing, Searching, Reading];

/// Only this much of a command is read.
const LONGEST_SCRIPT: usize = 1 << 20;

/// The activity of a command line in sh or PowerShell.
pub fn classify_command(script: &str, rules: &[ShellRule]) -> Activity {
    classify(script, Dialect::Posix, rules)
}

pub(crate) fn classify(script: &str, dialect: Dialect, rules: &[ShellRule]) -> Activity {
    let script = &script[..script.floor_char_boundary(LONGEST_SCRIPT)];
    Classifier { rules, depth: 0 }.script(script, dialect).unwrap_or(Implementing)
}

/// The activity of a program and its arguments, already split into words.
pub fn classify_words(words: &[String], rules: &[ShellRule]) -> Activity {
    Classifier { rules, depth: 0 }.words(words, None).unwrap_or(Implementing)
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
    rules: &'a [ShellRule],
    depth: usize,
}

impl Classifier<'_> {
    fn deeper(self) -> Option<Self> {
        (self.depth < MAX_DEPTH).then_some(Self { depth: self.depth + 1, ..self })
    }

    fn script(self, script: &str, dialect: Dialect) -> Option<Activity> {
        let commands = parse::parse(script, dialect);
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
