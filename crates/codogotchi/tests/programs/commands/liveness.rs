//! Sessions and their agents' processes.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};

use codogotchi_agents::quote::posix;
use codogotchi_engine::Engine;
use codogotchi_store::Home;
use codogotchi_testkit::{Sandbox, sandbox, wait_until};
use jiff::{SignedDuration, Timestamp};

use super::{Watch, activities, payload, signal};

/// A script that runs each line it is given. Its file's name decides whether it passes for an agent.
struct MockAgent(Child);

impl MockAgent {
    fn start(sandbox: &Sandbox, name: &str) -> Self {
        let script = sandbox.write(name, "while read -r line; do eval \"$line\"; echo; done\n");
        let mut command = sandbox.command("sh");
        command.arg(script).env("HOOK", sandbox.hook_program()).process_group(0);
        Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap())
    }

    fn run(&mut self, line: &str) {
        writeln!(self.0.stdin.as_mut().unwrap(), "{line}").unwrap();
        BufReader::new(self.0.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    }

    /// From a new shell each time, as agents do it.
    fn hook(&mut self, session: &str, event: &str) {
        let payload = posix(&payload(session, event, "pytest"));
        self.run(&format!(r#"echo {payload} | sh -c '"$HOOK" --agent claude_code || true'"#));
    }
}

impl Drop for MockAgent {
    fn drop(&mut self) {
        signal("KILL", format!("-{}", self.0.id()));
        let _ = self.0.wait();
    }
}

fn session_files(sandbox: &Sandbox) -> usize {
    fs::read_dir(sandbox.data().join("state.d")).unwrap().count()
}

#[test]
fn a_killed_agent_is_cleared_and_the_others_stay() {
    let sandbox = sandbox!();
    let watch = Watch::start(&sandbox);
    let [mut killed, mut other] = [(); 2].map(|()| MockAgent::start(&sandbox, "claude"));
    other.hook("other", "UserPromptSubmit");
    killed.hook("killed", "PreToolUse");
    watch.wait_for_activities("testing thinking");
    // Not reaped, as when its parent is busy.
    killed.0.kill().unwrap();
    watch.wait_for_activities("thinking");
    wait_until("its file to go", || session_files(&sandbox) == 1);
}

#[test]
fn with_no_window_the_next_agent_clears_a_killed_ones_file() {
    let sandbox = sandbox!();
    MockAgent::start(&sandbox, "claude").hook("killed", "PreToolUse");
    assert_eq!(activities(&sandbox.status()), "");
    let mut next = MockAgent::start(&sandbox, "claude");
    wait_until("its file to go", || {
        next.hook("next", "UserPromptSubmit");
        next.hook("next", "Stop");
        session_files(&sandbox) == 1
    });
}

#[test]
fn a_hook_that_another_program_ran_is_tied_to_no_process() {
    let sandbox = sandbox!();
    // `awk` is neither a shell nor an agent, so the search for one ends there, short of this one.
    let call = format!("{} --agent claude_code", posix(&sandbox.hook_program().to_string_lossy()));
    let mut wrapper = MockAgent::start(&sandbox, "claude");
    let input = sandbox.write("payload", payload("s", "PreToolUse", "pytest"));
    let line = posix(&format!("{call} < {}", posix(&input.to_string_lossy())));
    wrapper.run(&format!(r#"LINE={line} awk 'BEGIN {{ system(ENVIRON["LINE"]) }}'"#));
    drop(wrapper);
    assert_eq!(activities(&sandbox.status()), "testing");
}

#[test]
fn a_long_tool_goes_quiet_only_where_esc_would_go_unreported() {
    for (version, quiet) in [("2.1.334", true), ("2.1.335", false)] {
        let mut sandbox = sandbox!();
        let claude = sandbox.write_script("tools/claude", &format!("echo {version}"));
        sandbox.set_variable("PATH", format!("{}:/usr/bin:/bin", claude.parent().unwrap().display()));
        sandbox.ok(&["hooks", "install", "--platform", "claude_code"]);
        let mut agent = MockAgent::start(&sandbox, "claude");
        agent.hook("s", "UserPromptSubmit");
        agent.hook("s", "PreToolUse");

        let mut engine = Engine::open(Home::at(sandbox.data()));
        let later = Timestamp::now() + SignedDuration::from_mins(30);
        engine.update(later);
        assert_eq!(engine.snapshot(later).sessions.first().unwrap().view.quiet, quiet, "{version}");
    }
}

#[test]
fn a_command_that_begins_after_the_question_shows_that_it_was_approved() {
    let sandbox = sandbox!();
    let watch = Watch::start(&sandbox);
    let mut agent = MockAgent::start(&sandbox, "claude");
    agent.run("sleep 600 < /dev/null &");
    agent.hook("s", "PreToolUse");
    agent.hook("s", "PermissionRequest");
    // Neither the older command counts, nor a helper that the agent feeds through a pipe. The sleeps make
    // both old enough to count otherwise, and a slow machine only makes them older.
    agent.run("sleep 0.5; : | sleep 600 &");
    agent.run("sleep 1.2 <&0");
    assert_eq!(activities(&sandbox.status()), "waiting_for_input");
    agent.run("sleep 600 < /dev/null &");
    assert_eq!(watch.wait_for_activities("testing")["sessions"][0]["needs_you"], false);
}
