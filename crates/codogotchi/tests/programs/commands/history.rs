//! `history`, written by hooks with no window, by `watch`, and over a link.

use std::fs;

use codogotchi_engine::Engine;
use codogotchi_store::Home;
use codogotchi_testkit::{Sandbox, sandbox, wait_until};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::mock_agent::MockAgent;
use super::{CLAUDE, Watch, has_all};
use crate::support::manual::samples;

const MARKER: &str = "xyzzy-secret";

fn payload(session: &str, event: &str) -> String {
    let texts = json!({"prompt": MARKER, "error": MARKER, "session_title": MARKER, "last_assistant_message": MARKER});
    let mut payload = json!({"session_id": session, "cwd": "/work/shop", "hook_event_name": event,
        "tool_name": "Bash", "tool_input": {"command": MARKER}});
    payload.as_object_mut().unwrap().extend(texts.as_object().unwrap().clone());
    payload.to_string()
}

fn headless_run(sandbox: &Sandbox, session: &str, ending: &str) {
    for event in ["SessionStart", "UserPromptSubmit", ending, "SessionEnd"] {
        sandbox.hook(CLAUDE, payload(session, event));
    }
}

fn kill_in_mid_turn(sandbox: &Sandbox, session: &str) {
    let mut agent = MockAgent::start(sandbox, "claude");
    for event in ["UserPromptSubmit", "PreToolUse"] {
        agent.send(&payload(session, event));
    }
}

fn history(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.ok(&["history", "--json"])).unwrap()
}

/// Newest first, with `!` for one that is not seen.
fn outcomes(sandbox: &Sandbox) -> String {
    let word = |event: &Value| {
        let host = event["host"].as_str().map(|host| format!("@{host}")).unwrap_or_default();
        let [id, outcome] = ["id", "outcome"].map(|key| event[key].as_str().unwrap());
        format!("{id}{host}:{outcome}{}", if event["seen"] == true { "" } else { "!" })
    };
    history(sandbox)["events"].as_array().unwrap().iter().map(word).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_killed_agent_a_failed_run_and_a_finished_one_are_there_an_hour_later() {
    let sandbox = sandbox!();
    headless_run(&sandbox, "done", "Stop");
    headless_run(&sandbox, "broke", "StopFailure");
    kill_in_mid_turn(&sandbox, "killed");

    let (mut engine, later) =
        (Engine::open(Home::at(sandbox.data())), Timestamp::now() + SignedDuration::from_hours(1));
    engine.watch(|| {});
    engine.update(later);
    let state = engine.state(later);
    assert!(state.snapshot.sessions.is_empty());
    assert_eq!(state.overview().missed_summary().unwrap(), "1 failed, 1 vanished, 1 finished");
    assert_eq!(fs::read_dir(sandbox.data().join("state.d")).unwrap().count(), 0);
    assert_eq!(outcomes(&sandbox), "killed:vanished! broke:failed! done:finished!");
    assert!(sandbox.ok(&["status"]).contains("Missed:    1 failed, 1 vanished, 1 finished"));
    assert!(!fs::read_to_string(sandbox.data().join("history.jsonl")).unwrap().contains(MARKER));

    sandbox.ok(&["ack"]);
    assert_eq!(outcomes(&sandbox), "killed:vanished broke:failed done:finished");
}

#[test]
fn a_killed_agent_is_written_once_whoever_notices() {
    for notice in ["history", "a hook", "a resume", "watch"] {
        let sandbox = sandbox!();
        let watch = (notice == "watch").then(|| Watch::start(&sandbox));
        kill_in_mid_turn(&sandbox, "killed");
        let is_written = || fs::read_to_string(sandbox.data().join("history.jsonl")).unwrap().contains("vanished");
        match notice {
            "history" => drop(history(&sandbox)),
            "a hook" => wait_until("a hook to prune it", || {
                sandbox.hook(CLAUDE, payload(&Timestamp::now().as_nanosecond().to_string(), "SessionStart"));
                is_written()
            }),
            "a resume" => MockAgent::start(&sandbox, "claude").send(&payload("killed", "SessionStart")),
            _ => wait_until("watch to notice", is_written),
        }
        assert!(is_written(), "{notice}");
        // Whoever resumes a session has seen that it was gone.
        let expected = if notice == "a resume" { "killed:vanished" } else { "killed:vanished!" };
        assert_eq!([outcomes(&sandbox), outcomes(&sandbox)], [expected; 2], "{notice}");
        assert_eq!(watch.map(|watch| watch.warnings()).unwrap_or_default(), "");
    }
}

#[test]
fn a_failure_that_codex_tells_no_hook_is_read_from_its_transcript() {
    for (follows, expected) in [("true", "t:failed!"), ("false", "t:vanished!")] {
        let sandbox = sandbox!();
        sandbox.ok(&["config", "set", "follow_agent_files", follows]);
        let rollout = sandbox.home().join(".codex/sessions/2027/01/31/rollout-t.jsonl");
        let send = |event: &str| {
            let payload = json!({"session_id": "t", "transcript_path": rollout, "hook_event_name": event});
            sandbox.hook(&["--agent", "codex"], payload.to_string());
        };
        send("UserPromptSubmit");
        let failure = json!({"type": "task_complete", "error": {"message": MARKER}});
        sandbox.write(
            &rollout,
            format!("{}\n", json!({"timestamp": Timestamp::now(), "type": "event_msg", "payload": failure})),
        );
        send("SessionEnd");
        assert_eq!(outcomes(&sandbox), expected);
    }
}

#[test]
fn it_can_be_cleared_and_turned_off_and_leaves_out_background_sessions() {
    let sandbox = sandbox!();
    sandbox.hook(CLAUDE, payload("open", "PermissionRequest"));
    kill_in_mid_turn(&sandbox, "killed");
    sandbox.run(&["exec", "--", "false"]);
    assert_eq!(history(&sandbox)["events"].as_array().unwrap().len(), 3);
    sandbox.ok(&["history", "clear"]);
    assert_eq!(outcomes(&sandbox), "");
    let journal = || fs::read_to_string(sandbox.data().join("history.jsonl")).unwrap();
    let cleared = journal();
    assert!(!cleared.contains("shop"), "{cleared}");

    sandbox.ok(&["history", "off"]);
    headless_run(&sandbox, "unkept", "Stop");
    assert!(sandbox.ok(&["history"]).starts_with("The history is off."));
    sandbox.ok(&["history", "on"]);
    sandbox.ok(&["config", "set", "background_rules./work", "true"]);
    headless_run(&sandbox, "chore", "Stop");
    assert_eq!(journal(), cleared);
    sandbox.ok(&["config", "unset", "background_rules./work"]);
    headless_run(&sandbox, "kept", "Stop");
    sandbox.ok(&["history", "seen"]);
    assert_eq!(outcomes(&sandbox), "kept:finished");
    assert_eq!(sandbox.status()["sessions"][0]["needs_you"], true, "the open request still calls");
}

#[test]
fn the_days_totals_begin_at_local_midnight_and_presenting_hides_the_projects() {
    let mut sandbox = sandbox!();
    // A zone in which this hour began at noon.
    let noon = Timestamp::now().as_second() / 3600 * 3600;
    let hours_ahead = 12 - noon / 3600 % 24;
    sandbox.set_variable("TZ", format!("ZONE{}", -hours_ahead));
    let line = |(minutes_before, what): (i64, &str)| {
        let at = Timestamp::from_second(noon - minutes_before * 60).unwrap();
        format!("{}\n", json!({"at": at, "what": what, "agent": "codex", "id": "s", "folder": "/work/shop"}))
    };
    let lines = [(13 * 60, "working"), (11 * 60, "asked"), (10 * 60 + 50, "working"), (10 * 60 + 45, "finished")];
    sandbox.write(".codogotchi/history.jsonl", lines.map(line).concat());
    let today = json!([{"project": "shop", "working_seconds": 3900, "waiting_seconds": 600}]);
    assert!(has_all(&history(&sandbox)["today"], &today), "{}", history(&sandbox));
    let text = sandbox.ok(&["history"]);
    for words in [
        "While you were away\n  01:15  finished  shop  Codex  s\n",
        "Seen\n  01:00  asked     shop  Codex  s\n",
        "Today\n  shop  worked 1 h 5 min  waited for you 10 min\n",
    ] {
        assert!(text.contains(words), "{text}");
    }
    sandbox.ok(&["config", "set", "presenting", "true"]);
    assert!(!sandbox.ok(&["history"]).contains("shop"));
}

#[test]
fn what_a_linked_machine_did_while_the_link_was_down_arrives_once() {
    let (near, far) = (sandbox!(), sandbox!());
    let home = format!("HOME={}", far.home().display());
    near.ok(&["link", "add", "box", "--", "env", &home, env!("CARGO_BIN_EXE_codogotchi"), "link", "serve"]);
    headless_run(&far, "before", "Stop");
    let watch = Watch::start(&near);
    wait_until("the backlog", || outcomes(&near) == "before@box:finished!");
    kill_in_mid_turn(&far, "killed");
    wait_until("the vanishing", || outcomes(&near) == "killed@box:vanished! before@box:finished!");
    near.ok(&["history", "seen"]);
    drop(watch);

    headless_run(&far, "asleep", "StopFailure");
    let _watch = Watch::start(&near);
    wait_until("the rest", || outcomes(&near) == "asleep@box:failed! killed@box:vanished before@box:finished");
    wait_until("its session", || near.status()["sessions"][0]["id"] == "asleep");
    near.ok(&["ack", "asleep"]);
    assert!(!outcomes(&near).contains('!'));
}

#[test]
fn the_manuals_journal_gives_the_manuals_json() {
    let sandbox = sandbox!();
    sandbox.write(".codogotchi/history.jsonl", &samples("docs/history.md", "jsonl")[0]);
    let sample: Value = serde_json::from_str(&samples("docs/history.md", "json")[0]).unwrap();
    assert!(has_all(&history(&sandbox)["events"], &sample["events"]), "{}", history(&sandbox));
}
