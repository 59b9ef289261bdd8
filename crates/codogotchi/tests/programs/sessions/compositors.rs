//! Jumps on Hyprland and niri, against stand-ins for their sockets, and to windows that have tabs or are an editor's.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use codogotchi_testkit::Sandbox;
use serde_json::{Value, json};

use super::fixtures::*;
use super::named_agents::{claude, start};

/// Answers one request on each connection, and passes on those that it answers with `obeyed`.
fn stand_in(socket: &Path, obeyed: &'static str, answer: impl Fn(&str) -> String + Send + 'static) -> Receiver<String> {
    fs::create_dir_all(socket.parent().unwrap()).unwrap();
    let (listener, (sender, commands)) = (UnixListener::bind(socket).unwrap(), mpsc::channel());
    thread::spawn(move || {
        for mut connection in listener.incoming().map_while(Result::ok) {
            let mut buffer = [0; 1024];
            let length = connection.read(&mut buffer).unwrap();
            let request = String::from_utf8_lossy(&buffer[..length]).trim().to_owned();
            let answer = answer(&request);
            if answer.trim() == obeyed {
                sender.send(request).unwrap();
            }
            connection.write_all(answer.as_bytes()).unwrap();
        }
    });
    commands
}

/// The windows have a process and a title each, and are numbered from 1.
fn niri(sandbox: &Sandbox, windows: &[(u32, &str)]) -> Receiver<String> {
    const HANDLED: &str = r#"{"Ok":"Handled"}"#;
    let window = |(&(pid, title), id): (&(u32, &str), u32)| json!({"id": id, "pid": pid, "title": title});
    let windows: Value = windows.iter().zip(1..).map(window).collect();
    stand_in(&sandbox.home().join("niri.sock"), HANDLED, move |request| match request {
        r#""Version""# => format!("{}\n", json!({"Ok": {"Version": "26.04"}})),
        r#""Windows""# => format!("{}\n", json!({"Ok": {"Windows": windows}})),
        _ => format!("{HANDLED}\n"),
    })
}

fn machine_with_niri() -> Sandbox {
    let mut sandbox = machine();
    sandbox.set_variable("NIRI_SOCKET", sandbox.home().join("niri.sock"));
    sandbox
}

fn focus_window(id: u32) -> String {
    json!({"Action": {"FocusWindow": {"id": id}}}).to_string()
}

#[test]
fn hyprland_is_asked_in_the_form_that_its_settings_take() {
    for form in ["dispatch focuswindow address:0x55aa", r#"dispatch hl.dsp.focus({ window = "address:0x55aa" })"#] {
        let mut sandbox = machine();
        sandbox.set_variable("HYPRLAND_INSTANCE_SIGNATURE", "one");
        let agent = start(&sandbox, &mock_agent(&sandbox, "s", WAITS));
        let clients = json!([
            {"address": "0x11", "pid": -1, "title": "other", "mapped": true},
            {"address": "0x22", "pid": agent.0.id(), "title": "", "mapped": false},
            {"address": "0x55aa", "pid": agent.0.id(), "title": "terminal", "mapped": true},
        ]);
        let commands = stand_in(&sandbox.home().join("hypr/one/.socket.sock"), "ok", move |request| match request {
            "j/clients" => clients.to_string(),
            "j/activewindow" => "{}".to_owned(),
            _ if request == form => "ok".to_owned(),
            _ => "Invalid dispatcher".to_owned(),
        });
        wait_for_sessions(&sandbox, "s:waiting_for_input!");
        assert_eq!(sandbox.ok(&["jump"]), "");
        assert_eq!(Vec::from_iter(commands.try_iter()), [form]);
        assert_eq!(sessions(&sandbox), "s:waiting_for_input");
    }
}

#[test]
fn of_an_editors_windows_the_one_with_the_sessions_folder_is_raised() {
    let sandbox = machine_with_niri();
    let agent = start(&sandbox, &claude(&sandbox, "terminal", Path::new("/work/shop/web"), ["", ""]));
    let chat = json!({"conversation_id": "chat", "workspace_roots": ["/work/blog"], "hook_event_name": "stop"});
    sandbox.hook(&["--agent", "cursor"], chat.to_string());
    let titles = ["web.rs - shop-api - Cursor", "index.html - shop - Cursor", "shop.md - blog - Cursor"];
    let commands = niri(&sandbox, &titles.map(|title| (agent.0.id(), title)));
    wait_for_sessions(&sandbox, "chat:standby! terminal:waiting_for_input!");
    for (session, window) in [("terminal", 2), ("chat", 3)] {
        sandbox.ok(&["jump", session]);
        assert_eq!(Vec::from_iter(commands.try_iter()), [focus_window(window)]);
    }
}

#[test]
#[ignore = "needs tmux: cargo xtask test"]
fn a_jump_says_when_it_has_raised_the_window_but_not_the_tab() {
    let sandbox = machine_with_niri();
    // Without its variables, tmux stands for a terminal whose tabs cannot be asked for.
    let tmux = Tmux::new(&sandbox, "socket");
    let terminal = tmux.run("new-session -d -P -F #{pid} env -u TMUX", &mock_agent(&sandbox, "s", WAITS));
    let commands = niri(&sandbox, &[(terminal.parse().unwrap(), "Terminal")]);
    wait_for_sessions(&sandbox, "s:waiting_for_input!");
    assert_eq!(sandbox.ok(&["jump"]), "");
    tmux.run("new-window cat -u", &[]);
    assert_eq!(sandbox.ok(&["jump"]), "Its window was raised, but its tab or pane could not be selected.\n");
    assert_eq!(Vec::from_iter(commands.try_iter()), [focus_window(1), focus_window(1)]);
}
