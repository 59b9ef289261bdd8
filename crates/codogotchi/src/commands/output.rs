//! Prints a command's answer, or its failure.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use codogotchi_files::{plain_json, plain_text};

/// Unlike `println!`, it does not panic at a closed pipe.
pub fn print_line(line: impl Display) -> anyhow::Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// With an escape for each character that could steer a terminal.
pub fn print_json(json: impl Display) -> anyhow::Result<()> {
    print_line(plain_json(&json.to_string()))
}

/// A path that cannot steer a terminal.
pub fn shown(path: &Path) -> String {
    plain_text(&path.to_string_lossy())
}

/// For a command that prints its own verdict. A closed pipe must not turn a failure into a success.
pub fn exit_code(has_passed: bool, printed: anyhow::Result<()>) -> anyhow::Result<ExitCode> {
    if has_passed { printed.map(|()| ExitCode::SUCCESS) } else { Ok(ExitCode::FAILURE) }
}

/// For a failure with an exit code of its own.
pub fn fail(message: impl Display, code: u8) -> ExitCode {
    let _ = writeln!(io::stderr(), "codogotchi: {message}");
    ExitCode::from(code)
}
