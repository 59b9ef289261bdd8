//! What the Windows build must do under Wine.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use codogotchi_core::rows::Row;
use codogotchi_core::rows::Tier::Codex;
use codogotchi_testkit::probe::{self, Sighting};
use codogotchi_testkit::{BACKDROP, wait_for, wait_until};
use serde_json::{Value, json};
use x11rb::protocol::xproto::ConnectionExt as _;

use crate::installation::Wine;

const START: (i32, i32) = (300, 150);
const IDLE: Row = Codex.row(0);
const HELD: Row = Codex.row(4);
const WAITING: Row = Codex.row(6);

pub fn all(wine: &Wine) {
    let checks = [
        ("commands", commands as fn(&Wine)),
        ("hook", hook),
        ("window", window),
        ("start", start),
        ("answer", answer),
        ("self-test", self_test),
    ];
    for (name, check) in checks {
        check(wine);
        println!("{name} ... ok");
    }
}

fn status(wine: &Wine) -> Value {
    serde_json::from_str(&wine.ok(&["status", "--json"])).unwrap()
}

fn send(wine: &Wine, session: &str, event: &str) {
    let payload =
        json!({"hook_event_name": event, "session_id": session, "cwd": "C:\\work\\shop", "tool_name": "Bash"});
    let outcome = wine.run("codogotchi-hook", &["--agent", "claude_code"], &payload.to_string());
    assert_eq!((outcome.code, &*outcome.stdout, &*outcome.stderr), (Some(0), "", ""));
}

fn commands(wine: &Wine) {
    assert!(wine.ok(&["--version"]).starts_with("codogotchi "));
    assert_eq!(status(wine)["running"], false);
    wine.ok(&["config", "set", "scale", "1"]);
    assert!(wine.profile().join(".codogotchi/config.json").exists());

    probe::write(wine.desk.home().join("probe"), &[Codex]);
    wine.ok(&["pet", "add", ".\\probe"]);
    wine.ok(&["pet", "use", "probe"]);
    assert!(wine.ok(&["pet", "list"]).contains("probe"));

    let (settings, before) = (wine.profile().join(".claude/settings.json"), "{\r\n  \"model\": \"any\"\r\n}\r\n");
    fs::create_dir_all(settings.parent().unwrap()).unwrap();
    fs::write(&settings, before).unwrap();
    wine.ok(&["hooks", "install", "--platform", "claude_code"]);
    assert!(fs::read_to_string(&settings).unwrap().contains("codogotchi-hook"));
    wine.ok(&["hooks", "uninstall", "--platform", "claude_code"]);
    assert_eq!(fs::read_to_string(&settings).unwrap(), before);
}

fn hook(wine: &Wine) {
    let outcome = wine.run("codogotchi-hook", &["--agent", "claude_code"], "not JSON");
    assert_eq!((outcome.code, &*outcome.stdout), (Some(0), ""));
    send(wine, "one", "UserPromptSubmit");
    assert_eq!(status(wine)["sessions"].as_array().map(Vec::len), Some(1));
    send(wine, "one", "SessionEnd");
    assert_eq!(status(wine)["sessions"], json!([]));
}

#[track_caller]
fn wait_for_pet(wine: &Wine, what: &str, is_it: impl Fn(&Sighting) -> bool) -> Sighting {
    wait_for(what, || {
        let mut screen = wine.desk.screenshot();
        let seen = probe::find(&screen, 1.0).or_else(|| {
            // Wine can stack the window that takes the clicks above the pet, which dims it by 1/255.
            screen.iter_mut().filter(|level| (128..255).contains(&**level)).for_each(|level| *level += 1);
            probe::find(&screen, 1.0)
        });
        seen.filter(&is_it)
    })
}

fn window(wine: &Wine) {
    let desk = &wine.desk;
    let mut pet = wine.launch(&["run", "--position", "300,150"]);
    let seen = wait_for_pet(wine, "the idle pet", |seen| (seen.origin, seen.row) == (START, IDLE));
    wait_until("no box around it", || {
        let ((x, y), screen) = (seen.spot(probe::OUTSIDE), desk.screenshot());
        screen[(x as u32, y as u32)].0 == BACKDROP
    });
    send(wine, "two", "PermissionRequest");
    wait_for_pet(wine, "the pet to wait", |seen| seen.row == WAITING);
    send(wine, "two", "SessionEnd");
    wait_for_pet(wine, "the pet to rest", |seen| seen.row == IDLE);

    wait_for("a click through a clear pixel", || {
        desk.move_pointer(seen.spot(probe::HOLE));
        desk.press(1);
        desk.release(1);
        desk.backdrop_clicks().pop()
    });

    let (x, y) = seen.spot(probe::BODY);
    wait_until("the pet to take the pointer", || !desk.is_backdrop_at((x, y)));
    desk.move_pointer((x, y));
    desk.press(1);
    wait_for_pet(wine, "the pet to be held", |seen| seen.row == HELD);
    desk.move_pointer((x + 250, y + 120));
    let put_down = (START.0 + 250, START.1 + 120);
    wait_for_pet(wine, "the pet to follow", |seen| seen.origin == put_down);
    // A pet that is let go on the move is thrown. Two more frames show that it has rested.
    let mut last = wait_for_pet(wine, "the pet", |_| true);
    for _ in 0..2 {
        last = wait_for_pet(wine, "another frame", |seen| seen.column != last.column);
    }
    desk.release(1);
    desk.move_pointer((5, 5));
    wait_for_pet(wine, "the pet to be put down", |seen| (seen.origin, seen.row) == (put_down, IDLE));
    assert_eq!(desk.focus(), desk.backdrop);

    wine.ok(&["stop"]);
    assert!(pet.wait_for_exit().success());
}

/// Its output goes to a file: Wine hands its own standard error to every child, so a pipe would stay open.
fn start(wine: &Wine) {
    let mut starter = wine.launch(&["start"]);
    assert!(starter.wait_for_exit().success());
    wait_for_pet(wine, "the pet in its place", |seen| seen.origin == (START.0 + 250, START.1 + 120));
    wine.ok(&["stop"]);
}

/// Through the named pipe, as OpenCode's plugin calls the hook.
fn answer(wine: &Wine) {
    wine.ok(&["config", "set", "answering", "true"]);
    let mut pet = wine.launch(&["run", "--position", "300,0"]);
    wait_until("the pet to listen", || wine.profile().join(".codogotchi/request-socket.json").exists());
    let input = json!({"tool": "bash", "args": {"command": "dir"}});
    let payload = json!({"type": "permission.asked", "sessionID": "three", "input": input}).to_string();
    wine.run("codogotchi-hook", &["--agent", "opencode"], &payload);
    let mut hook = wine.command("codogotchi-hook", &["--agent", "opencode", "--request", "answer"]);
    let mut hook = hook.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut open_input = hook.stdin.take().unwrap();
    open_input.write_all(payload.as_bytes()).unwrap();

    let allow = wait_for("Allow", || wine.desk.allow_button().filter(|&spot| !wine.desk.is_backdrop_at(spot)));
    wine.desk.move_pointer(allow);
    wine.desk.press(1);
    wine.desk.release(1);
    wait_until("the hook to leave", || hook.try_wait().unwrap().is_some());
    assert_eq!(String::from_utf8(hook.wait_with_output().unwrap().stdout).unwrap().trim(), r#"{"response":"once"}"#);
    wine.ok(&["stop"]);
    assert!(pet.wait_for_exit().success());
}

/// Wine's OpenGL is opaque, so the pet has hard edges there.
fn self_test(wine: &Wine) {
    let desk = &wine.desk;
    desk.move_pointer((11, 13));
    desk.backdrop_clicks();
    let status = wine.launch(&["self-test", "--timeout", "240", "-o", "report"]).wait_for_exit();
    let read = |name: &str| fs::read_to_string(desk.home().join("report").join(name)).unwrap();
    print!("{}", read("self-test.txt"));
    let report: Value = serde_json::from_str(&read("self-test.json")).unwrap();
    let not_passed = report["checks"].as_array().unwrap().iter().filter(|check| check["verdict"] != "passed");
    assert_eq!(not_passed.map(|check| &check["name"]).collect::<Vec<_>>(), ["blending"]);
    assert!(status.success() && desk.home().join("report/self-test.png").exists());
    let pointer = desk.x11.query_pointer(desk.root).unwrap().reply().unwrap();
    assert_eq!(((pointer.root_x, pointer.root_y), desk.backdrop_clicks()), ((11, 13), vec![]));
}
