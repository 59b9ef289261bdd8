//! Runs the programs that control terminals, such as `tmux`, with a time limit.

use std::env;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use codogotchi_process::Helper;

/// For one jump, or one check of the focus.
pub const TIMEOUT: Duration = Duration::from_secs(10);
/// For a program that is not waited for, and may itself wait for the user.
const BACKGROUND_TIMEOUT: Duration = Duration::from_secs(120);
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

pub trait Programs {
    /// What a program prints, if it succeeds in time.
    fn run_with(&self, variables: &[(&str, &str)], program: &'static str, arguments: &[&str]) -> Option<String>;

    fn run(&self, program: &'static str, arguments: &[&str]) -> Option<String> {
        self.run_with(&[], program, arguments)
    }

    /// Leaves a program to finish by itself, even after this process has ended.
    #[cfg_attr(not(any(target_os = "macos", test)), expect(dead_code))]
    fn start(&self, program: &'static str, arguments: &[&str]);
}

pub struct SystemPrograms {
    deadline: Instant,
}

impl SystemPrograms {
    /// All that is run shares this time.
    pub fn within(timeout: Duration) -> Self {
        Self { deadline: Instant::now() + timeout }
    }
}

impl Programs for SystemPrograms {
    fn run_with(&self, variables: &[(&str, &str)], program: &'static str, arguments: &[&str]) -> Option<String> {
        if Instant::now() > self.deadline {
            return None;
        }
        let mut command = Command::new(locate(program));
        command.args(arguments).envs(variables.iter().copied());
        let started = Helper::start(command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()));
        let mut helper = started.inspect_err(|error| log::debug!("cannot start {program}: {error}")).ok()?;
        let stdout = helper.child().stdout.take()?;
        let (sender, answer) = mpsc::channel();
        let read = move || {
            let mut bytes = Vec::new();
            sender.send(stdout.take(LONGEST_ANSWER).read_to_end(&mut bytes).map(|_| bytes))
        };
        thread::Builder::new().spawn(read).ok()?;
        let bytes = answer.recv_timeout(self.deadline.saturating_duration_since(Instant::now())).ok()?.ok()?;
        helper.wait_until(self.deadline)?.success().then(|| String::from_utf8_lossy(&bytes).into_owned())
    }

    fn start(&self, program: &'static str, arguments: &[&str]) {
        let mut command = Command::new(locate(program));
        match Helper::start(command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null())) {
            Ok(helper) => helper.leave_running_for(BACKGROUND_TIMEOUT),
            Err(error) => log::debug!("cannot start {program}: {error}"),
        }
    }
}

/// Not the `which` crate: on Windows it also finds batch files, whose arguments a shell would read.
fn locate(program: &str) -> PathBuf {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).chain(USUAL_FOLDERS.iter().map(PathBuf::from));
    let mut candidates = folders.filter(|folder| folder.is_absolute()).map(|folder| folder.join(program));
    candidates.find(|candidate| candidate.is_file()).unwrap_or_else(|| Path::new(program).to_owned())
}

/// Stands in for the programs: it answers each command line by the first of its patterns that the line contains.
#[cfg(test)]
#[derive(Default)]
pub struct ScriptedPrograms {
    pub answers: Vec<(&'static str, &'static str)>,
    pub calls: std::cell::RefCell<Vec<Vec<String>>>,
}

#[cfg(test)]
impl ScriptedPrograms {
    pub fn new(answers: &[(&'static str, &'static str)]) -> Self {
        Self { answers: answers.to_vec(), ..Self::default() }
    }

    pub fn lines(&self) -> Vec<String> {
        self.calls.borrow().iter().map(|words| words.join(" ")).collect()
    }
}

#[cfg(test)]
impl Programs for ScriptedPrograms {
    fn run_with(&self, variables: &[(&str, &str)], program: &'static str, arguments: &[&str]) -> Option<String> {
        let variables = variables.iter().map(|(name, value)| format!("{name}={value}"));
        let words: Vec<_> = variables.chain([program].iter().chain(arguments).map(|&word| word.to_owned())).collect();
        let line = words.join(" ");
        self.calls.borrow_mut().push(words);
        self.answers.iter().find(|(pattern, _)| line.contains(pattern)).map(|(_, answer)| (*answer).to_owned())
    }

    /// Recorded with a last word `&`.
    fn start(&self, program: &'static str, arguments: &[&str]) {
        self.run(program, &[arguments, &["&"]].concat());
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_a_program_that_succeeds_in_time_has_an_answer() {
        let programs = SystemPrograms::within(Duration::from_secs(60));
        assert_eq!(programs.run("echo", &["$HOME;", "`id`"]).as_deref(), Some("$HOME; `id`\n"));
        assert_eq!(programs.run("false", &[]), None);
        assert_eq!(programs.run("no-such-program", &[]), None);
        assert_eq!(SystemPrograms::within(Duration::from_millis(50)).run("sleep", &["1000"]), None);
    }
}
