//! The pet's level, which rises with the tokens that agents use, on the curve of the macOS app.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub const HIGHEST_LEVEL: u8 = 100;

const TOKENS_FOR_HIGHEST: f64 = 68e9;
const STEEPNESS: f64 = 2.5;

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Level {
    pub number: u8,
    /// How far it is to the next, from 0 to 1. It is 1 at the highest.
    pub fraction: f64,
}

impl Default for Level {
    fn default() -> Self {
        Self { number: 1, fraction: 0.0 }
    }
}

impl Level {
    /// The nearest level that there is to the figures in a file.
    pub fn nearest(number: f64, fraction: f64) -> Self {
        Self { number: (number as u8).clamp(1, HIGHEST_LEVEL), fraction: fraction.clamp(0.0, 1.0) }
    }

    pub fn of_tokens(tokens: u64) -> Self {
        let number = (1..=HIGHEST_LEVEL).rfind(|&number| threshold(number) <= tokens).unwrap_or(1);
        if number == HIGHEST_LEVEL {
            return Self { number, fraction: 1.0 };
        }
        let (start, end) = (threshold(number), threshold(number + 1));
        Self { number, fraction: (tokens - start) as f64 / (end - start) as f64 }
    }

    /// How many it takes to come this far.
    pub fn tokens(self) -> u64 {
        let (start, end) = (threshold(self.number), threshold(self.number.saturating_add(1).min(HIGHEST_LEVEL)));
        start + (end.saturating_sub(start) as f64 * self.fraction).round() as u64
    }

    /// `None` at the highest.
    pub fn tokens_to_next(self) -> Option<u64> {
        (self.number < HIGHEST_LEVEL).then(|| threshold(self.number + 1).saturating_sub(self.tokens()))
    }

    /// Until then it is not shown, since most agents' tokens cannot be counted.
    pub fn has_begun(self) -> bool {
        self > Self::default()
    }
}

/// The tokens at which a level begins.
fn threshold(number: u8) -> u64 {
    let share = f64::from(number.saturating_sub(1)) / f64::from(HIGHEST_LEVEL - 1);
    (TOKENS_FOR_HIGHEST * share.powf(STEEPNESS)).round() as u64
}

/// The tokens that have been counted, and how far agents' transcripts have been read for them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TokenCount {
    pub tokens: u64,
    /// Nothing earlier counts. `None` before the first run.
    pub since: Option<Timestamp>,
    pub counted_at: Option<Timestamp>,
    /// The transcripts that changed lately, by a hash of the path.
    pub transcripts: BTreeMap<String, ReadPosition>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadPosition {
    pub offset: u64,
    /// A hash of the last reply's id, and what it has counted for. An agent records one reply in several lines.
    pub reply: u32,
    pub reply_tokens: u64,
}

impl ReadPosition {
    /// Returns the tokens that this line adds.
    pub fn take(&mut self, reply: u32, tokens: u64) -> u64 {
        let counted = if reply == self.reply { self.reply_tokens } else { 0 };
        (self.reply, self.reply_tokens) = (reply, tokens.max(counted));
        tokens.saturating_sub(counted)
    }
}
