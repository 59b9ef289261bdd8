//! Counts tokens for the level: when the engine starts to watch, and after turns. An idle pet never counts.

use std::thread;

use codogotchi_agent_files::{Follower, TranscriptFolder, count_tokens};
use codogotchi_core::level::TokenCount;
use codogotchi_core::session::Source;
use codogotchi_core::time::later;
use codogotchi_store::health::is_counted_by_macos_app;
use codogotchi_store::{Home, StoreError, level};
use jiff::{SignedDuration, Timestamp};

use crate::session_news::SessionNews;

/// A transcript has its last reply a moment after the hook has reported the turn's end.
const AFTER_A_TURN: SignedDuration = SignedDuration::from_secs(1);
/// Each count looks at the time of every transcript, so turns in quick succession share one.
const LEAST_PAUSE: SignedDuration = SignedDuration::from_secs(10);

#[derive(Default)]
pub struct LevelCounter {
    has_counted: bool,
    due_at: Option<Timestamp>,
    /// When a count last followed a turn.
    counted_at: Option<Timestamp>,
    /// The newest end of a turn that is known.
    turn_ended_at: Option<Timestamp>,
}

impl LevelCounter {
    pub fn update(&mut self, home: &Home, follower: &Follower, news: &[SessionNews], now: Timestamp) {
        let ended_at = news.iter().filter_map(end_of_turn).max();
        // The `min`s are for a clock that was set back.
        if ended_at > self.turn_ended_at.map(|at| at.min(now)) {
            self.turn_ended_at = ended_at;
            let earliest = self.counted_at.map(|at| later(at.min(now), LEAST_PAUSE));
            self.due_at = earliest.max(Some(later(now, AFTER_A_TURN)));
        }
        if self.due_at.take_if(|at| *at <= now || *at > later(now, LEAST_PAUSE)).is_some() {
            self.counted_at = Some(now);
        } else if self.has_counted {
            return;
        }
        self.has_counted = true;
        // On a thread of its own, since the first look at a long transcript reads all of it.
        let (home, folders) = (home.clone(), follower.transcript_folders());
        let work = move || count(&home, &folders, now).unwrap_or_else(|error| log::warn!("{error}"));
        if let Err(error) = thread::Builder::new().name("level".into()).spawn(work) {
            log::warn!("cannot start a thread to count tokens: {error}");
        }
    }

    pub fn next_look(&self) -> Option<Timestamp> {
        self.due_at
    }
}

/// When an agent's turn ended, in whatever way.
fn end_of_turn(news: &SessionNews) -> Option<Timestamp> {
    let standing = news.standing.filter(|_| matches!(news.key.source(), Source::Agent(_)))?;
    (standing.stage.is_end_of_turn() || !news.is_listed).then_some(standing.updated_at)
}

fn count(home: &Home, folders: &[TranscriptFolder], now: Timestamp) -> Result<(), StoreError> {
    if folders.is_empty() || !home.path().is_dir() || is_counted_by_macos_app(home, None, now) {
        return Ok(());
    }
    level::add_tokens(home, |counted: &mut TokenCount| {
        counted.since = counted.since.map(|since| since.max(level::counted_by_macos_app_at(home).unwrap_or(since)));
        count_tokens(folders, counted, now)
    })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use codogotchi_agents::AgentFolders;

    use super::*;

    #[test]
    fn nothing_is_counted_while_the_macos_apps_hook_counts() {
        let folder = tempfile::tempdir().unwrap();
        let (home, mut follower) = (Home::at(&folder), Follower::new(AgentFolders::under(folder.path())));
        follower.configure(|_| true, &[]);
        fs::write(home.path().join(".local-xp-cache.json"), "{}").unwrap();
        for (hours_later, is_counted) in [(0, false), (2, true)] {
            let now = later(Timestamp::now(), SignedDuration::from_hours(hours_later));
            count(&home, &follower.transcript_folders(), now).unwrap();
            assert_eq!(home.path().join("tokens.json").exists(), is_counted);
        }
    }
}
