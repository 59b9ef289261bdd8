//! The soak: weeks of events in minutes that must not make the pet's memory, threads or files grow.

use std::fs;
use std::path::Path;

use codogotchi_core::activity::Activity;
use codogotchi_core::agent::Agent;
use codogotchi_core::event::{Event, EventKind, Question, Tool};
use codogotchi_core::rows::Row;
use codogotchi_core::rows::Tier::{Basic, Codex, Soa};
use codogotchi_recorder::record;
use codogotchi_store::{Home, journal};
use codogotchi_testkit::{Desk, Running, probe, wait_for, wait_until};
use image::Rgb;
use jiff::Timestamp;

use super::process_usage::Process;
use super::{BODY, POSITION, Report, sandbox};

const EVENTS_A_SESSION: usize = 100;
/// These are open at once, and the pet is swapped after them.
const SESSIONS_A_ROUND: usize = 20;
const WARM_UP_ROUNDS: usize = 10;

pub fn whole(report: &mut Report) {
    soak(report, 500);
}

pub fn short(report: &mut Report) {
    soak(report, 10);
}

/// What the pet holds.
struct Resources {
    megabytes: f64,
    descriptors: f64,
    threads: f64,
    files: f64,
    /// Of every file but the journal's.
    kilobytes: f64,
    /// Its two files fill and empty in turn, so their size has a limit of its own.
    journal_kilobytes: f64,
}

fn soak(report: &mut Report, rounds: usize) {
    let desk = Desk::new(sandbox());
    // The second pet is painted in other colours, so that the screen tells which is shown.
    probe::write(desk.data().join("pets/0"), &[Codex, Basic]);
    probe::write_sheet(&probe::write(desk.data().join("pets/1"), &[Basic]), Codex, Soa);
    let pet = desk.launch(&["--pet", "1", "--scale", "1", "--position", POSITION]);
    // The setting overrides `--pet` only if it changes after the launch.
    wait_for_row(&desk, Soa.row(0));

    let warm_up_rounds = warm_up(&desk);
    let warm = resources_at_rest(&desk, &pet);
    for number in 0..rounds {
        round(&desk, warm_up_rounds + number);
    }
    let end = resources_at_rest(&desk, &pet);

    let sessions = rounds * SESSIONS_A_ROUND;
    println!("After {} events, {sessions} sessions and {rounds} pet swaps:", sessions * EVENTS_A_SESSION);
    report.limit("memory", end.megabytes, "MB RSS", warm.megabytes + 5.0);
    report.limit("descriptors", end.descriptors, "open", warm.descriptors);
    report.limit("threads", end.threads, "running", warm.threads);
    report.limit("the home folder", end.files, "files", warm.files);
    report.limit("the home folder but for the journal", end.kilobytes, "kB", warm.kilobytes + 16.0);
    report.limit("the journal", end.journal_kilobytes, "kB", kilobytes(2 * journal::FILE_LIMIT));
}

/// Goes on until the journal has its second file, so that every file exists. Returns the rounds that it took.
fn warm_up(desk: &Desk) -> usize {
    let [older_journal, _] = journal::files(&Home::at(desk.data()));
    let mut rounds = 0;
    while rounds < WARM_UP_ROUNDS || !older_journal.exists() {
        assert!(rounds < 2 * WARM_UP_ROUNDS, "the journal has not begun a second file");
        round(desk, rounds);
        rounds += 1;
    }
    rounds
}

fn round(desk: &Desk, number: usize) {
    let home = Home::at(desk.data());
    // Hovering keeps the card open in every other round, and bubbles show in the rest.
    desk.move_pointer(if number.is_multiple_of(2) { BODY } else { (5, 5) });
    for step in 0..EVENTS_A_SESSION {
        for session in number * SESSIONS_A_ROUND..(number + 1) * SESSIONS_A_ROUND {
            let project_folder = Some(format!("/work/project-{session}"));
            let event = Event {
                agent: Agent::ClaudeCode,
                session: session.to_string(),
                subagent: None,
                project_folder,
                kind: kind(step),
            };
            record(&home, &event, None, Timestamp::now()).expect("a writable home");
        }
    }
    desk.ok(&["config", "set", "pet", &(number % 2).to_string()]);
    wait_for_row(desk, [Codex, Soa][number % 2].row(0));
}

/// The row and the column on the screen.
fn shown_cell(desk: &Desk) -> Option<(Row, u8)> {
    probe::decode(Rgb(desk.pixel(BODY)))
}

fn wait_for_row(desk: &Desk, row: Row) {
    wait_until(&format!("{row:?}"), || shown_cell(desk).is_some_and(|(shown, _)| shown == row));
}

/// Turns of ten events, the last of which ends with the session.
fn kind(step: usize) -> EventKind {
    let activity = [Activity::Reading, Activity::Editing, Activity::Testing][step / 10 % 3];
    let tool = Tool { call_id: Some((step.saturating_sub(1) / 2).to_string()), fingerprint: 0, activity };
    match step % 10 {
        _ if step == EVENTS_A_SESSION - 1 => EventKind::Closed,
        0 => EventKind::Prompt,
        1 | 3 | 5 => EventKind::ToolStarted(tool),
        2 | 4 | 8 => EventKind::ToolEnded(tool),
        6 => EventKind::ToolFailed(tool),
        7 => EventKind::Asked(Question::Approval, Some(tool)),
        _ => EventKind::TurnEnded,
    }
}

/// It is at rest when all but its main thread sleep, and a loop of its idle row has changed none of the counts.
fn resources_at_rest(desk: &Desk, pet: &Running) -> Resources {
    const IDLE_FRAMES: usize = 6;
    let counts = |it: &Resources| [it.descriptors, it.threads, it.files, it.kilobytes, it.journal_kilobytes];
    wait_for("the pet to come to rest", || {
        let before = resources(desk, pet);
        for _ in 0..IDLE_FRAMES {
            let cell = shown_cell(desk);
            wait_until("another frame", || shown_cell(desk) != cell);
        }
        let is_working = pet.threads().iter().skip(1).any(|thread| !thread.is_asleep);
        Some(resources(desk, pet)).filter(|after| !is_working && counts(after) == counts(&before))
    })
}

fn resources(desk: &Desk, pet: &Running) -> Resources {
    let (process, sizes) = (Process::of(pet), file_sizes(&desk.data()));
    let journal_bytes: u64 = journal::files(&Home::at(desk.data())).iter().flat_map(|path| file_sizes(path)).sum();
    Resources {
        megabytes: process.mebibytes("Rss:") * 1.048_576,
        descriptors: process.entries("fd").len() as f64,
        threads: process.entries("task").len() as f64,
        files: sizes.len() as f64,
        kilobytes: kilobytes(sizes.iter().sum::<u64>().saturating_sub(journal_bytes)),
        journal_kilobytes: kilobytes(journal_bytes),
    }
}

fn kilobytes(bytes: u64) -> f64 {
    bytes as f64 / 1000.0
}

fn file_sizes(path: &Path) -> Vec<u64> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flatten().flat_map(|entry| file_sizes(&entry.path())).collect(),
        Err(_) => path.metadata().iter().map(fs::Metadata::len).collect(),
    }
}
