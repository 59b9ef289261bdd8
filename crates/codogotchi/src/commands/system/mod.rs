//! The commands that fit the pet into the user's system.

mod autostart;
mod doctor;
mod manual;
mod start;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::CommandFactory;

use super::Cli;
pub use start::Start;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Start the pet at login, or stop doing so
    Autostart {
        #[command(subcommand)]
        command: Option<autostart::Command>,
    },
    /// Check the desktop, the settings, the pets and the hooks, and say how to mend them
    Doctor(doctor::Doctor),
    /// Print the script that completes these commands in a shell
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
    /// Print the manual page, as roff
    Man,
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let mut text = Vec::new();
        match self {
            Self::Autostart { command } => return autostart::run(command),
            Self::Doctor(doctor) => return doctor.run(),
            // Into memory, because the generator panics at a closed pipe.
            Self::Completions { shell } => clap_complete::generate(shell, &mut Cli::command(), "codogotchi", &mut text),
            Self::Man => manual::write(Cli::command(), &mut text)?,
        }
        io::stdout().write_all(&text)?;
        Ok(ExitCode::SUCCESS)
    }
}
