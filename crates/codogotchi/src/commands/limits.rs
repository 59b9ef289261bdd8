//! `limits`: prints agents' limits, and installs or removes the mod that reports Claude Code's.

use std::process::ExitCode;

use anyhow::Result;
use codogotchi::advice;
use codogotchi_agents::UsageMod;
use codogotchi_core::agent::Agent;
use codogotchi_core::overview::LimitRow;
use codogotchi_engine::Engine;
use codogotchi_files::{FileError, create_private_folder, plain_text};
use codogotchi_store::{Home, limits};

use super::output::print_line;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add a mod to Claude Code that reports its limits; no setting is edited
    Install {
        /// Say what would be done, and change nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Remove that mod
    Uninstall,
}

pub fn run(home: Home, command: Option<Command>) -> Result<ExitCode> {
    let usage_mod = UsageMod::locate()?;
    let say = |outcome: &str| {
        print_line(plain_text(&format!("Claude Code's mod {outcome} ({}).", usage_mod.folder().display())))
    };
    match command {
        None => return print_limits(home, &usage_mod),
        Some(Command::Install { dry_run }) => match usage_mod.install(&limits::mod_report_path(&home), dry_run)? {
            false => say("is already installed")?,
            true if dry_run => say("would be installed")?,
            true => {
                // The mod would make it readable by everyone.
                create_private_folder(home.path()).map_err(|error| FileError::new(home.path(), error))?;
                say("is installed")?;
                print_line(
                    "Restart Claude Code. With a subscription and version 2.1.287, its limits show after a reply.",
                )?;
            }
        },
        Some(Command::Uninstall) => say(if usage_mod.uninstall()? { "is removed" } else { "was not installed" })?,
    }
    Ok(ExitCode::SUCCESS)
}

fn print_limits(home: Home, usage_mod: &UsageMod) -> Result<ExitCode> {
    let state = Engine::look_once(home);
    let mut lines: Vec<_> = state.overview().limit_rows().iter().map(LimitRow::sentence).collect();
    if !state.config.gauges {
        lines.push(format!("Gauges are off. To turn them on: {}", advice::command("config set gauges true")));
    } else if lines.is_empty() {
        lines.push("No agent has reported a limit in the last hour.".to_owned());
    }
    if !usage_mod.is_installed() && state.gauges.limits.iter().all(|limit| limit.agent != Agent::ClaudeCode) {
        lines.push(format!(
            "Claude Code reports its limits only to a mod. To add it: {}",
            advice::command("limits install")
        ));
    }
    print_line(lines.iter().map(|line| plain_text(line)).collect::<Vec<_>>().join("\n"))?;
    Ok(ExitCode::SUCCESS)
}
