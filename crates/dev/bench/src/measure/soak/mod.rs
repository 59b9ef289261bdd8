//! The soak: weeks of events in minutes that must not make the pet's memory, threads or files grow.

mod followed_agent;
mod hooked_sessions;
mod resources;
mod sounds;

use codogotchi_core::rows::Row;
use codogotchi_core::rows::Tier::{Basic, Codex, Soa};
use codogotchi_store::{Home, journal};
use codogotchi_testkit::{Desk, probe, wait_until};
use image::Rgb;

use self::followed_agent::FollowedAgent;
use self::hooked_sessions::{EVENTS_A_SESSION, HookedSessions, SESSIONS_A_ROUND};
use self::resources::{Resources, kilobytes};
use super::{BODY, POSITION, Report, sandbox};

const WARM_UP_ROUNDS: usize = 10;
/// One round in this many also has the parts that take seconds: many pets, a followed session, an answer and a sound.
const ROUNDS_PER_FULL_ROUND: usize = 5;
/// One pet has at most three.
const WINDOWS_OF_MANY_PETS: usize = 8;

pub fn whole(report: &mut Report) {
    soak(report, 500);
}

pub fn short(report: &mut Report) {
    soak(report, 10);
}

fn soak(report: &mut Report, rounds: usize) {
    let mut desk = Desk::new(sandbox());
    // The second pet is painted in other colours, so that the screen tells which is shown.
    probe::write(desk.data().join("pets/0"), &[Codex, Basic]);
    probe::write_sheet(&probe::write(desk.data().join("pets/1"), &[Basic]), Codex, Soa);
    sounds::turn_on(&mut desk);
    desk.ok(&["config", "set", "answering", "true"]);
    let pet = desk.launch(&["--pet", "1", "--scale", "1", "--position", POSITION]);
    // The setting overrides `--pet` only if it changes after the launch.
    wait_for_row(&desk, Soa.row(0));

    let warm_up_rounds = warm_up(&desk);
    let warm = Resources::at_rest(&desk, &pet);
    for number in 0..rounds {
        round(&desk, warm_up_rounds + number);
    }
    let end = Resources::once_back_to(&warm, &desk, &pet);

    let (sessions, full_rounds) = (rounds * SESSIONS_A_ROUND, rounds / ROUNDS_PER_FULL_ROUND);
    println!("After {} events, {sessions} sessions and {rounds} pet swaps,", sessions * EVENTS_A_SESSION);
    println!("and {full_rounds} each of rows of pets, followed sessions, answers and sounds:");
    report.limit("memory", end.megabytes, "MB RSS", warm.megabytes + 5.0);
    report.limit("its own memory", end.anonymous_megabytes, "MB anonymous", warm.anonymous_megabytes + 5.0);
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
    let is_full = number.is_multiple_of(ROUNDS_PER_FULL_ROUND);
    if is_full {
        follow_and_answer_a_session(desk, number);
        sounds::cause_one(desk);
    }
    // Hovering keeps the card open in every other round, and bubbles show in the rest.
    desk.move_pointer(if number.is_multiple_of(2) { BODY } else { (5, 5) });
    let sessions = HookedSessions::open(desk, number);
    if is_full {
        desk.ok(&["config", "set", "pets_per", "project"]);
        wait_until("a row of pets", || desk.other_windows().len() >= WINDOWS_OF_MANY_PETS);
    }
    sessions.work_and_close();
    if is_full {
        desk.ok(&["config", "unset", "pets_per"]);
    }
    desk.ok(&["config", "set", "pet", &(number % 2).to_string()]);
    wait_for_row(desk, [Codex, Soa][number % 2].row(0));
}

fn follow_and_answer_a_session(desk: &Desk, number: usize) {
    desk.move_pointer((5, 5));
    let mut agent = FollowedAgent::start(desk, number);
    agent.run_tests();
    wait_for_row(desk, Basic.row(5));
    agent.ask_until_allowed();
}

/// The row and the column on the screen.
fn shown_cell(desk: &Desk) -> Option<(Row, u8)> {
    probe::decode(Rgb(desk.pixel(BODY)))
}

#[track_caller]
fn wait_for_row(desk: &Desk, row: Row) {
    wait_until(&format!("{row:?}"), || shown_cell(desk).is_some_and(|(shown, _)| shown == row));
}
