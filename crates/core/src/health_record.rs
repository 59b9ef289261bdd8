//! Health together with the jumps of the clock that it has seen, so that a clock that is wrong for a while costs none.
//!
//! No reading shows whether the clock is wrong now or was before. So health follows the clock, and each jump is
//! remembered with what it cost. If the clock later jumps the other way, that jump is undone.

use std::cmp::Reverse;

use jiff::{SignedDuration, Timestamp};

use crate::health::{FULL_HALF_HEARTS, Health, HealthRules, LocalZone, Vitals};
use crate::time::later;

pub const MOST_JUMPS: usize = 8;
/// Hooks that start together finish in any order, which is no jump.
const TOLERANCE: SignedDuration = SignedDuration::from_mins(1);

/// A step between two activities that went backwards, or that cost something and so may have been a wrong clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ClockJump {
    /// Negative if the clock went back.
    pub by: SignedDuration,
    pub half_hearts_lost: u8,
    /// The end of a pause that it passed.
    pub ended_pause: Option<Timestamp>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct HealthRecord {
    pub health: Health,
    /// Oldest first.
    pub jumps: Vec<ClockJump>,
}

impl HealthRecord {
    pub fn vitals(&self, now: Timestamp, rules: &HealthRules, zone: LocalZone) -> Vitals {
        let vitals = self.corrected(now, rules, zone).health.vitals(now, rules, zone);
        // A clock that stays set back reaches its old time by itself.
        let old_times = self.jumps.iter().filter_map(|jump| Some(later(self.health.last_activity_at?, -jump.by)));
        let returns = old_times.map(|time| later(time, -TOLERANCE)).filter(|&time| rules.enabled && time > now);
        Vitals { next_change: returns.chain(vitals.next_change).min(), ..vitals }
    }

    pub fn count_activity(&mut self, now: Timestamp, rules: &HealthRules, zone: LocalZone) {
        if !rules.enabled || self.health.has_counted(now) {
            return;
        }
        *self = self.corrected(now, rules, zone);
        self.remember(self.jump_to(now, rules, zone));
        self.health.count_activity(now, rules, zone);
    }

    /// As [`Health::pause`].
    pub fn pause(&mut self, now: Timestamp, until: Option<Timestamp>, rules: &HealthRules, zone: LocalZone) {
        *self = self.corrected(now, rules, zone);
        let jump = self.jump_to(now, rules, zone).filter(|jump| jump.half_hearts_lost > 0);
        self.health.pause(now, until, rules, zone);
        if jump.is_some() {
            // A jump is measured back from this.
            self.health.last_activity_at = Some(now);
            self.remember(jump);
        }
    }

    /// The step from the last activity to now, if it is worth remembering.
    fn jump_to(&self, now: Timestamp, rules: &HealthRules, zone: LocalZone) -> Option<ClockJump> {
        let by = now.duration_since(self.health.last_activity_at?);
        let half_hearts_lost = self.health.half_hearts.saturating_sub(self.health.vitals(now, rules, zone).half_hearts);
        let ended_pause = self.health.paused_until.filter(|&until| until <= now);
        let matters = by < -TOLERANCE || half_hearts_lost > 0 || ended_pause.is_some();
        matters.then_some(ClockJump { by, half_hearts_lost, ended_pause })
    }

    fn remember(&mut self, jump: Option<ClockJump>) {
        self.jumps.extend(jump);
        self.jumps.drain(..self.jumps.len().saturating_sub(MOST_JUMPS));
    }

    /// With the jumps undone that the clock has since taken back. Of several choices, the kindest.
    fn corrected(&self, now: Timestamp, rules: &HealthRules, zone: LocalZone) -> Self {
        // A clock can be wrong in several ways in a row, so any run of jumps may be the error.
        let runs = (0..self.jumps.len()).flat_map(|start| (start + 1..=self.jumps.len()).map(move |end| start..end));
        let choices = runs.filter_map(|run| self.without(run, now));
        let kindness = |record: &Self| {
            let time = record.health.last_activity_at.filter(|&time| time <= later(now, TOLERANCE));
            (record.health.vitals(now, rules, zone).half_hearts, time, Reverse(record.jumps.len()))
        };
        choices.chain([self.clone()]).max_by_key(kindness).unwrap_or_default()
    }

    /// As if these jumps had not happened. `None` unless the clock now reads as if they had not.
    fn without(&self, run: std::ops::Range<usize>, now: Timestamp) -> Option<Self> {
        let last_activity = self.health.last_activity_at?;
        let true_time = self.jumps[run.clone()].iter().fold(last_activity, |time, jump| later(time, -jump.by));
        let has_come_back = true_time > last_activity || later(now, TOLERANCE) < last_activity;
        if !has_come_back || true_time > later(now, TOLERANCE) {
            return None;
        }
        let Self { mut health, mut jumps } = self.clone();
        health.last_activity_at = Some(true_time);
        health.revive_until = None;
        for jump in jumps.drain(run) {
            health.half_hearts = health.half_hearts.saturating_add(jump.half_hearts_lost).min(FULL_HALF_HEARTS);
            health.paused_until = health.paused_until.or(jump.ended_pause);
        }
        Some(Self { health, jumps })
    }
}
