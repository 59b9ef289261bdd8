//! Jumps to sessions behind real OpenSSH and under Codex's daemon, among sessions that could be taken for each other.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Stdio;

use codogotchi_testkit::{Desk, Running, wait_until};
use serde_json::json;

use super::fixtures::*;
use super::named_agents::*;
use super::sshd::Server;
use super::terminals::{wait_until_active, xterm};

fn words(line: &str) -> Vec<String> {
    line.split(' ').map(str::to_owned).collect()
}

/// An xterm that is logged in to `server`, and runs this there.
fn login(desk: &Desk, command: &[String]) -> (Running, u32) {
    xterm(desk, &[&words("ssh server -t LANG=C.UTF-8"), command].concat())
}

/// Runs tmux on the far side, as the account of its logins.
fn far_tmux(desk: &Desk, command: &str) -> String {
    output(desk.command("ssh").arg("server").arg(format!("tmux -f /dev/null -S ~/socket {command}"))).trim().to_owned()
}

fn linked_server(desk: &Desk) -> (Server, Running) {
    let server = Server::new(desk, "server").with_codogotchi();
    desk.ok(&["link", "add", "server", "--", "ssh", "server"]);
    (server, start_watch(desk, "plain"))
}

#[test]
#[ignore = "needs Git, OpenSSH, Xvfb, xterm and tmux: cargo xtask test"]
fn six_sessions_of_one_repository_have_six_labels_and_a_jump_reaches_each() {
    let desk = Desk::without_compositor(machine());
    let (server, _watch) = linked_server(&desk);
    let (shop, far_shop) = (make_shop(&desk), make_shop(&server.sandbox));
    git(&desk, "-C shop worktree add -q -b fix/refunds ../second");
    let untitled = |id, folder| claude(&desk, id, folder, ["shop-4f", "derived"]);
    let (web, second) = (shop.join("web"), desk.home().join("second"));

    let first = xterm(&desk, &untitled("1", &shop));
    let twin = xterm(&desk, &untitled("2", &shop));
    let in_worktree = xterm(&desk, &untitled("3", &second));

    let script = desk.write_script("4/codex", "cd shop; read -r line").display().to_string();
    let of_daemon = xterm(&desk, &[script]);
    // `flock` under this name is a process called codex that holds the thread's lock.
    let (lock, daemon) = (codex_thread(&desk, "4", &shop), desk.home().join("codex"));
    symlink("/usr/bin/flock", &daemon).unwrap();
    let mut daemon = desk.command(daemon);
    daemon.arg("--close").arg(lock).args(["sh", "-c", "touch ready; read -r line", "app-server"]);
    let _daemon = Running::tool(daemon.stdin(Stdio::piped()));
    wait_until("the lock", || desk.home().join("ready").exists());
    desk.write(".codex/session_index.jsonl", json!({"id": "4", "thread_name": "Speed up search"}).to_string());
    let asks = json!({"session_id": "4", "cwd": shop, "hook_event_name": WAITS, "tool_name": "Bash"});
    desk.hook(&["--agent", "codex"], asks.to_string());

    let tmux = Tmux::new(&desk, "socket");
    let pane = tmux.run("new-session -d -s work -P -F #{pane_id}", &untitled("5", &web));
    tmux.run("new-window cat", &[]);
    let with_tmux = xterm(&desk, &tmux.attach_command("work"));
    tmux.shown_pane();
    let over_ssh = login(&desk, &claude(&server.sandbox, "6", &far_shop, ["", ""]));

    let expected = [
        ("1: shop (main) [1]", &first),
        ("2: shop (main) [2]", &twin),
        ("3: shop (fix/refunds)", &in_worktree),
        ("4: Speed up search", &of_daemon),
        ("5: shop (main) [work:0]", &with_tmux),
        ("6: shop (main)@server", &over_ssh),
    ];
    wait_for_labels(&expected.map(|(label, _)| label), || desk.status());
    for (done, (label, &(_, window))) in expected.into_iter().enumerate() {
        let sessions = sessions(&desk);
        assert_eq!(sessions.matches('!').count(), expected.len() - done, "{sessions}");
        assert_eq!(desk.ok(&["jump", label.split_once(": ").unwrap().1]), "", "{label}");
        wait_until_active(&desk, window);
    }
    assert_eq!(tmux.shown_pane(), pane);

    desk.ok(&["config", "set", "follow_agent_files", "false"]);
    desk.ok(&["jump", "4"]);
    wait_until_active(&desk, of_daemon.1);
}

#[test]
#[ignore = "needs OpenSSH, Xvfb, xterm and tmux: cargo xtask test"]
fn of_several_logins_the_one_that_shows_the_session_is_raised_and_its_pane_selected() {
    struct EndsFarTmux<'a>(&'a Desk);

    impl Drop for EndsFarTmux<'_> {
        fn drop(&mut self) {
            let _ = self.0.command("ssh").args(["server", "tmux -S socket kill-server"]).output();
        }
    }

    let desk = Desk::without_compositor(machine());
    let (server, _watch) = linked_server(&desk);
    let agent = |id| claude(&server.sandbox, id, server.sandbox.home(), [id, "user"]);
    let _tmux = EndsFarTmux(&desk);
    let pane = far_tmux(&desk, &format!("new-session -d -s work -P -F '#D' {}", agent("in-tmux").join(" ")));
    wait_for_sessions(&desk, "in-tmux@server:waiting_for_input!");
    assert!(desk.run(&["jump"]).stderr.contains("It runs on server"));

    let (_plain, plain) = login(&desk, &agent("plain"));
    let both_call = "in-tmux@server:waiting_for_input! plain@server:waiting_for_input!";
    wait_for_sessions(&desk, both_call);
    desk.open_window();
    let said = desk.ok(&["jump", "in-tmux"]);
    assert_eq!(said, "A terminal on server was raised, but its tmux pane work:0.0 is detached.\n");
    wait_until_active(&desk, plain);
    assert_eq!(sessions(&desk), both_call);

    far_tmux(&desk, "new-window cat");
    let (_with_tmux, with_tmux) = login(&desk, &words("tmux -S socket attach"));
    let (_newest, newest) = login(&desk, &words("cat"));
    wait_until("a client", || !far_tmux(&desk, "list-clients").is_empty());
    for (session, window) in [("plain", plain), ("in-tmux", with_tmux)] {
        assert_eq!(desk.ok(&["jump", session]), "");
        wait_until_active(&desk, window);
    }
    assert_eq!(far_tmux(&desk, "list-clients -F '#D'"), pane);
    assert!(!sessions(&desk).contains('!'));

    // Like a far side of release 0.1.0, it knows no `link show`.
    let program = server.sandbox.home().join(".cargo/bin/codogotchi");
    fs::remove_file(&program).unwrap();
    server.sandbox.write_script(".cargo/bin/codogotchi", "exit 2");
    assert_eq!(desk.ok(&["jump", "plain"]), "A terminal on server was raised, but the session may be in another.\n");
    wait_until_active(&desk, newest);
}
