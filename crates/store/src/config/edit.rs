//! Changes to `config.json` that keep its comments, its layout and the keys of other programs.

use std::io;
use std::path::Path;

use codogotchi_files::json::{JsonError, parse_object};
use codogotchi_files::{FileError, decode_text, read_settled, write_if_unchanged};
use jiff::Timestamp;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use serde_json::Value;

use super::{Config, ConfigError, Key, SIZE_LIMIT};
use crate::document::SAVE_TAKES;
use crate::home::Home;
use crate::{health, lock};

const MOST_ATTEMPTS: u32 = 50;

/// Checks a value and saves it. Null removes the key.
pub fn set(home: &Home, name: &str, value: Value) -> Result<(), ConfigError> {
    let (key, entry) = Key::named(name)?;
    if !value.is_null() {
        key.setting().store(&mut Config::default(), entry, &value)?;
    }
    let path = home.config_file();
    let _lock = lock::acquire(home, "config", &path);
    let nesting = entry.map(|entry| (key.setting().name, entry)).or_else(|| name.split_once('.'));
    let had_health = Config::load(home).0.health.enabled;
    rewrite(&path, |bytes| edited(bytes, name, nesting, value.clone()))?;
    if !had_health && Config::load(home).0.health.enabled {
        health::update(home, |health| health.forgive(Timestamp::now())).unwrap_or_else(|error| log::warn!("{error}"));
    }
    Ok(())
}

/// Puts a key back to its default.
pub fn unset(home: &Home, name: &str) -> Result<(), ConfigError> {
    set(home, name, Value::Null)
}

/// An editor or the macOS app may save the file meanwhile, and then the edit is made again.
fn rewrite(path: &Path, edit: impl Fn(&[u8]) -> Result<String, JsonError>) -> Result<(), ConfigError> {
    for _ in 0..MOST_ATTEMPTS {
        let before = match read_settled(path, SIZE_LIMIT, SAVE_TAKES, |bytes| parse_object(bytes).is_ok()) {
            Err(error) if error.is_not_found() => None,
            read => Some(read.map_err(ConfigError::Unreadable)?),
        };
        let text = edit(before.as_deref().unwrap_or_default());
        let text = text.map_err(|error| ConfigError::Unreadable(FileError::new(path, error)))?;
        if write_if_unchanged(path, before.as_deref(), text.as_bytes()).map_err(ConfigError::Unwritable)? {
            return Ok(());
        }
    }
    Err(ConfigError::Unwritable(FileError::new(path, io::Error::other("something else keeps changing it"))))
}

/// `nesting` is the section and the key in it, for a name with a dot.
fn edited(bytes: &[u8], name: &str, nesting: Option<(&str, &str)>, value: Value) -> Result<String, JsonError> {
    let text = match parse_object(bytes) {
        Err(JsonError::Empty) => "{}\n".into(),
        parsed => parsed.and_then(|_| decode_text(bytes).ok_or(JsonError::Encoding))?,
    };
    let root = CstRootNode::parse(&text, &ParseOptions::default())?;
    let top = root.object_value_or_set();
    match nesting {
        None => put(&top, name, value),
        Some((section, member)) => {
            put(&top, name, Value::Null);
            match named(&top, section).pop() {
                Some(last) if !value.is_null() || last.object_value().is_some() => {
                    put(&last.object_value_or_set(), member, value);
                }
                // A section that is no object holds no setting, and would go on being reported.
                Some(_) => put(&top, section, Value::Null),
                None if !value.is_null() => put(&top.object_value_or_set(section), member, value),
                None => {}
            }
        }
    }
    Ok(root.to_string())
}

/// A reader takes the last of these, where the syntax tree's own look-up takes the first.
fn named(object: &CstObject, name: &str) -> Vec<CstObjectProp> {
    let mut found = object.properties();
    found.retain(|property| property.name().and_then(|name| name.decoded_value().ok()).as_deref() == Some(name));
    found
}

/// Leaves at most one property of this name.
fn put(object: &CstObject, name: &str, value: Value) {
    let mut found = named(object, name);
    if !value.is_null() {
        match found.pop() {
            Some(property) => property.set_value(input(value)),
            None => drop(object.append(name, input(value))),
        }
    }
    found.into_iter().for_each(|property| property.remove());
}

fn input(value: Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text),
        Value::Array(items) => CstInputValue::Array(items.into_iter().map(input).collect()),
        Value::Object(members) => {
            CstInputValue::Object(members.into_iter().map(|(name, value)| (name, input(value))).collect())
        }
    }
}
