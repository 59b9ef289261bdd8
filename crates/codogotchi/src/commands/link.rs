//! `link`: adds, removes, lists and serves links to other machines.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};
use codogotchi::advice;
use codogotchi_core::overview::counted;
use codogotchi_engine::{Action, Engine, JumpTarget};
use codogotchi_files::plain_text;
use codogotchi_link::{Shown, session_code};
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
    /// Be the far side of a jump: select a session's pane, and print which login shows it
    Show {
        /// What the near side calls the session
        code: String,
    },
}

impl Link {
    pub fn run(self, home: Home) -> Result<ExitCode> {
        match self.command.unwrap_or(Command::List) {
            Command::Add { name, no_check, command } => add(&home, &name, &command, no_check)?,
            Command::Remove { name } => remove(&home, &name)?,
            Command::List => list(home)?,
            Command::Serve => codogotchi_link::serve(home, io::stdin(), io::stdout().lock())?,
            Command::Show { code } => show(&home, &code)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn add(home: &Home, name: &str, command: &[String], no_check: bool) -> Result<()> {
    let mut saved = links::read_saved(home)?.unwrap_or_default();
    saved.problems.iter().for_each(|problem| log::warn!("{problem}"));
    let replaced = saved.contents.remove(name).filter(|before| before != command);
    let tried = (!no_check).then(|| codogotchi_link::try_once(command)).transpose().map_err(|error| {
        let command = quoted(command);
        anyhow!(
            "{name} cannot be linked: {error}\nNothing was saved. `{command}` must work without asking for anything. \
             To save the link regardless: {}",
            advice::command(&format!("link add {name} --no-check -- {command}"))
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
        writeln!(out, "Links run while the pet or `watch` does. To see it now: {}", advice::command("watch"))?;
    }
    Ok(())
}

fn remove(home: &Home, name: &str) -> Result<()> {
    let is_saved = links::has_entry(home, name)?;
    ensure!(is_saved, "no link is named {name:?}; list them with: {}", advice::command("link list"));
    perform(home, Action::RemoveLink { name: name.to_owned() })?;
    Ok(writeln!(io::stdout(), "Removed {name}.")?)
}

fn list(home: Home) -> Result<()> {
    let mut out = io::stdout();
    let saved = links::saved(&home)?.unwrap_or_default();
    // It also reports the links that are wrong.
    let snapshot = Engine::look_once(home).snapshot;
    if saved.is_empty() {
        let example = advice::command("link add server -- ssh server");
        return Ok(writeln!(out, "There are no links. Add one like this: {example}")?);
    }
    for (link, line) in snapshot.links.iter().zip(snapshot.overview_with_names().link_lines(Timestamp::now())) {
        if let Some(command) = saved.get(&link.name) {
            writeln!(out, "{}\n  {}", plain_text(&line), quoted(command))?;
        }
    }
    Ok(())
}

fn show(home: &Home, code: &str) -> Result<()> {
    let state = Engine::look_once(home.clone());
    let session = state.snapshot.sessions.iter().find(|it| it.host().is_none() && session_code(&it.key) == code);
    let shown = session.map_or(Shown::Unknown, |it| codogotchi_jump::show_to_link(&JumpTarget::new(it, &state, home)));
    Ok(writeln!(io::stdout(), "{}", shown.line())?)
}

fn quoted(command: &[String]) -> String {
    plain_text(&advice::other_command(command))
}

fn name(text: &str) -> Result<String, String> {
    links::is_name(text).then(|| text.to_owned()).ok_or_else(|| format!("use {}", links::NAME_RULE))
}
