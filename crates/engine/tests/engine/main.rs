//! The engine on a real folder, with a set clock.

mod clock;
mod gates;
mod macos_app;
mod observers;
mod sessions;
mod tallies;
mod thread;

use std::fs;

use codogotchi_core::activity::Activity;
use codogotchi_core::agent::Agent;
use codogotchi_core::event::{Event, EventKind};
use codogotchi_engine::{Engine, Snapshot};
use codogotchi_store::Home;
use codogotchi_testkit::wait_for;
use jiff::{SignedDuration, Timestamp};
use tempfile::TempDir;

/// A watching engine, whose clock moves only when it is told to.
struct Harness {
    engine: Engine,
    home: Home,
    now: Timestamp,
    markers_made: u32,
    _folder: TempDir,
}

impl Harness {
    /// It begins at the present, since files' own times count too. Weekends would make that matter, so there are none.
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path().join("home"));
        fs::create_dir_all(home.path().join("state.d")).unwrap();
        fs::write(home.config_file(), r#"{"health_logic": {"skip_weekends": false}}"#).unwrap();
        let now = Timestamp::from_second(Timestamp::now().as_second()).unwrap();
        let mut engine = Engine::open(home.clone());
        engine.watch(|| {});
        engine.update(now);
        Self { engine, home, now, markers_made: 0, _folder: folder }
    }

    fn time(&self, seconds: i64) -> Timestamp {
        self.now + SignedDuration::from_secs(seconds)
    }

    /// Moves the clock either way, and updates once, as the caller's timer would.
    fn pass(&mut self, seconds: i64) -> Snapshot {
        self.now = self.time(seconds);
        self.engine.update(self.now);
        self.engine.snapshot(self.now)
    }

    /// Waits for the watcher, with the clock still.
    #[track_caller]
    fn until(&mut self, holds: impl Fn(&Snapshot) -> bool) -> Snapshot {
        wait_for("the engine to follow", || Some(self.pass(0)).filter(&holds))
    }

    #[track_caller]
    fn shows(&mut self, activity: Activity) -> Snapshot {
        self.until(|snapshot| snapshot.situation.activity == activity)
    }

    /// Returns once every change made so far has been read.
    ///
    /// Events arrive in order, so it makes one more change and waits for that. The file is a new one each time:
    /// a late event for an earlier write would have it read too soon.
    fn catch_up(&mut self) -> Snapshot {
        self.markers_made += 1;
        let name = format!("state.d/marker-{}.gate.json", self.markers_made);
        let newest = self.time(1_000_000);
        self.put(&name, serde_json::json!({"gate": "advance", "since": newest, "expires_at": newest}));
        let has_marker = |snapshot: &Snapshot| snapshot.gate.as_ref().is_some_and(|gate| gate.since == newest);
        self.until(has_marker);
        fs::remove_file(self.home.path().join(name)).unwrap();
        self.until(|snapshot| !has_marker(snapshot))
    }

    /// What an engine that starts now would show.
    fn afresh(&self) -> Snapshot {
        let mut engine = Engine::open(self.home.clone());
        engine.update(self.now);
        engine.snapshot(self.now)
    }

    fn put(&self, name: &str, contents: impl ToString) {
        fs::write(self.home.path().join(name), contents.to_string()).unwrap();
    }

    fn emit(&self, id: &str, activity: Activity) {
        codogotchi_recorder::emit(&self.home, id, activity, self.now).unwrap();
    }

    fn hook(&self, session: &str, kind: EventKind) {
        let event = Event { agent: Agent::Codex, session: session.into(), subagent: None, project_folder: None, kind };
        codogotchi_recorder::record(&self.home, &event, None, self.now).unwrap();
    }
}
