//! Reads and writes health in `rpg-state.json`, which the macOS app reads and writes too.

use std::path::Path;

use codogotchi_core::health::{FULL_HALF_HEARTS, Health};
use codogotchi_core::health_record::{ClockJump, HealthRecord, MOST_JUMPS};
use codogotchi_core::time::later;
use codogotchi_files::json::Object;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

#[allow(deprecated)]
pub use crate::deprecated::{pause, resume};
use crate::document::{self, Fault, SIZE_LIMIT, StoreError, stamp};
use crate::home::{HEALTH, Home, OLD_STATE};
use crate::lock;
use crate::reading::{self, Reading, ToMend};

pub(crate) const APP_TOKEN_COUNT: &str = ".local-xp-cache.json";
/// Files that only the macOS app's hook writes, on every event.
const APP_HOOK_FILES: [&str; 2] = [APP_TOKEN_COUNT, ".hook-counters.json"];
/// After this long without a write, that hook is taken to be uninstalled.
const APP_HOOK_SILENCE: SignedDuration = SignedDuration::from_hours(1);
/// Unix seconds in 2001. A clock with a flat battery starts before this, and so does a program's time that is unset.
const EARLIEST_ACTIVITY: i64 = 1_000_000_000;
const JUMPS: &str = "clock_jumps";

/// `None` if health was never saved. A wrong field has its default.
pub fn read(home: &Home) -> Result<Option<Health>, StoreError> {
    Ok(read_record(home)?.map(|reading| reading.contents.health))
}

/// As [`read`], with the clock's jumps and the fields that were passed over.
pub fn read_record(home: &Home) -> Result<Option<Reading<HealthRecord>>, StoreError> {
    if let Some(reading) = reading::read(&home.join(HEALTH), SIZE_LIMIT, parse)? {
        return Ok(Some(reading));
    }
    Ok(from_old_state(home)?.map(|old| Reading { contents: parse(&old, &mut Vec::new()), ..Reading::default() }))
}

/// Whether the macOS app's hook is at work, and so counts the active minutes itself.
///
/// `session_file` is where that hook would report the active session.
pub fn is_counted_by_macos_app(home: &Home, session_file: Option<&Path>, now: Timestamp) -> bool {
    let modified = |path: &Path| Timestamp::try_from(path.symlink_metadata().ok()?.modified().ok()?).ok();
    // Either way, since a file written under a clock that was ahead would stay fresh for as long.
    let is_fresh = |path: &Path| modified(path).is_some_and(|at| now.duration_since(at).abs() < APP_HOOK_SILENCE);
    session_file.is_some_and(is_fresh) || APP_HOOK_FILES.iter().any(|name| is_fresh(&home.join(name)))
}

/// Reads health under its lock, and writes it back if `edit` has changed it.
pub fn update(home: &Home, edit: impl FnOnce(&mut Health)) -> Result<(), StoreError> {
    update_record(home, |record| edit(&mut record.health))
}

/// As [`update`], with the clock's jumps.
pub fn update_record(home: &Home, edit: impl FnOnce(&mut HealthRecord)) -> Result<(), StoreError> {
    edit_file(home, |object| {
        let before = parse(object, &mut Vec::new());
        let mut record = before.clone();
        edit(&mut record);
        write_into(object, &record);
        record != before
    })
}

/// Reads the file under its lock, and writes it back if `edit` returns true.
pub(crate) fn edit_file(home: &Home, edit: impl FnOnce(&mut Object) -> bool) -> Result<(), StoreError> {
    let path = home.join(HEALTH);
    let _lock = lock::acquire(home, "health", &path);
    let mut file = match ToMend::read(&path, SIZE_LIMIT, |object, faults| drop(parse(object, faults)))? {
        Some(file) => file,
        None => ToMend::new(from_old_state(home)?.unwrap_or_default()),
    };
    if edit(&mut file.object) { file.write(&path) } else { Ok(()) }
}

fn write_into(object: &mut Object, HealthRecord { health, jumps }: &HealthRecord) {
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
    let jump = |jump: &ClockJump| {
        let ended_pause = jump.ended_pause.map(stamp);
        json!({"seconds": jump.by.as_secs(), "half_hearts_lost": jump.half_hearts_lost, "ended_pause": ended_pause})
    };
    match jumps.is_empty() {
        true => object.shift_remove(JUMPS),
        false => object.insert(JUMPS.into(), jumps.iter().map(jump).collect()),
    };
}

/// What is wrong with that file is reported by whoever reads its session.
pub(crate) fn from_old_state(home: &Home) -> Result<Option<Object>, StoreError> {
    const KEYS: [&str; 6] =
        ["level", "level_fraction", "half_hearts", "active_minutes", "last_activity_at", "revive_until"];
    let health_keys = |object: &Object, _: &mut Vec<Fault>| {
        object.clone().into_iter().filter(|(key, _)| KEYS.contains(&key.as_str())).collect::<Object>()
    };
    match reading::read(&home.join(OLD_STATE), SIZE_LIMIT, health_keys) {
        Err(StoreError::Unreadable(error)) if error.may_pass() => Err(StoreError::Unreadable(error)),
        read => Ok(read.ok().flatten().map(|reading| reading.contents)),
    }
}

fn parse(object: &Object, faults: &mut Vec<Fault>) -> HealthRecord {
    let mut count = |key| count(object, key).map_err(|fault| faults.push(fault)).ok().flatten();
    let (half_hearts, active_minutes) = (count("half_hearts"), count("active_minutes"));
    let mut time = |key| document::time(object, key).map_err(|fault| faults.push(fault));
    let health = Health {
        half_hearts: half_hearts.map_or(FULL_HALF_HEARTS, |count| (count as u8).min(FULL_HALF_HEARTS)),
        active_minutes: active_minutes.map_or(0, |count| count as u32),
        last_activity_at: time("last_activity_at").ok().flatten(),
        revive_until: time("revive_until").ok().flatten(),
        paused_until: match document::text(object, "paused_until") {
            Some("resumed") => Some(Timestamp::MAX),
            // A pause that cannot be read has just ended, so that the days that it covered cost nothing.
            _ => time("paused_until").unwrap_or_else(|()| Some(a_minute_ago())),
        },
    };
    let now_is_plausible = || Timestamp::now().as_second() >= EARLIEST_ACTIVITY;
    let jumps: Vec<_> = object.get(JUMPS).and_then(Value::as_array).into_iter().flatten().filter_map(jump).collect();
    let jumps = jumps[jumps.len().saturating_sub(MOST_JUMPS)..].to_vec();
    // With a jump that leads from it to the true time, even such a time is of use.
    let is_unset = |at: &Timestamp| at.as_second() < EARLIEST_ACTIVITY && jumps.is_empty() && now_is_plausible();
    let last_activity_at = health.last_activity_at.filter(|at| !is_unset(at));
    HealthRecord { health: Health { last_activity_at, ..health }, jumps }
}

fn a_minute_ago() -> Timestamp {
    later(Timestamp::now(), SignedDuration::from_mins(-1))
}

/// `None` if it is absent or null.
pub(crate) fn count(object: &Object, key: &str) -> Result<Option<f64>, Fault> {
    let Some(value) = object.get(key).filter(|value| !value.is_null()) else { return Ok(None) };
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    let number = number.filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.map(Some).ok_or_else(|| format!("{key} must be a number, 0 or more"))
}

fn jump(value: &Value) -> Option<ClockJump> {
    // Further than any two times lie apart, and far from where arithmetic overflows.
    const LONGEST: u64 = 1 << 40;
    let seconds = value["seconds"].as_i64().filter(|seconds| seconds.unsigned_abs() < LONGEST)?;
    Some(ClockJump {
        by: SignedDuration::from_secs(seconds),
        half_hearts_lost: value["half_hearts_lost"].as_u64()?.try_into().ok()?,
        ended_pause: document::time(value.as_object()?, "ended_pause").ok().flatten(),
    })
}
