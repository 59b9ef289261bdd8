//! Files that cannot be read, or not whole: given a moment in case they are half written, then reported once.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use codogotchi_core::time::later;
use codogotchi_store::config::ConfigError;
use codogotchi_store::watcher::Change;
use codogotchi_store::{Reading, StoreError};
use jiff::{SignedDuration, Timestamp};

const RETRY_AFTER: SignedDuration = SignedDuration::from_secs(1);
/// A read that the system fails is tried after twice as long each time, this many times: for about 17 minutes.
const MOST_RETRIES: u32 = 10;

pub trait ReadError: Display {
    /// Whether the fault was the system's, and so says nothing of what the file holds.
    fn may_pass(&self) -> bool;
}

impl ReadError for StoreError {
    fn may_pass(&self) -> bool {
        matches!(self, Self::Unreadable(error) if error.may_pass())
    }
}

impl ReadError for ConfigError {
    fn may_pass(&self) -> bool {
        matches!(self, Self::Unreadable(error) if error.may_pass())
    }
}

#[derive(Default)]
pub struct ReadErrors {
    /// Only a caller that will look again can wait for a writer to finish.
    waits_for_writers: bool,
    retries: BTreeMap<Change, Timestamp>,
    overdue: BTreeSet<Change>,
    /// How many times in a row the system has failed to read each.
    failures: BTreeMap<Change, u32>,
    /// What is wrong with each now.
    reported: BTreeMap<Change, BTreeSet<String>>,
}

impl ReadErrors {
    pub fn wait_for_slow_writers(&mut self) {
        self.waits_for_writers = true;
    }

    /// What to believe after reading a file: its contents, that there are none, or (`None`) what was believed before.
    pub fn accept<T>(
        &mut self,
        file: &Change,
        read: Result<Option<T>, impl ReadError>,
        now: Timestamp,
    ) -> Option<Option<T>> {
        self.accept_with_problems(file, read.map(|contents| (contents, Vec::<String>::new())), now)
    }

    /// As [`Self::accept`], for a file whose wrong parts are passed over. A missing one gives the default.
    pub fn accept_reading<T: Default>(
        &mut self,
        file: &Change,
        read: Result<Option<Reading<T>>, StoreError>,
        now: Timestamp,
    ) -> Option<T> {
        let read = read.map(Option::unwrap_or_default);
        if read.as_ref().is_ok_and(|reading| reading.is_damaged) && self.waits_for_writer(file, now) {
            return None;
        }
        let read = read.map(|reading| (Some(reading.contents), reading.problems));
        self.accept_with_problems(file, read, now).map(Option::unwrap_or_default)
    }

    /// As [`Self::accept`], with the parts that were passed over.
    pub fn accept_with_problems<T>(
        &mut self,
        file: &Change,
        read: Result<(Option<T>, Vec<impl Display>), impl ReadError>,
        now: Timestamp,
    ) -> Option<Option<T>> {
        match read {
            Ok((contents, problems)) => {
                self.overdue.remove(file);
                self.retries.remove(file);
                self.failures.remove(file);
                self.report(file, &problems);
                Some(contents)
            }
            Err(_) if self.waits_for_writer(file, now) => None,
            Err(error) => {
                self.report(file, &[&error]);
                if !error.may_pass() {
                    return Some(None);
                }
                let failures = self.failures.entry(file.clone()).or_default();
                if self.waits_for_writers && *failures < MOST_RETRIES {
                    self.retries.insert(file.clone(), later(now, RETRY_AFTER * (1 << *failures)));
                    *failures += 1;
                }
                None
            }
        }
    }

    /// The files whose time is up, to be read once more.
    pub fn take_due(&mut self, now: Timestamp, clock_went_back: bool) -> BTreeSet<Change> {
        self.overdue =
            self.retries.extract_if(.., |_, due| clock_went_back || *due <= now).map(|(file, _)| file).collect();
        self.overdue.clone()
    }

    pub fn next_due(&self) -> Option<Timestamp> {
        self.retries.values().copied().min()
    }

    /// The files that have something wrong now.
    pub fn faulty_files(&self) -> impl Iterator<Item = &Change> {
        self.reported.keys()
    }

    /// Whether the file gets a moment more, after which it is read again.
    fn waits_for_writer(&mut self, file: &Change, now: Timestamp) -> bool {
        let waits = !self.overdue.remove(file) && self.waits_for_writers;
        if waits {
            self.retries.entry(file.clone()).or_insert(later(now, RETRY_AFTER));
        }
        waits
    }

    fn report(&mut self, file: &Change, problems: &[impl Display]) {
        let known = self.reported.remove(file).unwrap_or_default();
        let messages: Vec<_> = problems.iter().map(ToString::to_string).collect();
        for message in messages.iter().filter(|message| !known.contains(*message)) {
            log::warn!("{message}");
        }
        if !messages.is_empty() {
            self.reported.insert(file.clone(), messages.into_iter().collect());
        }
    }
}
