//! Runs the programs that control terminals, such as `tmux`, with a time limit.

use std::time::{Duration, Instant};

use codogotchi_process::ProgramCall;

/// For one jump, or one check of the focus.
pub const TIMEOUT: Duration = Duration::from_secs(10);
/// For a program that is not waited for, and may itself wait for the user.
const BACKGROUND_TIMEOUT: Duration = Duration::from_secs(120);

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
        let mut call = ProgramCall::new(program, arguments);
        call.command.envs(variables.iter().copied());
        let output = call.output_before(self.deadline);
        if output.is_none() {
            log::debug!("{program} could not be started, failed or took too long");
        }
        output
    }

    fn start(&self, program: &'static str, arguments: &[&str]) {
        if let Err(error) = ProgramCall::new(program, arguments).leave_running_for(BACKGROUND_TIMEOUT) {
            log::debug!("cannot start {program}: {error}");
        }
    }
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
