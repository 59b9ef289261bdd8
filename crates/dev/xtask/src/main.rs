//! The project's chores, run as `cargo xtask NAME`.

mod apt;
mod cross;
mod fuzz;
mod hook_lines;
mod package;
mod process;
mod sshd;
mod test;

use std::process::{Command, ExitCode};

use anyhow::Result;
use clap::Parser;

use crate::process::{cargo, run, target_folder};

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
    /// Run clippy for macOS and Windows, with a toolchain that is installed if need be
    Cross {
        /// Build for Windows instead, and try that under Wine
        #[arg(long)]
        wine: bool,
    },
    /// Run the hook lines that agents get on Windows through its shells; elsewhere, through pwsh and bash
    HookLines(hook_lines::Options),
    /// Install GTK's headers, and build the pet with the gtk-tray feature
    GtkTray,
    /// Fuzz the project's parsers, one after another. It needs cargo-fuzz and a C++ compiler
    Fuzz(fuzz::Options),
    /// Rebuild the bundled pet, the icons, the sounds and the README's pictures from assets/art
    Art,
    /// Measure the pet's costs beside a bare window's, on a private X11 desktop
    Bench {
        /// Some of: start, rest, hidden, many, react, hook, crowd, quiet, agent-files, pointer, loading, gallery [default: all]
        parts: Vec<String>,
    },
    /// Drive the real window with a million events, and check that nothing grows
    Soak {
        /// A fiftieth of the work, in the debug build
        #[arg(long)]
        short: bool,
    },
    /// Build this system's packages: a .deb and a tarball, the macOS app or the Windows zip
    Package(package::Package),
}

/// Returning the error from here would print a backtrace with it.
fn main() -> ExitCode {
    match run_task(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run_task(task: Task) -> Result<()> {
    match task {
        Task::Test { arguments } => test::run_all(&arguments),
        Task::Cross { wine: false } => cross::lint(),
        Task::Cross { wine: true } => cross::run_under_wine(),
        Task::HookLines(options) => options.run(),
        Task::GtkTray => gtk_tray(),
        Task::Lint => lint().and_then(|()| fuzz::lint()),
        Task::Fuzz(options) => options.run(),
        Task::Art => art(),
        Task::Bench { parts } => measure(Profile::Release, &parts),
        Task::Soak { short: true } => measure(Profile::Debug, &["short-soak".into()]),
        Task::Soak { short: false } => measure(Profile::Release, &["soak".into()]),
        Task::Package(package) => package.run(),
    }
}

fn lint() -> Result<()> {
    run(cargo().args(["fmt", "--all", "--check"]))?;
    run(cargo().args(["clippy", "--locked", "--workspace", "--all-targets", "--", "--deny", "warnings"]))
}

fn gtk_tray() -> Result<()> {
    apt::ensure_installed(&["libgtk-3-dev"])?;
    // Built as for a test, which shares most of its dependencies with those that `test` has compiled.
    run(cargo().args(["test", "--locked", "--no-run", "--features", "codogotchi/gtk-tray", "--test", "programs"]))
}

/// A program of its own, so that the other tasks need not compile image code.
fn art() -> Result<()> {
    run(cargo().args(["run", "--quiet", "--locked", "--package", "codogotchi-art"]))
}

enum Profile {
    Debug,
    Release,
}

fn measure(profile: Profile, parts: &[String]) -> Result<()> {
    apt::ensure_installed(test::DESKTOP_PACKAGES)?;
    // Each selection has the features of the build before it, a user's or the tests', so little is compiled again.
    let (folder, selection): (_, &[_]) = match profile {
        Profile::Debug => ("debug", &[]),
        Profile::Release => ("release", &["--release", "--package=codogotchi", "--package=codogotchi-bench"]),
    };
    run(cargo().args(["build", "--locked", "--bins", "--example", "bare_window"]).args(selection))?;
    run(Command::new(target_folder()?.join(folder).join("codogotchi-bench")).args(parts))
}
