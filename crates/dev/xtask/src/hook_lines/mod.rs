//! `cargo xtask hook-lines`: runs the lines that agents are given on Windows through that system's shells.

mod home;
mod line;
mod shell;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{self, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, ensure};

use self::home::Home;
use self::line::Line;
use self::shell::ShellProgram;
use crate::process::{cargo, run, target_folder};

const PAYLOAD: &str = r#"{"session_id": "s", "cwd": "café"}"#;
/// What the hook logs when its input did not arrive.
const NO_PAYLOAD: &str = "no whole JSON object";

#[derive(clap::Args)]
pub struct Options {
    /// Try the two programs in this folder, instead of building them
    #[arg(long, value_name = "DIR")]
    bin_dir: Option<PathBuf>,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let shells = ShellProgram::all()?;
        let programs = match self.bin_dir {
            Some(folder) => path::absolute(folder)?,
            None => run(cargo().args(["build", "--locked", "--bins"])).and_then(|()| target_folder())?.join("debug"),
        };
        let root = tempfile::tempdir()?;
        let mut failures = 0;
        for home in Home::both(root.path(), &programs)? {
            println!("\nIn {}", home.user_folder().display());
            check_that_the_log_tells(&home)?;
            for shell in &shells {
                failures += try_shell(&home, shell)?;
            }
        }
        ensure!(failures == 0, "{failures} lines failed in a shell that their agent uses");
        Ok(())
    }
}

/// Otherwise a change to the log's words would let every line pass.
fn check_that_the_log_tells(home: &Home) -> Result<()> {
    home.confine(&mut Command::new(home.hook()))
        .env("CODOGOTCHI_HOME", home.our_folder())
        .stdin(Stdio::null())
        .output()?;
    ensure!(home.take_log().contains(NO_PAYLOAD), "a hook with no input no longer logs `{NO_PAYLOAD}`");
    Ok(())
}

/// Prints how each agent's lines fared, and returns how many failed that had to work.
fn try_shell(home: &Home, shell: &ShellProgram) -> Result<usize> {
    let mut by_agent = BTreeMap::<&str, Vec<&Line>>::new();
    for line in home.lines().iter().filter(|line| shell.can_try(line)) {
        by_agent.entry(&line.agent).or_default().push(line);
    }
    let mut failures = 0;
    for (agent, lines) in by_agent {
        let is_required = lines[0].must_work_in(shell.kind);
        let mut faults = Vec::new();
        for line in &lines {
            faults.extend(fault_of(home, shell, line)?.map(|fault| format!("{}\n      {fault}", line.text)));
        }
        let passed = lines.len() - faults.len();
        if lines[0].is_guarded() && is_required {
            faults.extend(fault_without_hook(home, shell, lines[0])?);
        }
        let note = if is_required { "" } else { " (not a shell that these lines are for)" };
        println!("  {:<16}{agent:<13}{passed} of {} lines work{note}", shell.name(), lines.len());
        if is_required {
            failures += faults.len();
            faults.iter().for_each(|fault| println!("    FAILED {fault}"));
        }
    }
    Ok(failures)
}

/// A line must succeed, hand the hook its arguments and input, and print only what the agent expects.
fn fault_of(home: &Home, shell: &ShellProgram, line: &Line) -> Result<Option<String>> {
    let reply = if line.shows_reply() { reply_to(home, line)? } else { String::new() };
    home.take_log();
    let output = with_payload(home.confine(&mut shell.command(line)))?;
    let log = home.take_log();
    // The log spells an event as the spec does, which may be in another case.
    let called = line.arguments().to_lowercase();
    let is_heard = log.to_lowercase().lines().any(|entry| entry.ends_with(&called)) && !log.contains(NO_PAYLOAD);
    let is_right = is_heard && output.status.success() && text(&output.stdout) == reply && output.stderr.is_empty();
    Ok((!is_right).then(|| format!("{output:?}; the hook logged {log:?}")))
}

/// A guarded line must do no harm once the product is gone.
fn fault_without_hook(home: &Home, shell: &ShellProgram, line: &Line) -> Result<Option<String>> {
    let aside = home.hook().with_extension("gone");
    fs::rename(home.hook(), &aside)?;
    let output = with_payload(home.confine(&mut shell.command(line)))?;
    fs::rename(&aside, home.hook())?;
    let is_harmless = output.status.success() && output.stdout.is_empty();
    Ok((!is_harmless).then(|| format!("{}\n      with the hook gone: {output:?}", line.text)))
}

fn reply_to(home: &Home, line: &Line) -> Result<String> {
    let mut hook = Command::new(home.hook());
    Ok(text(&with_payload(home.confine(hook.args(line.arguments().split(' '))))?.stdout))
}

fn with_payload(command: &mut Command) -> Result<Output> {
    let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = started.with_context(|| format!("cannot start {}", command.get_program().display()))?;
    // A line that fails may end without reading.
    let _ = child.stdin.take().map(|mut input| input.write_all(PAYLOAD.as_bytes()));
    Ok(child.wait_with_output()?)
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim().to_owned()
}
