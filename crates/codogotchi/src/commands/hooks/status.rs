//! `hooks status`: which agents are connected.

use std::io::{self, Write};
use std::process::ExitCode;

use codogotchi_agents::{HookCheck, HookState, Setup};
use codogotchi_core::agent::Agent;
use codogotchi_store::Home;
use serde::Serialize;
use serde_json::json;

use super::{Options, install_command};
use crate::commands::output::{exit_code, print_json, shown};

const NARROWEST_TITLES: usize = 11;

#[derive(Serialize)]
struct Row {
    agent: Agent,
    /// The pet has not been run with the real program.
    untried: bool,
    present: bool,
    #[serde(skip)]
    is_in_use: bool,
    /// `None` if the file cannot be read.
    state: Option<HookState>,
    /// Why the hooks are out of date.
    reason: Option<String>,
    /// About events that the agent's version keeps out.
    advice: Option<String>,
    file: String,
    error: Option<String>,
}

/// It fails if a file cannot be read.
pub fn run(setup: &Setup, home: &Home, options: &Options) -> anyhow::Result<ExitCode> {
    let row = |agent| {
        let (check, error) = match setup.check(agent) {
            Ok(check) => (Some(check), None),
            Err(error) => (None, Some(error.to_string())),
        };
        let file = setup.file(agent).to_string_lossy().into_owned();
        Row {
            agent,
            untried: agent.is_untried(),
            present: setup.is_present(agent),
            is_in_use: setup.is_in_use(agent),
            state: check.as_ref().map(HookCheck::state),
            reason: check.as_ref().and_then(HookCheck::reason),
            advice: check.as_ref().and_then(HookCheck::version_advice),
            file,
            error,
        }
    };
    let rows: Vec<Row> = options.agents(setup, |_| true).into_iter().map(row).collect();
    let printed = if options.json {
        print_json(json!({"hook": home.hook_binary().to_string_lossy(), "agents": rows}))
    } else {
        print_table(&rows)
    };
    exit_code(rows.iter().all(|row| row.error.is_none()), printed)
}

fn print_table(rows: &[Row]) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    let width = rows.iter().map(|row| row.agent.listed_title().chars().count()).fold(NARROWEST_TITLES, usize::max) + 2;
    for row in rows {
        let file = shown(row.file.as_ref());
        let (state, detail) = match row.state {
            None => ("unreadable", row.error.as_deref().unwrap_or_default()),
            Some(HookState::Outdated) => ("out of date", &*file),
            Some(HookState::Connected) if row.is_in_use => ("connected", &*file),
            Some(_) if row.present => ("not connected", &*file),
            Some(_) => ("not found", ""),
        };
        writeln!(out, "{}", format!("{:<width$}{state:<15}{detail}", row.agent.listed_title()).trim_end())?;
        if let Some(reason) = &row.reason {
            writeln!(out, "  Why: {reason}.")?;
        }
        if let Some(advice) = &row.advice {
            writeln!(out, "  {advice}")?;
        }
    }
    if rows.iter().any(|row| row.untried) {
        writeln!(
            out,
            "\n\"Not run\" means that the pet has not been run with that agent, only built from its docs or code."
        )?;
    }
    let needs_install = |row: &&Row| match row.state {
        Some(HookState::Outdated) => row.is_in_use,
        Some(HookState::Disconnected) => row.present,
        _ => false,
    };
    let agents: Vec<_> = rows.iter().filter(needs_install).map(|row| row.agent).collect();
    if !agents.is_empty() {
        writeln!(out, "\nTo connect or mend them: {}", install_command(&agents))?;
    }
    Ok(())
}
