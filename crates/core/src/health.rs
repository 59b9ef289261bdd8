//! The rules of the pet's health: hearts are earned by activity and lost without it.

use jiff::civil::Weekday;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

pub use crate::time::later;

pub const FULL_HALF_HEARTS: u8 = 6;

const MINUTE: SignedDuration = SignedDuration::from_mins(1);
const CELEBRATION: SignedDuration = SignedDuration::from_secs(5);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HealthRules {
    pub enabled: bool,
    /// The time without activity that costs `loss`.
    pub decay_after: SignedDuration,
    pub loss: u8,
    /// The active minutes that earn `gain`.
    pub heal_minutes: u32,
    pub gain: u8,
    /// The active minutes that bring a ghost back.
    pub revive_minutes: u32,
    pub skip_weekends: bool,
}

impl Default for HealthRules {
    fn default() -> Self {
        Self {
            enabled: true,
            decay_after: SignedDuration::from_hours(8),
            loss: 1,
            heal_minutes: 60,
            gain: 1,
            revive_minutes: 5,
            skip_weekends: true,
        }
    }
}

/// Health as it was at the last activity. Decay since then is worked out when asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Health {
    pub half_hearts: u8,
    pub active_minutes: u32,
    /// The start of the last minute that counted.
    pub last_activity_at: Option<Timestamp>,
    pub revive_until: Option<Timestamp>,
    /// Neglect before this moment is free. `Timestamp::MAX` is a pause with no end.
    pub paused_until: Option<Timestamp>,
}

impl Default for Health {
    fn default() -> Self {
        Self {
            half_hearts: FULL_HALF_HEARTS,
            active_minutes: 0,
            last_activity_at: None,
            revive_until: None,
            paused_until: None,
        }
    }
}

/// Health at one moment.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Vitals {
    pub enabled: bool,
    pub half_hearts: u8,
    /// Progress to the next gain, out of `minutes_needed`. It is 0 at full health.
    pub active_minutes: u32,
    pub minutes_needed: u32,
    pub reviving: bool,
    /// Set while paused; `Timestamp::MAX` if the pause has no end.
    pub paused_until: Option<Timestamp>,
    /// Nothing here changes by itself before this.
    pub next_change: Option<Timestamp>,
}

impl Vitals {
    pub const fn is_ghost(&self) -> bool {
        self.half_hearts == 0
    }
}

/// Loading a time zone costs more than the rest of a hook call, so it is asked for only when a weekend could matter.
pub type LocalZone<'a> = &'a dyn Fn() -> TimeZone;

impl Health {
    pub fn vitals(&self, now: Timestamp, rules: &HealthRules, zone: LocalZone) -> Vitals {
        let (health, next_loss) = if rules.enabled { self.decayed(now, rules, zone) } else { (Self::default(), None) };
        let revive_until = health.revive_until.filter(|&until| until > now);
        let paused_until = health.paused_until.filter(|&until| until > now);
        let minutes_needed = health.minutes_needed(rules);
        let progress = if health.half_hearts < FULL_HALF_HEARTS { health.active_minutes } else { 0 };
        let changes = [next_loss, revive_until, paused_until];
        Vitals {
            enabled: rules.enabled,
            half_hearts: health.half_hearts,
            active_minutes: progress.min(minutes_needed.saturating_sub(1)),
            minutes_needed,
            reviving: revive_until.is_some(),
            paused_until,
            next_change: changes.into_iter().flatten().filter(|&at| at < Timestamp::MAX).min(),
        }
    }

    /// Whether activity now falls in the minute that has already counted.
    pub fn has_counted(&self, now: Timestamp) -> bool {
        // Hooks that start together finish in any order, so a little earlier is the same minute too.
        self.last_activity_at.is_some_and(|start| now.duration_since(start).abs() < MINUTE)
    }

    pub fn count_activity(&mut self, now: Timestamp, rules: &HealthRules, zone: LocalZone) {
        if !rules.enabled || self.has_counted(now) {
            return;
        }
        *self = self.decayed(now, rules, zone).0;
        // Steady work keeps to one grid of minutes; restarting it at each event would count too few.
        let next_minute = self.last_activity_at.map(|start| later(start, MINUTE));
        self.last_activity_at = match next_minute {
            Some(start) if (start..later(start, MINUTE)).contains(&now) => Some(start),
            _ => Some(now),
        };
        self.paused_until = self.paused_until.filter(|&until| until > now);
        self.active_minutes = self.active_minutes.saturating_add(1);
        if self.active_minutes >= self.minutes_needed(rules) {
            self.active_minutes = 0;
            if self.half_hearts < FULL_HALF_HEARTS {
                self.half_hearts = self.half_hearts.saturating_add(rules.gain).min(FULL_HALF_HEARTS);
                self.revive_until = Some(later(now, CELEBRATION));
            }
        }
    }

    /// Stops decay until a moment, or until [`Self::resume`]. What was lost before stays lost.
    pub fn pause(&mut self, now: Timestamp, until: Option<Timestamp>, rules: &HealthRules, zone: LocalZone) {
        if rules.enabled {
            *self = self.decayed(now, rules, zone).0;
        }
        self.paused_until = Some(until.unwrap_or(Timestamp::MAX).max(now));
    }

    pub fn resume(&mut self, now: Timestamp) {
        self.paused_until = self.paused_until.map(|until| until.min(now));
    }

    /// Makes the time since the last activity free, for when health is turned back on.
    pub fn forgive(&mut self, now: Timestamp) {
        self.paused_until = self.paused_until.max(Some(now));
    }

    fn minutes_needed(&self, rules: &HealthRules) -> u32 {
        if self.half_hearts == 0 { rules.revive_minutes.min(rules.heal_minutes) } else { rules.heal_minutes }
    }

    /// This health after its losses so far, and the earliest moment for the next one.
    fn decayed(&self, now: Timestamp, rules: &HealthRules, zone: LocalZone) -> (Self, Option<Timestamp>) {
        let mut health = *self;
        let Some(last_activity) = self.last_activity_at else { return (health, None) };
        // The clock was set back, and an old celebration would last until it had caught up.
        if last_activity.duration_since(now) > MINUTE {
            health.revive_until = None;
        }
        let mut from = self.paused_until.map_or(last_activity, |until| until.max(last_activity));
        while health.half_hearts > 0 {
            let mut loss_at = later(from, rules.decay_after);
            if rules.skip_weekends && loss_at <= now {
                loss_at = after_weekday_time(from, rules.decay_after, zone()).unwrap_or(Timestamp::MAX);
            }
            if loss_at > now {
                return (health, Some(loss_at));
            }
            health.half_hearts = health.half_hearts.saturating_sub(rules.loss.max(1));
            if health.half_hearts == 0 {
                health.active_minutes = 0;
            }
            from = loss_at;
        }
        (health, None)
    }
}

/// When `length` of time on local weekdays has passed since `from`.
fn after_weekday_time(from: Timestamp, mut length: SignedDuration, zone: TimeZone) -> Option<Timestamp> {
    let mut moment = from.to_zoned_datetime(zone);
    loop {
        let midnight = moment.tomorrow().ok()?.start_of_day().ok()?;
        if !matches!(moment.weekday(), Weekday::Saturday | Weekday::Sunday) {
            let rest_of_day = midnight.duration_since(&moment);
            if length <= rest_of_day {
                return Some(later(moment.timestamp(), length));
            }
            length -= rest_of_day;
        }
        moment = midnight;
    }
}
