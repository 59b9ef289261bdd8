//! The command line: parsing and printing only.

mod hooks;
mod link;
mod pet;
mod render;
mod state;
mod system;
mod window;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::Run,
}

#[derive(Subcommand)]
enum Command {
    /// Put the pet on the desktop, in the foreground (the default)
    Run(window::Run),
    /// Put the pet on the desktop, in the background; returns once it is there
    Start(system::Start),
    /// Show every state in turn, with its name; needs no agent
    Demo(window::Demo),
    #[command(flatten)]
    State(state::Command),
    /// Draw one frame of a state to a PNG file; needs no display
    Render(render::Render),
    /// Connect coding agents to the pet, or disconnect them
    #[command(subcommand)]
    Hooks(hooks::Command),
    /// Show the sessions of a server, a container or WSL
    Link(link::Link),
    /// List, choose, install, check and make pets
    #[command(subcommand)]
    Pet(pet::Command),
    #[command(flatten)]
    System(system::Command),
}

impl Cli {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self.command.unwrap_or(Command::Run(self.window)) {
            Command::Run(command) => command.run(),
            Command::Start(command) => command.run(),
            Command::Demo(command) => command.run(),
            Command::State(command) => command.run(),
            Command::Render(command) => command.run(),
            Command::Hooks(command) => command.run(),
            Command::Link(command) => command.run(),
            Command::Pet(command) => command.run(),
            Command::System(command) => command.run(),
        }
    }
}
