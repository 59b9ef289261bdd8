//! `hooks install` and `hooks uninstall`. One agent's fault does not stop the others.

use std::io::{self, Write};
use std::process::ExitCode;

use codogotchi_agents::{Setup, UsageMod};
use codogotchi_core::agent::Agent;
use codogotchi_engine::{Action, ActionError, Outcome};
use codogotchi_store::Home;
use serde::Serialize;
use serde_json::json;

use super::{Options, install_command};
use crate::commands::output::{exit_code, print_json, shown};
use crate::commands::perform;

#[derive(Serialize)]
struct AgentResult {
    agent: Agent,
    /// The pet has not been run with the real program.
    untried: bool,
    file: String,
    changed: bool,
    backup: Option<String>,
    /// Only in a dry run.
    diff: Option<String>,
    notes: Vec<&'static str>,
    error: Option<String>,
}

#[derive(Clone, Copy)]
enum Direction {
    Connect,
    Disconnect,
}

/// How each kind of result is printed.
struct Words {
    done: &'static str,
    planned: &'static str,
    unchanged: &'static str,
}

pub fn install(home: &Home, setup: &Setup, options: &Options) -> anyhow::Result<ExitCode> {
    let agents = options.agents(setup, |agent| setup.connects_unnamed(agent));
    let is_left_out =
        |agent: &Agent| options.platform.is_empty() && !agents.contains(agent) && setup.is_present(*agent);
    let left_out: Vec<_> = setup.agents().into_iter().filter(is_left_out).collect();
    let results = edit_each(home, setup, options, &agents, Direction::Connect);
    let mut closing = if agents.is_empty() && left_out.is_empty() {
        let example = install_command(&[Agent::DEFAULT]);
        format!("No coding agent was found. To connect one anyway, name it: {example}\n")
    } else if !options.dry_run && results.iter().any(|result| result.changed) {
        "Restart any agent that is running, so that it reads its new hooks.\n".to_owned()
    } else {
        String::new()
    };
    for agent in left_out {
        let (title, reason) = (agent.title(), agent.reason_to_name().unwrap_or_default());
        closing += &format!("{title}: left out. {reason}\n  To connect it: {}\n", install_command(&[agent]));
    }
    let words = Words { done: "connected", planned: "would be connected", unchanged: "already connected" };
    exit_code(all_succeeded(&results), print(options, &results, &words, &closing))
}

pub fn uninstall(home: &Home, setup: &Setup, options: &Options) -> anyhow::Result<ExitCode> {
    let agents = options.agents(setup, |agent| setup.is_present(agent) || setup.file(agent).exists());
    let results = edit_each(home, setup, options, &agents, Direction::Disconnect);
    let closing = if agents.is_empty() { "No coding agent is connected.\n" } else { "" };
    let words = Words { done: "disconnected", planned: "would be disconnected", unchanged: "was not connected" };
    exit_code(all_succeeded(&results), print(options, &results, &words, closing))
}

fn edit_each(
    home: &Home,
    setup: &Setup,
    options: &Options,
    agents: &[Agent],
    direction: Direction,
) -> Vec<AgentResult> {
    let mut results = Vec::<AgentResult>::new();
    for &agent in agents {
        let file = setup.file(agent).to_string_lossy().into_owned();
        // Two agents may share a file.
        let changed = results.iter().any(|earlier| earlier.file == file && earlier.changed);
        let mut result = AgentResult {
            agent,
            untried: agent.is_untried(),
            file,
            changed,
            backup: None,
            diff: None,
            notes: Vec::new(),
            error: None,
        };
        let done = if options.dry_run { result.plan(setup, direction) } else { result.edit(home, direction) };
        result.error = done.err().map(|error| error.to_string());
        results.push(result);
    }
    results
}

impl AgentResult {
    fn plan(&mut self, setup: &Setup, direction: Direction) -> Result<(), ActionError> {
        let edit = match direction {
            Direction::Connect => setup.plan_install(self.agent)?,
            Direction::Disconnect => setup.plan_uninstall(self.agent)?,
        };
        self.diff = (!self.changed).then(|| edit.diff());
        self.changed |= !edit.is_empty();
        self.notes = edit.notes().to_vec();
        let is_leaving = matches!(direction, Direction::Disconnect) && self.agent == Agent::ClaudeCode;
        if is_leaving && UsageMod::locate()?.is_installed() {
            self.notes.push("The mod that reports its limits would be removed too.");
        }
        Ok(())
    }

    fn edit(&mut self, home: &Home, direction: Direction) -> Result<(), ActionError> {
        let action = match direction {
            Direction::Connect => Action::Connect(self.agent),
            Direction::Disconnect => Action::Disconnect(self.agent),
        };
        if let Outcome::HooksEdited(edit) = perform(home, action)? {
            self.backup = edit.backup.map(|copy| copy.to_string_lossy().into_owned());
            self.changed |= edit.changed;
            self.notes = edit.notes;
        }
        Ok(())
    }
}

fn all_succeeded(results: &[AgentResult]) -> bool {
    results.iter().all(|result| result.error.is_none())
}

fn print(options: &Options, results: &[AgentResult], words: &Words, closing: &str) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    for result in results {
        let title = result.agent.title();
        if let Some(error) = &result.error {
            writeln!(io::stderr(), "codogotchi: {title}: {error}")?;
        } else if !options.json {
            let word = if !result.changed {
                words.unchanged
            } else if options.dry_run {
                words.planned
            } else {
                words.done
            };
            writeln!(out, "{title}: {word} ({})", shown(result.file.as_ref()))?;
            if let Some(backup) = &result.backup {
                writeln!(out, "  Backup: {}", shown(backup.as_ref()))?;
            }
            for note in &result.notes {
                writeln!(out, "  {note}")?;
            }
            write!(out, "{}", result.diff.as_deref().unwrap_or_default())?;
        }
    }
    if options.json {
        print_json(json!({"dry_run": options.dry_run, "agents": results}))
    } else {
        Ok(write!(out, "{closing}")?)
    }
}
