//! The table of settings agrees with the fields that it fills, and with the manual.

use codogotchi_store::config::{self, Group, Kind, SETTINGS, Setting};
use codogotchi_store::{Config, Home};
use serde_json::{Value, json};

const MANUAL: &str = include_str!("../../../../docs/settings.md");

/// The ends of a range, or every choice.
fn samples(kind: &Kind) -> Vec<Value> {
    match kind {
        Kind::Switch => vec![json!(true), json!(false)],
        Kind::Number(range) => vec![json!(range.start().ceil() as u32), json!(*range.end() as u32)],
        Kind::WholeNumber(range) => vec![json!(range.start()), json!(range.end())],
        Kind::Choice(choices) => choices.iter().map(|(value, _)| json!(value)).collect(),
        Kind::BusyActivity => vec![json!("testing")],
        Kind::Name(_) => vec![json!("a name")],
        Kind::Checked { sample, .. } => vec![serde_json::from_str(sample).unwrap()],
        Kind::Table { value, .. } => samples(value).into_iter().map(|value| json!({ "an entry": value })).collect(),
    }
}

#[test]
fn each_setting_keeps_every_kind_of_value_that_it_offers_and_changes_no_other() {
    for setting in SETTINGS {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        for value in samples(&setting.kind) {
            config::set(&home, setting.name, value.clone()).unwrap();
            let (saved, problems) = Config::load(&home);
            assert!(problems.is_empty(), "{problems:?}");
            for other in SETTINGS {
                let expected = if other.key == setting.key { value.clone() } else { other.value(&Config::default()) };
                assert_eq!(other.value(&saved), expected, "{} after setting {}", other.name, setting.name);
            }
        }
    }
}

#[test]
fn only_switches_are_offered_as_switches() {
    let offered: Vec<_> = SETTINGS.iter().filter(|setting| setting.switch_in_menu.is_some()).collect();
    assert!(!offered.is_empty() && offered.iter().all(|setting| matches!(setting.kind, Kind::Switch)));
}

fn manual_row(setting: &Setting) -> String {
    let values = match &setting.kind {
        Kind::Table { value: Kind::BusyActivity, .. } => "for each, a busy activity".to_owned(),
        Kind::Table { value, .. } => format!("for each, {}", value.wanted()),
        Kind::Number(range) => format!("{} to {}", range.start(), range.end()),
        Kind::WholeNumber(range) => format!("{} to {}, whole", range.start(), range.end()),
        kind => kind.wanted(),
    };
    format!("| `{}` | `{}` | {values} | {} |\n", setting.name, setting.value(&Config::default()), setting.help)
}

#[test]
fn the_manual_has_the_table_of_settings() {
    for group in [Group::Looks, Group::Behaviour, Group::Alerts, Group::Idleness, Group::Health] {
        let rows: String = SETTINGS.iter().filter(|setting| setting.group == group).map(manual_row).collect();
        let table = format!("| Key | Default | Values | Meaning |\n|---|---|---|---|\n{rows}");
        assert!(MANUAL.contains(&table), "in docs/settings.md, the table under {group:?} must be:\n\n{table}");
    }
    assert_eq!(MANUAL.lines().filter(|line| line.starts_with("| `")).count(), SETTINGS.len());
}
