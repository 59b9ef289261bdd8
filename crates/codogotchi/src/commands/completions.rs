//! `completions`: the script that completes our commands in a shell.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Command;

pub fn print(mut program: Command, shell: clap_complete::Shell) -> anyhow::Result<ExitCode> {
    // Into memory, because the generator panics at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "codogotchi", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}
