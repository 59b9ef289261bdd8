//! `link`: other machines.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};
use codogotchi::advice;
use codogotchi_agents::quote;
use codogotchi_engine::Engine;
use codogotchi_files::plain_text;
use codogotchi_store::{Home, Instance, Logger, links};
use jiff::Timestamp;

use super::state::{counted, link_state};

#[derive(clap::Args)]
pub struct Link {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Try a link, and save it
    Add {
        /// What its sessions are labelled with
        #[arg(value_parser = name)]
        name: String,
        /// Save it without trying it
        #[arg(long)]
        no_check: bool,
        /// What runs a program there, such as `ssh HOST`, `docker exec -i CONTAINER` or `wsl.exe`
        #[arg(last = true, required = true)]
        command: Vec<String>,
    },
    /// Disconnect a link, and forget it
    Remove { name: String },
    /// List the saved links, and how each fares (the default)
    List,
    /// Be the far side: print this machine's sessions until standard input ends
    Serve,
}

impl Link {
    pub fn run(self) -> Result<ExitCode> {
        Logger::install(None);
        let home = Home::locate()?;
        match self.command.unwrap_or(Command::List) {
            Command::Add { name, no_check, command } => add(&home, &name, &command, no_check)?,
            Command::Remove { name } => remove(&home, &name)?,
            Command::List => list(home)?,
            Command::Serve => codogotchi_link::serve(home, io::stdin(), io::stdout().lock())?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn add(home: &Home, name: &str, command: &[String], no_check: bool) -> Result<()> {
    let replaced = links::saved(home)?.unwrap_or_default().remove(name).filter(|before| before != command);
    let tried = (!no_check).then(|| codogotchi_link::try_once(command)).transpose().map_err(|error| {
        anyhow!(
            "{name} cannot be linked: {error}\nNothing was saved. `{}` must work without asking for anything; \
             --no-check saves the link regardless.",
            spell(command)
        )
    })?;
    links::set(home, name, Some(command))?;
    let mut out = io::stdout();
    match tried {
        Some(state) => writeln!(out, "Linked {name}, which has {}.", counted(state.sessions.len(), "session"))?,
        None => writeln!(out, "Saved {name}.")?,
    }
    if let Some(before) = replaced {
        writeln!(out, "Its command was: {}", spell(&before))?;
    }
    if !Instance::is_running(home) {
        writeln!(out, "Links run while the pet or `watch` does.")?;
    }
    Ok(())
}

fn remove(home: &Home, name: &str) -> Result<()> {
    let is_saved = links::saved(home)?.is_some_and(|saved| saved.contains_key(name));
    ensure!(is_saved, "no link is named {name:?}; list them with: {}", advice::command("link list"));
    links::set(home, name, None)?;
    Ok(writeln!(io::stdout(), "Removed {name}.")?)
}

fn list(home: Home) -> Result<()> {
    let mut out = io::stdout();
    let saved = links::saved(&home)?.unwrap_or_default();
    if saved.is_empty() {
        let example = advice::command("link add server -- ssh server");
        return Ok(writeln!(out, "There are no links. Add one like this: {example}")?);
    }
    let (mut engine, now) = (Engine::open(home), Timestamp::now());
    engine.update(now);
    let snapshot = engine.snapshot(now);
    for (link, command) in snapshot.links.iter().filter_map(|link| Some((link, saved.get(&link.name)?))) {
        writeln!(out, "{}: {}\n  {}", link.name, plain_text(&link_state(link, &snapshot, now)), spell(command))?;
    }
    Ok(())
}

fn spell(command: &[String]) -> String {
    plain_text(&command.iter().map(|word| quote::posix(word)).collect::<Vec<_>>().join(" "))
}

fn name(text: &str) -> Result<String, String> {
    links::is_name(text).then(|| text.to_owned()).ok_or_else(|| format!("use {}", links::NAME_RULE))
}
