//! Installing and uninstalling. One agent's fault does not stop the others.

use std::io::{self, Write};

use codogotchi::advice;
use codogotchi_agents::{Change, Setup, SetupError};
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

pub fn install(setup: &Setup, options: &Options) -> io::Result<bool> {
    let agents = options.agents(|agent| setup.is_present(agent));
    let outcomes = carry_out(setup, options, &agents, Setup::plan_install);
    let closing = if agents.is_empty() {
        let example = advice::command("hooks install --platform claude_code");
        format!("No coding agent was found. To connect one anyway, name it: {example}\n")
    } else if !options.dry_run && outcomes.iter().any(|outcome| outcome.changed) {
        "Restart any agent that is running, so that it reads its new hooks.\n".to_owned()
    } else {
        String::new()
    };
    print(options, &outcomes, ["connected", "would be connected", "already connected"], &closing)
}

pub fn uninstall(setup: &Setup, options: &Options) -> io::Result<bool> {
    let agents = options.agents(|agent| setup.is_present(agent) || setup.file(agent).exists());
    let outcomes = carry_out(setup, options, &agents, Setup::plan_uninstall);
    let closing = if agents.is_empty() { "No coding agent is connected.\n" } else { "" };
    print(options, &outcomes, ["disconnected", "would be disconnected", "was not connected"], closing)
}

fn carry_out(
    setup: &Setup,
    options: &Options,
    agents: &[Agent],
    plan: fn(&Setup, Agent) -> Result<Change, SetupError>,
) -> Vec<Outcome> {
    let mut outcomes = Vec::<Outcome>::new();
    for &agent in agents {
        let file = setup.file(agent).to_string_lossy().into_owned();
        // Copilot CLI and VS Code share a file.
        let done = outcomes.iter().any(|earlier| earlier.file == file && earlier.changed);
        let mut outcome =
            Outcome { agent, file, changed: done, backup: None, diff: None, notes: Vec::new(), error: None };
        let result = plan(setup, agent).and_then(|change| {
            if options.dry_run {
                outcome.diff = (!done).then(|| change.diff());
            } else {
                outcome.backup = setup.apply(&change)?.map(|copy| copy.to_string_lossy().into_owned());
            }
            outcome.changed |= !change.is_empty();
            outcome.notes = change.notes().to_vec();
            Ok(())
        });
        outcome.error = result.err().map(|error| error.to_string());
        outcomes.push(outcome);
    }
    outcomes
}

/// Returns whether all went well.
fn print(options: &Options, outcomes: &[Outcome], words: [&str; 3], closing: &str) -> io::Result<bool> {
    let [done, planned, unchanged] = words;
    let mut out = io::stdout().lock();
    for outcome in outcomes {
        let title = outcome.agent.title();
        if let Some(error) = &outcome.error {
            writeln!(io::stderr(), "codogotchi: {title}: {error}")?;
        } else if !options.json {
            let word = if !outcome.changed {
                unchanged
            } else if options.dry_run {
                planned
            } else {
                done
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
