//! The last few turns, for agents whose events name their turn or say when they were sent.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::LATE_EVENT_WINDOW;
use super::calls::Context;
use crate::event::EventKind;

const MOST_KEPT: usize = 3;
/// An event that claims to be older than this was sent after the clock was set back.
const LONGEST_DELAY: SignedDuration = SignedDuration::from_secs(60);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Ending {
    /// A hook of the user's may send the agent back to work.
    Finished,
    Failed,
    Interrupted,
}

impl Ending {
    fn of(kind: &EventKind) -> Option<Self> {
        match kind {
            EventKind::TurnEnded => Some(Self::Finished),
            EventKind::TurnFailed => Some(Self::Failed),
            EventKind::Interrupted => Some(Self::Interrupted),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Turn {
    /// A hash.
    id: u32,
    since: Timestamp,
    has_prompt: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ended: Option<(Ending, Timestamp)>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Turns {
    /// Oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    known: Vec<Turn>,
    /// By the agent's clock, when a turn last began or ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    boundary_sent_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    work_sent_at: Option<Timestamp>,
}

/// How an event stands to those that came before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Timing {
    /// As far as is known.
    InOrder,
    /// It belongs to a turn of which nothing had been heard.
    NewTurn,
    /// It ends a turn that another has already followed.
    EndsEarlierTurn,
    /// It is a repeat, or what it says has been overtaken.
    Late,
}

impl Turns {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn moments(&mut self) -> Vec<&mut Timestamp> {
        let mut moments = Vec::new();
        for turn in &mut self.known {
            moments.push(&mut turn.since);
            moments.extend(turn.ended.as_mut().map(|(_, at)| at));
        }
        moments
    }

    /// Takes note of an event of the session's own agent.
    pub fn note(&mut self, kind: &EventKind, context: &Context) -> Timing {
        use EventKind::{Asked, Prompt, ToolEnded, ToolFailed, ToolStarted, Working};
        let is_work = matches!(kind, Working | ToolStarted(_) | Asked(..) | ToolEnded(_) | ToolFailed(_));
        if !is_work && *kind != Prompt && Ending::of(kind).is_none() {
            return Timing::InOrder;
        }
        if let Some(sent_at) = context.sent_at {
            let is_before = |newer: Option<Timestamp>| {
                newer.is_some_and(|newer| sent_at < newer && newer.duration_since(sent_at) < LONGEST_DELAY)
            };
            let is_repeat = !is_work && self.boundary_sent_at == Some(sent_at) && *kind == Prompt;
            if is_before(self.boundary_sent_at) || !is_work && is_before(self.work_sent_at) || is_repeat {
                return Timing::Late;
            }
            *(if is_work { &mut self.work_sent_at } else { &mut self.boundary_sent_at }) = Some(sent_at);
        }
        context.turn.map_or(Timing::InOrder, |id| self.note_by_id(id, kind, context.now))
    }

    pub fn was_interrupted_within(&self, id: u32, length: SignedDuration, now: Timestamp) -> bool {
        let ended = self.known.iter().find(|turn| turn.id == id).and_then(|turn| turn.ended);
        ended.is_some_and(|(ending, at)| ending == Ending::Interrupted && now.duration_since(at) < length)
    }

    /// Ids are trusted only around a turn's ends: an agent may fold a queued prompt into the turn that is under way.
    fn note_by_id(&mut self, id: u32, kind: &EventKind, now: Timestamp) -> Timing {
        let is_recent = |moment: Timestamp| now.duration_since(moment) < LATE_EVENT_WINDOW;
        let (is_prompt, ended) = (*kind == EventKind::Prompt, Ending::of(kind).map(|ending| (ending, now)));
        let is_just_followed = self.known.last().is_some_and(|newest| newest.id != id && is_recent(newest.since));
        let Some(turn) = self.known.iter_mut().find(|turn| turn.id == id) else {
            if self.known.len() >= MOST_KEPT {
                self.known.remove(0);
            }
            self.known.push(Turn { id, since: now, has_prompt: is_prompt, ended });
            return Timing::NewTurn;
        };
        if is_prompt {
            let is_used_again = turn.has_prompt && turn.ended.is_some() && !is_just_followed;
            turn.has_prompt = true;
            if is_recent(turn.since) && !is_used_again {
                return Timing::Late;
            }
            (turn.since, turn.ended) = (now, None);
            return Timing::InOrder;
        }
        match turn.ended {
            Some(_) if is_just_followed => Timing::Late,
            Some((Ending::Failed | Ending::Interrupted, at)) if is_recent(at) => Timing::Late,
            _ => {
                turn.ended = ended.or(turn.ended);
                if ended.is_some() && is_just_followed { Timing::EndsEarlierTurn } else { Timing::InOrder }
            }
        }
    }
}
