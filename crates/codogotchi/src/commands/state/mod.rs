//! The commands that read or change the pet's state, with or without a window.

mod attend;
mod bar;
mod config;
mod exec;
mod health;
mod report;
mod signals;
mod status;
mod window;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use codogotchi_core::UnknownName;
use codogotchi_store::{Home, Logger, Request};

pub use report::{counted, link_state};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Close the running pet
    Stop,
    /// Show the running pet after `hide`
    Show,
    /// Hide the running pet
    Hide,
    /// Bring the running pet back to the bottom right of the main screen
    ResetPosition,
    /// Say what the pet shows, and why
    Status(status::Format),
    /// Print the status on one line, now and at every change
    Watch(status::Format),
    /// Mark sessions that need you as seen
    Ack(attend::Ack),
    /// Raise the terminal of the session that needs you
    Jump(attend::Jump),
    /// Hide sessions until they next do something
    Dismiss(attend::Dismiss),
    /// Set an activity from a script
    Emit(signals::Emit),
    /// Announce a delivery gate, or clear it
    Gate(signals::Announce),
    /// Run a command, and show its activity and outcome
    Exec(exec::Exec),
    /// Show, pause or resume the pet's health
    Health {
        #[command(subcommand)]
        command: Option<health::Command>,
    },
    /// Read and change settings
    #[command(subcommand)]
    Config(config::Command),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        Logger::install(None);
        let done = match (self, Home::locate()) {
            (Self::Exec(exec), home) => return Ok(exec.run(home.ok())),
            (Self::Config(command), home) => return command.run(&home?),
            (Self::Jump(jump), home) => return jump.run(home?),
            (Self::Stop, home) => window::stop(&home?),
            (Self::Show, home) => window::ask(&home?, Request::Show),
            (Self::Hide, home) => window::ask(&home?, Request::Hide),
            (Self::ResetPosition, home) => window::ask(&home?, Request::ResetPosition),
            (Self::Status(format), home) => status::once(home?, format),
            (Self::Watch(format), home) => status::watch(home?, format),
            (Self::Ack(ack), home) => ack.run(home?),
            (Self::Dismiss(dismiss), home) => dismiss.run(home?),
            (Self::Emit(emit), home) => emit.run(&home?),
            (Self::Gate(announce), home) => announce.run(&home?),
            (Self::Health { command }, home) => health::run(home?, command),
        };
        done.map(|()| ExitCode::SUCCESS)
    }
}

/// Parses a name, and lists the names in the help and in errors.
fn one_of<T>(names: impl IntoIterator<Item = &'static str>) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = UnknownName> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

fn say(line: impl Display) -> anyhow::Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// For a failure with an exit code of its own.
fn complain(message: impl Display, code: u8) -> ExitCode {
    let _ = writeln!(io::stderr(), "codogotchi: {message}");
    ExitCode::from(code)
}
