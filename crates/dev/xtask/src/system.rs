//! Installs the Debian or Ubuntu packages that a task needs.

use std::io::{self, IsTerminal};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::process::{output, run};

pub const FOR_TESTS: &[&str] = &[
    // A private X11 desktop.
    "openbox",
    "picom",
    "xvfb",
    // A private Wayland desktop.
    "grim",
    "sway",
    // Terminals to jump to, a far side for links, and what the samples use.
    "dbus-daemon",
    "foot",
    "jq",
    "openssh-client",
    "openssh-server",
    "tmux",
    "xterm",
    // What screen readers ask, and what launches a login entry.
    "at-spi2-core",
    "libglib2.0-bin",
    // Building and checking packages.
    "desktop-file-utils",
    "dpkg-dev",
    // Software graphics drivers.
    "libegl1",
    "libgl1-mesa-dri",
    "libvulkan1",
    "mesa-vulkan-drivers",
    // What winit opens at run time.
    "libx11-xcb1",
    "libxcursor1",
    "libxi6",
    "libxkbcommon-x11-0",
    // Makes system calls fail, and counts them.
    "strace",
];

/// Asks first when a person is there to answer.
pub fn ensure(packages: &[&str]) -> Result<()> {
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    if output(Command::new("dpkg-query").arg("--version")).is_none() {
        eprintln!("This is not Debian or Ubuntu, so install your system's versions of: {}", packages.join(" "));
        return Ok(());
    }
    let missing: Vec<_> = packages.iter().copied().filter(|package| !is_installed(package)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    eprintln!("These packages are needed: {}", missing.join(" "));
    ensure!(!io::stdin().is_terminal() || agrees()?, "nothing was installed");
    run(apt().arg("update"))?;
    run(apt().args(["install", "--yes", "--no-install-recommends"]).args(missing))
}

fn is_installed(package: &str) -> bool {
    let states = output(Command::new("dpkg-query").args(["--show", "--showformat=${db:Status-Status}\n", package]));
    states.is_some_and(|states| states.lines().any(|state| state == "installed"))
}

fn agrees() -> Result<bool> {
    eprint!("Install them with apt-get? [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim(), "y" | "Y" | "yes"))
}

fn apt() -> Command {
    let is_root = output(Command::new("id").arg("-u")).is_some_and(|id| id == "0");
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet"]);
    command
}
