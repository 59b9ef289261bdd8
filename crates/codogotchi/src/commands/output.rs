//! Prints a command's answer, or its failure.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

/// Unlike `println!`, it does not panic at a closed pipe.
pub fn print_line(line: impl Display) -> anyhow::Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// For a failure with an exit code of its own.
pub fn fail(message: impl Display, code: u8) -> ExitCode {
    let _ = writeln!(io::stderr(), "codogotchi: {message}");
    ExitCode::from(code)
}
