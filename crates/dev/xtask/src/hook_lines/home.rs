//! A throw-away home with the hook in it, and the lines that call that hook.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::line::Line;
use crate::process::{program_name, project_root};

/// A path that needs no quotes gets other lines than one that does.
const PLAIN: &str = "plain";
const AWKWARD: &str = "José Ünal";
/// What the shells cannot start without. None of these leads to the developer's settings.
const KEPT_VARIABLES: [&str; 8] =
    ["PATH", "PATHEXT", "ComSpec", "SystemRoot", "SystemDrive", "windir", "ProgramFiles", "DOTNET_ROOT"];

pub struct Home {
    user_folder: PathBuf,
    our_folder: PathBuf,
    lines: Vec<Line>,
}

impl Home {
    pub fn both(root: &Path, programs: &Path) -> Result<[Self; 2]> {
        let (plain, awkward) = (root.join(PLAIN), root.join(AWKWARD));
        if cfg!(windows) {
            return Ok([Self::installed(awkward, programs)?, Self::installed(plain, programs)?]);
        }
        Ok([
            Self::recorded("windows-quoted.txt", &awkward, ["user", "O'B & ^$c"], programs)?,
            Self::recorded("windows.txt", &plain, ["Users/ann", "Users/ann/.codogotchi"], programs)?,
        ])
    }

    /// Has the product connect every agent.
    fn installed(user_folder: PathBuf, programs: &Path) -> Result<Self> {
        // OpenClaw cannot be connected before it has settings.
        fs::create_dir_all(user_folder.join(".openclaw"))?;
        fs::write(user_folder.join(".openclaw/openclaw.json"), "{}")?;
        let home = Self { our_folder: user_folder.join(".codogotchi"), user_folder, lines: Vec::new() };
        let hooks = |arguments: &[&str]| {
            let mut command = Command::new(programs.join(program_name("codogotchi")));
            let output =
                home.confine(command.arg("hooks").args(arguments)).output().context("cannot run codogotchi")?;
            ensure!(output.status.success(), "`codogotchi hooks {}` failed: {output:?}", arguments.join(" "));
            Ok(output.stdout)
        };
        let status: Value = serde_json::from_slice(&hooks(&["status", "--json"])?)?;
        let mut lines = Vec::new();
        for row in status["agents"].as_array().context("`hooks status` lists no agents")? {
            let [agent, file] = ["agent", "file"].map(|key| row[key].as_str().unwrap_or_default());
            ensure!(Path::new(file).starts_with(&home.user_folder), "{file} is outside the throw-away home");
            hooks(&["install", "--platform", agent])?;
            let scripts = fs::read_dir(file).into_iter().flatten().flatten().map(|entry| entry.path());
            for path in scripts.chain([file.into()]).filter(|path| path.is_file()) {
                lines.extend(Line::all_in(&fs::read_to_string(path)?));
            }
        }
        home.with_lines(lines)
    }

    /// Only Windows writes these lines, so they come from the files that the tests compare its output with. `drive`
    /// takes the place of `C:`, and the user's folder and ours are where those files have them.
    fn recorded(file: &str, drive: &Path, [user, ours]: [&str; 2], programs: &Path) -> Result<Self> {
        let home = Self { user_folder: drive.join(user), our_folder: drive.join(ours), lines: Vec::new() };
        fs::create_dir_all(&home.user_folder)?;
        fs::create_dir_all(home.our_folder.join("bin"))?;
        fs::copy(programs.join("codogotchi-hook"), home.hook()).context("cannot copy codogotchi-hook")?;
        let recorded = fs::read_to_string(project_root().join("crates/agents/src/setup/golden").join(file))?;
        let sections = recorded.split("==> ").filter_map(|section| section.split_once('\n'));
        let moved =
            |line: Line| Line { text: line.text.replace('\\', "/").replace("C:", &drive.to_string_lossy()), ..line };
        home.with_lines(sections.flat_map(|(_, settings)| Line::all_in(settings)).map(moved).collect())
    }

    fn with_lines(self, mut lines: Vec<Line>) -> Result<Self> {
        lines.sort();
        lines.dedup();
        ensure!(!lines.is_empty(), "no hook lines were found");
        Ok(Self { lines, ..self })
    }

    pub fn user_folder(&self) -> &Path {
        &self.user_folder
    }

    pub fn our_folder(&self) -> &Path {
        &self.our_folder
    }

    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    pub fn hook(&self) -> PathBuf {
        self.our_folder.join("bin").join("codogotchi-hook.exe")
    }

    /// What the hook has logged since the last call.
    pub fn take_log(&self) -> String {
        let path = self.our_folder.join("hook.log");
        let log = fs::read_to_string(&path).unwrap_or_default();
        let _ = fs::remove_file(path);
        log
    }

    pub fn confine<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let kept = KEPT_VARIABLES.into_iter().filter_map(|name| Some((name, env::var_os(name)?)));
        let folders = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP"];
        command.env_clear().envs(kept).envs(folders.map(|name| (name, &self.user_folder)));
        command.envs([
            ("CODOGOTCHI_LOG", "debug"),
            ("POWERSHELL_TELEMETRY_OPTOUT", "1"),
            ("POWERSHELL_UPDATECHECK", "Off"),
        ]);
        command.current_dir(&self.user_folder)
    }
}
