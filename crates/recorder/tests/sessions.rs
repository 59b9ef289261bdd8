//! Session files as they are on disk after events.

use std::fs::{self, File};
use std::path::Path;

use codogotchi_core::activity::Activity::{self, *};
use codogotchi_core::agent::Agent;
use codogotchi_core::event::{Event, EventKind};
use codogotchi_recorder::{emit, record};
use codogotchi_store::Home;
use codogotchi_store::sessions::{self, SessionFile};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A home folder that does not exist yet.
fn new_home() -> (TempDir, Home) {
    let parent = tempfile::tempdir().unwrap();
    let home = Home::at(parent.path().join("home"));
    (parent, home)
}

fn put(home: &Home, name: &str, text: &str) {
    let path = home.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn names_in(folder: impl AsRef<Path>) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn activities(home: &Home) -> Vec<Activity> {
    let files = sessions::files(home).into_iter().filter_map(|path| SessionFile::read(&path).unwrap());
    files.map(|file| file.session.last_activity()).collect()
}

fn send(home: &Home, session: &str, kind: EventKind, now: Timestamp) {
    let event = Event { agent: Agent::Codex, session: session.into(), subagent: None, project_folder: None, kind };
    record(home, &event, None, now).unwrap();
}

#[test]
fn any_id_gets_a_file_of_its_own_that_is_legal_everywhere() {
    let (parent, home) = new_home();
    let (long, longer) = ("é".repeat(2000), "é".repeat(2001));
    let ids = ["a", "A", "%41", "../../a", r"..\a", "/a", "a:b", "CON", "a.gate", "a.tmp-1", "\0\n*?", &long, &longer];
    ids.iter().for_each(|id| emit(&home, id, Testing, Timestamp::now()).unwrap());
    assert_eq!((activities(&home).len(), names_in(&parent)), (ids.len(), vec!["home".to_owned()]));
    for name in names_in(home.path().join("state.d")) {
        let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-_@%~".contains(&byte);
        assert!(name.len() < 130 && name.strip_suffix(".json").unwrap().bytes().all(is_plain), "{name}");
    }
}

#[test]
fn a_file_has_the_macos_apps_keys_and_keeps_those_that_we_do_not_know() {
    let (_parent, home) = new_home();
    let old = r#"{"activity_state": "idle", "updated_at": "2026-03-04T09:00:00Z", "title": "mine", "source_event": {"x": 1}}"#;
    put(&home, "state.d/codex@s.json", old);
    send(&home, "s", EventKind::Prompt, "2026-03-04T10:00:00.123456Z".parse().unwrap());
    let mut file: Value = serde_json::from_slice(&fs::read(home.path().join("state.d/codex@s.json")).unwrap()).unwrap();
    file.as_object_mut().unwrap().remove("tracking").unwrap();
    let expected = json!({
        "schema_version": 10, "origin": "codex", "session_id": "s", "activity_state": "thinking",
        "updated_at": "2026-03-04T10:00:00.123Z", "title": "mine", "source_event": {"x": 1},
    });
    assert_eq!(file, expected);
}

#[test]
fn a_file_that_cannot_be_read_is_kept_as_one_of_a_few_copies() {
    let (_parent, home) = new_home();
    for number in 0..20 {
        put(&home, "state.d/codex@s.json", &format!("broken {number}"));
        send(&home, "s", EventKind::Prompt, Timestamp::now());
    }
    assert_eq!((activities(&home), names_in(home.path().join("state.d")).len()), (vec![Thinking], 10));
    assert_eq!(fs::read(home.path().join("state.d/codex@s.json.unreadable-1")).unwrap(), b"broken 0");
}

#[test]
fn a_frozen_holder_of_the_lock_loses_no_event() {
    let (_parent, home) = new_home();
    send(&home, "s", EventKind::Prompt, Timestamp::now());
    let locks = home.path().join("locks");
    let held: Vec<_> = names_in(&locks).iter().map(|name| File::open(locks.join(name)).unwrap()).collect();
    held.iter().for_each(|lock| lock.lock().unwrap());
    send(&home, "s", EventKind::TurnEnded, Timestamp::now());
    assert_eq!(activities(&home), [Standby]);
}

#[test]
fn hooks_alone_clear_away_what_is_over_and_nothing_else() {
    let (_parent, home) = new_home();
    let now = Timestamp::now();
    send(&home, "closed", EventKind::Prompt, now);
    send(&home, "closed", EventKind::Closed, now);
    send(&home, "silent", EventKind::Prompt, now);
    send(&home, "finished", EventKind::TurnEnded, now);
    put(&home, "state.d/other.json", &json!({"activity_state": "idle", "updated_at": now}).to_string());
    for name in ["codex@a.json.tmp-1-0", "codex@cut.json", "a.gate.json", "notes.txt"] {
        put(&home, &format!("state.d/{name}"), "");
    }
    let left = |hours| {
        send(&home, &format!("after-{hours}"), EventKind::Opened, now + SignedDuration::from_hours(hours));
        names_in(home.path().join("state.d")).join(" ")
    };
    assert_eq!(left(3), "a.gate.json codex@after-3.json codex@finished.json notes.txt other.json");
    assert_eq!(left(25), "a.gate.json codex@after-25.json notes.txt");
}

#[test]
fn the_folder_stays_small_through_weeks_of_sessions_that_never_close() {
    let (_parent, home) = new_home();
    let start = Timestamp::now();
    for number in 0..500 {
        let now = start + SignedDuration::from_hours(number);
        send(&home, &number.to_string(), EventKind::Prompt, now);
        send(&home, &number.to_string(), EventKind::TurnEnded, now);
    }
    assert_eq!(names_in(home.path()), ["history.jsonl", "locks", "rpg-state.json", "state.d"]);
    assert_eq!(names_in(home.path().join("state.d")).len(), 24);
    // Sixteen for sessions, one each for health and pruning, and when the agent was last heard.
    assert_eq!(names_in(home.path().join("locks")).len(), 19);
}
