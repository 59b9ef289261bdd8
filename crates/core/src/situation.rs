//! What decides which row plays: the sessions' activity, a gate, health, and the mood of an idle pet.

use std::time::Duration;

use crate::activity::Activity;
use crate::gate::Gate;

/// The state of things at one moment, with every expiry already applied.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Situation {
    /// Of the most urgent session.
    pub activity: Activity,
    pub gate: Option<Gate>,
    pub reviving: bool,
    pub ghost: bool,
}

crate::named_enum! {
    /// It changes the longer the pet is idle.
    #[derive(Default)]
    pub enum Mood as "mood" {
        #[default]
        Calm = "calm",
        Impatient = "impatient",
        Frustrated = "frustrated",
        Asleep = "asleep",
    }
}

/// The settings for an idle pet. `None` means never.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct IdleRules {
    pub slow_after: Option<Duration>,
    pub slowdown: u32,
    pub impatient_after: Option<Duration>,
    pub frustrated_after: Option<Duration>,
    pub asleep_after: Option<Duration>,
}

impl Default for IdleRules {
    fn default() -> Self {
        Self {
            slow_after: Some(Duration::from_secs(30)),
            slowdown: 6,
            impatient_after: Some(Duration::from_secs(5 * 60)),
            frustrated_after: Some(Duration::from_secs(10 * 60)),
            asleep_after: Some(Duration::from_secs(15 * 60)),
        }
    }
}

impl IdleRules {
    pub fn mood(&self, idle_for: Duration) -> Mood {
        let reached = |threshold: Option<Duration>| threshold.is_some_and(|after| idle_for >= after);
        if reached(self.asleep_after) {
            Mood::Asleep
        } else if reached(self.frustrated_after) {
            Mood::Frustrated
        } else if reached(self.impatient_after) {
            Mood::Impatient
        } else {
            Mood::Calm
        }
    }

    /// The idle time at which the mood next changes.
    pub fn next_mood_at(&self, idle_for: Duration) -> Option<Duration> {
        [self.impatient_after, self.frustrated_after, self.asleep_after]
            .into_iter()
            .flatten()
            .filter(|&after| after > idle_for)
            .min()
    }
}
