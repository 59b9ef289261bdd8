//! Links to far sides that are other homes on this machine, or scripts.

use std::fs;
use std::process::Stdio;

use codogotchi_testkit::{Running, Sandbox, wait_until};
use serde_json::{Value, json};

use super::fixtures::*;

const GREETING: &str = r#"{"codogotchi_link":1,"heartbeat":60}"#;

/// Each start of the command leaves a line in the far side's file `starts`.
fn link(near: &Sandbox, name: &str, far: &Sandbox) -> String {
    let script = format!("echo >> \"$0/starts\"; HOME=$0 exec '{PROGRAM}' link serve");
    near.ok(&["link", "add", name, "--", "sh", "-c", &script, far.home().to_str().unwrap()])
}

fn state(now: &str, sessions: Value) -> String {
    format!("{}\n", json!({"type": "state", "now": now, "sessions": sessions}))
}

fn waiting(id: &str, since: &str) -> Value {
    json!({"agent": "codex", "id": id, "activity": "waiting_for_input", "urgency": "waiting", "needs_you": true,
        "quiet": false, "alert": since, "updated_at": since, "subagents": 0})
}

#[track_caller]
fn wait_until_lost(near: &Sandbox, name: &str, reason: &str) {
    let matches = |link: &Value| link["name"] == name && link["reason"].as_str().is_some_and(|it| it.contains(reason));
    wait_until(reason, || near.status()["links"].as_array().unwrap().iter().any(matches));
}

#[test]
fn sessions_gates_and_deaths_cross_and_attention_stays_here() {
    let (near, far) = (machine(), machine());
    send_event(&near, "s", "local", WAITS);
    let [shell, arguments @ ..] = mock_agent(&far, "s", WAITS);
    let far_agent = Running(far.command(shell).args(arguments).stdin(Stdio::piped()).spawn().unwrap());
    wait_for_sessions(&far, "s:waiting_for_input!");
    assert!(link(&near, "server", &far).starts_with("Linked server, which has 1 session.\n"));
    assert!(near.ok(&["status"]).contains("Link:      server: not running"));

    let _watch = start_watch(&near, "plain");
    wait_for_sessions(&near, "s:waiting_for_input! s@server:waiting_for_input!");
    assert_eq!(near.run(&["jump", "s@server"]).stderr, "codogotchi: It runs on server, in /work/shop\n");
    near.ok(&["ack", "s@server"]);
    assert_eq!(sessions(&near), "s:waiting_for_input! s@server:waiting_for_input");
    assert_eq!(sessions(&far), "s:waiting_for_input!");

    far.ok(&["gate", "open_pr", "--ttl", "600", "--ticket", "SHOP-7"]);
    wait_until("the gate", || near.status()["ticket"] == "SHOP-7");
    far.ok(&["gate", "clear"]);
    wait_until("the gate to go", || near.status()["gate"].is_null());
    drop(far_agent);
    wait_for_sessions(&near, "s:waiting_for_input!");

    send_event(&far, "t", "blog", FAILED);
    wait_for_sessions(&near, "s:waiting_for_input! t@server:errored!");
    near.ok(&["dismiss", "blog@server"]);
    assert_eq!(sessions(&near), "s:waiting_for_input!");
    send_event(&far, "t", "blog", PROMPTED);
    wait_for_sessions(&near, "s:waiting_for_input! t@server:thinking");

    near.ok(&["link", "remove", "server"]);
    wait_for_line(&near, "local waits");
    wait_until("the mirror to go", || fs::read_dir(near.data().join("links")).unwrap().next().is_none());
}

#[test]
fn a_far_side_that_sends_only_heartbeats_is_given_up() {
    let near = machine();
    let script = r#"echo '{"codogotchi_link":1,"heartbeat":1}'; while echo '{"type":"beat"}'; do sleep 0.2; done"#;
    let refused = near.run(&["link", "add", "box", "--", "sh", "-c", script]);
    assert!(refused.code == Some(1) && refused.stderr.contains("never sends its sessions"), "{refused:?}");
    near.ok(&["link", "add", "box", "--no-check", "--", "sh", "-c", script]);
    let _watch = start_watch(&near, "plain");
    wait_until_lost(&near, "box", "never sends its sessions");
}

#[test]
fn one_process_runs_a_link_and_another_takes_over() {
    let (near, far) = (machine(), machine());
    send_event(&far, "s", "shop", WAITS);
    link(&near, "server", &far);
    let starts = || fs::read(far.home().join("starts")).unwrap().len();
    let first = start_watch(&near, "plain");
    wait_for_line(&near, "shop@server waits");
    near.ok(&["ack"]);
    let second = start_watch(&near, "tmux");
    send_event(&far, "t", "blog", PROMPTED);
    let printed = || fs::read_to_string(near.home().join("watched")).unwrap();
    wait_until("both to print it", || ["· 1 working", "]1 working"].iter().all(|words| printed().contains(words)));
    assert_eq!(starts(), 2, "one to try it, and one to run it");

    drop(first);
    wait_until("the takeover", || starts() == 3);
    send_event(&far, "t", "blog", FAILED);
    wait_for_sessions(&near, "s@server:waiting_for_input t@server:errored!");
    drop(second);
    wait_for_sessions(&near, "");
}

#[test]
fn a_link_follows_a_home_folder_that_is_replaced_by_a_copy() {
    let (near, far) = (machine(), machine());
    link(&near, "server", &far);
    let _watch = start_watch(&near, "plain");
    send_event(&far, "s", "shop", PROMPTED);
    wait_for_sessions(&near, "s@server:thinking");
    output(near.command("sh").args(["-ec", "cp -a .codogotchi copy; mv .codogotchi old; mv copy .codogotchi"]));
    send_event(&far, "s", "shop", WAITS);
    wait_for_line(&near, "shop@server waits");
}

#[test]
fn machines_that_link_to_each_other_echo_nothing() {
    let (near, far) = (machine(), machine());
    link(&near, "far", &far);
    link(&far, "near", &near);
    let _watches = [start_watch(&near, "plain"), start_watch(&far, "plain")];
    near.ok(&["gate", "open_pr", "--ttl", "600"]);
    send_event(&near, "a", "shop", PROMPTED);
    wait_for_sessions(&far, "a@near:thinking");
    near.ok(&["gate", "clear"]);
    send_event(&far, "b", "blog", PROMPTED);
    wait_for_sessions(&near, "a:thinking b@far:thinking");
    wait_until("the gate to go", || near.status()["gate"].is_null() && far.status()["gate"].is_null());
}

#[test]
fn presenting_names_no_project_host_or_ticket() {
    let (near, far) = (machine(), machine());
    send_event(&far, "s", "secret", WAITS);
    far.ok(&["gate", "open_pr", "--ttl", "600", "--ticket", "secret"]);
    link(&near, "secret", &far);
    near.ok(&["link", "add", "secret-2", "--no-check", "--", "secret"]);
    near.ok(&["config", "set", "presenting", "true"]);
    let _watch = start_watch(&near, "plain");
    wait_for_line(&near, "claude_code waits · link lost");
    let line = output(near.command("sh").args(["-c", "codogotchi watch | head -1"]));
    let bars = ["tmux", "waybar"].map(|bar| near.ok(&["status", "--format", bar])).concat();
    let all = [line, bars, near.ok(&["status"]), near.run(&["jump"]).stderr].concat();
    assert!(!all.contains("secret") && all.contains("open_pr") && all.contains("on another machine"), "{all}");
}

#[test]
fn a_clock_that_is_years_out_does_no_harm() {
    let near = machine();
    for (name, year) in [("early", 1999), ("late", 2999)] {
        let sessions = json!([waiting("s", &format!("{year}-01-01T00:00:00Z"))]);
        link_to_recording(&near, name, &format!("{GREETING}\n{}", state(&format!("{year}-01-01T00:05:00Z"), sessions)));
    }
    let _watch = start_watch(&near, "plain");
    wait_for_sessions(&near, "s@early:waiting_for_input! s@late:waiting_for_input!");
    assert_eq!(near.ok(&["status"]).matches("needs you, 5 min").count(), 2);
}

#[test]
fn a_far_side_that_falls_silent_is_lost() {
    let (near, now) = (machine(), "2027-01-01T00:00:00Z");
    let greeting = GREETING.replace("60", "1");
    link_to_recording(&near, "mute", &format!("{greeting}\n{}", state(now, json!([waiting("s", now)]))));
    let _watch = start_watch(&near, "plain");
    wait_for_line(&near, "mute: link lost");
    wait_until_lost(&near, "mute", "said nothing for 3 s");
    wait_for_sessions(&near, "s@mute:idle?");
}

#[test]
fn a_hostile_far_side_writes_only_its_mirror_and_health_and_runs_nothing() {
    let (near, now) = (machine(), "2027-01-01T00:00:00Z");
    for program in ["tmux", "kitty", "wezterm"] {
        install(&near, program, "touch \"$HOME/ran\"");
    }
    let sessions = ["../../escaped", "$(touch ran)", "\u{1b}]0;title\u{7}"].map(|text| {
        let mut session = waiting(text, now);
        for key in ["agent", "project_folder", "host"] {
            session[key] = text.into();
        }
        session["process"] = json!({"pid": 1, "started": 0});
        session["terminal"] = json!({"tmux_socket": near.home().join("socket"), "tmux_pane": "%1"});
        session
    });
    let instruction = json!({"type": "run", "command": ["touch", "ran"]});
    link_to_recording(&near, "sly", &format!("{GREETING}\n{instruction}\n{}", state(now, json!(sessions))));
    let many: Value = (0..300).map(|id| waiting(&id.to_string(), now)).collect();
    let broken = [
        ("endless", format!("{GREETING}\n{}", "x".repeat(2 << 20)), "more than 1 MiB"),
        ("many", format!("{GREETING}\n{}", state(now, many)), "more than 256 sessions"),
        ("garbled", format!("{GREETING}\n\u{1b}[2J\n"), "cannot be read"),
        ("newer", format!("{}\n", GREETING.replace(":1,", ":2,")), "speaks version 2"),
        ("chatty", "y\n".repeat(100_000), "something other than"),
    ];
    for (name, stream, _) in &broken {
        link_to_recording(&near, name, stream);
    }
    let before = files_under(near.home());

    let _watch = start_watch(&near, "plain");
    for (name, _, reason) in &broken {
        wait_until_lost(&near, name, reason);
    }
    wait_until("its sessions", || near.status()["sessions"].as_array().unwrap().len() == 3);
    let mut printed = near.ok(&["status"]) + &near.ok(&["link", "list"]);
    for _ in sessions {
        let said = near.run(&["jump"]).stderr;
        assert!(said.contains("It runs on sly"), "{said}");
        printed += &said;
    }
    assert!(!printed.contains(['\u{1b}', '\u{7}']), "{printed:?}");
    let allowed = [
        "watched",
        ".codogotchi/links/from-",
        ".codogotchi/locks/",
        ".codogotchi/jumped.json",
        ".codogotchi/rpg-state.json",
        // Any `watch` writes it.
        ".codogotchi/tokens.json",
    ];
    for path in files_under(near.home()).iter().filter(|path| !before.contains(path)) {
        let name = path.strip_prefix(near.home()).unwrap().to_str().unwrap();
        assert!(allowed.iter().any(|start| name.starts_with(start)), "{name}");
    }
}

#[test]
fn a_link_that_does_not_work_is_explained_and_not_saved() {
    let near = machine();
    let cases: [(&[&str], &str); 3] = [
        (&["no-such-program"], "cannot start no-such-program"),
        (&["sh", "-c", "echo noise >&2; echo 'Permission denied.' >&2; exit 255"], "linked: Permission denied\n"),
        (&["sh", "-c", "exit 127"], "install codogotchi there"),
    ];
    for (command, reason) in cases {
        let outcome = near.run(&[&["link", "add", "server", "--"], command].concat());
        assert!(outcome.code == Some(1) && outcome.stderr.contains(reason), "{outcome:?}");
    }
    assert_eq!(near.run(&["link", "add", "../up", "--", "true"]).code, Some(2));
    assert_eq!(near.run(&["link", "remove", "server"]).code, Some(1));
    assert!(near.ok(&["link"]).starts_with("There are no links."));

    let mistaken = r#"{"server": {"command": "ssh server"}}"#;
    let file = near.write(".codogotchi/links.json", mistaken);
    let complaint = near.run(&["link", "add", "other", "--no-check", "--", "true"]).stderr;
    assert!(complaint.contains(r#"links.json: server must be like {"command": ["ssh", "HOST"]}"#), "{complaint}");
    let saved: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    assert_eq!(saved, json!({"server": {"command": "ssh server"}, "other": {"command": ["true"]}}));
}
