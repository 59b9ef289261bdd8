//! `history`: what became of sessions, with the day's totals.

use std::process::ExitCode;

use anyhow::Result;
use codogotchi::advice;
use codogotchi_core::history::{HistoryEvent, ProjectTotals};
use codogotchi_core::overview::{AWAY_HEADING, HistoryWords, project_name};
use codogotchi_engine::{Action, Engine, HistoryReport};
use codogotchi_store::config::Key;
use codogotchi_store::{Config, Home};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::output::{print_json, print_line};
use super::{perform, table};

/// Of the outcomes that were seen already.
const USUALLY_LISTED: usize = 20;

#[derive(clap::Args)]
pub struct History {
    #[command(subcommand)]
    command: Option<Command>,
    /// List every outcome that is kept, not only the latest
    #[arg(long)]
    all: bool,
    /// Print JSON, with every outcome
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Mark every outcome as seen
    Seen,
    /// Delete all that is kept
    Clear,
    /// Keep no history from now on
    Off,
    /// Keep one again
    On,
}

impl History {
    pub fn run(self, home: Home) -> Result<ExitCode> {
        if let Some(command) = self.command {
            return command.run(home);
        }
        let now = Timestamp::now();
        let engine = Engine::look_with_history(home, now);
        let report = engine.history(now);
        if self.json {
            print_json(as_json(&report, engine.config()))?;
        } else {
            print_line(self.text(&report, engine.config(), now))?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn text(&self, report: &HistoryReport, config: &Config, now: Timestamp) -> String {
        let words = HistoryWords { now, zone: TimeZone::system(), presenting: config.presenting };
        let (mut seen, unseen): (Vec<_>, Vec<_>) = report.events.iter().partition(|event| event.is_seen);
        let left_out = if self.all { 0 } else { seen.len().saturating_sub(USUALLY_LISTED) };
        seen.truncate(seen.len() - left_out);
        // As one table, so that the columns of both parts line up.
        let mut unseen_rows = table::aligned(unseen.iter().chain(&seen).map(|event| words.event_cells(&event.step)));
        let mut seen_rows = unseen_rows.split_off(unseen.len());
        if !unseen.is_empty() {
            unseen_rows.push(format!("To mark these as seen: {}", advice::command("history seen")));
        }
        if left_out > 0 {
            seen_rows.push(format!("and {left_out} more: {}", advice::command("history --all")));
        }
        let totals = table::aligned(report.today.iter().map(|totals| words.totals_cells(totals)));
        let section = |(heading, rows): (&str, Vec<String>)| {
            (!rows.is_empty()).then(|| format!("{heading}\n  {}", rows.join("\n  ")))
        };
        let sections = [(AWAY_HEADING, unseen_rows), ("Seen", seen_rows), ("Today", totals)];
        let mut sections: Vec<_> = sections.into_iter().filter_map(section).collect();
        if !config.history {
            sections.push(format!("The history is off. To keep one: {}", advice::command("history on")));
        } else if sections.is_empty() {
            sections.push("No session has finished, failed, asked or vanished yet.".to_owned());
        }
        sections.join("\n\n")
    }
}

impl Command {
    fn run(self, home: Home) -> Result<ExitCode> {
        let (action, done) = match self {
            Self::Seen => (Action::MarkHistorySeen, "Everything in the history is marked as seen.".to_owned()),
            Self::Clear => (Action::ClearHistory, "The history is empty.".to_owned()),
            Self::Off => {
                let done = format!("The history is off. To delete what it holds: {}", advice::command("history clear"));
                (Action::Set(Key::History, false.into()), done)
            }
            Self::On => (Action::Set(Key::History, true.into()), "The history is on.".to_owned()),
        };
        perform(&home, action)?;
        print_line(done)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// It is for programs, so it has every name even while `presenting`.
fn as_json(report: &HistoryReport, config: &Config) -> Value {
    let event = |HistoryEvent { step, is_seen }: &HistoryEvent| {
        json!({
            "at": format!("{:.0}", step.at),
            "agent": step.key.origin(),
            "id": step.key.id(),
            "host": step.key.host(),
            "project": step.project_folder.as_deref().map(project_name),
            "project_folder": step.project_folder.as_deref(),
            "seen": is_seen,
            "outcome": step.stage,
        })
    };
    let totals = |totals: &ProjectTotals| {
        json!({
            "project": totals.project_folder.as_deref().map(project_name),
            "project_folder": totals.project_folder,
            "host": totals.host,
            "working_seconds": totals.working.as_secs(),
            "waiting_seconds": totals.waiting.as_secs(),
        })
    };
    json!({
        "events": report.events.iter().map(event).collect::<Value>(),
        "today": report.today.iter().map(totals).collect::<Value>(),
        "enabled": config.history,
    })
}
