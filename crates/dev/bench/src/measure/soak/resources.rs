//! What the pet holds: memory, descriptors, threads and files.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use codogotchi_store::{Home, journal};
use codogotchi_testkit::{Desk, Running, wait_for, wait_until};

use super::shown_cell;
use crate::measure::process_usage::Process;

const IDLE_FRAMES: usize = 6;
/// For a thread or a file that lasts only some seconds. One that has leaked stays for good.
const TIME_TO_LET_GO: Duration = Duration::from_secs(60);

pub struct Resources {
    pub megabytes: f64,
    /// The system can take back the pages of files at any time, which would hide a leak in `megabytes`.
    pub anonymous_megabytes: f64,
    pub descriptors: f64,
    pub threads: f64,
    pub files: f64,
    /// Of every file but the journal's.
    pub kilobytes: f64,
    /// Its two files fill and empty in turn, so their size has a limit of its own.
    pub journal_kilobytes: f64,
}

impl Resources {
    /// It is at rest when all but its main thread sleep, and a loop of its idle row has changed none of the counts.
    pub fn at_rest(desk: &Desk, pet: &Running) -> Self {
        let counts = |it: &Self| [it.descriptors, it.threads, it.files, it.kilobytes, it.journal_kilobytes];
        wait_for("the pet to come to rest", || {
            let before = Self::now(desk, pet);
            for _ in 0..IDLE_FRAMES {
                let cell = shown_cell(desk);
                wait_until("another frame", || shown_cell(desk) != cell);
            }
            let is_working = pet.threads().iter().skip(1).any(|thread| !thread.is_asleep);
            Some(Self::now(desk, pet)).filter(|after| !is_working && counts(after) == counts(&before))
        })
    }

    /// At rest with no more descriptors, threads and files than `earlier`, or else as it is after a minute.
    pub fn once_back_to(earlier: &Self, desk: &Desk, pet: &Running) -> Self {
        let began = Instant::now();
        loop {
            let now = Self::at_rest(desk, pet);
            let is_back =
                now.descriptors <= earlier.descriptors && now.threads <= earlier.threads && now.files <= earlier.files;
            if is_back || began.elapsed() > TIME_TO_LET_GO {
                return now;
            }
        }
    }

    fn now(desk: &Desk, pet: &Running) -> Self {
        let (process, sizes) = (Process::of(pet), file_sizes(&desk.data()));
        let journal_bytes: u64 = journal::files(&Home::at(desk.data())).iter().flat_map(|path| file_sizes(path)).sum();
        let megabytes = |key| process.mebibytes(key) * 1.048_576;
        Self {
            megabytes: megabytes("Rss:"),
            anonymous_megabytes: megabytes("Anonymous:"),
            descriptors: process.entries("fd").len() as f64,
            threads: process.entries("task").len() as f64,
            files: sizes.len() as f64,
            kilobytes: kilobytes(sizes.iter().sum::<u64>().saturating_sub(journal_bytes)),
            journal_kilobytes: kilobytes(journal_bytes),
        }
    }
}

pub fn kilobytes(bytes: u64) -> f64 {
    bytes as f64 / 1000.0
}

fn file_sizes(path: &Path) -> Vec<u64> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flatten().flat_map(|entry| file_sizes(&entry.path())).collect(),
        Err(_) => path.metadata().iter().map(fs::Metadata::len).collect(),
    }
}
