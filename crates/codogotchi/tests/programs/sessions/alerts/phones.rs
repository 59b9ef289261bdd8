//! `alert_command`, and ntfy against a server of the test's own on loopback.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use codogotchi_testkit::sway::Sway;
use codogotchi_testkit::{Desk, Running, Sandbox, TIMEOUT, wait_for, wait_until};
use serde_json::{Value, json};

use super::configure;
use crate::sessions::fixtures::*;
use crate::sessions::named_agents::{claude, start, wait_for_labels};
use crate::sessions::terminals::foot;

struct Request {
    line: String,
    /// By their names in lower case.
    headers: BTreeMap<String, String>,
    body: String,
}

struct Server {
    address: String,
    requests: Receiver<Request>,
}

impl Server {
    /// Gives every request this status and any headers after it. With `None` it never answers.
    fn start(answer: Option<String>) -> Self {
        let (listener, (sender, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
        let address = format!("http://{}", listener.local_addr().unwrap());
        thread::spawn(move || {
            let mut unanswered = Vec::new();
            for mut socket in listener.incoming().flatten() {
                let _ = sender.send(read_request(&mut BufReader::new(&mut socket)));
                match &answer {
                    Some(answer) => _ = write!(socket, "HTTP/1.1 {answer}\r\nContent-Length: 0\r\n\r\n"),
                    None => unanswered.push(socket),
                }
            }
        });
        Self { address, requests }
    }

    fn answering(answer: &str) -> Self {
        Self::start(Some(answer.to_owned()))
    }

    fn next(&self) -> Request {
        self.requests.recv_timeout(TIMEOUT).expect("a request")
    }

    fn choose_for(&self, sandbox: &Sandbox) {
        configure(sandbox, &[("ntfy.server", &self.address), ("ntfy.topic", "secret-topic")]);
    }
}

fn read_request(reader: &mut impl BufRead) -> Request {
    let head: Vec<_> = reader.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let headers = head[1..].iter().filter_map(|line| line.split_once(": "));
    let headers: BTreeMap<_, _> = headers.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
    let mut body = String::new();
    reader.take(headers["content-length"].parse().unwrap()).read_to_string(&mut body).unwrap();
    Request { line: head[0].clone(), headers, body }
}

/// Alerts go at once to a command that keeps them in `paged`.
fn with_pager(sandbox: &Sandbox) {
    install(sandbox, "pager", r#"printf '%s\n' "$@" > arguments; cat >> paged"#);
    configure(sandbox, &[("alert_command", r#"["~/bin/pager", "$HOME; two words"]"#), ("alert_after_seconds", "0")]);
}

/// All that the command has been given, once the last is for this project.
#[track_caller]
fn paged_until(sandbox: &Sandbox, project: &str) -> Vec<Value> {
    wait_for(&format!("an alert for {project}"), || {
        let text = fs::read_to_string(sandbox.home().join("paged")).ok()?;
        let alerts = text.lines().map(|line| serde_json::from_str(line).ok()).collect::<Option<Vec<Value>>>()?;
        (alerts.last()?["project"] == project).then_some(alerts)
    })
}

#[track_caller]
fn projects_paged_until(sandbox: &Sandbox, project: &str) -> Vec<String> {
    paged_until(sandbox, project).iter().map(|alert| alert["project"].as_str().unwrap().to_owned()).collect()
}

/// What it prints goes to the sandbox's output.
fn watch(sandbox: &Sandbox) -> Running {
    sandbox.start(sandbox.codogotchi().args(["watch", "--format", "plain"]))
}

#[test]
fn watch_gives_the_command_one_object_with_no_prompt_or_command() {
    let (sandbox, server) = (machine(), Server::answering("200 OK"));
    with_pager(&sandbox);
    server.choose_for(&sandbox);
    let event = |name: &str| {
        json!({"session_id": "a", "cwd": "/work/shop", "hook_event_name": name,
            "prompt": "private prompt", "tool_name": "Bash", "tool_input": {"command": "private command"}})
    };
    for name in [PROMPTED, WAITS] {
        sandbox.hook(&["--agent", "claude_code"], event(name).to_string());
    }
    let _watch = watch(&sandbox);

    let mut alert = paged_until(&sandbox, "shop").remove(0);
    let [at, left, message] = ["at", "left_seconds", "message"].map(|key| alert[key].take());
    assert!(at.as_str().unwrap().parse::<jiff::Timestamp>().is_ok() && left.is_u64());
    assert!(message.as_str().unwrap().starts_with("Claude Code has waited "));
    let expected = json!({"outcome": "asked", "activity": "waiting_for_input", "question": "approval",
        "agent": "claude_code", "id": "a", "project": "shop", "host": null, "at": null, "left_seconds": null,
        "summary": "shop needs you", "message": null, "count": 1, "others": [], "trial": false});
    assert_eq!(alert, expected);
    assert_eq!(fs::read_to_string(sandbox.home().join("arguments")).unwrap(), "$HOME; two words\n");

    let Request { line, headers, body } = server.next();
    assert_eq!(line, "POST /secret-topic HTTP/1.1");
    assert_eq!([&headers["title"], &headers["priority"]], ["shop needs you", "high"]);
    assert!(body.ends_with(" for an approval.") && !headers.contains_key("authorization"));
    let record = fs::read_to_string(sandbox.data().join("notified.json")).unwrap();
    assert!(!format!("{headers:?}{body}{record}").contains("private"));
}

#[test]
fn no_title_is_sent_on_or_stored_whoever_gave_it() {
    let (sandbox, server) = (machine(), Server::answering("200 OK"));
    with_pager(&sandbox);
    server.choose_for(&sandbox);
    sandbox.ok(&["dnd", "on"]);
    let _watch = watch(&sandbox);
    let mut agents = Vec::new();
    for (id, source) in [("1", "auto"), ("2", "user")] {
        let title = format!("private {source}");
        agents.push(start(&sandbox, &claude(&sandbox, id, Path::new("/work/shop"), [&title, source])));
    }
    wait_for_labels(&["1: private auto", "2: private user"], || sandbox.status());
    sandbox.wait_for_output("waits (+1)");
    sandbox.ok(&["dnd", "off"]);
    let (paged, Request { headers, body, .. }) = (paged_until(&sandbox, "shop"), server.next());
    assert_eq!(headers["title"], "shop and 1 more need you");
    let record = fs::read_to_string(sandbox.data().join("notified.json")).unwrap();
    assert!(!format!("{paged:?}{headers:?}{body}{record}").contains("private"));
}

#[test]
#[ignore = "needs sway and foot: cargo xtask test"]
fn on_wayland_a_failure_that_the_user_is_at_is_never_sent() {
    let sway = Sway::new(machine(), &[1.0]);
    with_pager(&sway);
    configure(&sway, &[("alert_after_seconds", "3")]);
    let _foot = foot(&sway, "a", FAILED);
    let _watch = watch(&sway);
    wait_until("its steps to be passed over", || {
        sway.move_pointer((1000, 300));
        sway.data().join("notified.json").exists()
    });
    send_event(&sway, "b", "blog", FAILED);
    assert_eq!(projects_paged_until(&sway, "blog"), ["blog"]);
}

#[test]
fn a_burst_is_one_call_and_presenting_leaves_the_names_out() {
    let sandbox = machine();
    with_pager(&sandbox);
    // They are due together, however slowly they come.
    sandbox.ok(&["dnd", "on"]);
    let _watch = watch(&sandbox);
    for (id, event) in [("done", FINISHED), ("broke", FAILED), ("shop", WAITS)] {
        send_event(&sandbox, id, id, event);
    }
    sandbox.wait_for_output("shop waits (+2)");
    sandbox.ok(&["dnd", "off"]);
    let [burst] = &paged_until(&sandbox, "shop")[..] else { panic!("more than one call") };
    assert_eq!((&burst["count"], &burst["summary"]), (&json!(3), &json!("shop and 2 more need you")));
    assert_eq!([&burst["others"][0]["outcome"], &burst["others"][1]["outcome"]], ["failed", "finished"]);

    configure(&sandbox, &[("presenting", "true")]);
    send_event(&sandbox, "last", "private", FAILED);
    let paged = || fs::read_to_string(sandbox.home().join("paged")).unwrap();
    wait_until("another call", || paged().contains("Claude Code failed"));
    assert!(!paged().contains("private"));
}

#[test]
fn neither_several_watches_nor_a_restart_send_an_alert_twice() {
    let sandbox = machine();
    with_pager(&sandbox);
    let watches = [(); 3].map(|()| watch(&sandbox));
    for project in ["one", "two"] {
        send_event(&sandbox, project, project, WAITS);
        paged_until(&sandbox, project);
    }
    drop(watches);
    let _watch = watch(&sandbox);
    send_event(&sandbox, "three", "three", FAILED);
    assert_eq!(projects_paged_until(&sandbox, "three"), ["one", "two", "three"]);
    assert!(paged_until(&sandbox, "three").iter().all(|alert| alert["count"] == 1));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_window_sends_in_place_of_a_watch_which_takes_over_when_it_quits() {
    let desk = Desk::new(machine());
    install(&desk, "pager", "echo $PPID >> senders; cat >> paged");
    configure(&desk, &[("alert_command", r#"["pager"]"#), ("alert_after_seconds", "0")]);
    let pet = desk.launch(&[]);
    wait_until("the pet", || desk.status()["running"] == true);
    let watch = watch(&desk);
    for project in ["one", "two"] {
        send_event(&desk, project, project, WAITS);
        paged_until(&desk, project);
    }
    desk.ok(&["stop"]);
    send_event(&desk, "three", "three", FAILED);
    assert_eq!(projects_paged_until(&desk, "three"), ["one", "two", "three"]);
    let senders = fs::read_to_string(desk.home().join("senders")).unwrap();
    assert_eq!(senders, format!("{0}\n{0}\n{1}\n", pet.0.id(), watch.0.id()));
}

#[test]
fn a_failure_is_reported_once_and_names_no_secret() {
    let (sandbox, server) = (machine(), Server::answering("403 Forbidden"));
    install(&sandbox, "pager", "echo secret-output; cat >> paged; exit 3");
    server.choose_for(&sandbox);
    let command = ("alert_command", r#"["pager", "secret-argument"]"#);
    configure(&sandbox, &[command, ("ntfy.token", "secret-token"), ("alert_after_seconds", "0")]);
    let _watch = watch(&sandbox);
    for project in ["one", "two", "three"] {
        send_event(&sandbox, project, project, WAITS);
        assert_eq!(server.next().headers["authorization"], "Bearer secret-token");
        paged_until(&sandbox, project);
    }
    for failure in ["pager failed (exit status: 3)", "answered 403; set ntfy.token"] {
        sandbox.wait_for_output(failure);
        assert_eq!(sandbox.output().matches(failure).count(), 1);
    }
    assert!(!sandbox.output().contains("secret"), "{}", sandbox.output());
    assert!(!sandbox.ok(&["config", "list"]).contains("secret-token"));
}

#[test]
fn a_server_and_a_command_that_hang_hold_up_nothing() {
    let (sandbox, server) = (machine(), Server::start(None));
    // It lasts as long as the test's home does.
    install(&sandbox, "pager", "cat >> paged; while [ -e paged ]; do sleep 0.2; done");
    server.choose_for(&sandbox);
    configure(&sandbox, &[("alert_command", r#"["pager"]"#), ("alert_after_seconds", "0")]);
    let _watch = watch(&sandbox);
    for project in ["one", "two"] {
        send_event(&sandbox, project, project, WAITS);
        assert_eq!(server.next().headers["title"], format!("{project} needs you"));
        paged_until(&sandbox, project);
    }
    sandbox.wait_for_output("one waits (+1)");
}

#[test]
fn the_trial_goes_to_each_way_that_is_on_and_says_what_failed() {
    let (sandbox, server) = (machine(), Server::answering("200 OK"));
    let fails_with = |words: &str| {
        let outcome = sandbox.run(&["alert", "test"]);
        assert!(outcome.code == Some(1) && outcome.stderr.contains(words), "{outcome:?}");
    };
    fails_with("no kind of alert is on");
    configure(&sandbox, &[("ntfy.topic", "123")]);
    fails_with("ntfy.server is not set");
    assert!(sandbox.run(&["doctor"]).stdout.contains("ntfy sends nothing without ntfy.server"));

    configure(&sandbox, &[("ntfy.server", &format!("{}/ntfy/", server.address))]);
    with_pager(&sandbox);
    let printed = sandbox.ok(&["alert", "test", "finished"]);
    assert_eq!(printed, "Sound: off\nNotification: off\nalert_command: done\nntfy: done\n");
    let Request { line, headers, .. } = server.next();
    assert_eq!(
        [&line, &headers["title"], &headers["priority"]],
        ["POST /ntfy/123 HTTP/1.1", "A trial alert", "default"]
    );
    assert_eq!(paged_until(&sandbox, "trial")[0]["trial"], true);

    let redirecting = Server::answering(&format!("307 Temporary Redirect\r\nLocation: {}/other", server.address));
    redirecting.choose_for(&sandbox);
    fails_with("answered 307");
    assert!(server.requests.try_recv().is_err(), "the redirect was followed");
    configure(&sandbox, &[("alert_command", r#"["no-such-pager --key secret"]"#)]);
    fails_with("alert_command: no-such-pager did not start");
}

#[test]
fn wrong_settings_are_refused() {
    let sandbox = machine();
    for (key, value) in [
        ("alert_command", "pager --loud"),
        ("alert_command", r#"["", "a"]"#),
        ("alert_command", "[1]"),
        ("ntfy.server", "127.0.0.1"),
        ("ntfy.server", "http://127.0.0.1/?a"),
        ("ntfy.topic", "a/../b"),
        ("do_not_disturb", "soon"),
        ("sound.volume", "101"),
    ] {
        let outcome = sandbox.run(&["config", "set", key, value]);
        assert!(outcome.code == Some(2) && outcome.stderr.contains(&format!("{key} must be")), "{outcome:?}");
    }
}

#[test]
fn do_not_disturb_lasts_an_hour_or_until_it_is_turned_off() {
    let (sandbox, before) = (machine(), jiff::Timestamp::now());
    assert!(sandbox.ok(&["dnd", "hour"]).starts_with("Do not disturb: on until 2"));
    let end: jiff::Timestamp = sandbox.ok(&["config", "get", "do_not_disturb"]).trim().parse().unwrap();
    let start = end - jiff::SignedDuration::from_hours(1);
    assert!((before.as_second()..=jiff::Timestamp::now().as_second()).contains(&start.as_second()));
    assert_eq!(sandbox.ok(&["dnd", "on"]), "Do not disturb: on until you turn it off\n");
    assert!(sandbox.ok(&["status"]).contains(r#""Do not disturb" is on until you turn it off"#));
    assert_eq!(sandbox.status()["do_not_disturb"], true);
    configure(&sandbox, &[("do_not_disturb", "2020-01-01T00:00:00+01:00")]);
    assert_eq!(sandbox.ok(&["dnd"]), "Do not disturb: off\n");
    assert_eq!(sandbox.status()["do_not_disturb"], false);
}
