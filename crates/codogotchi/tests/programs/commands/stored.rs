//! The files of version 0.1, in `tests/stored`. Every later version must open them whole, so never edit them.

use std::fs;
use std::path::{Path, PathBuf};

use codogotchi_core::activity::Activity::*;
use codogotchi_core::agent::Agent;
use codogotchi_core::event::{Event, EventKind};
use codogotchi_core::gate::Gate;
use codogotchi_core::placement::Places;
use codogotchi_engine::Engine;
use codogotchi_store::sessions::{self, SessionFile};
use codogotchi_store::{Config, Home, Window, links};
use codogotchi_testkit::{Sandbox, sandbox};
use serde_json::{Value, json};

use super::has_all;

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name)
}

fn json_at(path: PathBuf) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn copy() -> (Sandbox, Home) {
    let sandbox = sandbox!();
    for folder in ["", "state.d", "links"] {
        let paths = fs::read_dir(stored("home").join(folder)).unwrap().map(|entry| entry.unwrap().path());
        for path in paths.filter(|path| path.is_file()) {
            sandbox.write(sandbox.data().join(folder).join(path.file_name().unwrap()), fs::read(&path).unwrap());
        }
    }
    let home = Home::at(sandbox.data());
    (sandbox, home)
}

#[test]
fn they_show_what_they_showed() {
    let (sandbox, home) = copy();
    let (mut engine, now) = (Engine::open(home), "2026-03-04T10:00:30Z".parse().unwrap());
    engine.update(now);
    let snapshot = engine.snapshot(now);
    let sessions: Vec<_> =
        snapshot.sessions.iter().map(|it| (it.key.origin(), it.view.activity, it.view.needs_you)).collect();
    assert_eq!(sessions, [("claude_code", WaitingForInput, true), ("exec", Errored, true), ("manual", Standby, false)]);
    let gate = snapshot.gate.unwrap();
    assert_eq!((gate.gate, gate.ticket.as_deref()), (Gate::OpenPr, Some("SHOP-12")));
    assert!(snapshot.health.half_hearts == 6 && snapshot.health.paused_until.is_some());
    assert_eq!(engine.saved_links()["server"], ["ssh", "server"]);
    sandbox.ok(&["config", "unset", "pet"]);
    assert_eq!(sandbox.run(&["status"]).stderr, "");
}

#[test]
fn no_part_of_them_is_passed_over() {
    let (_sandbox, home) = copy();
    let keeps =
        |name: &str, read: Value| assert!(has_all(&read, &json_at(stored("home").join(name))), "{name}: {read}");
    keeps("place.json", json!(home.load::<Places>("place.json")));
    keeps("window.json", json!(home.load::<Window>("window.json")));
    keeps("links/from-server.json", json!(links::mirror(&home, "server")));

    let (config, problems) = Config::load(&home);
    let mut in_force = json!({});
    for (key, value) in config.entries() {
        *key.split('.').fold(&mut in_force, |section, name| &mut section[name]) = value;
    }
    keeps("config.json", in_force);
    assert!(problems.is_empty(), "{problems:?}");

    let files: Vec<_> = sessions::files(&home).iter().filter_map(|path| SessionFile::read(path).unwrap()).collect();
    assert_eq!(files.iter().filter(|file| file.is_ours).count(), 4);
    let at = files.iter().find(|file| file.key.id() == "one").unwrap().session.updated_at();
    let (agent, kind) = (Agent::ClaudeCode, EventKind::Alive);
    let event = Event { agent, session: "one".into(), subagent: None, project_folder: None, kind };
    codogotchi_recorder::record(&home, &event, None, at).unwrap();
    keeps("state.d/claude_code@one.json", json_at(home.path().join("state.d/claude_code@one.json")));
}

#[test]
fn the_hooks_that_it_installed_can_be_uninstalled() {
    let sandbox = sandbox!();
    let settings = sandbox.write(".claude/settings.json", fs::read(stored("claude-settings.json")).unwrap());
    sandbox.ok(&["hooks", "uninstall"]);
    assert_eq!(json_at(settings), json!({"model": "mine"}));
}
