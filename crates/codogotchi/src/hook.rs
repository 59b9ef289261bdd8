//! One hook call: a payload on stdin becomes a change to a session file.

use std::ffi::OsString;
use std::process::ExitCode;

pub fn main(_arguments: impl Iterator<Item = OsString>) -> ExitCode {
    ExitCode::SUCCESS
}
