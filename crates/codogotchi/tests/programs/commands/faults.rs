//! Things go wrong under a running engine. Each ends in the right state, with nothing lost.

use std::fs::{self, File};
use std::os::unix::fs::symlink;

use codogotchi_testkit::{Sandbox, sandbox, wait_for};

use super::{CLAUDE, Watch, activities, payload, signal};

const FILES: [&str; 6] =
    ["gate.json", "config.json", "rpg-state.json", "state.json", "acknowledged.json", "state.d/claude_code@s.json"];

/// Each test runs twice: with the system's file events, and with polling.
fn both_ways() -> [Sandbox; 2] {
    let mut polling = sandbox!();
    polling.set_variable("CODOGOTCHI_POLL", "1");
    [sandbox!(), polling]
}

#[test]
fn the_home_folder_may_be_missing_deleted_and_made_again() {
    for mut sandbox in both_ways() {
        let top = sandbox.home().join("not");
        sandbox.set_variable("CODOGOTCHI_HOME", top.join("yet/there"));
        let watch = Watch::start(&sandbox);
        for (activity, doomed) in [("testing", "yet/there/state.d"), ("editing", "yet/there"), ("reading", "")] {
            sandbox.ok(&["emit", activity]);
            watch.shows(activity);
            fs::remove_dir_all(top.join(doomed)).unwrap();
            watch.shows("");
        }
        assert!(!top.exists(), "a folder that was removed stays removed");
        sandbox.ok(&["emit", "thinking"]);
        watch.shows("thinking");
    }
}

#[test]
fn the_home_folder_may_be_swapped_by_a_rename_or_a_symlink() {
    for sandbox in both_ways() {
        let place = |name| sandbox.home().join(name);
        let point_at = |name| symlink(name, place("link")).and_then(|()| fs::rename(place("link"), sandbox.data()));
        let watch = Watch::start(&sandbox);
        for (name, activity) in [("one", "testing"), ("two", "editing")] {
            sandbox.ok(&["emit", activity]);
            watch.shows(activity);
            fs::rename(sandbox.data(), place(name)).unwrap();
        }
        for (name, kept) in [("one", "testing"), ("two", "editing")] {
            point_at(name).unwrap();
            watch.shows(kept);
            sandbox.ok(&["emit", "reading", "--session", "new"]);
            watch.shows(&format!("reading {kept}"));
        }
    }
}

#[test]
fn a_fifo_or_a_huge_file_blocks_nothing_and_is_reported_once() {
    for is_fifo in [true, false] {
        let sandbox = sandbox!();
        sandbox.ok(&["emit", "reading"]);
        let watch = Watch::start(&sandbox);
        for path in FILES.map(|name| sandbox.data().join(name)) {
            let _ = fs::remove_file(&path);
            match is_fifo {
                true => assert!(sandbox.command("mkfifo").arg(&path).status().unwrap().success()),
                false => File::create(&path).unwrap().set_len(8 << 30).unwrap(),
            }
        }
        let reports = || FILES.map(|name| watch.warnings().matches(&format!("/{name}: ")).count());
        wait_for("a warning for each", || (!reports().contains(&0)).then_some(()));
        assert_eq!(activities(&sandbox.status()), "reading");

        sandbox.hook(CLAUDE, payload("s", "PreToolUse", "pytest"));
        sandbox.ok(&["gate", "open_pr", "--ttl", "600"]);
        watch.until("the gate", |status| status["gate"] == "open_pr" && activities(status) == "testing reading");
        assert_eq!(reports(), [1; 6], "{}", watch.warnings());
        assert!(sandbox.data().join("gate.json.unreadable-1").exists());
    }
}

#[test]
fn what_happens_while_it_is_suspended_shows_when_it_resumes() {
    let sandbox = sandbox!();
    let watch = Watch::start(&sandbox);
    sandbox.ok(&["emit", "reading"]);
    sandbox.ok(&["gate", "advance", "--ttl", "600"]);
    watch.until("the gate", |status| status["gate"] == "advance");
    signal("STOP", watch._process.0.id());
    sandbox.ok(&["gate", "open_pr", "--ttl", "0.1"]);
    sandbox.hook(CLAUDE, payload("s", "PermissionRequest", "pytest"));
    wait_for("the gate to expire", || sandbox.status()["gate"].is_null().then_some(()));
    signal("CONT", watch._process.0.id());
    watch.until("the present", |status| status["gate"].is_null() && activities(status) == "waiting_for_input reading");
    assert!(watch.lines().iter().all(|status| status["gate"] != "open_pr"));
}

#[cfg(target_os = "linux")]
#[test]
fn events_that_overflow_the_kernels_queue_are_made_up_for() {
    use std::io::Write;
    let sandbox = sandbox!();
    sandbox.ok(&["emit", "reading", "--session", "closed"]);
    let mut noise = ["a", "b"].map(|name| File::create(sandbox.data().join("state.d").join(name)).unwrap());
    let watch = Watch::start(&sandbox);
    signal("STOP", watch._process.0.id());
    let room: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap().trim().parse().unwrap();
    // In turn, because the kernel merges an event with its like.
    (0..room + 2000).for_each(|number| noise[number % 2].write_all(b".").unwrap());
    sandbox.ok(&["emit", "--close", "--session", "closed"]);
    sandbox.ok(&["emit", "testing"]);
    signal("CONT", watch._process.0.id());
    watch.shows("testing");
    sandbox.ok(&["emit", "editing"]);
    watch.shows("editing");
}
