//! Changes to the stored health: active minutes and pauses.

use std::path::Path;

use codogotchi_core::health::HealthRules;
use codogotchi_store::health::{is_counted_by_macos_app, read, update, update_record};
use codogotchi_store::{Config, Home, StoreError};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

/// Stops decay until a moment, or until [`resume`].
pub fn pause(home: &Home, now: Timestamp, until: Option<Timestamp>) -> Result<(), StoreError> {
    let rules = rules(home);
    update_record(home, |record| record.pause(now, until, &rules, &TimeZone::system))
}

pub fn resume(home: &Home, now: Timestamp) -> Result<(), StoreError> {
    update(home, |health| health.resume(now))
}

/// Counts this minute as active, for work that no hook here reports.
pub fn count_minute(home: &Home, now: Timestamp) -> Result<(), StoreError> {
    // A folder that the user removed stays removed.
    if home.path().is_dir() { count_activity(home, None, now) } else { Ok(()) }
}

/// `macos_app_file` is where the macOS app's hook would report the active session.
pub(super) fn count_activity(home: &Home, macos_app_file: Option<&Path>, now: Timestamp) -> Result<(), StoreError> {
    // All but one call a minute end here.
    if let Ok(Some(health)) = read(home)
        && health.has_counted(now)
    {
        return Ok(());
    }
    let rules = rules(home);
    if !rules.enabled || is_counted_by_macos_app(home, macos_app_file, now) {
        return Ok(());
    }
    update_record(home, |record| record.count_activity(now, &rules, &TimeZone::system))
}

fn rules(home: &Home) -> HealthRules {
    match Config::read(home) {
        Ok((config, _problems)) => config.health,
        // What cannot be read may have been a gentler rate, and a loss that is stored stays.
        Err(_) => HealthRules { decay_after: SignedDuration::MAX, ..Config::load(home).0.health },
    }
}
