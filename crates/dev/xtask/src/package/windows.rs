//! The zip for Windows.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::folder::Folder;
use super::{Parts, base_name};
use crate::process::{project_root, run};

pub const LAUNCHER: &str = "codogotchi-launcher";
const FOLDER: &str = "codogotchi";

pub fn lay_out(parts: &Parts) -> Result<Folder> {
    let folder = parts.work.subfolder(FOLDER);
    parts.add_programs(&folder)?;
    let launcher = format!("{LAUNCHER}{}", env::consts::EXE_SUFFIX);
    folder.copy_program(&parts.programs.join(&launcher), &launcher)?;
    parts.add_documents(&folder)?;
    folder.copy(&project_root().join("assets/icons/app.ico"), "codogotchi.ico")?;
    folder.write("completions.ps1", parts.printed_by(&["completions", "powershell"])?)?;
    Ok(folder)
}

pub fn pack(parts: &Parts) -> Result<PathBuf> {
    lay_out(parts)?;
    let package = parts.out.join(format!("{}.zip", base_name()));
    // The `tar` of Git for Windows, which may come first on the PATH, writes no zip.
    let tar = Path::new(&env::var_os("SystemRoot").context("SystemRoot is not set")?).join(r"System32\tar.exe");
    run(Command::new(tar).current_dir(parts.work.path()).args(["-a", "-c", "-f"]).arg(&package).arg(FOLDER))?;
    Ok(package)
}
