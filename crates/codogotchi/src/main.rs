//! The `codogotchi` command.

mod commands;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    // Before any parsing: a usage error exits with 2, which tells an agent to block its tool.
    if let Some(arguments) = codogotchi::hook::requested() {
        return codogotchi::hook::main(arguments);
    }
    codogotchi_pets::spell_commands_with(codogotchi::advice::command_of);
    match commands::Cli::parse().run() {
        Ok(code) => code,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            // After `start`, nobody reads this stream.
            let _ = writeln!(io::stderr(), "codogotchi: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// `codogotchi watch | head -1` is no failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
