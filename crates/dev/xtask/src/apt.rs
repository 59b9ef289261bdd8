//! Installs the Debian or Ubuntu packages that a task needs.

use std::io::{self, IsTerminal};
use std::process::Command;

use anyhow::{Result, anyhow, ensure};

use crate::process::{is_on_path, output, run};

pub fn is_available() -> bool {
    is_on_path("dpkg-query") && is_on_path("apt-get")
}

/// Asks first when a person is there to answer.
pub fn ensure_installed(packages: &[&str]) -> Result<()> {
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    if !is_available() {
        eprintln!("This is not Debian or Ubuntu, so install your system's versions of: {}", packages.join(" "));
        return Ok(());
    }
    let missing: Vec<_> = packages.iter().copied().filter(|package| !is_installed(package)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let names = missing.join(" ");
    eprintln!("These packages are needed: {names}");
    install(&missing)
        .map_err(|error| anyhow!("{error:#}\nAs root, run: apt-get install --no-install-recommends {names}"))
}

fn install(packages: &[&str]) -> Result<()> {
    let is_root = output(Command::new("id").arg("-u")).is_some_and(|id| id == "0");
    ensure!(is_root || is_on_path("sudo"), "packages are missing, and there is no sudo to install them with");
    ensure!(!io::stdin().is_terminal() || user_agrees()?, "nothing was installed");
    let apt_get = || {
        let mut command = Command::new(if is_root { "env" } else { "sudo" });
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet"]);
        command
    };
    run(apt_get().arg("update"))?;
    run(apt_get().args(["install", "--yes", "--no-install-recommends"]).args(packages))
}

fn is_installed(package: &str) -> bool {
    let states = output(Command::new("dpkg-query").args(["--show", "--showformat=${db:Status-Status}\n", package]));
    states.is_some_and(|states| states.lines().any(|state| state == "installed"))
}

fn user_agrees() -> Result<bool> {
    eprint!("Install them with apt-get? [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim(), "y" | "Y" | "yes"))
}
