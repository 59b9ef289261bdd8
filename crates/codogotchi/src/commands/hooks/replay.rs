//! `hooks replay`: what each payload in a file does to the pet.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use codogotchi::replay::{Step, replay};
use codogotchi_core::agent::Agent;
use codogotchi_files::{decode_text, read_bounded};
use codogotchi_store::{Config, Home};

use crate::commands::agent_name::AgentName;
use crate::commands::output::{print_json, print_line, shown};
use crate::commands::table::aligned;

const SIZE_LIMIT: u64 = 128 << 20;

#[derive(clap::Args)]
pub struct Replay {
    /// The agent that sent the payloads
    #[arg(long, alias = "agent", value_name = "AGENT", value_parser = AgentName)]
    platform: Agent,
    /// Print JSON, one object for each payload
    #[arg(long)]
    json: bool,
    /// JSON objects: each a payload, or {"t": SECONDS, "event": NAME, "payload": PAYLOAD}
    file: PathBuf,
}

impl Replay {
    pub fn run(self, home: &Home) -> anyhow::Result<ExitCode> {
        let bytes = read_bounded(&self.file, SIZE_LIMIT)?;
        let text = decode_text(&bytes).context("it is not text").with_context(|| shown(&self.file))?;
        let rules = Config::load(home).0.shell_rules;
        let steps = replay(self.platform, &text, &rules).with_context(|| shown(&self.file))?;
        anyhow::ensure!(!steps.is_empty(), "{}: it holds no payload", shown(&self.file));
        if self.json {
            steps.iter().try_for_each(|step| print_json(serde_json::to_string(step)?))?;
        } else {
            let heading = ["LINE", "EVENT", "STATE", ""].map(String::from);
            print_line(aligned([heading].into_iter().chain(steps.iter().map(row))).join("\n"))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn row(step: &Step) -> [String; 4] {
    let states = step
        .sessions
        .iter()
        .map(|session| format!("{}{}", session.activity, if session.needs_you { ", needs you" } else { "" }));
    let state = if step.sessions.is_empty() { "no session".to_owned() } else { states.collect::<Vec<_>>().join("; ") };
    let ignored = step.ignored.as_ref().map(|reason| format!("ignored: {reason}"));
    [step.line.to_string(), step.event.clone(), state, ignored.unwrap_or_default()]
}
