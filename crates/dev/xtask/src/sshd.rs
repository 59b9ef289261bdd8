//! An sshd for the tests. Its package is only unpacked, since installing it would leave a service listening.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::apt;
use crate::process::{is_on_path, output, run, target_folder};

const PACKAGE: &str = "openssh-server";

/// The tests look in `target/tmp/sshd` if the system has none.
pub fn ensure_present() -> Result<()> {
    if !cfg!(target_os = "linux") || is_on_path("sshd") || Path::new("/usr/sbin/sshd").exists() {
        return Ok(());
    }
    if !apt::is_available() {
        eprintln!("The tests of links over ssh need OpenSSH's sshd too. Its service need not run.");
        return Ok(());
    }
    let folder = target_folder()?.join("tmp/sshd");
    // A new client comes with an upgrade of the system, whose libraries an old sshd may not fit.
    let client = output(Command::new("dpkg-query").args(["--show", "openssh-client"])).unwrap_or_default();
    let stamp = folder.join("unpacked-beside");
    if fs::read_to_string(&stamp).is_ok_and(|before| before == client) {
        return Ok(());
    }
    unpack(&folder)?;
    fs::write(&stamp, client).with_context(|| format!("cannot write {}", stamp.display()))
}

fn unpack(folder: &Path) -> Result<()> {
    let _ = fs::remove_dir_all(folder);
    let downloads = folder.join("downloads");
    for name in ["lists/partial", "cache/archives/partial"] {
        fs::create_dir_all(downloads.join(name)).with_context(|| format!("cannot make {}", downloads.display()))?;
    }
    // With package lists of its own, as the system's may be stale and only root can update them.
    let apt_get = || {
        let mut command = Command::new("apt-get");
        command.current_dir(&downloads).arg("--quiet");
        command.arg(format!("-oDir::State::Lists={}/lists", downloads.display()));
        command.arg(format!("-oDir::Cache={}/cache", downloads.display()));
        command
    };
    run(apt_get().arg("update"))?;
    let plan = output(apt_get().args(["install", "--simulate", "--no-install-recommends", PACKAGE]));
    let plan = plan.with_context(|| format!("apt-get cannot find {PACKAGE} or what it needs"))?;
    run(apt_get().args(["download", PACKAGE]).args(missing_libraries(&plan)))?;
    for entry in fs::read_dir(&downloads)? {
        let file = entry?.path();
        if file.extension().is_some_and(|extension| extension == "deb") {
            run(Command::new("dpkg-deb").arg("--extract").arg(file).arg(folder))?;
        }
    }
    fs::remove_dir_all(&downloads).with_context(|| format!("cannot remove {}", downloads.display()))
}

/// The libraries that a simulated installation would add. One that it would upgrade has its old version in brackets.
fn missing_libraries(plan: &str) -> Vec<&str> {
    let mut libraries = Vec::new();
    for line in plan.lines() {
        if let ["Inst", name, version, ..] = line.split(' ').collect::<Vec<_>>()[..]
            && name.starts_with("lib")
            && !version.starts_with('[')
        {
            libraries.push(name);
        }
    }
    libraries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_libraries_that_the_system_lacks_are_fetched() {
        let plan = "The following NEW packages will be installed:\n  libwrap0 openssh-server\n\
                    Inst libssl3 [3.0.11-1] (3.0.17-1 Debian:12/stable [amd64])\n\
                    Inst libwrap0 (7.6.q-32 Debian:12/stable [amd64])\n\
                    Inst runit-helper (2.15.2 Debian:12/stable [all])\n\
                    Conf libwrap0 (7.6.q-32 Debian:12/stable [amd64])";
        assert_eq!(missing_libraries(plan), ["libwrap0"]);
    }
}
