//! The values of the settings for alerts that are no plain switch, number or name.

use std::time::Duration;

use codogotchi_core::alert::DoNotDisturb;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::setting::Kind;
use super::values::Field;

const LONGEST_TOPIC: usize = 64;

pub(super) const SWITCH_OR_TIME: Kind = Kind::Checked {
    wanted: "true, false or a time such as 2027-01-31T09:30:00Z",
    sample: r#""2027-01-31T09:30:00Z""#,
    check: |value| {
        let time = || value.as_str()?.trim().parse::<Timestamp>().ok();
        Kind::Switch.check(value).or_else(|| Some(time()?.to_string().into()))
    },
};

pub(super) const COMMAND: Kind = Kind::Checked {
    wanted: r#"a list of a program and its arguments, such as ["page-me", "--loud"]"#,
    sample: r#"["page-me", "--loud"]"#,
    check: |value| {
        let words = Vec::<String>::deserialize(value).ok()?;
        let can_run = words.first().is_none_or(|program| !program.trim().is_empty());
        (can_run && !words.iter().any(|word| word.contains('\0'))).then(|| value.clone())
    },
};

pub(super) const SERVER: Kind = Kind::Checked {
    wanted: "an address that begins with https:// or http://",
    sample: r#""https://ntfy.example""#,
    check: |value| {
        text_that(value, |address| {
            let rest = address.strip_prefix("https://").or_else(|| address.strip_prefix("http://"));
            let is_plain = address.bytes().all(|byte| byte.is_ascii_graphic() && !b"?#".contains(&byte));
            is_plain && rest.is_some_and(|rest| !rest.is_empty() && !rest.starts_with('/'))
        })
    },
};

pub(super) const TOPIC: Kind = Kind::Checked {
    wanted: "up to 64 letters, digits, - and _",
    sample: r#""my-agents_7""#,
    check: |value| {
        text_that(value, |topic| {
            topic.len() <= LONGEST_TOPIC
                && topic.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        })
    },
};

/// An empty text always fits, and means none.
fn text_that(value: &Value, fits: impl Fn(&str) -> bool) -> Option<Value> {
    value.as_str().map(str::trim).filter(|text| text.is_empty() || fits(text)).map(Value::from)
}

impl Field for DoNotDisturb {
    fn to_json(&self) -> Value {
        match self {
            Self::Off => false.into(),
            Self::On => true.into(),
            Self::Until(end) => end.to_string().into(),
        }
    }

    fn assign(&mut self, _: &str, value: &Value) {
        let switch = if *value == true { Self::On } else { Self::Off };
        *self = Timestamp::deserialize(value).map_or(switch, Self::Until);
    }
}

/// Seconds.
impl Field for Duration {
    fn to_json(&self) -> Value {
        self.as_secs_f64().to_json()
    }

    fn assign(&mut self, _: &str, value: &Value) {
        *self = Self::from_secs_f64(value.as_f64().unwrap_or_default());
    }
}

/// The words of a command.
impl Field for Vec<String> {
    fn to_json(&self) -> Value {
        json!(self)
    }

    fn assign(&mut self, _: &str, value: &Value) {
        *self = Self::deserialize(value).unwrap_or_default();
    }
}
