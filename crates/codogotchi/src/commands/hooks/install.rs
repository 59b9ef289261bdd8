//! `hooks install` and `hooks uninstall`. One agent's fault does not stop the others.

use std::io::{self, Write};

use codogotchi::advice;
use codogotchi_agents::{SettingsEdit, Setup, SetupError};
use codogotchi_core::agent::Agent;
use serde::Serialize;
use serde_json::json;

use super::{Options, shown};

#[derive(Serialize)]
struct Outcome {
    agent: Agent,
    file: String,
    changed: bool,
    backup: Option<String>,
    /// Only in a dry run.
    diff: Option<String>,
    notes: Vec<&'static str>,
    error: Option<String>,
}

/// How each kind of outcome is printed.
struct Words {
    done: &'static str,
    planned: &'static str,
    unchanged: &'static str,
}

pub fn install(setup: &Setup, options: &Options) -> io::Result<bool> {
    let agents = options.agents(|agent| setup.is_present(agent));
    let outcomes = edit_each(setup, options, &agents, Setup::plan_install);
    let closing = if agents.is_empty() {
        let example = advice::command(&format!("hooks install --platform {}", Agent::DEFAULT));
        format!("No coding agent was found. To connect one anyway, name it: {example}\n")
    } else if !options.dry_run && outcomes.iter().any(|outcome| outcome.changed) {
        "Restart any agent that is running, so that it reads its new hooks.\n".to_owned()
    } else {
        String::new()
    };
    let words = Words { done: "connected", planned: "would be connected", unchanged: "already connected" };
    print(options, &outcomes, &words, &closing)
}

pub fn uninstall(setup: &Setup, options: &Options) -> io::Result<bool> {
    let agents = options.agents(|agent| setup.is_present(agent) || setup.file(agent).exists());
    let outcomes = edit_each(setup, options, &agents, Setup::plan_uninstall);
    let closing = if agents.is_empty() { "No coding agent is connected.\n" } else { "" };
    let words = Words { done: "disconnected", planned: "would be disconnected", unchanged: "was not connected" };
    print(options, &outcomes, &words, closing)
}

fn edit_each(
    setup: &Setup,
    options: &Options,
    agents: &[Agent],
    plan: fn(&Setup, Agent) -> Result<SettingsEdit, SetupError>,
) -> Vec<Outcome> {
    let mut outcomes = Vec::<Outcome>::new();
    for &agent in agents {
        let file = setup.file(agent).to_string_lossy().into_owned();
        // Two agents may share a file.
        let done = outcomes.iter().any(|earlier| earlier.file == file && earlier.changed);
        let mut outcome =
            Outcome { agent, file, changed: done, backup: None, diff: None, notes: Vec::new(), error: None };
        let result = plan(setup, agent).and_then(|edit| {
            if options.dry_run {
                outcome.diff = (!done).then(|| edit.diff());
            } else {
                outcome.backup = setup.apply(&edit)?.map(|copy| copy.to_string_lossy().into_owned());
            }
            outcome.changed |= !edit.is_empty();
            outcome.notes = edit.notes().to_vec();
            Ok(())
        });
        outcome.error = result.err().map(|error| error.to_string());
        outcomes.push(outcome);
    }
    outcomes
}

/// Returns whether all went well.
fn print(options: &Options, outcomes: &[Outcome], words: &Words, closing: &str) -> io::Result<bool> {
    let mut out = io::stdout().lock();
    for outcome in outcomes {
        let title = outcome.agent.title();
        if let Some(error) = &outcome.error {
            writeln!(io::stderr(), "codogotchi: {title}: {error}")?;
        } else if !options.json {
            let word = if !outcome.changed {
                words.unchanged
            } else if options.dry_run {
                words.planned
            } else {
                words.done
            };
            writeln!(out, "{title}: {word} ({})", shown(outcome.file.as_ref()))?;
            if let Some(backup) = &outcome.backup {
                writeln!(out, "  Backup: {}", shown(backup.as_ref()))?;
            }
            for note in &outcome.notes {
                writeln!(out, "  {note}")?;
            }
            write!(out, "{}", outcome.diff.as_deref().unwrap_or_default())?;
        }
    }
    if options.json {
        writeln!(out, "{}", json!({"dry_run": options.dry_run, "agents": outcomes}))?;
    } else {
        write!(out, "{closing}")?;
    }
    Ok(outcomes.iter().all(|outcome| outcome.error.is_none()))
}
