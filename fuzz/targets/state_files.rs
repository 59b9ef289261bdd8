//! Whatever the home folder's files hold, the engine comes to rest and the next event shows.
#![no_main]

use std::fs;

use codogotchi_core::activity::Activity;
use codogotchi_core::agent::Agent;
use codogotchi_core::event::{Event, EventKind, Question};
use codogotchi_engine::{Engine, Snapshot};
use codogotchi_store::Home;
use jiff::Timestamp;

const FILES: [&str; 11] = [
    "acknowledged.json",
    "claude-usage.json",
    "config.json",
    "dismissed.json",
    "gate.json",
    "history.jsonl",
    "limits.json",
    "links.json",
    "rpg-state.json",
    "state.json",
    "state.d/codex@s.json",
];

fn look(engine: &mut Engine, now: Timestamp) -> Snapshot {
    engine.update(now);
    let snapshot = engine.snapshot(now);
    assert!(snapshot.next_change.is_none_or(|next| next > now), "the engine would spin: {snapshot:?}");
    snapshot
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("state.d")).unwrap();
    FILES.iter().for_each(|name| fs::write(folder.path().join(name), bytes).unwrap());
    let (home, now) = (Home::at(folder.path()), "2026-03-04T10:01:00Z".parse().unwrap());
    let mut engine = Engine::open(home.clone());
    engine.keep_history();
    look(&mut engine, now);

    for kind in [EventKind::Prompt, EventKind::Asked(Question::Approval, None)] {
        let event = Event { agent: Agent::Codex, session: "s".into(), subagent: None, project_folder: None, kind };
        codogotchi_recorder::record(&home, &event, None, now).unwrap();
    }
    assert!(look(&mut engine, now).sessions.iter().any(|session| session.view.activity == Activity::WaitingForInput));
    look(&mut engine, Timestamp::UNIX_EPOCH);
});
