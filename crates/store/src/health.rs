//! Reads and writes health in `rpg-state.json`, which the macOS app reads and writes too.

use std::path::Path;
use std::time::Duration;

use codogotchi_core::health::{FULL_HALF_HEARTS, Health};
use codogotchi_files::json::Object;
use jiff::Timestamp;
use serde_json::Value;

#[allow(deprecated)]
pub use crate::deprecated::{pause, resume};
use crate::document::{self, Fault, StoreError, stamp};
use crate::home::{HEALTH, Home, OLD_STATE};
use crate::lock;

/// Files that only the macOS app's hook writes, on every event.
const APP_HOOK_FILES: [&str; 2] = [".local-xp-cache.json", ".hook-counters.json"];
/// After this long without a write, that hook is taken to be uninstalled.
const APP_HOOK_SILENCE: Duration = Duration::from_hours(1);

/// `None` if health was never saved.
pub fn read(home: &Home) -> Result<Option<Health>, StoreError> {
    let current = document::read(&home.join(HEALTH), |object| parse(&object))?;
    Ok(current.or_else(|| parse(&from_old_state(home)?).ok()))
}

/// Whether the macOS app's hook is at work, and so counts the active minutes itself.
///
/// `session_file` is where that hook would report the active session.
pub fn is_counted_by_macos_app(home: &Home, session_file: Option<&Path>, now: Timestamp) -> bool {
    let is_fresh = |path: &Path| document::age(path, now).is_some_and(|age| age < APP_HOOK_SILENCE);
    session_file.is_some_and(is_fresh) || APP_HOOK_FILES.iter().any(|name| is_fresh(&home.join(name)))
}

/// Reads health under its lock, and writes it back if `edit` has changed it.
pub fn update(home: &Home, edit: impl FnOnce(&mut Health)) -> Result<(), StoreError> {
    let path = home.join(HEALTH);
    let _lock = lock::acquire(home, "health", &path);
    let saved = document::read_to_replace(&path, |object| parse(&object).map(|_| object))?;
    let mut object = saved.or_else(|| from_old_state(home)).unwrap_or_default();
    let before = parse(&object).unwrap_or_default();
    let mut health = before;
    edit(&mut health);
    if health == before {
        return Ok(());
    }
    object.entry("level").or_insert(1.into());
    object.entry("level_fraction").or_insert(0.into());
    object.insert("half_hearts".into(), health.half_hearts.into());
    object.insert("active_minutes".into(), health.active_minutes.into());
    object.insert("last_activity_at".into(), health.last_activity_at.map_or(Value::Null, stamp));
    object.insert("revive_until".into(), health.revive_until.map_or(Value::Null, stamp));
    match health.paused_until {
        Some(until) if until == Timestamp::MAX => object.insert("paused_until".into(), "resumed".into()),
        Some(until) => object.insert("paused_until".into(), stamp(until)),
        None => object.shift_remove("paused_until"),
    };
    document::write(&path, object)
}

fn from_old_state(home: &Home) -> Option<Object> {
    const KEYS: [&str; 6] =
        ["level", "level_fraction", "half_hearts", "active_minutes", "last_activity_at", "revive_until"];
    let mut object = document::read(&home.join(OLD_STATE), Ok).ok()??;
    object.retain(|key, _| KEYS.contains(&key.as_str()));
    Some(object)
}

fn parse(object: &Object) -> Result<Health, Fault> {
    let count = |key: &str| match object.get(key) {
        None | Some(Value::Null) => Ok(None),
        Some(value) => {
            let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
            number.map(Some).ok_or_else(|| format!("{key} must be a number"))
        }
    };
    Ok(Health {
        half_hearts: count("half_hearts")?.map_or(FULL_HALF_HEARTS, |count| (count as u8).min(FULL_HALF_HEARTS)),
        active_minutes: count("active_minutes")?.map_or(0, |count| count as u32),
        last_activity_at: document::time(object, "last_activity_at")?,
        revive_until: document::time(object, "revive_until")?,
        paused_until: match document::text(object, "paused_until") {
            Some("resumed") => Some(Timestamp::MAX),
            _ => document::time(object, "paused_until")?,
        },
    })
}
