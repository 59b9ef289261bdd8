//! The command line: parsing and printing only.

mod hooks;
mod pet;
mod state;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(version, about)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    State(state::Command),
    /// Connect coding agents to the pet, or disconnect them
    #[command(subcommand)]
    Hooks(hooks::Command),
    /// List, choose, install, check and make pets
    #[command(subcommand)]
    Pet(pet::Command),
}

impl Cli {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self.command {
            Command::State(command) => command.run(),
            Command::Hooks(command) => command.run(),
            Command::Pet(command) => command.run(),
        }
    }
}
