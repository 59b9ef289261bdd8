//! The command line: parsing and printing only.

mod acp;
mod agent_name;
mod alert;
mod autostart;
mod completions;
mod config;
mod doctor;
mod emit;
mod exec;
mod gate;
mod health;
mod history;
mod hooks;
mod limits;
mod link;
mod man_page;
mod output;
mod pet;
mod render;
mod run;
mod self_test;
mod sessions;
mod settings;
mod sound;
mod start;
mod status;
mod table;
mod tui;
mod uninstall;
mod window;

use std::process::ExitCode;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand};
use codogotchi_core::UnknownName;
use codogotchi_engine::{Action, ActionResult};
use codogotchi_store::{Home, Logger, NoHome, Request};
use codogotchi_system::SystemActions;

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: run::Run,
}

#[derive(Subcommand)]
enum Command {
    /// Put the pet on the desktop, in the foreground (the default)
    Run(run::Run),
    /// Put the pet on the desktop, in the background; returns once it is there
    Start(start::Start),
    /// Show every state in turn, with its name; needs no agent
    Demo(run::Demo),
    /// Show the pet and the sessions in this terminal; needs no display
    Tui(tui::Tui),
    /// Close the running pet
    Stop,
    /// Show the running pet after `hide`
    Show,
    /// Hide the running pet
    Hide(window::Hide),
    /// Bring the running pet back to the bottom right of the main screen
    ResetPosition,
    /// Open the window for pets, agents, sessions and every setting
    Settings(settings::Settings),
    /// Say what the pet shows, and why
    Status(status::Format),
    /// Print the status on one line, now and at every change; with no window, also send alerts on
    Watch(status::Format),
    /// Mark sessions that need you as seen
    Ack(sessions::Ack),
    /// Raise the terminal of the session that needs you
    Jump(sessions::Jump),
    /// Hide sessions until they next do something
    Dismiss(sessions::Dismiss),
    /// List what finished, failed, asked or vanished, with the day's totals
    History(history::History),
    /// Say how much of each agent's limits is used
    Limits {
        #[command(subcommand)]
        command: Option<limits::Command>,
    },
    /// Set an activity from a script
    Emit(emit::Emit),
    /// Announce a delivery gate, or clear it
    Gate(gate::Announce),
    /// Run a command, and show its activity and outcome
    Exec(exec::Exec),
    /// Run an agent for an editor, and follow it through the Agent Client Protocol
    Acp(acp::Acp),
    /// Show, pause or resume the pet's health
    Health {
        #[command(subcommand)]
        command: Option<health::Command>,
    },
    /// Try the ways in which alerts reach you
    #[command(subcommand)]
    Alert(alert::Command),
    /// Show "Do not disturb", or turn it on or off
    Dnd {
        #[command(subcommand)]
        command: Option<alert::DndCommand>,
    },
    /// Turn sounds on or off, and choose, install and check packs
    #[command(subcommand)]
    Sound(sound::Command),
    /// Read and change settings
    #[command(subcommand)]
    Config(config::Command),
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
    /// Start the pet at login, or stop doing so
    Autostart {
        #[command(subcommand)]
        command: Option<autostart::Command>,
    },
    /// Check the desktop, the settings, the pets and the hooks, and say how to mend them
    Doctor(doctor::Doctor),
    /// Show a test pattern for a few seconds, and check what this desktop really does with it
    SelfTest(self_test::SelfTest),
    /// Stop the pet, and remove its hooks and login entry; pets and settings stay
    Uninstall(uninstall::Uninstall),
    /// Print the script that completes these commands in a shell
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
    /// Print the manual page, as roff
    Man,
}

impl Cli {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        // After a double-click, the pet must outlive the console window.
        if self.command.is_none() && codogotchi_process::has_console_to_itself() {
            return start::Start::from(self.window).run();
        }
        match self.command.unwrap_or(Command::Run(self.window)) {
            Command::Run(command) => command.run(),
            Command::Start(command) => command.run(),
            Command::Demo(command) => command.run(),
            Command::Tui(command) => command.run(),
            Command::Stop => window::stop(&home_with_warnings()?),
            Command::Show => window::ask(&home_with_warnings()?, Request::Show),
            Command::Hide(command) => command.run(&home_with_warnings()?),
            Command::ResetPosition => window::ask(&home_with_warnings()?, Request::ResetPosition),
            Command::Settings(command) => command.run(),
            Command::Status(format) => status::once(home_with_warnings()?, format),
            Command::Watch(format) => status::watch(home_with_warnings()?, format),
            Command::Ack(command) => command.run(&home_with_warnings()?),
            Command::Jump(command) => command.run(&home_with_warnings()?),
            Command::Dismiss(command) => command.run(&home_with_warnings()?),
            Command::History(command) => command.run(home_with_warnings()?),
            Command::Limits { command } => limits::run(home_with_warnings()?, command),
            Command::Emit(command) => command.run(&home_with_warnings()?),
            Command::Gate(command) => command.run(&home_with_warnings()?),
            Command::Exec(command) => Ok(command.run(home_with_warnings().ok())),
            Command::Acp(command) => Ok(command.run()),
            Command::Health { command } => health::run(home_with_warnings()?, command),
            Command::Alert(command) => command.run(&home_with_warnings()?),
            Command::Dnd { command } => alert::dnd(&home_with_warnings()?, command),
            Command::Sound(command) => command.run(&home_with_warnings()?),
            Command::Config(command) => command.run(&home_with_warnings()?),
            Command::Render(command) => command.run(&home_with_warnings()?),
            Command::Hooks(command) => command.run(),
            Command::Link(command) => command.run(home_with_warnings()?),
            Command::Pet(command) => command.run(),
            Command::Autostart { command } => autostart::run(command),
            Command::Doctor(command) => command.run(&home_with_warnings()?),
            Command::SelfTest(command) => command.run(),
            Command::Uninstall(command) => command.run(&home_with_warnings()?),
            Command::Completions { shell } => completions::print(Self::command(), shell),
            Command::Man => man_page::print(Self::command()),
        }
    }
}

/// The home folder, for a command that prints warnings about the files in it.
fn home_with_warnings() -> Result<Home, NoHome> {
    Logger::install(None);
    Home::locate()
}

/// Carries out an action as the menu would.
fn perform(home: &Home, action: Action) -> ActionResult {
    codogotchi_engine::perform(action, home, &SystemActions)
}

/// Parses a name, and lists the names in the help and in errors.
fn one_of<T>(names: impl Into<PossibleValuesParser>) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = UnknownName> + Clone + Send + Sync + 'static,
{
    names.into().try_map(|name| name.parse::<T>())
}
