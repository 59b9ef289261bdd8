//! `stop`, `show`, `hide` and `reset-position`.

use std::time::Duration;

use anyhow::{bail, ensure};
use codogotchi::advice;
use codogotchi_store::{Home, Request, Stopped};

use super::say;

const PATIENCE: Duration = Duration::from_secs(10);

pub fn stop(home: &Home) -> anyhow::Result<()> {
    match codogotchi_store::stop(home, PATIENCE)? {
        Stopped::Gone => Ok(()),
        Stopped::NoneRan => say("No pet is running."),
        Stopped::StillRuns(pid) => {
            let process = pid.map_or_else(|| "its process".to_owned(), |pid| format!("process {pid}"));
            bail!("the pet did not stop within {} seconds; if it is frozen, end {process}", PATIENCE.as_secs())
        }
    }
}

pub fn ask(home: &Home, request: Request) -> anyhow::Result<()> {
    ensure!(codogotchi_store::send(home, request)?, "no pet is running; start it with: {}", advice::command("start"));
    Ok(())
}
