//! How full a session's context is, and how much of an agent's limits is used.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::agent::Agent;
use crate::session::SessionKey;
use crate::time::later;

pub const FIVE_HOURS: u32 = 5 * 60;
pub const WEEK: u32 = 7 * 24 * 60;

/// From this percentage on, a gauge warns.
const NEAR_THE_END: u8 = 80;
/// The account may be in use elsewhere, so an older figure may be far too low.
const STALE_AFTER: SignedDuration = SignedDuration::from_hours(1);
/// An agent records a limit within this of the failure that it causes.
const SAME_FAILURE: SignedDuration = SignedDuration::from_secs(10);
/// A figure from further ahead was taken before the clock was set back, so its age is not known.
const CLOCK_ERROR: SignedDuration = SignedDuration::from_mins(1);
const MOST_LIMITS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fullness {
    Roomy,
    NearTheEnd,
    Spent,
}

impl Fullness {
    pub const fn of(percent: u8) -> Self {
        match percent {
            ..NEAR_THE_END => Self::Roomy,
            NEAR_THE_END..100 => Self::NearTheEnd,
            _ => Self::Spent,
        }
    }
}

/// In tokens. Agents give the two figures apart.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ContextUse {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub used: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<u64>,
}

impl ContextUse {
    pub const fn is_unknown(&self) -> bool {
        self.used.is_none() && self.size.is_none()
    }

    /// With the other's figures for those that it lacks.
    pub fn or(self, other: Self) -> Self {
        Self { used: self.used.or(other.used), size: self.size.or(other.size) }
    }

    /// Rounded down, so that 100 means full.
    pub fn percent(self) -> Option<u8> {
        let share = (u128::from(self.used?) * 100).checked_div(self.size?.into())?;
        Some(share.min(100) as u8)
    }
}

/// One of an account's limits, as it stood at a moment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limit {
    pub window_minutes: u32,
    pub used_percent: u8,
    pub resets_at: Timestamp,
    pub measured_at: Timestamp,
}

impl Limit {
    /// `None` for figures that make no sense. The percentage is rounded down, so that 100 means spent.
    pub fn new(window_minutes: u32, used_percent: f64, resets_at: Timestamp, measured_at: Timestamp) -> Option<Self> {
        let limit = Self { window_minutes, used_percent: used_percent.min(100.0) as u8, resets_at, measured_at };
        (window_minutes > 0 && used_percent >= 0.0).then_some(limit)
    }

    pub const fn fullness(self) -> Fullness {
        Fullness::of(self.used_percent)
    }

    /// One that is spent stays so until it is reset, however old the figure.
    pub fn current_until(self) -> Timestamp {
        match self.fullness() {
            Fullness::Spent => self.resets_at,
            _ => self.resets_at.min(later(self.measured_at, STALE_AFTER)),
        }
    }

    pub fn is_current(self, now: Timestamp) -> bool {
        now < self.current_until() && !self.is_from_old_clock(now)
    }

    fn is_from_old_clock(self, now: Timestamp) -> bool {
        self.measured_at > later(now, CLOCK_ERROR)
    }
}

/// The newest figure for each window, the shortest window first.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Limits(Vec<Limit>);

impl Limits {
    pub fn iter(&self) -> impl Iterator<Item = Limit> {
        self.0.iter().copied().take(MOST_LIMITS)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, limits: impl IntoIterator<Item = Limit>, now: Timestamp) {
        self.0.retain(|known| !known.is_from_old_clock(now));
        self.0.splice(..0, limits);
        self.0.sort_by_key(|limit| (limit.window_minutes, std::cmp::Reverse(limit.measured_at)));
        self.0.dedup_by_key(|limit| limit.window_minutes);
        self.0.truncate(MOST_LIMITS);
    }

    /// The one that made a turn fail at that moment. Of several, the last to be reset.
    pub fn cause_of_failure(&self, failed_at: Timestamp) -> Option<Limit> {
        let is_cause = |limit: &Limit| {
            limit.fullness() == Fullness::Spent && limit.measured_at.duration_since(failed_at).abs() < SAME_FAILURE
        };
        self.iter().filter(is_cause).max_by_key(|limit| limit.resets_at)
    }
}

/// What one transcript has said.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Usage {
    pub context: ContextUse,
    pub limits: Limits,
    /// Those of one model. They can stop the session, but are not the account's.
    pub model_limits: Limits,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SessionGauges {
    pub context: ContextUse,
    /// The limit that made its last turn fail.
    pub stopped_by: Option<Limit>,
    /// That limit has been reset since.
    pub can_go_on: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AgentLimit {
    pub agent: Agent,
    /// The link that reported it. Its machine may use another account.
    pub host: Option<String>,
    pub limit: Limit,
}

/// Every figure that is current at one moment.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Gauges {
    pub sessions: Arc<BTreeMap<SessionKey, SessionGauges>>,
    pub limits: Vec<AgentLimit>,
    /// The user's, if there is a time to show. Loading it reads a file, which a view may not do.
    pub zone: Option<TimeZone>,
}

/// The figures of one machine, as they cross a link.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RemoteGauges {
    pub sessions: Vec<RemoteSessionGauges>,
    /// By the agent's name, which the other side may not know.
    pub limits: BTreeMap<String, Limits>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RemoteSessionGauges {
    pub agent: String,
    pub id: String,
    #[serde(flatten)]
    pub gauges: SessionGauges,
}
