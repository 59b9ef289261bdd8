//! Files that cannot be read: given a moment in case they are half written, then reported once.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use codogotchi_core::time::later;
use codogotchi_store::watcher::Change;
use jiff::{SignedDuration, Timestamp};

const RETRY_AFTER: SignedDuration = SignedDuration::from_secs(1);

#[derive(Default)]
pub struct ReadErrors {
    /// Only a caller that will look again can wait for a writer to finish.
    waits_for_writers: bool,
    retries: BTreeMap<Change, Timestamp>,
    overdue: BTreeSet<Change>,
    reported: BTreeMap<Change, String>,
    ignored_settings: Vec<String>,
}

impl ReadErrors {
    pub fn wait_for_slow_writers(&mut self) {
        self.waits_for_writers = true;
    }

    /// What to believe after reading a file: its contents, that there are none, or (`None`) what was believed before.
    pub fn accept<T>(
        &mut self,
        file: &Change,
        read: Result<Option<T>, impl Display>,
        now: Timestamp,
    ) -> Option<Option<T>> {
        let is_overdue = self.overdue.remove(file);
        match read {
            Ok(contents) => {
                self.retries.remove(file);
                self.reported.remove(file);
                Some(contents)
            }
            Err(_) if self.waits_for_writers && !is_overdue => {
                self.retries.entry(file.clone()).or_insert(later(now, RETRY_AFTER));
                None
            }
            Err(error) => {
                let message = error.to_string();
                if self.reported.insert(file.clone(), message.clone()).as_ref() != Some(&message) {
                    log::warn!("{message}");
                }
                Some(None)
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

    pub fn report_settings(&mut self, ignored: &[impl Display]) {
        let messages: Vec<_> = ignored.iter().map(ToString::to_string).collect();
        for message in messages.iter().filter(|message| !self.ignored_settings.contains(message)) {
            log::warn!("{message}");
        }
        self.ignored_settings = messages;
    }
}
