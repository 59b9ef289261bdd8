//! The steps that have been taken for recent alerts. It is saved, so that no restart or second process repeats one.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Alert, AlertKind};
use crate::session::{short_hash, stable_hash};

/// Besides those of open alerts. A closed one can open again: its link comes back, or a newer request is answered.
const MOST_CLOSED: usize = 256;
/// A link that connects again, or another source of evidence, moves an alert by less than this.
const SAME_MOMENT: SignedDuration = SignedDuration::from_millis(900);

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct AlertRecord {
    /// The oldest first.
    alerts: Vec<Entry>,
    /// When each wait began that version 0.1 notified.
    #[serde(skip_serializing)]
    waits: Vec<Timestamp>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    id: AlertId,
    #[serde(flatten)]
    taken: Taken,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct AlertId {
    /// A hash, short enough for any JSON reader to keep exactly.
    session: u32,
    kind: AlertKind,
    since: Timestamp,
}

/// A step that was passed over counts as taken.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Taken {
    pub sounds: u8,
    pub notified: bool,
    pub sent: bool,
}

impl Taken {
    pub const ALL: Self = Self { sounds: u8::MAX, notified: true, sent: true };

    fn with(self, more: Self) -> Self {
        Self {
            sounds: self.sounds.max(more.sounds),
            notified: self.notified || more.notified,
            sent: self.sent || more.sent,
        }
    }
}

impl AlertId {
    pub fn of(alert: &Alert) -> Self {
        let key = &alert.key;
        let hash = stable_hash(&format!("{}\n{}\n{}", key.origin(), key.id(), key.host().unwrap_or_default()));
        Self { session: short_hash(hash), kind: alert.kind, since: alert.since }
    }

    fn is_same(self, other: Self) -> bool {
        (self.session, self.kind) == (other.session, other.kind)
            && self.since.duration_since(other.since).abs() < SAME_MOMENT
    }
}

impl AlertRecord {
    /// Adds all that another record knows.
    pub fn merge(&mut self, other: Self) {
        for entry in other.alerts {
            self.add(entry.id, entry.taken);
        }
        self.alerts.sort_by_key(|entry| (entry.id.since, entry.id.session));
        self.waits = other.waits;
    }

    pub(super) fn taken(&self, id: AlertId) -> Taken {
        let entry = self.alerts.iter().find(|entry| entry.id.is_same(id));
        let earlier = Taken { notified: self.waits.contains(&id.since), ..Taken::default() };
        entry.map_or(earlier, |entry| entry.taken.with(earlier))
    }

    pub(super) fn add(&mut self, id: AlertId, taken: Taken) {
        match self.alerts.iter_mut().find(|entry| entry.id.is_same(id)) {
            Some(entry) => entry.taken = entry.taken.with(taken),
            None => self.alerts.push(Entry { id, taken }),
        }
    }

    /// Forgets the oldest of the alerts that are not among these.
    pub(super) fn trim(&mut self, open: &[AlertId]) {
        let mut surplus = self.alerts.len().saturating_sub(MOST_CLOSED + open.len());
        self.alerts.retain(|entry| {
            let is_forgotten = surplus > 0 && !open.iter().any(|id| id.is_same(entry.id));
            surplus -= usize::from(is_forgotten);
            !is_forgotten
        });
    }
}
