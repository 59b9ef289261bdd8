//! Sessions coming, changing and going as their files do.

use std::fs;

use codogotchi_core::activity::Activity::*;
use codogotchi_core::event::EventKind;
use codogotchi_core::overview::SessionState;
use codogotchi_engine::Snapshot;
use serde_json::json;

use crate::Harness;

fn ids(snapshot: &Snapshot) -> Vec<&str> {
    snapshot.sessions.iter().map(|session| session.key.id()).collect()
}

#[test]
fn sessions_are_ranked_by_urgency_and_not_by_age() {
    let mut harness = Harness::new();
    let states = [("wait", WaitingForInput), ("fail", Errored), ("old", Testing), ("new", Editing), ("done", Standby)];
    for (id, activity) in states.into_iter().chain([("idle", Idle)]) {
        harness.pass(1);
        harness.emit(id, activity);
    }
    assert_eq!(ids(&harness.catch_up()), ["wait", "fail", "done", "new", "old", "idle"]);
    assert_eq!(ids(&harness.pass(2)), ["wait", "fail", "new", "old", "done", "idle"]);
    assert_eq!(ids(&harness.afresh()), ["wait", "fail", "new", "old", "done", "idle"]);
}

#[test]
fn the_most_urgent_state_and_those_that_call_follow_every_change() {
    let mut harness = Harness::new();
    let shows = |harness: &mut Harness, state: SessionState, calling: &[&str]| {
        let sessions = harness.catch_up().sessions;
        let ids: Vec<_> = sessions.needing_you().into_iter().map(|session| session.key.id()).collect();
        assert_eq!((sessions.most_urgent_state(), &ids[..]), (state, calling));
    };
    let chore = json!({"activity_state": "testing", "updated_at": harness.now, "source_event": {"repo_root": "/"}, "origin": "codex"});
    harness.put("state.d/chore.json", chore);
    shows(&mut harness, SessionState::Resting, &[]);
    for (id, activity) in [("done", Standby), ("wait", WaitingForInput), ("fail", Errored), ("work", Testing)] {
        harness.emit(id, activity);
    }
    shows(&mut harness, SessionState::Waiting, &["wait", "fail", "done"]);
    let snapshot = harness.pass(1);
    harness.engine.acknowledge(snapshot.sessions.iter()).unwrap();
    shows(&mut harness, SessionState::Waiting, &[]);
    harness.emit("wait", Idle);
    shows(&mut harness, SessionState::Working, &[]);
    codogotchi_recorder::close(&harness.home, "work", harness.now).unwrap();
    shows(&mut harness, SessionState::Resting, &[]);
}

#[test]
fn tags_follow_sessions_that_come_go_move_or_get_another_name() {
    let (mut harness, projects) = (Harness::new(), tempfile::tempdir().unwrap());
    let work_in = |harness: &mut Harness, id: &str, folder: &str| {
        harness.pass(1);
        let source_event = json!({"repo_root": projects.path().join(folder)});
        let file = json!({"activity_state": "testing", "updated_at": harness.now, "source_event": source_event});
        harness.put(&format!("state.d/{id}.json"), file);
    };
    let are_labelled = |harness: &mut Harness, expected: &[&str]| {
        harness.until(|snapshot| {
            snapshot.overview_with_names().listed(9).iter().map(|it| it.label()).collect::<Vec<_>>() == expected
        });
    };
    let check_out = |folder: &str, branch: &str| {
        let git = projects.path().join(folder).join(".git");
        fs::create_dir_all(&git)
            .and_then(|()| fs::write(git.join("HEAD"), format!("ref: refs/heads/{branch}")))
            .unwrap();
    };
    for folder in ["shop", "other/shop", "blog"] {
        check_out(folder, "main");
    }
    work_in(&mut harness, "a", "shop");
    are_labelled(&mut harness, &["shop (main)"]);
    work_in(&mut harness, "b", "other/shop");
    are_labelled(&mut harness, &["shop (main) [1]", "shop (main) [2]"]);
    check_out("other/shop", "fix");
    work_in(&mut harness, "b", "other/shop");
    are_labelled(&mut harness, &["shop (main)", "shop (fix)"]);
    for (folder, labels) in [("blog", ["shop (main)", "blog (main)"]), ("shop", ["shop (main) [1]", "shop (main) [2]"])]
    {
        work_in(&mut harness, "b", folder);
        are_labelled(&mut harness, &labels);
    }
    fs::remove_file(harness.home.path().join("state.d/a.json")).unwrap();
    are_labelled(&mut harness, &["shop (main)"]);
}

#[test]
fn following_the_deadlines_alone_shows_every_change_and_ends_at_rest() {
    let mut harness = Harness::new();
    [("a", Errored), ("b", Testing), ("c", Standby)].into_iter().for_each(|(id, activity)| harness.emit(id, activity));
    let (start, mut snapshot, mut story) = (harness.now, harness.catch_up(), Vec::new());
    while let Some(next) = snapshot.next_change {
        snapshot = harness.pass(next.duration_since(harness.now).as_secs());
        let Snapshot { situation, sessions, health, .. } = &snapshot;
        story.push((next.duration_since(start).as_mins(), situation.activity, sessions.len(), health.half_hearts));
    }
    let mut expected = vec![(0, Errored, 3, 6), (1, Testing, 3, 6), (10, Idle, 3, 6), (120, Idle, 2, 6)];
    expected.extend((1..=6).map(|loss| (loss * 480, Idle, if loss < 3 { 2 } else { 0 }, 6 - loss as u8)));
    assert_eq!(story, expected);
    assert_eq!(fs::read_dir(harness.home.path().join("state.d")).unwrap().count(), 0);
}

#[test]
fn an_alert_and_its_acknowledgement_both_outlive_the_pet() {
    let mut harness = Harness::new();
    let needs_you = |snapshot: Snapshot| snapshot.sessions.first().unwrap().view.needs_you;
    harness.hook("s", EventKind::TurnEnded);
    harness.shows(Standby);
    let snapshot = harness.pass(600);
    assert_eq!((snapshot.situation.activity, needs_you(harness.afresh())), (Idle, true));
    harness.engine.acknowledge(snapshot.sessions.iter()).unwrap();
    assert_eq!((needs_you(harness.catch_up()), needs_you(harness.afresh())), (false, false));
    harness.hook("s", EventKind::Prompt);
    harness.hook("s", EventKind::TurnEnded);
    assert!(needs_you(harness.shows(Standby)));
}

#[test]
fn a_half_written_session_keeps_its_state_and_a_broken_one_goes() {
    let mut harness = Harness::new();
    harness.emit("s", Testing);
    harness.shows(Testing);
    harness.put("state.d/manual@s.json", "{\"activity_state\": \"edi");
    assert_eq!(harness.catch_up().situation.activity, Testing);
    assert!(harness.pass(1).sessions.is_empty());
    harness.emit("s", Editing);
    harness.shows(Editing);
}

#[test]
fn settings_apply_at_once_and_outlast_a_typing_mistake() {
    let mut harness = Harness::new();
    harness.put("rpg-state.json", r#"{"half_hearts": 0}"#);
    harness.until(|snapshot| snapshot.situation.ghost);
    harness.put("config.json", r#"{"features": {"rpg_enabled": false}}"#);
    harness.until(|snapshot| !snapshot.situation.ghost);
    harness.put("config.json", r#"{"features": {"rpg_enabled": false"#);
    harness.emit("s", Testing);
    harness.shows(Testing);
    assert!(!harness.pass(5).situation.ghost);
}

/// Counts the calls, since a test may not rely on time.
#[cfg(target_os = "linux")]
#[test]
fn an_update_reads_as_little_among_a_thousand_sessions_as_among_ten() {
    let reads = || -> u64 {
        let counts = fs::read_to_string("/proc/thread-self/io").unwrap();
        counts.lines().find_map(|line| line.strip_prefix("syscr: ")?.parse().ok()).unwrap()
    };
    for count in [10, 1000] {
        let mut harness = Harness::new();
        let file = json!({"activity_state": "reading", "updated_at": harness.time(-1)});
        (0..count).for_each(|number| harness.put(&format!("state.d/{number}.json"), &file));
        assert_eq!(harness.catch_up().sessions.len(), count);
        harness.emit("s", Testing);
        let before = reads();
        harness.shows(Testing);
        let spent = reads() - before;
        assert!(spent < 20, "{spent} reads among {count} sessions");
    }
}
