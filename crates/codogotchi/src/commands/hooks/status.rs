//! `hooks status`: which agents are connected.

use std::io::{self, Write};

use codogotchi::advice;
use codogotchi_agents::{HookState, Setup};
use codogotchi_core::agent::Agent;
use codogotchi_store::Home;
use serde::Serialize;
use serde_json::json;

use super::{Options, shown};

#[derive(Serialize)]
struct Row {
    agent: Agent,
    present: bool,
    #[serde(skip)]
    is_in_use: bool,
    /// `None` if the file cannot be read.
    state: Option<HookState>,
    file: String,
    error: Option<String>,
}

/// Returns whether every file could be read.
pub fn print(setup: &Setup, home: &Home, options: &Options) -> io::Result<bool> {
    let row = |agent| {
        let connection = setup.connection(agent);
        let error = connection.as_ref().err().map(ToString::to_string);
        let file = setup.file(agent).to_string_lossy().into_owned();
        Row {
            agent,
            present: setup.is_present(agent),
            is_in_use: setup.is_in_use(agent),
            state: connection.ok(),
            file,
            error,
        }
    };
    let rows: Vec<Row> = options.agents(|_| true).into_iter().map(row).collect();
    if options.json {
        writeln!(io::stdout(), "{}", json!({"hook": home.hook_binary().to_string_lossy(), "agents": rows}))?;
    } else {
        print_table(&rows)?;
    }
    Ok(rows.iter().all(|row| row.error.is_none()))
}

fn print_table(rows: &[Row]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    for row in rows {
        let file = shown(row.file.as_ref());
        let (state, detail) = match row.state {
            None => ("unreadable", row.error.as_deref().unwrap_or_default()),
            Some(HookState::Outdated) => ("out of date", &*file),
            Some(HookState::Connected) if row.is_in_use => ("connected", &*file),
            Some(_) if row.present => ("not connected", &*file),
            Some(_) => ("not found", ""),
        };
        writeln!(out, "{}", format!("{:<13}{state:<15}{detail}", row.agent.title()).trim_end())?;
    }
    let needs_install =
        |row: &Row| row.present && matches!(row.state, Some(HookState::Outdated | HookState::Disconnected));
    if rows.iter().any(needs_install) {
        writeln!(out, "\nTo connect or mend them: {}", advice::command("hooks install"))?;
    }
    Ok(())
}
