//! The program that `cargo xtask art` runs.

use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    match codogotchi_art::rebuild(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..")) {
        Ok(_) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
