//! How the pet insists on a wait that is left: it jumps, more and more often, and is never calmer than boredom.

use std::time::Duration;

use super::play::PlayClip;
use super::{FrameState, earliest};
use crate::activity::Activity;
use crate::animator::Cue;
use crate::extras::{Art, Eyes, Facing, Look};
use crate::situation::{IdleRules, Mood};

/// A pet with no row for jumping ducks to this share of its size instead.
const DUCKED: f32 = 0.88;
/// It is down for this long, and then up for as long.
const DUCK_TIME: Duration = Duration::from_millis(200);

/// The longest wait that the user has not acknowledged.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LeftWait {
    pub left_for: Duration,
    /// Not during "Do not disturb".
    pub may_jump: bool,
}

#[derive(Clone, Copy)]
struct Stage {
    after: Duration,
    jumps: u32,
    every: Duration,
}

/// The least insistent first. Boredom that is set to come sooner brings the last two forward.
fn stages(idle: &IdleRules) -> [Stage; 3] {
    let stage = |minutes, boredom: Option<Duration>, jumps, seconds| Stage {
        after: Duration::from_mins(minutes).min(boredom.unwrap_or(Duration::MAX)),
        jumps,
        every: Duration::from_secs(seconds),
    };
    [stage(1, None, 1, 30), stage(5, idle.impatient_after, 2, 15), stage(10, idle.frustrated_after, 3, 10)]
}

impl LeftWait {
    /// For a wait that no longer drives the animation: the mood of a pet that was idle as long, short of sleep, and
    /// how soon that changes.
    pub(super) fn mood(&self, idle: &IdleRules) -> (Mood, Option<Duration>) {
        let awake = IdleRules { asleep_after: None, ..*idle };
        (awake.mood(self.left_for), awake.next_mood_at(self.left_for).map(|at| at - self.left_for))
    }

    /// Puts a jump in place of the waiting row, if one is due.
    pub(super) fn add_jumps(&self, frame: &mut FrameState, now: Duration, cue: &Cue, idle: &IdleRules, art: &impl Art) {
        let situation = &cue.situation;
        let shows_wait = situation.activity == Activity::WaitingForInput && situation.gate.is_none();
        if !self.may_jump || !shows_wait || situation.reviving || cue.hand.is_some() {
            return;
        }
        let stages = stages(idle);
        let next_stage = stages.iter().filter_map(|stage| stage.after.checked_sub(self.left_for));
        let next_stage = next_stage.filter(|wait| !wait.is_zero()).min();
        if let Some(stage) = stages.iter().rfind(|stage| stage.after <= self.left_for) {
            let in_round = Duration::from_nanos_u128((self.left_for - stage.after).as_nanos() % stage.every.as_nanos());
            match PlayClip::jumps(art, stage.jumps) {
                Some(jumps) => {
                    if let Some(shown) = jumps.at(in_round) {
                        let (sprite, eyes) = (shown.sprite, Eyes::default());
                        frame.look = Some(Look { row: jumps.row, sprite, facing: Facing::Right, eyes });
                        frame.pale = situation.ghost;
                        frame.next_change = shown.next_change.map(|at| now + (at - in_round));
                    }
                }
                None => duck(frame, now, in_round, stage.jumps),
            }
            frame.next_change = earliest([frame.next_change, Some(now + (stage.every - in_round))]);
        }
        frame.next_change = earliest([frame.next_change, next_stage.map(|wait| now + wait)]);
    }
}

fn duck(frame: &mut FrameState, now: Duration, in_round: Duration, times: u32) {
    let step = (in_round.as_nanos() / DUCK_TIME.as_nanos()) as u32;
    if step < 2 * times {
        frame.grown = if step.is_multiple_of(2) { DUCKED } else { 1.0 };
        frame.next_change = earliest([frame.next_change, Some(now + (DUCK_TIME * (step + 1) - in_round))]);
    }
}
