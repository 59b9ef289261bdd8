//! Appending to the journal and reading it, as it fills, tears and is cleared.

use std::{fs, thread};

use codogotchi_core::history::{JournalLine, Stage, Step};
use codogotchi_core::session::SessionKey;
use codogotchi_store::Home;
use codogotchi_store::journal::{self, Reader};
use jiff::{SignedDuration, Timestamp};

use crate::{new_home, put};

/// As the manual states it.
const MOST_BYTES: u64 = 1 << 20;

fn line(number: i64) -> JournalLine {
    let key = SessionKey::new("claude_code", &format!("{number:036}"));
    let at = Timestamp::UNIX_EPOCH + SignedDuration::new(1_800_000_000 + number * 43, 123_456_789);
    JournalLine::Step(Step::new(&key, Some("/home/someone/projects/shop"), Stage::Finished, at))
}

fn all(home: &Home) -> Vec<JournalLine> {
    Reader::default().read(home).unwrap().lines
}

fn size(home: &Home) -> u64 {
    let size = |name| fs::metadata(home.path().join(name)).map_or(0, |file| file.len());
    size("history.jsonl") + size("history.jsonl.1")
}

#[test]
fn a_year_of_heavy_use_stays_within_one_mebibyte_and_keeps_the_newest_days() {
    // 600 turns and 400 requests a day, each with its start and its end.
    const A_DAY: i64 = 2000;
    let (_folder, home) = new_home();
    put(&home, "config.json", "{}");
    for day in 0..365 {
        journal::append(&home, &(day * A_DAY..(day + 1) * A_DAY).map(line).collect::<Vec<_>>()).unwrap();
        assert!(size(&home) <= MOST_BYTES, "{} on day {day}", size(&home));
    }
    let kept = all(&home);
    assert!(kept.len() as i64 > A_DAY, "{}", kept.len());
    assert_eq!(kept, (365 * A_DAY - kept.len() as i64..365 * A_DAY).map(line).collect::<Vec<_>>());
}

#[test]
fn a_line_that_is_torn_anywhere_loses_only_itself() {
    let (_folder, home) = new_home();
    put(&home, "config.json", "{}");
    journal::append(&home, &[line(0), line(1)]).unwrap();
    let whole = fs::read_to_string(home.path().join("history.jsonl")).unwrap();
    for cut in whole.find('\n').unwrap() + 1..whole.len() {
        put(&home, "history.jsonl", &whole[..cut]);
        let mut reader = Reader::default();
        let mut followed = reader.read(&home).unwrap().lines;
        journal::append(&home, &[line(2)]).unwrap();
        followed.extend(reader.read(&home).unwrap().lines);
        let expected = if cut == whole.len() - 1 { [0, 1, 2].map(line).to_vec() } else { [0, 2].map(line).to_vec() };
        assert_eq!((all(&home), followed), (expected.clone(), expected), "cut at {cut}");
    }
}

#[test]
fn what_is_no_line_is_passed_over_and_what_is_no_file_is_an_error() {
    let (_folder, home) = new_home();
    let [first, second] = [0, 1].map(|number| serde_json::to_string(&line(number)).unwrap());
    let later = r#"{"at": "2027-01-31T09:30:00Z", "what": "later", "agent": "a", "id": "b"}"#;
    put(&home, "history.jsonl", &format!("\u{FEFF}{first}\r\n\0\0\0\n[]\n{later}\n{second}"));
    assert_eq!(all(&home), [line(0), line(1)]);

    fs::remove_file(home.path().join("history.jsonl")).unwrap();
    put(&home, "history.jsonl/mine", "");
    assert!(Reader::default().read(&home).unwrap_err().to_string().contains("history.jsonl: it is not a regular file"));
    assert!(journal::append(&home, &[line(0)]).is_err());
}

#[test]
fn writers_at_the_same_moment_lose_nothing_when_the_file_is_replaced() {
    let (_folder, home) = new_home();
    put(&home, "config.json", "{}");
    thread::scope(|scope| {
        for writer in 0..8 {
            let home = &home;
            scope.spawn(move || {
                (0..500).for_each(|number| journal::append(home, &[line(writer * 500 + number)]).unwrap())
            });
        }
    });
    assert!(home.path().join("history.jsonl.1").exists());
    assert_eq!(all(&home).len(), 4000);
}

#[test]
fn a_reader_starts_again_after_a_clear_and_a_removed_folder_stays_removed() {
    let (_folder, home) = new_home();
    journal::append(&home, &[line(0)]).and_then(|()| journal::clear(&home, Timestamp::UNIX_EPOCH)).unwrap();
    assert!(!home.path().exists());

    put(&home, "history.jsonl.1", &serde_json::to_string(&line(0)).unwrap());
    let mut reader = Reader::default();
    journal::append(&home, &[line(1)]).unwrap();
    assert_eq!(reader.read(&home).unwrap().lines, [line(0), line(1)]);
    journal::clear(&home, Timestamp::UNIX_EPOCH).unwrap();
    journal::append(&home, &[line(2), line(3)]).unwrap();
    let found = reader.read(&home).unwrap();
    assert_eq!(
        (found.are_all, found.lines),
        (true, vec![JournalLine::Cleared(Timestamp::UNIX_EPOCH), line(2), line(3)])
    );
}
