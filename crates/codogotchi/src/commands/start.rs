//! `start`: the window, in the background.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{self, PathBuf};
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, bail};
use codogotchi::advice;
use codogotchi_pets::Library;
use codogotchi_store::{Home, Instance, Request, Window};

use super::run::Run;

const FIRST_FRAME_TIMEOUT: Duration = Duration::from_secs(60);
const LOOK_EVERY: Duration = Duration::from_millis(10);
/// For the rest of what a pet that has ended wrote. A program that it started may hold the pipe open.
const LAST_OUTPUT_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Start {
    #[command(flatten)]
    window: Run,
    /// In place of CODOGOTCHI_HOME, which a login entry on Windows cannot set
    #[arg(long, hide = true)]
    home: Option<PathBuf>,
}

impl From<Run> for Start {
    fn from(window: Run) -> Self {
        Self { window, home: None }
    }
}

impl Start {
    pub fn run(self) -> Result<ExitCode> {
        let home = self.home.map_or_else(Home::locate, |path| Ok(Home::at(path)))?;
        if Instance::is_running(&home) {
            return self.window.pass_on(&home, Request::Show);
        }
        let mut command = Command::new(env::current_exe().context("this program's own path is not known")?);
        command.arg("run").args(arguments(self.window, &home)?).env("CODOGOTCHI_HOME", home.path());
        // The pet must not keep the caller's folder, or the disk that it is on, in use.
        command.current_dir(home.path().ancestors().last().unwrap_or(home.path()));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        let pet = codogotchi_process::detach(&mut command).spawn().context("the pet's process did not start")?;
        wait_until_up(pet, &home)
    }
}

fn arguments(Run { pet, scale, position }: Run, home: &Home) -> Result<Vec<OsString>> {
    let mut arguments = Vec::new();
    if let Some(pet) = pet {
        let library = Library::new(home.pets());
        library.open(&pet)?;
        let mut option = OsString::from("--pet=");
        option.push(if library.knows(&pet) { pet.into() } else { path::absolute(pet)? });
        arguments.push(option);
    }
    arguments.extend(scale.map(|scale| format!("--scale={scale}").into()));
    arguments.extend(position.map(|at| format!("--position={},{}", at.x, at.y).into()));
    Ok(arguments)
}

/// Passes on what the pet says until its first frame, after which it has only its log.
fn wait_until_up(mut pet: Child, home: &Home) -> Result<ExitCode> {
    let lines_written = error_lines(&mut pet);
    let began = Instant::now();
    let pass_on = |line: String| drop(writeln!(io::stderr(), "{line}"));
    loop {
        let is_up = Window::is_on_screen(home);
        lines_written.try_iter().for_each(pass_on);
        if is_up {
            writeln!(io::stdout(), "The pet is running. To close it: {}", advice::command("stop"))?;
            return Ok(ExitCode::SUCCESS);
        }
        // It also ends, with success, if another launch was first; then we wait for that one.
        if let Some(status) = pet.try_wait()?.filter(|status| !status.success() || !Instance::is_running(home)) {
            std::iter::from_fn(|| lines_written.recv_timeout(LAST_OUTPUT_TIMEOUT).ok()).for_each(pass_on);
            bail!("the pet did not come up ({status}). To find out more: {}", advice::command("doctor"));
        }
        if began.elapsed() > FIRST_FRAME_TIMEOUT {
            let (seconds, doctor) = (FIRST_FRAME_TIMEOUT.as_secs(), advice::command("doctor"));
            bail!("the pet (process {}) has drawn nothing in {seconds} seconds. To find out why: {doctor}", pet.id());
        }
        thread::sleep(LOOK_EVERY);
    }
}

fn error_lines(pet: &mut Child) -> Receiver<String> {
    let (sender, lines_written) = mpsc::channel();
    if let Some(pipe) = pet.stderr.take() {
        let mut lines = BufReader::new(pipe).split(b'\n').map_while(io::Result::ok);
        thread::spawn(move || lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned())));
    }
    lines_written
}
