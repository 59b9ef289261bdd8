//! The throw-away home that holds the test pattern, and the processes that run in it.

use std::env;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use codogotchi_store::Home;
use serde_json::json;
use tempfile::TempDir;

use super::environment;
use crate::pattern;

/// It is removed when this is dropped.
pub struct ThrowAwayHome {
    folder: TempDir,
    program: PathBuf,
}

impl ThrowAwayHome {
    pub fn create(program: &Path) -> io::Result<Self> {
        let home = Self { folder: TempDir::with_prefix("codogotchi-self-test-")?, program: program.to_owned() };
        let folder = home.pattern_folder();
        fs::create_dir_all(&folder)?;
        pattern::sheet().save(folder.join("sheet.png")).map_err(io::Error::other)?;
        let manifest = json!({"id": "test-pattern", "displayName": "Test pattern", "spritesheetPath": "sheet.png"});
        fs::write(folder.join("pet.json"), manifest.to_string())?;
        // It must keep to its place and its row, and keep drawing, whatever the desktop's settings.
        let settings = json!({"motion": "full", "gaze": false, "throws": false, "idle_slow_seconds": 0});
        fs::write(home.data().config_file(), settings.to_string())?;
        Ok(home)
    }

    pub fn data(&self) -> Home {
        Home::at(self.folder.path().join(".codogotchi"))
    }

    pub fn pattern_folder(&self) -> PathBuf {
        self.data().pets().join("test-pattern")
    }

    pub fn codogotchi(&self) -> Command {
        self.command(&self.program)
    }

    /// The program that agents call, or the same code in the main one if that came alone.
    pub fn hook(&self) -> Command {
        let beside = self.program.with_file_name(format!("codogotchi-hook{}", env::consts::EXE_SUFFIX));
        if beside.is_file() {
            return self.command(&beside);
        }
        let mut command = self.codogotchi();
        command.arg("hook");
        command
    }

    fn command(&self, program: &Path) -> Command {
        let variables = environment::for_child(env::vars_os(), env::home_dir().as_deref(), self.folder.path());
        let mut command = Command::new(program);
        command.env_clear().envs(variables).env("CODOGOTCHI_HOME", self.data().path());
        command
    }

    /// What it prints goes to a file of this name, which can never fill up and block it as a pipe can.
    pub fn start(&self, name: &str, command: &mut Command, input: &str) -> io::Result<ChildProcess<'_>> {
        let output = self.folder.path().join(name).with_extension("txt");
        let file = File::create(&output)?;
        let mut child = command.stdin(Stdio::piped()).stdout(file.try_clone()?).stderr(file).spawn()?;
        if let Some(mut pipe) = child.stdin.take() {
            // One that has already ended says why by itself.
            let _ = pipe.write_all(input.as_bytes());
        }
        Ok(ChildProcess { child, output, home: self })
    }

    /// These folders' paths often hold the user's name.
    pub fn without_paths(&self, text: &str) -> String {
        let folders = [(Some(self.folder.path().to_owned()), "(test folder)"), (env::home_dir(), "~")];
        folders.iter().fold(text.to_owned(), |text, (folder, word)| match folder {
            Some(folder) if folder.parent().is_some() => text.replace(&*folder.to_string_lossy(), word),
            _ => text,
        })
    }
}

/// It is killed when this is dropped.
pub struct ChildProcess<'a> {
    child: Child,
    output: PathBuf,
    home: &'a ThrowAwayHome,
}

impl ChildProcess<'_> {
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn output(&self) -> Vec<String> {
        let bytes = fs::read(&self.output).unwrap_or_default();
        let text = self.home.without_paths(&String::from_utf8_lossy(&bytes));
        text.lines().filter(|line| !line.trim().is_empty()).map(str::to_owned).collect()
    }

    /// Its exit status and its last line, once it has ended.
    pub fn ending(&mut self) -> Option<String> {
        let status = self.child.try_wait().ok()??;
        Some(self.output().pop().map_or_else(|| status.to_string(), |line| format!("{status}, after \"{line}\"")))
    }

    pub fn has_succeeded(&mut self) -> bool {
        self.child.try_wait().is_ok_and(|status| status.is_some_and(|status| status.success()))
    }
}

impl Drop for ChildProcess<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
