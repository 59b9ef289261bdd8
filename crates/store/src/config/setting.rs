//! What a row of the table of settings holds, and how its value is found in a file and stored in a [`Config`].

use std::ops::RangeInclusive;

use codogotchi_files::json::Object;
use serde_json::Value;

use super::table::{Key, SETTINGS};
use super::{BadValue, Config, ConfigError};

pub struct Setting {
    pub key: Key,
    /// As the file and `config` spell it. A dot separates a section from a key in it.
    pub name: &'static str,
    pub kind: Kind,
    /// A few words, for a menu or a form.
    pub label: &'static str,
    /// For the manual, in Markdown.
    pub help: &'static str,
    pub group: Group,
    /// Where the menu offers a switch. Settings of other kinds have submenus that the menu builds itself.
    pub switch_in_menu: Option<InMenu>,
    pub(super) read: fn(&Config) -> Value,
    /// Takes a table's entry, and a value that `kind` has checked.
    pub(super) write: fn(&mut Config, &str, &Value),
}

/// The values that a setting takes.
pub enum Kind {
    Switch,
    Number(RangeInclusive<f64>),
    WholeNumber(RangeInclusive<u32>),
    /// Each value with its label.
    Choice(&'static [(&'static str, &'static str)]),
    BusyActivity,
    /// Any text, with what it should name.
    Name(&'static str),
    /// Whatever `check` gives the proper form of. `sample` is one such value, as JSON.
    Checked {
        wanted: &'static str,
        sample: &'static str,
        check: fn(&Value) -> Option<Value>,
    },
    /// An object whose keys the user chooses. `entry` says what they are.
    Table {
        entry: &'static str,
        value: &'static Kind,
    },
}

/// A section of the manual's page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Looks,
    Behaviour,
    Alerts,
    Idleness,
    Health,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct InMenu {
    pub section: MenuSection,
    /// Among the section's switches, from the top.
    pub position: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MenuSection {
    Main,
    Motion,
    Sound,
    Notifications,
    Sessions,
}

impl Key {
    pub fn setting(self) -> &'static Setting {
        &SETTINGS[self as usize]
    }

    /// The key for a name, and the entry that the name picks if the setting is a table.
    pub fn named(name: &str) -> Result<(Self, Option<&str>), ConfigError> {
        for setting in SETTINGS {
            let Some(rest) = name.strip_prefix(setting.name) else { continue };
            let entry = rest.strip_prefix('.').filter(|entry| !entry.is_empty());
            if rest.is_empty() || entry.is_some() && matches!(setting.kind, Kind::Table { .. }) {
                return Ok((setting.key, entry));
            }
        }
        Err(ConfigError::UnknownKey(name.to_owned()))
    }
}

impl Setting {
    /// The value in force.
    pub fn value(&self, config: &Config) -> Value {
        (self.read)(config)
    }

    /// What a file holds for this setting: one value, or each entry of a table. A null counts as absent.
    pub(super) fn find<'a>(&self, file: &'a Object) -> Result<Vec<(Option<&'a str>, &'a Value)>, BadValue> {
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
        Ok(match (nested.or_else(|| member(file, self.name)), &self.kind) {
            (Some(Value::Object(table)), Kind::Table { .. }) => {
                table.iter().map(|(entry, value)| (Some(entry.as_str()), value)).collect()
            }
            (Some(value), _) => vec![(None, value)],
            (None, _) => Vec::new(),
        })
    }

    /// Checks a value, and puts it in force.
    pub(super) fn store(&self, config: &mut Config, entry: Option<&str>, value: &Value) -> Result<(), BadValue> {
        let kind = match (&self.kind, entry, value) {
            (Kind::Table { .. }, None, Value::Object(table)) => {
                return table.iter().try_for_each(|(entry, value)| self.store(config, Some(entry), value));
            }
            (Kind::Table { value: kind, .. }, Some(_), _) => *kind,
            (kind, ..) => kind,
        };
        let checked = kind.check(value).ok_or_else(|| BadValue::new(self.name_of(entry), kind.wanted(), value))?;
        (self.write)(config, entry.unwrap_or_default(), &checked);
        Ok(())
    }

    /// The name of the setting, or of one entry of its table.
    pub fn name_of(&self, entry: Option<&str>) -> String {
        entry.map_or_else(|| self.name.to_owned(), |entry| format!("{}.{entry}", self.name))
    }
}

/// Every setting's name, for an error.
pub(super) fn all_names() -> String {
    let name = |setting: &Setting| match setting.kind {
        Kind::Table { entry, .. } => setting.name_of(Some(entry)),
        _ => setting.name_of(None),
    };
    SETTINGS.iter().map(name).collect::<Vec<_>>().join(", ")
}
