//! Behind `cargo xtask bench` and `cargo xtask soak`. It measures the programs that lie beside it.

#[cfg(target_os = "linux")]
mod measure;

use std::process::ExitCode;

#[cfg(target_os = "linux")]
fn main() -> ExitCode {
    measure::run(&std::env::args().skip(1).collect::<Vec<_>>())
}

#[cfg(not(target_os = "linux"))]
fn main() -> ExitCode {
    eprintln!("The benchmarks need Linux, for Xvfb and /proc.");
    ExitCode::FAILURE
}
