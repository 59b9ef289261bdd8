//! A transcript that is torn, huge, rewritten, deleted or in another format.

use std::fs;
use std::io::Write;

use codogotchi_core::activity::Activity::{self, *};
use codogotchi_core::agent::Agent;
use codogotchi_core::session::{Evidence, FileEvidence};
use serde_json::json;
use tempfile::TempDir;

use super::*;

const CODEX: Source = Source::Agent(Agent::Codex);

fn at(second: i64) -> Timestamp {
    Timestamp::from_second(1_800_000_000 + second).unwrap()
}

fn event(second: i64, kind: &str) -> String {
    format!("{}\n", json!({"timestamp": at(second), "type": "event_msg", "payload": {"type": kind}}))
}

struct Rollout {
    folder: TempDir,
    tail: Tail,
}

impl Rollout {
    fn holding(text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let tail = Tail::new(folder.path().join("rollout.jsonl"), FileFormat::Codex, CODEX, Some(at(0)));
        fs::write(tail.path(), text).unwrap();
        Self { folder, tail }
    }

    fn append(&mut self, text: &str) -> &mut Self {
        File::options().append(true).open(self.tail.path()).unwrap().write_all(text.as_bytes()).unwrap();
        self
    }

    fn shows(&mut self) -> Activity {
        self.tail.read(&[]);
        let mut files = FileEvidence::default();
        (files.opened_at, files.transcript) = (Some(at(0)), self.tail.transcript());
        files.merge(None, at(50)).unwrap().session.view(CODEX, Evidence::default(), at(50)).unwrap().activity
    }
}

#[test]
fn a_torn_line_counts_once_it_is_whole() {
    let (mut rollout, ending) = (Rollout::holding(&event(1, "task_started")), event(2, "task_complete"));
    assert_eq!(rollout.append(&ending[..30]).shows(), Thinking);
    assert_eq!(rollout.append(&ending[30..]).shows(), Standby);
    // A writer that was killed leaves one for good.
    assert_eq!(rollout.append(&ending[..30]).append("\n").append(&event(3, "task_started")).shows(), Thinking);
}

#[test]
fn a_line_that_is_too_long_is_passed_over_whole() {
    let mut rollout = Rollout::holding(&event(1, "task_started"));
    assert_eq!(rollout.shows(), Thinking);
    assert_eq!(rollout.append(&" ".repeat(LONGEST_LINE as usize * 2)).shows(), Thinking);
    assert_eq!(rollout.append(&event(2, "turn_aborted")).shows(), Thinking);
    assert_eq!(rollout.append(&event(3, "task_complete")).shows(), Standby);
}

#[test]
fn only_what_was_appended_is_read() {
    let filler = event(1, "token_count").repeat(10);
    let mut rollout = Rollout::holding(&(event(1, "task_started") + &filler));
    assert_eq!(rollout.shows(), Thinking);
    fs::write(rollout.tail.path(), event(1, "turn_aborted") + &filler + &filler).unwrap();
    assert_eq!(rollout.shows(), Thinking);
}

#[test]
fn a_file_that_is_rewritten_or_deleted_is_read_anew() {
    let mut rollout = Rollout::holding(&(event(1, "task_started") + &event(2, "task_complete")));
    assert_eq!(rollout.shows(), Standby);
    fs::write(rollout.tail.path(), event(3, "task_started")).unwrap();
    assert_eq!(rollout.shows(), Thinking);
    fs::write(rollout.tail.path(), event(4, "task_complete") + &event(4, "token_count")).unwrap();
    assert_eq!(rollout.shows(), Standby);
    fs::remove_file(rollout.tail.path()).unwrap();
    assert_eq!(rollout.shows(), Idle);
    fs::write(rollout.tail.path(), event(5, "task_started")).unwrap();
    assert_eq!(rollout.shows(), Thinking);
}

#[test]
fn a_turn_that_an_earlier_process_left_open_is_not_under_way() {
    assert_eq!(Rollout::holding(&event(-1, "task_started")).shows(), Idle);
}

#[test]
fn the_start_of_a_long_turn_is_looked_for_only_as_far_as_is_allowed() {
    let filler = |bytes: u64| event(2, "token_count").repeat(bytes as usize / 80);
    assert_eq!(Rollout::holding(&(event(1, "task_started") + &filler(DEPTHS[0] * 2))).shows(), Thinking);
    let mut rollout = Rollout::holding(&(event(1, "task_started") + &filler(DEPTHS[1] * 2)));
    assert_eq!(rollout.shows(), Idle);
    rollout.tail.allow_deep_read();
    assert_eq!(rollout.shows(), Thinking);
}

#[test]
fn an_unknown_record_is_passed_over_but_an_unknown_format_gives_nothing() {
    let unknown = "{\"kind\": \"turn\"}\n";
    let mut rollout = Rollout::holding(&(event(1, "task_started") + unknown + "not JSON\n"));
    assert_eq!((rollout.shows(), rollout.tail.has_unknown_format()), (Thinking, false));
    rollout.append(&unknown.repeat(MOST_UNKNOWN_LINES as usize));
    assert_eq!((rollout.shows(), rollout.tail.has_unknown_format()), (Idle, true));
    let mut rollout = Rollout::holding(unknown);
    assert_eq!((rollout.shows(), rollout.tail.has_unknown_format()), (Idle, true));
}

#[test]
fn only_what_looks_like_a_transcript_is_opened() {
    let rollout = Rollout::holding("");
    let credential = rollout.folder.path().join("auth.json");
    fs::write(&credential, "{}").unwrap();
    assert!(open_transcript(rollout.tail.path()).is_ok() && open_transcript(&credential).is_err());
    #[cfg(unix)]
    {
        let link = rollout.folder.path().join("link.jsonl");
        std::os::unix::fs::symlink(&credential, &link).unwrap();
        assert!(open_transcript(&link).is_err());
    }
}
