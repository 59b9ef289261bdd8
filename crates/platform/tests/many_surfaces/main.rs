//! Two draggable surfaces, each with an attached one, on private desktops.
//!
//! This program is both the tests and, started again by them, the application under test.

#[cfg(target_os = "linux")]
mod application;
#[cfg(target_os = "linux")]
mod checks;

use std::process::ExitCode;

use libtest_mimic::Arguments;

fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    if std::env::args().any(|argument| argument == application::ARGUMENT) {
        application::run();
        return ExitCode::SUCCESS;
    }
    #[cfg(target_os = "linux")]
    let trials = checks::all();
    #[cfg(not(target_os = "linux"))]
    let trials = Vec::new();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
