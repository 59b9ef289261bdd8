//! The project's chores, run as `cargo xtask NAME`.

mod package;
mod process;
mod system;

use anyhow::Result;
use clap::Parser;

use crate::process::{cargo, run};

#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Install what is missing and run every test, those of the real window included
    Test {
        /// Passed on to `cargo test`, such as a test's name or `-p CRATE`
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<String>,
    },
    /// Check formatting, and run clippy on all code with warnings denied
    Lint,
    /// Rebuild the bundled pet, the icons and the README's pictures from assets/art
    Art,
    /// Build this system's packages: a .deb and a tarball, the macOS app or the Windows zip
    Package(package::Package),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Test { arguments } => test(&arguments),
        Task::Lint => lint(),
        Task::Art => art(),
        Task::Package(package) => package.run(),
    }
}

fn test(arguments: &[String]) -> Result<()> {
    system::ensure(system::FOR_TESTS)?;
    // The tests that are ignored by default need a graphics driver, or start a private desktop of their own.
    run(cargo().args(["test", "--locked", "--no-fail-fast"]).args(arguments).args(["--", "--include-ignored"]))
}

fn lint() -> Result<()> {
    run(cargo().args(["fmt", "--all", "--check"]))?;
    run(cargo().args(["clippy", "--locked", "--workspace", "--all-targets", "--", "--deny", "warnings"]))
}

/// A program of its own, so that the other tasks need not compile image code.
fn art() -> Result<()> {
    run(cargo().args(["run", "--quiet", "--locked", "--package", "codogotchi-art"]))
}
