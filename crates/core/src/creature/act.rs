//! One piece of play, from the pet's own art or else from the Codex rows that fit.

use std::time::Duration;

use crate::clip::{Clip, Frame, Playback};
use crate::extras::{Art, Special};
use crate::rows::{Row, Tier};

const RUNNING_RIGHT: Row = Tier::Codex.row(1);
const RUNNING_LEFT: Row = Tier::Codex.row(2);
const WAVING: Row = Tier::Codex.row(3);
const JUMPING: Row = Tier::Codex.row(4);
const FAILED: Row = Tier::Codex.row(5);
const SUCCESS: Row = Tier::PiSprite.row(3);
pub const IDLE: Row = Tier::Codex.row(0);

/// One click in this many gets a rare reaction.
const RARITY: u32 = 20;

#[derive(Debug, Clone)]
pub struct Act {
    pub row: Row,
    clip: Clip,
    began: Duration,
}

impl Act {
    fn of(art: &impl Art, row: Row, passes: usize, playback: Playback, began: Duration) -> Option<Self> {
        Some(Self { row, clip: Clip::new(art.clip(row)?.frames().repeat(passes), playback)?, began })
    }

    /// The head goes round through the look cells.
    fn spin(art: &impl Art, turns: usize, step: Duration, began: Duration) -> Option<Self> {
        let frames = art.looks()?.map(|sprite| Frame { sprite, duration: step }).repeat(turns);
        Some(Self { row: IDLE, clip: Clip::new(frames, Playback::Once)?, began })
    }

    pub fn special(art: &impl Art, special: Special, now: Duration) -> Option<Self> {
        let passes = if special == Special::Dizzy { 2 } else { 1 };
        let once = |row| Self::of(art, row, 1, Playback::Once, now);
        let own = art.special(special).and_then(|row| Self::of(art, row, passes, Playback::Once, now));
        own.or_else(|| match special {
            Special::Dizzy => Self::spin(art, 3, Duration::from_millis(35), now).or_else(|| once(FAILED)),
            Special::Petted => once(WAVING).or_else(|| once(SUCCESS)),
            _ => None,
        })
    }

    /// Loops for as long as the flight lasts.
    pub fn airborne(art: &impl Art, is_going_left: bool, began: Duration) -> Option<Self> {
        let run = if is_going_left { RUNNING_LEFT } else { RUNNING_RIGHT };
        Self::of(art, art.special(Special::Airborne).unwrap_or(run), 1, Playback::Loop, began)
    }

    pub fn entrance(art: &impl Art, playback: Playback, began: Duration) -> Option<Self> {
        Self::of(art, art.special(Special::Appear)?, 1, playback, began)
    }

    pub fn ends(&self) -> Duration {
        self.began + self.clip.length()
    }

    /// The sprite, and when it changes or the act ends. `None` once it is over.
    pub fn at(&self, now: Duration) -> Option<(usize, Option<Duration>)> {
        let shown = self.clip.at(now.saturating_sub(self.began));
        let change = shown.changes_in.map(|wait| now + wait);
        if self.clip.loops() {
            return Some((shown.sprite, change));
        }
        (now < self.ends()).then(|| (shown.sprite, change.or(Some(self.ends()))))
    }
}

/// Deals answers to clicks.
#[derive(Debug, Clone)]
pub struct Reactions {
    random: fastrand::Rng,
    /// A stream of its own, so that the odds of a rare one do not depend on the pool.
    luck: fastrand::Rng,
    last: Option<Row>,
}

impl Reactions {
    pub fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        Self { luck: random.fork(), random, last: None }
    }

    pub fn deal(&mut self, art: &impl Art, now: Duration) -> Option<Act> {
        let own = |is_rare| art.reactions().into_iter().filter(move |it| it.is_rare == is_rare).map(|it| it.row);
        if self.luck.u32(..RARITY) == 0 {
            let row = self.random.choice(own(true).collect::<Vec<_>>());
            let rare = row.and_then(|row| Act::of(art, row, 1, Playback::Once, now));
            if let Some(act) = rare.or_else(|| Act::spin(art, 1, Duration::from_millis(70), now)) {
                return Some(act);
            }
        }
        let mut pool: Vec<_> = own(false).collect();
        if pool.is_empty() {
            pool.extend([WAVING, JUMPING, SUCCESS].into_iter().filter(|&row| art.has(row)));
        }
        if pool.len() > 1 {
            pool.retain(|&row| Some(row) != self.last);
        }
        self.last = self.random.choice(pool);
        Act::of(art, self.last?, 1, Playback::Once, now)
    }
}
