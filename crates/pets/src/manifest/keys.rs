//! Looks up JSON keys and values, however people spell them.

use codogotchi_files::json::Object;
use serde_json::Value;

/// Whether two words differ only in case, dashes, underscores and spaces.
pub fn same_word(one: &str, other: &str) -> bool {
    fn letters(word: &str) -> impl Iterator<Item = u8> {
        word.bytes().filter(|byte| !matches!(byte, b'_' | b'-' | b' ')).map(|byte| byte.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

/// The values of these keys in any spelling, best first. `null` counts as absent.
fn values<'a>(object: &'a Object, keys: &[&str]) -> impl Iterator<Item = &'a Value> {
    let spellings = |key: &&str| {
        let others = object.iter().filter(|(other, _)| same_word(other, key)).map(|(_, value)| value);
        object.get(*key).into_iter().chain(others).collect::<Vec<_>>()
    };
    keys.iter().flat_map(spellings).filter(|value| !value.is_null())
}

pub fn get<'a>(object: &'a Object, key: &str) -> Option<&'a Value> {
    values(object, &[key]).next()
}

/// Trimmed. Blank counts as absent.
pub fn text(object: &Object, keys: &[&str]) -> Option<String> {
    values(object, keys).find_map(|value| match value {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    })
}

/// A whole number above 0.
pub fn count(object: &Object, keys: &[&str]) -> Option<u32> {
    values(object, keys).find_map(|value| whole(value).filter(|&count| count > 0))
}

pub fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}

pub fn whole(value: &Value) -> Option<u32> {
    let fits = |number: &f64| number.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(number);
    number(value).filter(fits).map(|number| number as u32)
}

pub fn flag(value: &Value) -> Option<bool> {
    match value {
        Value::Bool(flag) => Some(*flag),
        Value::String(text) => text.trim().to_ascii_lowercase().parse().ok(),
        _ => whole(value).map(|number| number != 0),
    }
}
