//! Where a session stands for the history, and the steps that a change of it amounts to.

use jiff::{SignedDuration, Timestamp};

use super::{Phase, Session, Source};
use crate::activity::Activity;
use crate::history::{SAME_MOMENT, Stage};
use crate::time::later;

/// A run with no user closes sooner than this after its outcome. A later close is the user's, who saw the outcome.
const UNATTENDED_CLOSE: SignedDuration = SignedDuration::from_secs(30);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Standing {
    pub stage: Stage,
    pub since: Timestamp,
    pub updated_at: Timestamp,
    pub closed_at: Option<Timestamp>,
    turn_started_at: Option<Timestamp>,
    /// It has met an error, and not tried again.
    is_failing: bool,
}

impl Session {
    pub fn standing(&self) -> Standing {
        let began = self.turn_started_at.max(self.calls.request_closed_at).unwrap_or(self.since);
        let (stage, since) = match (self.calls.waits().map(|wait| wait.since).max(), self.phase) {
            (Some(asked_at), _) => (Stage::Asked, asked_at),
            (_, Phase::Failed | Phase::Stated(Activity::Errored)) => (Stage::Failed, self.since),
            _ if !self.subagents.is_empty() => (Stage::Working, began),
            (_, Phase::Finished | Phase::Stated(Activity::Standby)) => (Stage::Finished, self.since),
            (_, Phase::Stated(Activity::WaitingForInput)) => (Stage::Asked, self.since),
            (_, Phase::Interrupted) => (Stage::Interrupted, self.since),
            (_, Phase::Idle | Phase::Stated(Activity::Idle)) => (Stage::Idle, self.since),
            (_, Phase::Working | Phase::Stated(_)) => (Stage::Working, began),
        };
        let Self { updated_at, closed_at, turn_started_at, .. } = *self;
        Standing { stage, since, updated_at, closed_at, turn_started_at, is_failing: self.failing_since.is_some() }
    }
}

impl Standing {
    /// What one event has done. Nothing for most, such as a tool's start or end.
    pub fn steps_to(self, after: Self, source: Source, has_new_process: bool) -> Vec<(Stage, Timestamp)> {
        let (mut steps, mut before) = (Vec::new(), self.stage);
        let has_new_turn = after.stage == Stage::Working && after.turn_started_at != self.turn_started_at;
        if self.closed_at.is_some() {
            if after.closed_at.is_some() {
                return steps;
            }
            before = Stage::Idle;
        } else if before.is_in_turn() && has_new_process {
            steps.push((Stage::Vanished, self.updated_at));
            before = Stage::Idle;
        } else if before == Stage::Working && has_new_turn {
            // Nothing reported the last turn's end, and the time since was no work.
            steps.push((Stage::Idle, self.updated_at));
            before = Stage::Idle;
        }
        match after.stage {
            Stage::Working if before == Stage::Working => {}
            Stage::Idle if matches!(before, Stage::Idle | Stage::Interrupted) => {}
            Stage::Working | Stage::Idle => steps.push((after.stage, after.updated_at)),
            stage if stage == before && after.since <= self.since => {}
            // The failure that a subagent's request outlasted is in the journal already.
            Stage::Failed if after.since < self.since => steps.push((Stage::Idle, after.updated_at)),
            stage => steps.push((stage, after.since)),
        }
        steps.extend(after.closed_at.and_then(|at| Some((after.stage_once_closed(source, at)?, at))));
        steps
    }

    /// What it comes to when it closes at this moment, if that says anything new.
    pub fn stage_once_closed(self, source: Source, at: Timestamp) -> Option<Stage> {
        let was_seen = self.stage.is_outcome() && at.duration_since(self.since) >= UNATTENDED_CLOSE;
        self.stage_once_gone(source, true).or(was_seen.then_some(Stage::Idle))
    }

    /// The same when it has gone without a word. Unless that `is_sure`, it has only been silent for hours.
    pub fn stage_once_gone(self, source: Source, is_sure: bool) -> Option<Stage> {
        self.stage.is_in_turn().then_some(match source {
            _ if self.is_failing => Stage::Failed,
            // A script need not say how its work ended.
            Source::Script => Stage::Idle,
            _ if !is_sure && !source.capabilities().reports_interrupts => Stage::Idle,
            Source::Agent(_) | Source::Command => Stage::Vanished,
        })
    }

    /// When its stage began, given that the journal has it in another since `last_step_at`.
    pub fn since_after(self, last_step_at: Option<Timestamp>) -> Timestamp {
        // A turn can go on after what looked like its end.
        let has_gone_on = last_step_at.is_some_and(|at| self.since <= at && later(at, SAME_MOMENT) < self.updated_at);
        if self.stage == Stage::Working && has_gone_on { self.updated_at } else { self.since }
    }
}
