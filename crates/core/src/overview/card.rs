//! The words of the card, the bubble and the gate's label.

use std::time::Duration;

use jiff::{RoundMode, SignedDuration, Timestamp, TimestampRound, Unit};

use super::{Overview, SessionState, ShownSession, counted};
use crate::activity::Activity;
use crate::time::later;

/// How long finished work has a bubble.
const FINISHED_SHOWS: SignedDuration = SignedDuration::from_secs(6);

/// A session in two lines.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CardEntry {
    pub state: SessionState,
    pub title: String,
    pub host: Option<String>,
    /// The second line.
    pub detail: String,
    pub age: String,
}

impl ShownSession<'_> {
    pub fn card_entry(&self, ages: &mut Ages) -> CardEntry {
        let mut detail = Vec::new();
        if self.has_name() {
            detail.push(self.agent_name().to_owned());
        }
        detail.extend(self.remark.map(|remark| remark.words().to_owned()));
        if self.remark.is_none() || self.view.activity != Activity::Idle {
            detail.push(self.limit_words().unwrap_or_else(|| self.card_status()));
        }
        if self.view.subagents > 0 {
            detail.push(counted(self.view.subagents, "subagent"));
        }
        // Last, where a narrow row cuts it first.
        detail.extend(self.title().and(self.project()).map(str::to_owned));
        let state = self.state();
        let since = if state == SessionState::Working { self.view.turn_started_at } else { self.view.alert };
        let is_remote = self.key.host().is_some();
        CardEntry {
            state,
            title: self.label(),
            host: is_remote.then(|| self.host.unwrap_or("a link").to_owned()),
            detail: detail.join(" · "),
            age: ages.since(since.unwrap_or(self.view.updated_at)),
        }
    }

    pub(super) fn card_status(&self) -> String {
        let status = match self.view.activity {
            _ if self.link_lost => "link lost",
            _ if self.view.quiet => "gone quiet",
            Activity::WaitingForInput => return self.request_status(),
            Activity::Errored if self.view.alert.is_none() => "a tool failed",
            Activity::Errored => "failed",
            Activity::Standby => "done",
            Activity::WebSearch => "searching the web",
            Activity::GitOps => "using git",
            Activity::Cramming => "reading a lot",
            activity => activity.name(),
        };
        status.to_owned()
    }
}

impl<'a> Overview<'a> {
    /// Those that follow [`Self::in_bubble`] for a moment, the newest last. `ages` notes when the first will go.
    pub fn just_finished(&self, ages: &mut Ages) -> Vec<ShownSession<'a>> {
        let mut sessions = self.needing_you();
        sessions.retain(|session| {
            session.state() == SessionState::Done
                && session.alert().is_some_and(|at| ages.is_within(FINISHED_SHOWS, at))
        });
        sessions
    }

    /// The lines beyond the sessions, when the card lists `shown` of them from the one numbered `first`.
    pub fn card_footer(&self, first: usize, shown: usize) -> Vec<String> {
        let mut lines = Vec::new();
        let total = self.sessions.len();
        if shown < total {
            lines.push(format!("{}–{} of {total} · scroll for the rest", first + 1, first + shown));
        }
        if self.has_lost_link() {
            lines.push(match self.lost_links().into_iter().collect::<Option<Vec<_>>>() {
                Some(names) => format!("Link lost: {}", names.join(", ")),
                None => "A link is lost".to_owned(),
            });
        }
        lines
    }

    /// The line beyond the sessions, when the bubble has room for only `shown` of them.
    pub fn bubble_footer(&self, shown: usize) -> Option<String> {
        let left_out = self.in_bubble().len().saturating_sub(shown);
        (left_out > 0).then(|| format!("and {left_out} more"))
    }

    /// The gate's name, and its ticket.
    pub fn gate_label(&self) -> Option<(String, Option<String>)> {
        Some((self.situation.gate?.name().replace('_', " "), self.ticket.map(str::to_owned)))
    }
}

/// Formats elapsed times such as "3 min", and keeps track of when the first of them would read differently.
pub struct Ages {
    now: Timestamp,
    changes_in: Option<Duration>,
}

impl Ages {
    /// For the bubble too, which must read the same.
    pub fn for_card(now: Timestamp) -> Self {
        Self { now, changes_in: None }
    }

    pub fn changes_in(&self) -> Option<Duration> {
        self.changes_in
    }

    fn is_within(&mut self, length: SignedDuration, since: Timestamp) -> bool {
        let left = later(since, length).duration_since(self.now);
        // One that lies far ahead is from before the clock was set back.
        let is_within = left.is_positive() && left <= length * 2;
        if is_within {
            self.note_change_in(left.unsigned_abs());
        }
        is_within
    }

    fn note_change_in(&mut self, left: Duration) {
        self.changes_in = Some(self.changes_in.map_or(left, |earlier| earlier.min(left)));
    }

    pub fn since(&mut self, since: Timestamp) -> String {
        // From a whole second, so that all the rows change together and are drawn once.
        let since = since.round(TimestampRound::new().smallest(Unit::Second).mode(RoundMode::Ceil)).unwrap_or(since);
        let elapsed = Duration::try_from(self.now.duration_since(since)).unwrap_or_default();
        let (seconds, minutes) = (elapsed.as_secs(), elapsed.as_secs() / 60);
        let (text, unit) = match minutes {
            0 => (format!("{seconds} s"), 1),
            1..60 => (format!("{minutes} min"), 60),
            _ => (format!("{} h {:02}", minutes / 60, minutes % 60), 60),
        };
        let left = Duration::from_secs((seconds / unit + 1) * unit) - elapsed;
        self.note_change_in(left);
        text
    }
}
