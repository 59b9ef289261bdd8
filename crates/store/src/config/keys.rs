//! Every setting: its name, what it accepts and where it goes. The macOS app's names are used where it has them.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use codogotchi_core::activity::Activity;
use codogotchi_core::gate::SoaOrder;
use codogotchi_core::motion::Motion;
use codogotchi_core::scene::Filter;
use codogotchi_files::json::Object;
use jiff::SignedDuration;
use serde_json::{Value, json};

use super::{BadValue, Config, ConfigError};

/// A failure says what was wanted.
type Checked<T = ()> = Result<T, String>;

pub(super) struct Key {
    /// A dot separates a section from a key in it.
    pub name: &'static str,
    get: fn(&Config) -> Value,
    set: Setter,
}

enum Setter {
    Single(fn(&mut Config, &Value) -> Checked),
    /// An object whose keys the user chooses, and what those keys are.
    Table(&'static str, fn(&mut Config, &str, &Value) -> Checked),
}

macro_rules! single {
    ($name:literal, $($field:ident).+, $parse:expr, $show:expr) => {
        Key {
            name: $name,
            get: |config| $show(&config.$($field).+),
            set: Setter::Single(|config, value| $parse(value).map(|parsed| config.$($field).+ = parsed)),
        }
    };
    ($name:literal, $($field:ident).+, $parse:expr) => {
        single!($name, $($field).+, $parse, |field| json!(field))
    };
}

pub(super) const KEYS: &[Key] = &[
    single!("pet", pet, |value| name(value, "a pet's id or folder")),
    single!("scale", scale, |value| number(value, Config::SCALES), |&scale| tidy(scale)),
    single!("filter", filter, |value| one_of(value, Filter::NAMES)),
    single!("palette", palette, |value| name(value, "the name of one of the pet's palettes")),
    single!("accessory", accessory, |value| name(value, "the name of one of the pet's accessories")),
    single!("motion", motion, |value| one_of(value, Motion::NAMES)),
    single!("gaze", gaze, boolean),
    single!("throws", throws, boolean),
    single!("hide_over_full_screen", hide_over_full_screen, boolean),
    single!("presenting", presenting, boolean),
    single!("notify_after_seconds", notify_after, delay, seconds),
    single!("idle_slow_seconds", idle.slow_after, delay, seconds),
    single!("idle_slowdown", idle.slowdown, |value| whole(value, 1..=100)),
    single!("idle_impatient_seconds", idle.impatient_after, delay, seconds),
    single!("idle_frustrated_seconds", idle.frustrated_after, delay, seconds),
    single!("idle_sleep_seconds", idle.asleep_after, delay, seconds),
    single!("features.rpg_enabled", health.enabled, boolean),
    single!("health_logic.inactivity_decay_hours", health.decay_after, hours, |length: &SignedDuration| {
        tidy(length.as_secs_f64() / 3600.0)
    }),
    single!("health_logic.inactivity_decay_half_hearts", health.loss, half_hearts),
    single!("health_logic.activity_regen_minutes", health.heal_minutes, minutes),
    single!("health_logic.activity_regen_half_hearts", health.gain, half_hearts),
    single!("health_logic.revive_minutes", health.revive_minutes, minutes),
    single!("health_logic.skip_weekends", health.skip_weekends, boolean),
    Key {
        name: "soa_order",
        get: |config| json!(config.soa_order),
        set: Setter::Table("PET", |config, pet, value| {
            config.soa_order.insert(pet.to_owned(), one_of::<SoaOrder>(value, SoaOrder::NAMES)?);
            Ok(())
        }),
    },
    Key {
        name: "shell_rules",
        get: |config| config.shell_rules.iter().map(|(command, activity)| (command.clone(), activity.name())).collect(),
        set: Setter::Table("COMMAND", |config, command, value| {
            let busy = Activity::ALL.iter().filter(|activity| activity.is_busy()).map(|activity| activity.name());
            config.shell_rules.push((command.to_owned(), one_of(value, &busy.collect::<Vec<_>>())?));
            Ok(())
        }),
    },
];

impl Key {
    /// The key for a name, and the entry that the name picks if the key is a table.
    pub fn named(name: &str) -> Result<(&'static Self, Option<&str>), ConfigError> {
        let found = KEYS.iter().find_map(|key| match (name.strip_prefix(key.name)?, &key.set) {
            ("", _) => Some((key, None)),
            (rest, Setter::Table(..)) => Some((key, Some(rest.strip_prefix('.').filter(|entry| !entry.is_empty())?))),
            (_, Setter::Single(_)) => None,
        });
        found.ok_or_else(|| ConfigError::UnknownKey(name.to_owned()))
    }

    pub fn value(&self, config: &Config) -> Value {
        (self.get)(config)
    }

    /// What a file holds for this key: one value, or each entry of a table. A null counts as absent.
    pub fn find<'a>(&self, file: &'a Object) -> Result<Vec<(Option<&'a str>, &'a Value)>, BadValue> {
        let member = |object: &'a Object, name| object.get(name).filter(|value| !value.is_null());
        let nested = match self.name.split_once('.') {
            Some((section, name)) => match member(file, section) {
                Some(Value::Object(section)) => member(section, name),
                Some(other) => return Err(BadValue::new(section.to_owned(), "an object".to_owned(), other)),
                None => None,
            },
            None => None,
        };
        // People also write a key into the file as `config list` spells it.
        Ok(match (nested.or_else(|| member(file, self.name)), &self.set) {
            (Some(Value::Object(table)), Setter::Table(..)) => {
                table.iter().map(|(entry, value)| (Some(entry.as_str()), value)).collect()
            }
            (value, _) => value.map(|value| (None, value)).into_iter().collect(),
        })
    }

    pub fn store(&self, config: &mut Config, entry: Option<&str>, value: &Value) -> Result<(), BadValue> {
        let stored = match (&self.set, entry, value) {
            (Setter::Single(set), ..) => set(config, value),
            (Setter::Table(_, set), Some(entry), _) => set(config, entry, value),
            (Setter::Table(..), None, Value::Object(table)) => {
                return table.iter().try_for_each(|(entry, value)| self.store(config, Some(entry), value));
            }
            (Setter::Table(entry, _), None, _) => Err(format!("an object with a key for each {entry}")),
        };
        let name = || entry.map_or_else(|| self.name.to_owned(), |entry| format!("{}.{entry}", self.name));
        stored.map_err(|wanted| BadValue::new(name(), wanted, value))
    }
}

impl BadValue {
    fn new(key: String, wanted: String, given: &Value) -> Self {
        Self { key, wanted, given: Box::new(given.clone()) }
    }
}

pub(super) fn spellings() -> String {
    let spell = |key: &Key| match key.set {
        Setter::Single(_) => key.name.to_owned(),
        Setter::Table(entry, _) => format!("{}.{entry}", key.name),
    };
    KEYS.iter().map(spell).collect::<Vec<_>>().join(", ")
}

fn name(value: &Value, wanted: &str) -> Checked<Option<String>> {
    let name = value.as_str().ok_or(wanted)?.trim();
    Ok((!name.is_empty()).then(|| name.to_owned()))
}

pub(super) fn boolean(value: &Value) -> Checked<bool> {
    match value.as_str().map_or_else(|| value.to_string(), |word| word.trim().to_lowercase()).as_str() {
        "true" | "on" | "yes" | "1" => Ok(true),
        "false" | "off" | "no" | "0" => Ok(false),
        _ => Err("true or false".to_owned()),
    }
}

fn number(value: &Value, range: RangeInclusive<f64>) -> Checked<f64> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    number
        .filter(|number| range.contains(number))
        .ok_or_else(|| format!("a number from {} to {}", range.start(), range.end()))
}

fn whole(value: &Value, range: RangeInclusive<u32>) -> Checked<u32> {
    let (least, most) = range.into_inner();
    let number = number(value, least.into()..=most.into()).ok().filter(|number| number.fract() == 0.0);
    number.map(|number| number as u32).ok_or_else(|| format!("a whole number from {least} to {most}"))
}

fn half_hearts(value: &Value) -> Checked<u8> {
    whole(value, 1..=6).map(|count| count as u8)
}

fn minutes(value: &Value) -> Checked<u32> {
    number(value, 0.01..=100_000.0).map(|minutes| minutes.ceil() as u32)
}

fn hours(value: &Value) -> Checked<SignedDuration> {
    number(value, 0.0001..=10_000.0).map(|hours| SignedDuration::from_secs_f64(hours * 3600.0))
}

/// Seconds, where 0 means never.
fn delay(value: &Value) -> Checked<Option<Duration>> {
    number(value, 0.0..=1_000_000.0).map(|seconds| (seconds > 0.0).then(|| Duration::from_secs_f64(seconds)))
}

fn seconds(delay: &Option<Duration>) -> Value {
    tidy(delay.unwrap_or_default().as_secs_f64())
}

/// 8 rather than 8.0.
fn tidy(number: f64) -> Value {
    if number.fract() == 0.0 { json!(number as i64) } else { json!(number) }
}

fn one_of<T: FromStr>(value: &Value, names: &[&str]) -> Checked<T> {
    let name = value.as_str().map(|name| name.trim().to_lowercase()).filter(|name| names.contains(&name.as_str()));
    name.and_then(|name| name.parse().ok()).ok_or_else(|| format!("one of {}", names.join(", ")))
}
