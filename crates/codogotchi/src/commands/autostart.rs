//! `autostart`: starts the pet at login, or stops doing so.

use std::process::ExitCode;

use codogotchi::advice;
use codogotchi_engine::Action;
use codogotchi_store::Home;
use codogotchi_system::{AtLogin, Autostart};

use super::output::{print_line, shown};
use super::perform;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Start this copy of the program whenever you log in
    #[command(alias = "enable")]
    On,
    /// Remove the login entry
    #[command(alias = "disable")]
    Off,
    /// Say whether the pet starts at login (the default)
    Status,
}

pub fn run(command: Option<Command>) -> anyhow::Result<ExitCode> {
    let home = Home::locate()?;
    let autostart = Autostart::locate(&home)?;
    match command {
        Some(Command::On) => _ = perform(&home, Action::StartAtLogin(true))?,
        Some(Command::Off) => _ = perform(&home, Action::StartAtLogin(false))?,
        Some(Command::Status) | None => {}
    }
    let (location, turn_on) = (shown(autostart.location()), advice::command("autostart on"));
    let state = match autostart.state()? {
        AtLogin::On => format!("The pet starts at login ({location})."),
        AtLogin::Off => format!("The pet does not start at login. To change that: {turn_on}"),
        AtLogin::AnotherCopy => {
            format!("Another copy of the pet starts at login ({location}). To use this one: {turn_on}")
        }
    };
    print_line(state)?;
    Ok(ExitCode::SUCCESS)
}
