//! `stop`, `show`, `hide` and `reset-position`.

use std::process::ExitCode;

use anyhow::{Result, bail};
use codogotchi::advice;
use codogotchi_engine::{Action, Outcome};
use codogotchi_store::{Home, Request};

use super::output::print_line;
use super::perform;

pub fn stop(home: &Home) -> Result<ExitCode> {
    if !stop_if_running(home)? {
        print_line("No pet is running.")?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Returns whether one ran.
pub fn stop_if_running(home: &Home) -> Result<bool> {
    match perform(home, Action::Window(Request::Stop))? {
        Outcome::WindowStillRuns { seconds, pid } => {
            let process = pid.map_or_else(|| "its process".to_owned(), |pid| format!("process {pid}"));
            bail!("the pet did not stop within {seconds} seconds; if it is frozen, end {process}")
        }
        outcome => Ok(outcome != Outcome::NoWindow),
    }
}

pub fn ask(home: &Home, request: Request) -> Result<ExitCode> {
    if perform(home, Action::Window(request))? == Outcome::NoWindow {
        bail!("no pet is running; start it with: {}", advice::command("start"));
    }
    Ok(ExitCode::SUCCESS)
}
