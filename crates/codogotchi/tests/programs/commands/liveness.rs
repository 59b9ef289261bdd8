//! Sessions and their agents' processes.

use std::fs;

use codogotchi_agents::quote::posix;
use codogotchi_engine::Engine;
use codogotchi_store::Home;
use codogotchi_testkit::{Sandbox, sandbox, wait_until};
use jiff::{SignedDuration, Timestamp};

use super::mock_agent::MockAgent;
use super::{Watch, activities, payload};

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

#[test]
fn a_siblings_command_does_not_show_that() {
    let sandbox = sandbox!();
    let mut agent = MockAgent::start(&sandbox, "claude");
    let from = |subagent: &str, event, command| {
        payload("s", event, command).replacen('{', &format!(r#"{{"agent_id": "{subagent}", "#), 1)
    };
    agent.send(&from("a", "PreToolUse", "git push"));
    agent.send(&from("a", "PermissionRequest", "git push"));
    agent.run("sleep 0.5 <&0");
    agent.send(&from("b", "PreToolUse", "cargo test"));
    agent.run("sleep 600 < /dev/null & sleep 1.2 <&0");
    assert_eq!(activities(&sandbox.status()), "waiting_for_input");
}
