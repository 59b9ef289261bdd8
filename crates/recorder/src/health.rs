//! Changes to the stored health: active minutes and pauses.

use std::path::Path;

use codogotchi_core::health::HealthRules;
use codogotchi_store::health::{is_counted_by_macos_app, read, update};
use codogotchi_store::{Config, Home, StoreError};
use jiff::Timestamp;
use jiff::tz::TimeZone;

/// Stops decay until a moment, or until [`resume`].
pub fn pause(home: &Home, now: Timestamp, until: Option<Timestamp>) -> Result<(), StoreError> {
    let rules = rules(home);
    update(home, |health| health.pause(now, until, &rules, &TimeZone::system))
}

pub fn resume(home: &Home, now: Timestamp) -> Result<(), StoreError> {
    update(home, |health| health.resume(now))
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
    update(home, |health| health.count_activity(now, &rules, &TimeZone::system))
}

fn rules(home: &Home) -> HealthRules {
    let (config, _problems) = Config::load(home);
    config.health
}
