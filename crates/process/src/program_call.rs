//! Asks another program something, such as `tmux`, with a time limit and with no shell between.

use std::env;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use crate::Helper;

const LONGEST_ANSWER: u64 = 4 << 20;
/// A program that the desktop starts often lacks these on its `PATH`.
const USUAL_FOLDERS: [&str; 6] = [
    "/usr/local/bin",
    "/opt/homebrew/bin",
    "/opt/local/bin",
    "/home/linuxbrew/.linuxbrew/bin",
    "/Applications/kitty.app/Contents/MacOS",
    "/Applications/WezTerm.app/Contents/MacOS",
];
const USUAL_FOLDERS_AT_HOME: [&str; 2] = [".local/bin", ".cargo/bin"];

pub struct ProgramCall {
    pub command: Command,
    /// A few bytes for its standard input, which then ends.
    pub input: Option<String>,
}

impl ProgramCall {
    /// `program` is looked for on the `PATH`, and then in the usual folders.
    pub fn new(program: &'static str, arguments: &[&str]) -> Self {
        let mut command = Command::new(locate(program));
        command.args(arguments);
        Self { command, input: None }
    }

    /// What it prints, if it succeeds in time.
    pub fn output_before(mut self, deadline: Instant) -> Option<String> {
        if Instant::now() > deadline {
            return None;
        }
        let stdin = if self.input.is_some() { Stdio::piped() } else { Stdio::null() };
        let mut helper = Helper::start(self.command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::null())).ok()?;
        if let (Some(mut stdin), Some(input)) = (helper.child().stdin.take(), self.input) {
            let _ = stdin.write_all(input.as_bytes());
        }
        let stdout = helper.child().stdout.take()?;
        let (sender, answer) = mpsc::channel();
        let read = move || {
            let mut bytes = Vec::new();
            sender.send(stdout.take(LONGEST_ANSWER).read_to_end(&mut bytes).map(|_| bytes))
        };
        thread::Builder::new().spawn(read).ok()?;
        let bytes = answer.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()?.ok()?;
        helper.wait_until(deadline)?.success().then(|| String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Returns at once, as [`Helper::leave_running_for`] does.
    pub fn leave_running_for(mut self, timeout: Duration) -> std::io::Result<()> {
        let command = self.command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        Helper::start(command).map(|helper| helper.leave_running_for(timeout))
    }
}

/// Not the `which` crate: on Windows it also finds batch files, whose arguments a shell would read.
fn locate(program: &str) -> PathBuf {
    let path = env::var_os("PATH").unwrap_or_default();
    let at_home = env::home_dir().into_iter().flat_map(|home| USUAL_FOLDERS_AT_HOME.map(|folder| home.join(folder)));
    let folders = env::split_paths(&path).chain(USUAL_FOLDERS.iter().map(PathBuf::from)).chain(at_home);
    let mut candidates = folders.filter(|folder| folder.is_absolute()).map(|folder| folder.join(program));
    candidates.find(|candidate| candidate.is_file()).unwrap_or_else(|| Path::new(program).to_owned())
}
