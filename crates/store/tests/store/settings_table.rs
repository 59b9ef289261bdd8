//! The table of settings agrees with the fields that it fills.

use codogotchi_store::config::{self, Kind, SETTINGS};
use codogotchi_store::{Config, Home};
use serde_json::{Value, json};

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
