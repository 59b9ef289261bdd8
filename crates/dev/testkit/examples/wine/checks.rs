//! What the Windows build must do under Wine.

use std::time::Duration;
use std::{fs, thread};

use codogotchi_core::rows::Row;
use codogotchi_core::rows::Tier::Codex;
use codogotchi_testkit::probe::{self, Sighting};
use codogotchi_testkit::{BACKDROP, wait_for};
use serde_json::{Value, json};

use crate::bottle::Bottle;

const START: (i32, i32) = (300, 150);
const IDLE: Row = Codex.row(0);
const HELD: Row = Codex.row(4);
const WAITING: Row = Codex.row(6);

pub fn all(bottle: &Bottle) {
    for (name, check) in [("commands", commands as fn(&Bottle)), ("hook", hook), ("window", window), ("start", start)] {
        check(bottle);
        println!("{name} ... ok");
    }
}

fn status(bottle: &Bottle) -> Value {
    serde_json::from_str(&bottle.ok(&["status", "--json"])).unwrap()
}

fn send(bottle: &Bottle, session: &str, event: &str) {
    let payload =
        json!({"hook_event_name": event, "session_id": session, "cwd": "C:\\work\\shop", "tool_name": "Bash"});
    let outcome = bottle.run("codogotchi-hook", &["--agent", "claude_code"], &payload.to_string());
    assert_eq!((outcome.code, &*outcome.stdout, &*outcome.stderr), (Some(0), "", ""));
}

fn commands(bottle: &Bottle) {
    assert!(bottle.ok(&["--version"]).starts_with("codogotchi "));
    assert_eq!(status(bottle)["running"], false);
    bottle.ok(&["config", "set", "scale", "1"]);
    assert!(bottle.profile().join(".codogotchi/config.json").exists());

    probe::write(bottle.desk.home().join("probe"), &[Codex]);
    bottle.ok(&["pet", "add", ".\\probe"]);
    bottle.ok(&["pet", "use", "probe"]);
    assert!(bottle.ok(&["pet", "list"]).contains("probe"));

    let (settings, before) = (bottle.profile().join(".claude/settings.json"), "{\r\n  \"model\": \"any\"\r\n}\r\n");
    fs::create_dir_all(settings.parent().unwrap()).unwrap();
    fs::write(&settings, before).unwrap();
    bottle.ok(&["hooks", "install", "--platform", "claude_code"]);
    assert!(fs::read_to_string(&settings).unwrap().contains("codogotchi-hook"));
    bottle.ok(&["hooks", "uninstall", "--platform", "claude_code"]);
    assert_eq!(fs::read_to_string(&settings).unwrap(), before);
}

fn hook(bottle: &Bottle) {
    let outcome = bottle.run("codogotchi-hook", &["--agent", "claude_code"], "not JSON");
    assert_eq!((outcome.code, &*outcome.stdout), (Some(0), ""));
    send(bottle, "one", "UserPromptSubmit");
    assert_eq!(status(bottle)["sessions"].as_array().map(Vec::len), Some(1));
    send(bottle, "one", "SessionEnd");
    assert_eq!(status(bottle)["sessions"], json!([]));
}

#[track_caller]
fn see(bottle: &Bottle, what: &str, is_it: impl Fn(&Sighting) -> bool) -> Sighting {
    wait_for(what, || {
        let mut screen = bottle.desk.screenshot();
        let seen = probe::find(&screen, 1.0).or_else(|| {
            // Wine can stack the window that takes the clicks above the pet, which dims it by 1/255.
            screen.iter_mut().filter(|level| (128..255).contains(&**level)).for_each(|level| *level += 1);
            probe::find(&screen, 1.0)
        });
        seen.filter(&is_it)
    })
}

fn window(bottle: &Bottle) {
    let desk = &bottle.desk;
    let mut pet = bottle.launch(&["run", "--position", "300,150"]);
    let seen = see(bottle, "the idle pet", |seen| (seen.origin, seen.row) == (START, IDLE));
    wait_for("no box around it", || {
        let ((x, y), screen) = (seen.spot(probe::OUTSIDE), desk.screenshot());
        (screen[(x as u32, y as u32)].0 == BACKDROP).then_some(())
    });
    send(bottle, "two", "PermissionRequest");
    see(bottle, "the pet to wait", |seen| seen.row == WAITING);
    send(bottle, "two", "SessionEnd");
    see(bottle, "the pet to rest", |seen| seen.row == IDLE);

    wait_for("a click through a clear pixel", || {
        desk.move_pointer(seen.spot(probe::HOLE));
        desk.press(1);
        desk.release(1);
        desk.backdrop_clicks().pop()
    });

    let (x, y) = seen.spot(probe::BODY);
    desk.move_pointer((x, y));
    desk.press(1);
    see(bottle, "the pet to be held", |seen| seen.row == HELD);
    desk.move_pointer((x + 250, y + 120));
    let put_down = (START.0 + 250, START.1 + 120);
    see(bottle, "the pet to follow", |seen| seen.origin == put_down);
    // A pet that is let go on the move is thrown.
    thread::sleep(Duration::from_millis(500));
    desk.release(1);
    desk.move_pointer((5, 5));
    see(bottle, "the pet to be put down", |seen| (seen.origin, seen.row) == (put_down, IDLE));
    assert_eq!(desk.focus(), desk.backdrop);

    bottle.ok(&["stop"]);
    assert!(pet.0.wait().unwrap().success());
}

/// Its output goes to a file: Wine hands its own standard error to every child, so a pipe would stay open.
fn start(bottle: &Bottle) {
    let mut starter = bottle.launch(&["start"]);
    assert!(wait_for("start to return", || starter.0.try_wait().unwrap()).success());
    see(bottle, "the pet in its place", |seen| seen.origin == (START.0 + 250, START.1 + 120));
    bottle.ok(&["stop"]);
}
