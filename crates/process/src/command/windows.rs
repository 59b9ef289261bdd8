//! A foreground command on Windows: it shares our console, and so gets Ctrl-C itself.
#![allow(unsafe_code)]

use std::ffi::{OsStr, OsString};
use std::io;
use std::process::{self, Command, ExitStatus};

use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::core::BOOL;

/// The console sends Ctrl-C to the child too, which decides what it means.
unsafe extern "system" fn ignore_console_event(_event: u32) -> BOOL {
    1
}

pub fn run(program: &OsStr, arguments: &[OsString]) -> io::Result<ExitStatus> {
    // SAFETY: the handler touches nothing and lives as long as the program.
    unsafe { SetConsoleCtrlHandler(Some(ignore_console_event), 1) };
    let mut outcome = Err(io::ErrorKind::NotFound.into());
    // `npm` and its like are batch files, which only a shell finds by their bare name.
    for extension in ["", ".cmd", ".bat"] {
        let mut name = program.to_owned();
        name.push(extension);
        outcome = Command::new(name).args(arguments).status();
        if !outcome.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::NotFound) {
            break;
        }
    }
    outcome
}

pub fn was_interrupted(status: ExitStatus) -> bool {
    status.code() == Some(STATUS_CONTROL_C_EXIT)
}

pub fn repeat(status: ExitStatus) -> ! {
    process::exit(status.code().unwrap_or(1))
}
