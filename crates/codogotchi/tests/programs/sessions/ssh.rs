//! Links over real OpenSSH on loopback.

use std::fs;

use codogotchi_testkit::{Desk, wait_until};

use super::fixtures::*;
use super::sshd::Server;
use crate::support::manual::samples;

#[test]
#[ignore = "needs OpenSSH's client and server: cargo xtask test"]
fn two_hosts_with_one_session_id_show_apart_and_a_cut_link_is_lost_and_recovers() {
    let near = machine();
    let [alpha, beta] = ["alpha", "beta"].map(|name| Server::new(&near, name).with_codogotchi());
    send_event(&alpha.sandbox, "same", "shop", PROMPTED);
    send_event(&beta.sandbox, "same", "shop", WAITS);
    let _watch = start_watch(&near, "plain");
    for name in ["alpha", "beta"] {
        near.ok(&["link", "add", name, "--", "ssh", name]);
    }
    wait_for_sessions(&near, "same@alpha:thinking same@beta:waiting_for_input!");
    wait_for_line(&near, "shop@beta waits · 1 working");
    near.ok(&["ack", "same@beta"]);

    alpha.disconnect();
    beta.disconnect();
    wait_for_sessions(&near, "same@alpha:idle? same@beta:idle?");
    wait_for_line(&near, "2 links lost");
    assert_eq!(near.status()["activity"], "idle");
    beta.reconnect();
    wait_for_sessions(&near, "same@alpha:idle? same@beta:waiting_for_input");
    wait_for_line(&near, "shop@beta waits · alpha: link lost");
    assert!(near.ok(&["link", "list"]).starts_with("alpha: link lost "));

    send_event(&alpha.sandbox, "same", "shop", FAILED);
    alpha.reconnect();
    wait_for_sessions(&near, "same@alpha:errored! same@beta:waiting_for_input");
}

#[test]
#[ignore = "needs OpenSSH, Xvfb and a graphics driver: cargo xtask test"]
fn the_manual_sets_up_a_far_side_whose_link_the_window_runs() {
    let near = Desk::new(machine());
    let server = Server::new(&near, "server");
    server.sandbox.write(".claude/settings.json", "{}");
    // Both pass their words on as they are, where ssh hands them to a shell.
    let contained = machine();
    let enter = format!("cd '{0}' && HOME='{0}' exec \"$@\"", contained.home().display());
    install(&near, "docker", &format!("shift 3; {enter}"));
    install(&near, "wsl.exe", &format!("shift 2; {enter}"));

    let _pet = near.launch(&[]);
    output(near.command("sh").arg("-ec").arg(samples("docs/remote.md", "sh").concat()));
    assert!(
        fs::read_to_string(server.sandbox.home().join(".claude/settings.json")).unwrap().contains("codogotchi-hook")
    );
    send_event(&server.sandbox, "s", "shop", WAITS);
    send_event(&contained, "c", "blog", PROMPTED);
    wait_for_sessions(&near, "c@ubuntu:thinking s@pinned:waiting_for_input! s@server:waiting_for_input!");

    let key = fs::read_to_string(server.sandbox.home().join("user.pub")).unwrap();
    server.sandbox.write("user.pub", format!("restrict,command=\"{PROGRAM} link serve\" {key}"));
    assert_eq!(near.ok(&["link", "add", "confined", "--", "ssh", "server"]), "Linked confined, which has 1 session.\n");
    near.ok(&["stop"]);
    wait_until("the links to stop", || near.status()["links"][0]["state"] == "off");
}
