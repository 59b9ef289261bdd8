//! `doctor`: what works on this machine, what does not, and what to do about it.

mod agent_files;
mod alerts;
mod checks;

use std::io::{self, Write};
use std::process::ExitCode;

use codogotchi_files::plain_text;
use codogotchi_store::Home;
use serde::Serialize;

use super::output::{exit_code, print_json};

#[derive(clap::Args)]
pub struct Doctor {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

codogotchi_core::named_enum! {
    enum Verdict as "verdict" {
        Fine = "ok",
        /// Worth knowing, and no failure.
        Note = "note",
        Fault = "fault",
    }
}

#[derive(Serialize)]
struct Finding {
    verdict: Verdict,
    what: String,
    /// `None` if all is well, or `what` is an error that names its own.
    remedy: Option<String>,
}

#[derive(Serialize)]
struct Section {
    title: &'static str,
    findings: Vec<Finding>,
}

impl Finding {
    fn fine(what: impl ToString) -> Self {
        Self { verdict: Verdict::Fine, what: what.to_string(), remedy: None }
    }

    fn note(what: impl ToString, remedy: impl ToString) -> Self {
        Self { verdict: Verdict::Note, what: what.to_string(), remedy: Some(remedy.to_string()) }
    }

    fn fault(what: impl ToString, remedy: impl ToString) -> Self {
        Self { verdict: Verdict::Fault, ..Self::note(what, remedy) }
    }

    fn error(error: impl ToString) -> Self {
        Self { verdict: Verdict::Fault, ..Self::fine(error) }
    }
}

impl Doctor {
    pub fn run(self, home: &Home) -> anyhow::Result<ExitCode> {
        let diagnosis = codogotchi_desktop::diagnose();
        let sections = [
            Section { title: "Program", findings: checks::program(home, &diagnosis) },
            Section { title: "Desktop", findings: checks::desktop(diagnosis) },
            Section { title: "Settings", findings: checks::settings(home) },
            Section { title: "Files", findings: checks::files(home) },
            Section { title: "Pets", findings: checks::pets(home) },
            Section { title: "Agents", findings: checks::agents(home) },
            Section { title: "Agents' session files", findings: agent_files::check(home) },
            Section { title: "Alerts", findings: alerts::check(home) },
        ];
        let printed = if self.json {
            print_json(serde_json::json!({ "sections": sections }))
        } else {
            sections.iter().try_for_each(print)
        };
        let mut findings = sections.iter().flat_map(|section| &section.findings);
        exit_code(findings.all(|finding| finding.verdict != Verdict::Fault), printed)
    }
}

fn print(section: &Section) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "{}", section.title)?;
    for Finding { verdict, what, remedy } in &section.findings {
        writeln!(out, "  {verdict:<6} {}", plain_text(what))?;
        if let Some(remedy) = remedy {
            writeln!(out, "         {}", plain_text(remedy))?;
        }
    }
    Ok(())
}
