//! What the engine keeps beside the sessions' present state: the history, the gauges and the level.

mod gauge_table;
mod journal_keeper;
mod level_counter;

use std::collections::BTreeSet;
use std::sync::Arc;

use codogotchi_agent_files::Follower;
use codogotchi_core::history::{HistoryEvent, ProjectTotals, Step};
use codogotchi_core::level::Level;
use codogotchi_core::link_status::LinkStatus;
use codogotchi_core::usage::Gauges;
use codogotchi_store::links::Saved;
use codogotchi_store::watcher::{Change, OtherFile};
use codogotchi_store::{Config, Home, level};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use self::gauge_table::GaugeTable;
use self::journal_keeper::JournalKeeper;
use self::level_counter::LevelCounter;
use crate::session_table::SessionTable;
use crate::sessions::Sessions;

/// All that `history` prints.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct HistoryReport {
    /// Newest first.
    pub events: Vec<HistoryEvent>,
    /// Since local midnight.
    pub today: Vec<ProjectTotals>,
}

/// What one update of the engine has found.
pub struct Round<'a> {
    pub home: &'a Home,
    pub config: &'a Config,
    pub changed: &'a BTreeSet<Change>,
    pub other_files: &'a BTreeSet<OtherFile>,
    pub links: &'a Saved,
    pub follower: Option<&'a Follower>,
    pub is_watching: bool,
    pub now: Timestamp,
}

#[derive(Default)]
pub struct Tallies {
    /// An engine that looks only once has to ask for it, since it is the largest file that there is to read.
    journal: Option<JournalKeeper>,
    gauges: GaugeTable,
    pub level: Level,
    /// Only while it has anything to do.
    level_counter: Option<LevelCounter>,
}

impl Tallies {
    pub fn update(&mut self, sessions: &mut SessionTable, round: &Round) {
        let Round { home, config, changed, other_files, now, .. } = *round;
        let news = sessions.take_news();
        if let Some(journal) = &mut self.journal {
            if other_files.contains(&OtherFile::Journal) {
                journal.read(home);
            }
            journal.write(home, config, &news, now);
            let causes = [Change::Config, Change::Acknowledgements, Change::Dismissals];
            journal.refresh(config, sessions, causes.iter().any(|cause| changed.contains(cause)));
        }

        if other_files.contains(&OtherFile::Limits) {
            self.gauges.read_files(home, now);
        }
        if changed.contains(&Change::Links) {
            self.gauges.read_links(home, round.links);
        }
        self.gauges.take(&news, now);
        if round.is_watching && config.gauges && !news.is_empty() {
            self.gauges.save(home, now);
        }

        match round.follower.filter(|_| round.is_watching && config.health.enabled) {
            Some(follower) => self.level_counter.get_or_insert_default().update(home, follower, &news, now),
            None => self.level_counter = None,
        }
    }

    /// Call it whenever health has been read, which is in the same file.
    pub fn read_level(&mut self, home: &Home) {
        self.level = level::read(home).unwrap_or(self.level);
    }

    /// From now on updates read the journal, and add to it.
    pub fn keep_journal(&mut self) {
        self.journal.get_or_insert_default();
    }

    pub fn gauges(&self, config: &Config, links: &[LinkStatus], now: Timestamp) -> Gauges {
        if config.gauges { self.gauges.gauges(links, now) } else { Gauges::default() }
    }

    pub fn next_change(&self, now: Timestamp) -> Option<Timestamp> {
        let count_at = self.level_counter.as_ref().and_then(LevelCounter::next_look);
        count_at.into_iter().chain(self.gauges.next_change(now)).min()
    }

    pub fn unseen(&self) -> Arc<[Step]> {
        self.journal.as_ref().map(|journal| Arc::clone(&journal.unseen)).unwrap_or_default()
    }

    /// `shown` are the sessions of every machine.
    pub fn history(&self, config: &Config, table: &SessionTable, shown: &Sessions, now: Timestamp) -> HistoryReport {
        let Some(journal) = &self.journal else { return HistoryReport::default() };
        let midnight = now.to_zoned_datetime(TimeZone::system()).start_of_day().map_or(now, |start| start.timestamp());
        let lasts_until = |key: &_| {
            let session = shown.iter().find(|session| session.key == *key)?;
            Some(if session.view.quiet || session.link_lost { session.view.updated_at } else { now })
        };
        let today = journal.history.totals(midnight..now, lasts_until);
        HistoryReport { events: journal.events(config, table), today }
    }
}
