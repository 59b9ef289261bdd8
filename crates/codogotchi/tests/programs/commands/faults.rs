//! Things go wrong under a running engine. Each ends in the right state, with nothing lost.

use std::fs::{self, File};
use std::os::unix::fs::symlink;

use codogotchi_testkit::{Sandbox, sandbox, wait_until};

use super::{CLAUDE, Watch, activities, payload};

const FILES: [&str; 6] =
    ["gate.json", "config.json", "rpg-state.json", "state.json", "acknowledged.json", "state.d/claude_code@s.json"];

/// Each test runs twice: with the system's file events, and with polling.
fn with_events_and_with_polling() -> [Sandbox; 2] {
    let mut polling = sandbox!();
    polling.set_variable("CODOGOTCHI_POLL", "1");
    [sandbox!(), polling]
}

#[test]
fn the_home_folder_may_be_missing_deleted_and_made_again() {
    for mut sandbox in with_events_and_with_polling() {
        let top = sandbox.home().join("not");
        sandbox.set_variable("CODOGOTCHI_HOME", top.join("yet/there"));
        let watch = Watch::start(&sandbox);
        for (activity, removed) in [("testing", "yet/there/state.d"), ("editing", "yet/there"), ("reading", "")] {
            sandbox.ok(&["emit", activity]);
            watch.wait_for_activities(activity);
            // It fails if the engine makes a file there meanwhile.
            wait_until("the folder to go", || fs::remove_dir_all(top.join(removed)).is_ok());
            watch.wait_for_activities("");
        }
        assert!(!top.exists(), "a folder that was removed stays removed");
        sandbox.ok(&["emit", "thinking"]);
        watch.wait_for_activities("thinking");
    }
}

#[test]
fn the_home_folder_may_be_swapped_by_a_rename_or_a_symlink() {
    for sandbox in with_events_and_with_polling() {
        let path = |name| sandbox.home().join(name);
        let point_at = |name| symlink(name, path("link")).and_then(|()| fs::rename(path("link"), sandbox.data()));
        let watch = Watch::start(&sandbox);
        for (name, activity) in [("one", "testing"), ("two", "editing")] {
            sandbox.ok(&["emit", activity]);
            watch.wait_for_activities(activity);
            fs::rename(sandbox.data(), path(name)).unwrap();
        }
        for (name, kept) in [("one", "testing"), ("two", "editing")] {
            point_at(name).unwrap();
            watch.wait_for_activities(kept);
            sandbox.ok(&["emit", "reading", "--session", "new"]);
            watch.wait_for_activities(&format!("reading {kept}"));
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
        wait_until("a warning for each", || !reports().contains(&0));
        assert_eq!(activities(&sandbox.status()), "reading");

        sandbox.hook(CLAUDE, payload("s", "PreToolUse", "pytest"));
        sandbox.ok(&["gate", "open_pr", "--ttl", "600"]);
        watch.wait_for("the gate", |status| status["gate"] == "open_pr" && activities(status) == "testing reading");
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
    watch.wait_for("the gate", |status| status["gate"] == "advance");
    watch.process.suspend();
    sandbox.ok(&["gate", "open_pr", "--ttl", "0.1"]);
    sandbox.hook(CLAUDE, payload("s", "PermissionRequest", "pytest"));
    wait_until("the gate to expire", || sandbox.status()["gate"].is_null());
    watch.process.resume();
    watch.wait_for("the present", |status| {
        status["gate"].is_null() && activities(status) == "waiting_for_input reading"
    });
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
    watch.process.suspend();
    let room: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap().trim().parse().unwrap();
    // In turn, because the kernel merges an event with its like.
    for number in 0..room + 2000 {
        noise[number % 2].write_all(b".").unwrap();
    }
    sandbox.ok(&["emit", "--close", "--session", "closed"]);
    sandbox.ok(&["emit", "testing"]);
    watch.process.resume();
    watch.wait_for_activities("testing");
    sandbox.ok(&["emit", "editing"]);
    watch.wait_for_activities("editing");
}
