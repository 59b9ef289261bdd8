//! What has become of sessions: the lines of the journal, and the history that they amount to.
//!
//! Hooks and every engine write to the journal without asking each other, so a line may repeat or correct an earlier
//! one. A line has no field for a prompt, a command or a title.

mod totals;

use std::collections::HashMap;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

pub use self::totals::ProjectTotals;
use crate::session::{SessionKey, Source};
use crate::time::later;

/// A hook, an agent's file and a link give one moment within this of each other.
pub(crate) const SAME_MOMENT: SignedDuration = SignedDuration::from_secs(2);
/// A line that is further than this behind the one before it was written after the clock was set back.
const LONGEST_DELAY: SignedDuration = SignedDuration::from_secs(60);
const LONGEST_FOLDER: usize = 256;

crate::named_enum! {
    /// As much of a session's state as the history tells apart.
    pub enum Stage as "stage" {
        Working = "working",
        Asked = "asked",
        Finished = "finished",
        Failed = "failed",
        /// It closed, or its process ended, in mid-turn.
        Vanished = "vanished",
        Interrupted = "interrupted",
        /// It does nothing, for no reason that is known.
        Idle = "idle",
    }
}

impl Stage {
    pub const fn is_in_turn(self) -> bool {
        matches!(self, Self::Working | Self::Asked)
    }

    /// Whether the user is told of it. The others only measure time.
    pub const fn is_outcome(self) -> bool {
        matches!(self, Self::Asked | Self::Finished | Self::Failed | Self::Vanished)
    }

    pub const fn is_end_of_turn(self) -> bool {
        matches!(self, Self::Finished | Self::Failed | Self::Interrupted)
    }
}

/// A session has entered a stage.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    pub at: Timestamp,
    pub stage: Stage,
    pub key: SessionKey,
    pub project_folder: Option<Arc<str>>,
}

impl Step {
    /// Of a long folder it keeps the end, which is the project's name.
    pub fn new(key: &SessionKey, project_folder: Option<&str>, stage: Stage, at: Timestamp) -> Self {
        let end =
            |folder: &str| folder[folder.ceil_char_boundary(folder.len().saturating_sub(LONGEST_FOLDER))..].into();
        Self { at, stage, key: key.clone(), project_folder: project_folder.map(end) }
    }

    /// Whether it says better how the turn ended that `earlier` is about.
    fn corrects(&self, earlier: &Self) -> bool {
        let apart = self.at.duration_since(earlier.at).abs();
        let may_be_mistaken = matches!(earlier.stage, Stage::Finished | Stage::Failed) && self.is_of_agent();
        let is_same_end =
            earlier.stage == Stage::Vanished && apart < LONGEST_DELAY || may_be_mistaken && apart < SAME_MOMENT;
        is_same_end && self.stage.is_end_of_turn() && self.stage != earlier.stage
    }

    /// Whether it adds nothing to `earlier`, or has been overtaken by it.
    fn repeats(&self, earlier: &Self) -> bool {
        let after = self.at.duration_since(earlier.at);
        match self.stage {
            Stage::Vanished => !earlier.stage.is_in_turn(),
            Stage::Asked if earlier.stage == Stage::Asked => (-LONGEST_DELAY..SAME_MOMENT).contains(&after),
            // A script may report outcomes alone, where an agent works between any two.
            Stage::Finished | Stage::Failed if !self.is_of_agent() => self.stage == earlier.stage && after.is_zero(),
            stage if stage == earlier.stage => true,
            stage => !stage.is_end_of_turn() && (-LONGEST_DELAY..SignedDuration::ZERO).contains(&after),
        }
    }

    fn is_of_agent(&self) -> bool {
        matches!(self.key.source(), Source::Agent(_))
    }
}

/// One line of the journal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "StoredLine", into = "StoredLine")]
pub enum JournalLine {
    Step(Step),
    /// The user has seen every line above it, whatever their times.
    Seen(Timestamp),
    /// The first line after the journal was emptied.
    Cleared(Timestamp),
}

#[derive(Serialize, Deserialize)]
struct StoredLine {
    at: Timestamp,
    what: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    agent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    host: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    folder: Option<String>,
}

impl From<JournalLine> for StoredLine {
    fn from(line: JournalLine) -> Self {
        let bare = |at, what: &str| Self { at, what: what.to_owned(), agent: None, id: None, host: None, folder: None };
        match line {
            JournalLine::Seen(at) => bare(at, "seen"),
            JournalLine::Cleared(at) => bare(at, "cleared"),
            JournalLine::Step(Step { at, stage, key, project_folder }) => Self {
                agent: Some(key.origin().to_owned()),
                id: Some(key.id().to_owned()),
                host: key.host().map(str::to_owned),
                folder: project_folder.as_deref().map(str::to_owned),
                ..bare(at, stage.name())
            },
        }
    }
}

impl TryFrom<StoredLine> for JournalLine {
    type Error = &'static str;

    fn try_from(line: StoredLine) -> Result<Self, Self::Error> {
        match (line.what.as_str(), line.agent, line.id) {
            ("seen", ..) => Ok(Self::Seen(line.at)),
            ("cleared", ..) => Ok(Self::Cleared(line.at)),
            (stage, Some(agent), Some(id)) => {
                let local = SessionKey::new(&agent, &id);
                let key = line.host.map_or_else(|| local.clone(), |host| local.clone().on(&host));
                let stage = stage.parse().map_err(|_| "its stage is not known")?;
                Ok(Self::Step(Step::new(&key, line.folder.as_deref(), stage, line.at)))
            }
            _ => Err("it names no session"),
        }
    }
}

/// A step that is an outcome.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HistoryEvent {
    pub step: Step,
    pub is_seen: bool,
}

/// A step, and when the next of its session came.
#[derive(Debug, Clone)]
struct Span {
    step: Step,
    until: Option<Timestamp>,
}

/// Positions among the spans.
#[derive(Debug, Clone, Copy)]
struct SessionSpans {
    last: usize,
    seen_before: usize,
}

/// The journal's lines without their repeats. Give it each line in the order of the file.
#[derive(Debug, Clone, Default)]
pub struct History {
    spans: Vec<Span>,
    sessions: HashMap<SessionKey, SessionSpans>,
    seen_before: usize,
    /// What came before this was cleared or dropped.
    begins_at: Option<Timestamp>,
}

impl History {
    pub fn add(&mut self, line: JournalLine) {
        match line {
            JournalLine::Step(step) => self.add_step(step),
            JournalLine::Seen(_) => self.seen_before = self.spans.len(),
            JournalLine::Cleared(at) => *self = Self { begins_at: Some(at), ..Self::default() },
        }
    }

    fn add_step(&mut self, mut step: Step) {
        let position = self.spans.len();
        match self.sessions.get_mut(&step.key) {
            Some(session) => {
                let earlier = &mut self.spans[session.last];
                if step.corrects(&earlier.step) {
                    earlier.step.stage = step.stage;
                    return;
                }
                if step.repeats(&earlier.step) {
                    return;
                }
                if step.stage == Stage::Vanished {
                    step.at = step.at.max(earlier.step.at);
                }
                earlier.until = Some(step.at);
                // One copy of its names serves all of a session's steps.
                step.key = earlier.step.key.clone();
                if step.project_folder.is_none() || step.project_folder == earlier.step.project_folder {
                    step.project_folder.clone_from(&earlier.step.project_folder);
                }
                session.last = position;
                // A prompt, an answer or Esc shows that the user was there.
                if !step.stage.is_outcome() {
                    session.seen_before = position;
                }
            }
            // It is found long after its last sign of life, which was cleared with the rest.
            None if step.stage == Stage::Vanished && Some(step.at) < self.begins_at => return,
            None => _ = self.sessions.insert(step.key.clone(), SessionSpans { last: position, seen_before: 0 }),
        }
        self.spans.push(Span { step, until: None });
    }

    /// Says that the lines before its first were dropped, so that what they held is not written again.
    pub fn lose_the_oldest(&mut self) {
        self.begins_at = self.begins_at.or(self.spans.first().map(|span| span.step.at));
    }

    pub fn last_step(&self, key: &SessionKey) -> Option<&Step> {
        Some(&self.spans[self.sessions.get(key)?.last].step)
    }

    /// Whether a step that an engine has worked out from a session's state is still to be written.
    ///
    /// That state may lag behind the journal, or be older than all that the journal still holds.
    pub fn lacks(&self, step: &Step, now: Timestamp) -> bool {
        let is_from_old_clock = |at: Timestamp| at > later(now, LONGEST_DELAY);
        let Some(last) = self.last_step(&step.key) else {
            let begins_at = self.begins_at.filter(|&at| !is_from_old_clock(at));
            return step.stage != Stage::Idle && step.stage != Stage::Interrupted && Some(step.at) >= begins_at;
        };
        if step.corrects(last) {
            // An agent's file shows what looks like a finish before the hook that says otherwise.
            return step.stage != Stage::Finished || last.stage == Stage::Vanished;
        }
        let is_newer = step.at > last.at || step.stage == Stage::Vanished || is_from_old_clock(last.at);
        is_newer && !step.repeats(last) && (step.stage != Stage::Idle || last.stage != Stage::Interrupted)
    }

    /// Newest first. `acknowledged` gives the moment up to which the user has dealt with a session by other means.
    pub fn events(&self, acknowledged: impl Fn(&SessionKey) -> Option<Timestamp>) -> Vec<HistoryEvent> {
        let event = |(position, Span { step, .. }): (usize, &Span)| {
            // Each message of a link has its own delay.
            let slack = if step.key.host().is_some() { SAME_MOMENT } else { SignedDuration::ZERO };
            let is_acknowledged =
                step.stage != Stage::Vanished && acknowledged(&step.key) >= Some(later(step.at, -slack));
            let seen_before = self.sessions.get(&step.key).map_or(0, |session| session.seen_before);
            HistoryEvent {
                step: step.clone(),
                is_seen: is_acknowledged || position < seen_before.max(self.seen_before),
            }
        };
        let outcomes = self.spans.iter().enumerate().rev().filter(|(_, span)| span.step.stage.is_outcome());
        let mut events: Vec<_> = outcomes.map(event).collect();
        events.sort_by_key(|event| std::cmp::Reverse(event.step.at));
        events
    }
}
