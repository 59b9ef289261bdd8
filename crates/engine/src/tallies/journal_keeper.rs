//! Reads the journal, and adds to it what no hook has written: what agents' own files and processes show.

use std::mem;
use std::sync::Arc;

use codogotchi_core::history::{History, HistoryEvent, JournalLine, Stage, Step};
use codogotchi_core::session::is_background;
use codogotchi_store::journal::{self, Reader};
use codogotchi_store::{Config, Home, StoreError};
use jiff::Timestamp;

use crate::session_news::SessionNews;
use crate::session_table::SessionTable;

#[derive(Default)]
pub struct JournalKeeper {
    reader: Reader,
    pub history: History,
    /// The outcomes that the user has not seen, newest first.
    pub unseen: Arc<[Step]>,
    has_new_lines: bool,
    has_failed_to_read: bool,
    has_failed_to_write: bool,
}

impl JournalKeeper {
    pub fn read(&mut self, home: &Home) {
        let read = self.reader.read(home);
        let Some(found) = log_once(read, &mut self.has_failed_to_read) else { return };
        self.has_new_lines |= found.are_all || !found.lines.is_empty();
        if found.are_all {
            self.history = History::default();
        }
        found.lines.into_iter().for_each(|line| self.history.add(line));
        if found.lack_the_oldest {
            self.history.lose_the_oldest();
        }
    }

    pub fn write(&mut self, home: &Home, config: &Config, news: &[SessionNews], now: Timestamp) {
        let is_kept = |news: &&SessionNews| {
            config.history && !is_background(&news.key, news.project_folder.as_deref(), &config.background_rules)
        };
        let news: Vec<_> = news.iter().filter(is_kept).collect();
        // First the stage that each is in, since whether its end is new depends on that.
        self.write_lacking(home, &news, now, |history, news| {
            let (standing, last_step) = (news.standing?, history.last_step(&news.key));
            Some((standing.stage, standing.since_after(last_step.map(|step| step.at))))
        });
        self.write_lacking(home, &news, now, |_, news| news.last_step);
    }

    fn write_lacking(
        &mut self,
        home: &Home,
        news: &[&SessionNews],
        now: Timestamp,
        step_of: impl Fn(&History, &SessionNews) -> Option<(Stage, Timestamp)>,
    ) {
        let lacking = |history: &History| {
            let line = |news: &&SessionNews| {
                let (stage, at) = step_of(history, news)?;
                let step = Step::new(&news.key, news.project_folder.as_deref(), stage, at);
                history.lacks(&step, now).then_some(JournalLine::Step(step))
            };
            news.iter().filter_map(line).collect::<Vec<_>>()
        };
        if lacking(&self.history).is_empty() {
            return;
        }
        // A hook writes its line before its session's file, so it may be there by now.
        self.read(home);
        log_once(journal::append(home, &lacking(&self.history)), &mut self.has_failed_to_write);
        self.read(home);
    }

    /// Works out `unseen` again, if the journal or anything else that it depends on has changed.
    pub fn refresh(&mut self, config: &Config, sessions: &SessionTable, has_other_change: bool) {
        if mem::take(&mut self.has_new_lines) || has_other_change {
            let events = if config.history { self.events(config, sessions) } else { Vec::new() };
            self.unseen = events.into_iter().filter(|event| !event.is_seen).map(|event| event.step).collect();
        }
    }

    /// Newest first.
    pub fn events(&self, config: &Config, sessions: &SessionTable) -> Vec<HistoryEvent> {
        let mut events = self.history.events(|key| sessions.dealt_with_until(key));
        // A rule may be newer than the line, and a linked machine has rules of its own.
        events.retain(|it| !is_background(&it.step.key, it.step.project_folder.as_deref(), &config.background_rules));
        events
    }
}

fn log_once<T>(result: Result<T, StoreError>, has_failed: &mut bool) -> Option<T> {
    let had_failed = mem::replace(has_failed, result.is_err());
    if let (Err(error), false) = (&result, had_failed) {
        log::warn!("the history is incomplete: {error}");
    }
    result.ok()
}
