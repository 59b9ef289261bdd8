//! The tables of settings.

use codogotchi_store::Config;
use codogotchi_store::config::{Kind, SETTINGS, Setting};

use super::generated::arguments_in;
use super::table::table;

fn group_name(setting: &Setting) -> String {
    format!("{:?}", setting.group)
}

fn row(setting: &Setting) -> Vec<String> {
    let (key, default, kind) = match &setting.kind {
        Kind::Table { entry, value } => (format!("`{}.{entry}`", setting.name), String::new(), *value),
        kind => (format!("`{}`", setting.name), format!("`{}`", setting.value(&Config::default())), kind),
    };
    let values = match kind {
        Kind::BusyActivity => "a busy activity".to_owned(),
        Kind::Number(range) => format!("{} to {}", range.start(), range.end()),
        Kind::WholeNumber(range) => format!("{} to {}, whole", range.start(), range.end()),
        kind => kind.wanted(),
    };
    vec![key, default, values, setting.help.to_owned()]
}

pub fn of_group(name: &str) -> String {
    let settings = SETTINGS.iter().filter(|setting| group_name(setting) == name);
    table(&["Key", "Default", "Values", "Meaning"], settings.map(row))
}

#[test]
fn every_group_of_settings_has_a_table() {
    let listed = arguments_in("docs/settings.md", "settings");
    for group in SETTINGS.iter().map(group_name) {
        assert!(listed.contains(&group), "add a region for `settings {group}` to docs/settings.md");
    }
}
