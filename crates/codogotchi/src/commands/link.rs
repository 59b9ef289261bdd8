//! `link`: adds, removes, lists and serves links to other machines.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};
use codogotchi::advice;
use codogotchi_agents::quote;
use codogotchi_core::overview::counted;
use codogotchi_engine::{Action, Engine};
use codogotchi_files::plain_text;
use codogotchi_store::{Home, Instance, links};
use jiff::Timestamp;

use super::perform;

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
    pub fn run(self, home: Home) -> Result<ExitCode> {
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
            quoted(command)
        )
    })?;
    perform(home, Action::SaveLink { name: name.to_owned(), command: command.to_vec() })?;
    let mut out = io::stdout();
    match tried {
        Some(state) => writeln!(out, "Linked {name}, which has {}.", counted(state.sessions.len(), "session"))?,
        None => writeln!(out, "Saved {name}.")?,
    }
    if let Some(before) = replaced {
        writeln!(out, "Its command was: {}", quoted(&before))?;
    }
    if !Instance::is_running(home) {
        writeln!(out, "Links run while the pet or `watch` does.")?;
    }
    Ok(())
}

fn remove(home: &Home, name: &str) -> Result<()> {
    let is_saved = links::saved(home)?.is_some_and(|saved| saved.contains_key(name));
    ensure!(is_saved, "no link is named {name:?}; list them with: {}", advice::command("link list"));
    perform(home, Action::RemoveLink { name: name.to_owned() })?;
    Ok(writeln!(io::stdout(), "Removed {name}.")?)
}

fn list(home: Home) -> Result<()> {
    let mut out = io::stdout();
    let saved = links::saved(&home)?.unwrap_or_default();
    if saved.is_empty() {
        let example = advice::command("link add server -- ssh server");
        return Ok(writeln!(out, "There are no links. Add one like this: {example}")?);
    }
    let snapshot = Engine::look_once(home).snapshot;
    for (link, line) in snapshot.links.iter().zip(snapshot.overview_with_names().link_lines(Timestamp::now())) {
        if let Some(command) = saved.get(&link.name) {
            writeln!(out, "{}\n  {}", plain_text(&line), quoted(command))?;
        }
    }
    Ok(())
}

fn quoted(command: &[String]) -> String {
    plain_text(&command.iter().map(|word| quote::posix(word)).collect::<Vec<_>>().join(" "))
}

fn name(text: &str) -> Result<String, String> {
    links::is_name(text).then(|| text.to_owned()).ok_or_else(|| format!("use {}", links::NAME_RULE))
}
