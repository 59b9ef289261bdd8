//! Sessions and health, with a set clock.

mod alerts;
mod background;
mod file_evidence;
mod gauges;
mod health;
mod health_record;
mod history;
mod labels;
mod late_events;
mod overview;
mod properties;
mod requests;
mod sessions;
mod simulation;
mod story;

use codogotchi_core::overview::{Facts, SessionFacts};
use jiff::{SignedDuration, Timestamp};

/// Seconds after a Monday's midnight in UTC.
fn at(seconds: f64) -> Timestamp {
    "2026-03-02T00:00:00Z".parse::<Timestamp>().unwrap() + SignedDuration::from_secs_f64(seconds)
}

/// These sessions alone. Their cache of tags is leaked, so that a helper can return the overview.
fn facts<'a>(sessions: impl IntoIterator<Item = SessionFacts<'a>>) -> Facts<'a> {
    let (sessions, tag_cache) = (sessions.into_iter().collect(), Box::leak(Box::default()));
    Facts { situation: Default::default(), sessions, tag_cache, ticket: None, links: &[] }
}

const MINUTE: f64 = 60.0;
const HOUR: f64 = 60.0 * MINUTE;
const DAY: f64 = 24.0 * HOUR;
