//! Checks the code for macOS and Windows from another system.

mod toolchain;
mod wine;

use anyhow::Result;

use self::toolchain::Toolchain;
use crate::process::run;

const TARGETS: [&str; 2] = ["aarch64-apple-darwin", "x86_64-pc-windows-msvc"];

pub use self::wine::run_under_wine;

/// Nothing is linked, so neither system's SDK is needed.
pub fn lint() -> Result<()> {
    let toolchain = Toolchain::with_targets(&TARGETS)?;
    // One at a time, since cargo would give each target the features of both.
    for target in TARGETS {
        let mut clippy = toolchain.cargo("clippy");
        run(clippy.args(["--locked", "--workspace", "--all-targets", "--target", target, "--", "--deny", "warnings"]))?;
    }
    Ok(())
}
