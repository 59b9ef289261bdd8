//! A home in which release 0.1.0 was used, in `tests/stored/used`. Never edit it.
//!
//! The release installed a pet, hooks, a login entry and a link. Its window greeted, was dragged, sent notifications and
//! was killed. `status.json` is what it printed just before. Only its copy of the hook is left out.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use codogotchi_engine::Engine;
use codogotchi_store::{Config, Home, links};
use codogotchi_testkit::{BACKDROP, Desk, Sandbox, wait_until};
use serde_json::{Value, json};

use super::fixtures::*;

/// When `status.json` was printed.
const THEN: &str = "2026-12-31T22:04:06Z";
/// A place is saved for one arrangement of monitors.
const SCREEN: (u16, u16) = (1280, 720);

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/used").join(name)
}

fn json_at(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// Paths in the files are moved to the copy.
fn copy() -> Sandbox {
    let (sandbox, home) = (machine(), stored("home"));
    let moved = |text: String| text.replace("/home/user", sandbox.home().to_str().unwrap()).into_bytes();
    for path in files_under(&home) {
        let bytes = String::from_utf8(fs::read(&path).unwrap()).map_or_else(|error| error.into_bytes(), moved);
        sandbox.write(path.strip_prefix(&home).unwrap(), bytes);
    }
    sandbox
}

#[test]
fn it_holds_what_the_release_printed() {
    let (sandbox, printed) = (copy(), json_at(&stored("status.json")));
    let home = Home::at(sandbox.data());
    // What a link last said counts only while somebody runs it.
    let _running = links::wait_for_turn(&home, "server").unwrap();
    let (mut engine, then) = (Engine::open(home.clone()), THEN.parse().unwrap());
    engine.update(then);
    let snapshot = engine.snapshot(then);

    let found = snapshot.sessions.iter().map(|it| {
        let (key, view) = (&it.key, &it.view);
        json!([key.id(), key.host(), it.project_folder, view.activity, view.needs_you]).to_string()
    });
    let expected = printed["sessions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["id"], it["host"], it["project_folder"], it["activity"], it["needs_you"]]).to_string());
    assert_eq!(BTreeSet::from_iter(found), BTreeSet::from_iter(expected));
    let gate = snapshot.gate.unwrap();
    assert_eq!(json!([gate.gate, gate.ticket]), json!([printed["gate"], printed["ticket"]]));
    assert_eq!(printed["health"]["half_hearts"], snapshot.health.half_hearts);

    let (config, problems) = Config::load(&home);
    assert!(problems.is_empty(), "{problems:?}");
    assert_eq!((config.pet.as_deref(), config.scale), (Some("biscuit"), 1.0));
}

#[test]
fn its_hooks_and_its_login_entry_are_known_and_can_be_removed() {
    let sandbox = copy();
    let entry = sandbox.home().join(".config/autostart/codogotchi.desktop");
    sandbox.ok(&["autostart", "off"]);
    assert!(!entry.exists());

    let files = [".claude/settings.json", ".codex/hooks.json"].map(|name| sandbox.home().join(name));
    let before = files.each_ref().map(|file| json_at(file));
    sandbox.ok(&["hooks", "install"]);
    // A changed entry would make Codex ask for the user's trust again.
    for (file, before) in files.iter().zip(before) {
        let now = json_at(file);
        for (event, entries) in before["hooks"].as_object().unwrap() {
            assert_eq!(now["hooks"][event][0], entries[0], "{event} in {}", file.display());
        }
    }
    sandbox.ok(&["hooks", "uninstall"]);
    assert_eq!(json_at(&files[0]), json!({"model": "mine"}));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn its_pet_comes_back_where_it_was_left_and_runs_its_link() {
    let sandbox = copy();
    install(&sandbox, "ssh", &format!("cat '{}'; cat > /dev/null", stored("link-stream.jsonl").display()));
    // This desktop has no service for them, which would be worth a warning.
    sandbox.ok(&["config", "unset", "notify_after_seconds"]);
    let mut desk = Desk::with_size(sandbox, SCREEN);
    desk.start_compositor();
    let mut pet = desk.launch(&[]);
    // The pet is a square, 16 pixels within the cell that was saved at 464,248.
    wait_until("the pet in its place", || desk.pixel((479, 370)) == BACKDROP && desk.pixel((480, 370)) != BACKDROP);
    wait_until("the link", || sessions(&desk).contains("waits@server:waiting_for_input!"));
    wait_until("the window's report", || desk.status()["running"] == true && desk.status()["pet"] == "biscuit");
    desk.ok(&["stop"]);
    assert!(pet.wait_for_exit().success());

    for name in ["place.json", "welcome.json", "links.json"] {
        assert_eq!(json_at(&desk.data().join(name)), json_at(&stored("home/.codogotchi").join(name)), "{name}");
    }
    let mut set_aside = files_under(&desk.data());
    set_aside.retain(|path| path.to_string_lossy().contains("unreadable"));
    assert_eq!(set_aside, [] as [PathBuf; 0]);
    let log = fs::read_to_string(desk.data().join("codogotchi.log")).unwrap_or_default();
    assert!(!log.contains(desk.data().to_str().unwrap()), "a file was warned of: {log}");
}
