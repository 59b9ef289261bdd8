//! Titles, repositories and branches: in the status, in commands and over links.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use codogotchi_testkit::{Running, Sandbox, wait_until};
use serde_json::{Value, json};

use super::fixtures::*;
use super::named_agents::*;

fn send_event_in(sandbox: &Sandbox, id: &str, folder: &Path, event: &str) {
    let payload = json!({"session_id": id, "cwd": folder, "hook_event_name": event});
    sandbox.hook(&["--agent", "claude_code"], payload.to_string());
}

/// Starts `watch --json`, and returns it with a way to read its last line.
fn watch_json(sandbox: &Sandbox) -> (Running, impl Fn() -> Value + use<>) {
    let path = sandbox.home().join("watched");
    let mut command = sandbox.codogotchi();
    let watch = command.args(["watch", "--json"]).stdin(Stdio::null()).stdout(File::create(&path).unwrap());
    let last = move || fs::read_to_string(&path).unwrap().lines().last()?.parse().ok();
    (Running(watch.spawn().unwrap()), move || last().unwrap_or_default())
}

fn session(status: &Value, id: &str, keys: &[&str]) -> Value {
    let session = status["sessions"].as_array().unwrap().iter().find(|session| session["id"] == id).unwrap();
    keys.iter().map(|&key| session[key].clone()).collect()
}

#[test]
#[ignore = "needs Git: cargo xtask test"]
fn a_folder_below_a_repository_and_a_worktree_belong_to_it_and_git_is_never_started() {
    let sandbox = machine();
    let shop = make_shop(&sandbox);
    git(&sandbox, "-C shop worktree add -q -b fix/refunds ../second");
    git(&sandbox, "-C shop worktree add -q --detach ../trial");
    install(&sandbox, "git", "touch ~/git-ran");
    let (_watch, watched) = watch_json(&sandbox);
    for (id, folder) in [("a", "shop/web"), ("b", "second"), ("c", "trial"), ("d", "bin")] {
        send_event_in(&sandbox, id, &sandbox.home().join(folder), WAITS);
    }
    let mut expected = ["a: shop (main)", "b: shop (fix/refunds)", "c: shop (trial)", "d: bin"];
    wait_for_labels(&expected, &watched);
    let (status, keys) = (sandbox.status(), ["project", "repository", "branch", "worktree", "title"]);
    assert_eq!(session(&status, "a", &keys), json!(["web", "shop", "main", null, null]));
    assert_eq!(session(&status, "b", &keys), json!(["second", "shop", "fix/refunds", "second", null]));
    assert_eq!(session(&status, "d", &keys), json!(["bin", null, null, null, null]));

    sandbox.ok(&["ack", "fix/refunds"]);
    assert_eq!(sessions(&sandbox).matches('!').count(), 3);
    sandbox.ok(&["ack", "shop"]);
    assert_eq!(sessions(&sandbox).matches('!').count(), 1);
    assert!(!sandbox.home().join("git-ran").exists());

    fs::remove_file(sandbox.home().join("bin/git")).unwrap();
    git(&sandbox, "-C shop switch -q -c next");
    send_event_in(&sandbox, "a", &shop, PROMPTED);
    expected[0] = "a: shop (next)";
    wait_for_labels(&expected, &watched);
}

#[test]
fn each_agents_title_shows_and_commands_accept_it() {
    let sandbox = machine();
    let folder = Path::new("/work/shop");
    let (_watch, watched) = watch_json(&sandbox);
    let _agents = [("1", ["shop-4f", "derived"]), ("2", ["Fix the refunds", "auto"]), ("3", ["mine", "user"])]
        .map(|(id, name)| start(&sandbox, &claude(&sandbox, id, folder, name)));
    let _lock = hold(&codex_thread(&sandbox, "4", folder));
    let pi = json!({"event": {"type": "agent_start"}, "session_id": "5", "session_name": "docs", "cwd": folder});
    sandbox.hook(&["--agent", "pi"], pi.to_string());
    let copilot = start(&sandbox, &["sh".into(), sandbox.write("6/copilot", "read -r line").display().to_string()]);
    sandbox.write(".copilot/session-state/6/workspace.yaml", "name: 'Review: cart'\nuser_named: false\n");
    sandbox.write(format!(".copilot/session-state/6/inuse.{}.lock", copilot.0.id()), "");
    wait_until("six sessions", || labels(&watched()).len() == 6);

    let index = [("4", "First"), ("4", "Speed up search"), ("44", "Another's")];
    let index = index.map(|(id, name)| format!("{}\n", json!({"id": id, "thread_name": name})));
    sandbox.write(".codex/session_index.jsonl", index.concat());
    let expected = ["1: shop", "2: Fix the refunds", "3: mine", "4: Speed up search", "5: docs", "6: Review: cart"];
    wait_for_labels(&expected, &watched);
    assert_eq!(session(&sandbox.status(), "2", &["title", "project"]), json!(["Fix the refunds", "shop"]));

    sandbox.ok(&["config", "set", "presenting", "true"]);
    let printed = sandbox.ok(&["status", "--json"]) + &sandbox.ok(&["status"]);
    assert!(["refunds", "mine", "search", "docs", "cart"].iter().all(|word| !printed.contains(word)), "{printed}");
    sandbox.ok(&["config", "unset", "presenting"]);

    // The index that is watched is now another file than at first.
    for title in ["Renamed", "Speed up search"] {
        let index = sandbox.write(".codex/session_index.jsonl", "");
        let mut index = File::options().append(true).open(index).unwrap();
        writeln!(index, "{}", json!({"id": "4", "thread_name": title})).unwrap();
        wait_until(title, || labels(&watched()).contains(&format!("4: {title}")));
    }

    for (name, id) in [("fix the refunds", "2"), ("Speed up…", "4"), ("mine", "3")] {
        let before = labels(&sandbox.status());
        sandbox.ok(&["dismiss", name]);
        let after = labels(&sandbox.status());
        assert_eq!(after, before.into_iter().filter(|label| !label.starts_with(id)).collect::<Vec<_>>());
    }
}

#[test]
#[ignore = "needs tmux: cargo xtask test"]
fn sessions_that_read_alike_get_their_tmux_window_or_a_number_which_commands_accept() {
    let sandbox = machine();
    let tmux = Tmux::new(&sandbox, "socket");
    let (_watch, watched) = watch_json(&sandbox);
    tmux.run("new-session -d -s work", &mock_agent(&sandbox, "a", WAITS));
    wait_for_labels(&["a: shop"], &watched);
    tmux.run("new-window", &mock_agent(&sandbox, "b", WAITS));
    send_event(&sandbox, "c", "shop", WAITS);
    let expected = ["a: shop [work:0]", "b: shop [work:1]", "c: shop [3]"];
    wait_for_labels(&expected, &watched);
    assert_eq!(labels(&sandbox.status()), expected);
    sandbox.ok(&["ack", "shop [work:1]"]);
    sandbox.ok(&["dismiss", "shop [3]"]);
    assert_eq!(sessions(&sandbox), "a:waiting_for_input! b:waiting_for_input");
}

#[test]
fn a_link_carries_the_checkout_and_a_given_name_and_a_generated_title_is_neither_sent_nor_stored() {
    const GENERATED: &str = "xyzzy the prompt";
    let (mut near, mut far) = (machine(), machine());
    for sandbox in [&mut near, &mut far] {
        sandbox.set_variable("CODOGOTCHI_LOG", "debug");
    }
    far.write("shop/.git/HEAD", "ref: refs/heads/main\n");
    let _agents = [(&far, "1", [GENERATED, "auto"]), (&far, "2", ["mine", "user"]), (&near, "3", [GENERATED, "auto"])]
        .map(|(it, id, name)| start(it, &claude(it, id, &far.home().join("shop/web"), name)));
    install(&near, "connect", &format!("HOME='{}' \"$@\" | tee ~/stream", far.home().display()));
    near.ok(&["link", "add", "box", "--", "connect"]);
    let (_watch, watched) = watch_json(&near);
    wait_for_labels(&["1: shop (main)@box", "2: mine@box", &format!("3: {GENERATED}")], &watched);
    let keys = ["title", "repository", "branch"];
    assert_eq!(session(&near.status(), "1", &keys), json!([null, "shop", "main"]));
    assert_eq!(session(&near.status(), "2", &keys), json!(["mine", "shop", "main"]));

    near.ok(&["ack", "mine@box"]);
    assert_eq!(near.run(&["jump", GENERATED]).code, Some(1));
    near.ok(&["dismiss", GENERATED]);
    assert_eq!(sessions(&near), "1@box:waiting_for_input! 2@box:waiting_for_input");
    let stream = near.home().join("stream");
    wait_until("the copy of the stream", || fs::read_to_string(&stream).unwrap().contains("mine"));
    for path in [files_under(&near.data()), files_under(&far.data()), vec![stream]].concat() {
        assert!(!String::from_utf8_lossy(&fs::read(&path).unwrap_or_default()).contains("xyzzy"), "{}", path.display());
    }
}
