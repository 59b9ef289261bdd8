//! The shells of Windows, and what stands in for them on other systems.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::line::Line;
use crate::process::{find_on_path, install_from_conda_forge, target_folder};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shell {
    Bash,
    PowerShell5,
    Pwsh,
    Cmd,
}

pub struct ShellProgram {
    pub kind: Shell,
    path: PathBuf,
}

impl ShellProgram {
    pub fn all() -> Result<Vec<Self>> {
        let paths = if cfg!(windows) { on_windows()? } else { stand_ins()? };
        for (_, path) in &paths {
            ensure!(path.is_file(), "{} is not installed", path.display());
        }
        Ok(paths.into_iter().map(|(kind, path)| Self { kind, path }).collect())
    }

    pub fn name(&self) -> &'static str {
        match self.kind {
            Shell::Bash if cfg!(windows) => "Git Bash",
            Shell::Bash => "bash",
            Shell::PowerShell5 => "PowerShell 5.1",
            Shell::Pwsh => "pwsh",
            Shell::Cmd if cfg!(windows) => "cmd",
            Shell::Cmd => "pwsh, as by cmd",
        }
    }

    /// A stand-in says nothing about a line that is not meant for it, and that of cmd can only start PowerShell.
    pub fn can_try(&self, line: &Line) -> bool {
        cfg!(windows) || line.must_work_in(self.kind) && (self.kind != Shell::Cmd || line.starts_powershell())
    }

    pub fn command(&self, line: &Line) -> Command {
        let mut command = Command::new(&self.path);
        match self.kind {
            Shell::Bash => command.args(["-c", &line.text]),
            Shell::PowerShell5 | Shell::Pwsh => command.args(["-NoProfile", "-NonInteractive", "-Command", &line.text]),
            Shell::Cmd => as_cmd_runs(&mut command, &line.text),
        };
        command
    }
}

#[cfg(windows)]
fn as_cmd_runs<'a>(cmd: &'a mut Command, line: &str) -> &'a mut Command {
    std::os::windows::process::CommandExt::raw_arg(cmd, format!("/d /s /c \"{line}\""))
}

/// cmd would undo its own escapes, and PowerShell would then get the words after its name.
#[cfg(not(windows))]
fn as_cmd_runs<'a>(pwsh: &'a mut Command, line: &str) -> &'a mut Command {
    let unescaped = line.split("^^").map(|part| part.replace('^', "")).collect::<Vec<_>>().join("^");
    pwsh.args(unescaped.split(' ').skip(1))
}

fn on_windows() -> Result<Vec<(Shell, PathBuf)>> {
    let below = |variable: &str, rest: &str| {
        env::var_os(variable)
            .map(|folder| Path::new(&folder).join(rest))
            .with_context(|| format!("{variable} is not set"))
    };
    Ok(vec![
        // The `bash` on the PATH may be that of WSL.
        (Shell::Bash, below("ProgramFiles", r"Git\bin\bash.exe")?),
        (Shell::PowerShell5, below("SystemRoot", r"System32\WindowsPowerShell\v1.0\powershell.exe")?),
        (Shell::Pwsh, find_on_path("pwsh").context("PowerShell 7 is not installed")?),
        (Shell::Cmd, below("SystemRoot", r"System32\cmd.exe")?),
    ])
}

fn stand_ins() -> Result<Vec<(Shell, PathBuf)>> {
    let pwsh = find_on_path("pwsh").map_or_else(pwsh_from_conda_forge, Ok)?;
    Ok(vec![(Shell::Bash, "/bin/bash".into()), (Shell::Pwsh, pwsh.clone()), (Shell::Cmd, pwsh)])
}

fn pwsh_from_conda_forge() -> Result<PathBuf> {
    let prefix = target_folder()?.join("powershell");
    let pwsh = prefix.join("bin/pwsh");
    if !pwsh.exists() {
        install_from_conda_forge(&prefix, &["powershell".into()])
            .context("install PowerShell 7, or micromamba to fetch it")?;
    }
    Ok(pwsh)
}
