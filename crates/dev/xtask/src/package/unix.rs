//! The files below a prefix such as `/usr` or `~/.local`, and the tarball that holds them.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::folder::{Folder, set_mode};
use super::{Parts, base_name};
use crate::process::{project_root, run};

const ICON_SIZES: [u32; 7] = [16, 32, 48, 64, 128, 256, 512];

/// Systems differ in the folder that zsh looks in.
pub fn lay_out(parts: &Parts, prefix: &Folder, zsh_folder: &str) -> Result<()> {
    parts.add_programs(&prefix.subfolder("bin"))?;
    let share = prefix.subfolder("share");
    parts.add_documents(&share.subfolder("doc/codogotchi"))?;
    let completions = [
        ("bash", "bash-completion/completions/codogotchi"),
        ("fish", "fish/vendor_completions.d/codogotchi.fish"),
        ("zsh", &format!("zsh/{zsh_folder}/_codogotchi")),
    ];
    for (shell, name) in completions {
        share.write(name, parts.printed_by(&["completions", shell])?)?;
    }
    let manual = "man/man1/codogotchi.1";
    share.write(manual, parts.printed_by(&["man"])?)?;
    run(Command::new("gzip").arg("-9n").arg(share.path().join(manual)))?;
    set_mode(&share.path().join(format!("{manual}.gz")), 0o644)?;
    if cfg!(target_os = "macos") {
        return Ok(());
    }
    share.copy(&project_root().join("packaging/codogotchi.desktop"), "applications/codogotchi.desktop")?;
    for size in ICON_SIZES {
        let icon = project_root().join(format!("assets/icons/app-{size}.png"));
        share.copy(&icon, &format!("icons/hicolor/{size}x{size}/apps/codogotchi.png"))?;
    }
    Ok(())
}

pub fn tarball(parts: &Parts) -> Result<PathBuf> {
    let name = base_name();
    lay_out(parts, &parts.work.subfolder(&name), "site-functions")?;
    let package = parts.out.join(format!("{name}.tar.gz"));
    // Unpacked by root, the files would otherwise belong to whoever has the builder's number.
    let owner = if cfg!(target_os = "macos") { ["--uid=0", "--gid=0"] } else { ["--owner=0", "--group=0"] };
    let mut tar = Command::new("tar");
    tar.env("COPYFILE_DISABLE", "1").current_dir(parts.work.path());
    run(tar.args(owner).arg("--numeric-owner").arg("-czf").arg(&package).arg(name))?;
    Ok(package)
}
