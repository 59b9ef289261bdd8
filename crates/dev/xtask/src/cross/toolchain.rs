//! A Rust that can compile for other systems: the usual one if rustup can add them, or else conda-forge's.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::{cargo, install_from_conda_forge, output, project_root, run};

const CONDA_PACKAGES: [&str; 4] =
    ["rust", "rust-src", "rust-std-aarch64-apple-darwin", "rust-std-x86_64-pc-windows-msvc"];
const CONDA_VERSION: &str = "1.96";

pub enum Toolchain {
    Usual,
    /// It has the library's source, from which that of any further target is built.
    Conda(PathBuf),
}

/// Apart from other builds, which another compiler would make stale.
pub fn folder() -> PathBuf {
    project_root().join("target/cross")
}

impl Toolchain {
    pub fn with_targets(targets: &[&str]) -> Result<Self> {
        if targets.iter().all(|target| has_library(target)) {
            return Ok(Self::Usual);
        }
        let prefix = folder().join(format!("rust-{CONDA_VERSION}"));
        if prefix.join("bin/cargo-clippy").exists() {
            return Ok(Self::Conda(prefix));
        }
        if run(Command::new("rustup").args(["target", "add"]).args(targets).current_dir(project_root())).is_ok() {
            return Ok(Self::Usual);
        }
        let packages = CONDA_PACKAGES.map(|package| format!("{package}={CONDA_VERSION}"));
        install_from_conda_forge(&prefix, &packages).with_context(|| {
            format!("neither rustup nor micromamba could install Rust for {}", targets.join(" and "))
        })?;
        Ok(Self::Conda(prefix))
    }

    pub fn cargo(&self, subcommand: &str) -> Command {
        let mut command = match self {
            Self::Usual => cargo(),
            Self::Conda(prefix) => conda_cargo(&prefix.join("bin")),
        };
        command.arg(subcommand).arg("--target-dir").arg(folder());
        command
    }
}

fn has_library(target: &str) -> bool {
    let mut rustc = Command::new("rustc");
    rustc.args(["--print", "target-libdir", "--target", target]).current_dir(project_root());
    output(&mut rustc).is_some_and(|folder| Path::new(&folder).is_dir())
}

fn conda_cargo(programs: &Path) -> Command {
    let mut command = Command::new(programs.join("cargo"));
    command.current_dir(project_root()).env("CARGO", programs.join("cargo")).env_remove("RUSTC");
    for (name, _) in cargo().get_envs() {
        command.env_remove(name);
    }
    // Cargo looks for clippy in its own home first, unless the path puts that later.
    let cargo_home = env::var_os("CARGO_HOME").map(|home| Path::new(&home).join("bin"));
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = [programs.to_owned()].into_iter().chain(env::split_paths(&path)).chain(cargo_home);
    command.env("PATH", env::join_paths(folders).unwrap_or(path));
    command
}
