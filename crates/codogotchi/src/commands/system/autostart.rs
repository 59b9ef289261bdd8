//! `autostart`.

use std::io::{self, Write};
use std::process::ExitCode;

use codogotchi::advice;
use codogotchi_desktop::{AtLogin, Autostart};
use codogotchi_files::plain_text;
use codogotchi_store::Home;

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
    let autostart = Autostart::locate(&Home::locate()?)?;
    match command {
        Some(Command::On) => autostart.set(true)?,
        Some(Command::Off) => autostart.set(false)?,
        Some(Command::Status) | None => {}
    }
    let (place, turn_on) = (plain_text(&autostart.place().to_string_lossy()), advice::command("autostart on"));
    let state = match autostart.state()? {
        AtLogin::On => format!("The pet starts at login ({place})."),
        AtLogin::Off => format!("The pet does not start at login. To change that: {turn_on}"),
        AtLogin::AnotherCopy => {
            format!("Another copy of the pet starts at login ({place}). To use this one: {turn_on}")
        }
    };
    writeln!(io::stdout(), "{state}")?;
    Ok(ExitCode::SUCCESS)
}
