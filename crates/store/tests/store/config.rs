//! Reading `config.json`, and changing it without losing anything.

use std::{fs, thread};

use codogotchi_store::Config;
use codogotchi_store::config::{self, ConfigError};
use serde_json::json;

use crate::{new_home, put};

#[test]
fn a_change_keeps_comments_layout_and_other_programs_keys() {
    let (_parent, home) = new_home();
    let before =
        "{\r\n\t// mine\r\n\t\"profile_id\": \"p\",\r\n\t\"scale\": 1, // big\r\n\t\"features\": {\"hud\": 1}\r\n}\r\n";
    put(&home, "config.json", before);
    config::set(&home, "scale", json!(2)).unwrap();
    assert_eq!(fs::read_to_string(home.config_file()).unwrap(), before.replace("1, //", "2, //"));
    config::set(&home, "features.rpg_enabled", json!(false)).unwrap();
    assert!(!Config::load(&home).0.health.enabled);
    config::unset(&home, "features.rpg_enabled").unwrap();
    let text = fs::read_to_string(home.config_file()).unwrap();
    assert!(Config::load(&home).0.health.enabled && text.contains("\"hud\": 1") && text.contains("// mine"), "{text}");
}

#[test]
fn a_change_goes_to_the_section_that_counts_when_there_are_two() {
    let (_parent, home) = new_home();
    put(&home, "config.json", r#"{"shell_rules": {"a": "testing"}, "shell_rules": {"b": "testing"}}"#);
    config::set(&home, "shell_rules.c", json!("editing")).unwrap();
    config::unset(&home, "shell_rules.b").unwrap();
    assert_eq!(Config::load(&home).0.get("shell_rules").unwrap(), json!({"c": "editing"}));
}

#[test]
fn a_wrong_value_costs_only_itself() {
    let (_parent, home) = new_home();
    put(&home, "config.json", r#"{"scale": 99, "gaze": "off", "shell_rules": {"a": "idle", "b": "Testing"}}"#);
    let (config, problems) = Config::load(&home);
    assert_eq!((config.scale, config.gaze), (Config::default().scale, false));
    assert_eq!(config.get("shell_rules").unwrap(), json!({"b": "testing"}));
    let problems: Vec<_> = problems.iter().map(ToString::to_string).collect();
    assert!(problems[0].contains("config.json: scale must be a number from 0.25 to 8, not 99"), "{problems:?}");
    assert!(problems[1].contains("shell_rules.a must be one of"), "{problems:?}");
}

#[test]
fn a_file_that_does_not_parse_is_never_overwritten() {
    let (_parent, home) = new_home();
    put(&home, "config.json", "{\"pet\": \"mine\",\n\"scale\": ");
    assert!(matches!(config::set(&home, "scale", json!(2)), Err(ConfigError::Unreadable(_))));
    assert_eq!(fs::read_to_string(home.config_file()).unwrap(), "{\"pet\": \"mine\",\n\"scale\": ");
}

#[test]
fn every_value_in_force_can_be_saved_and_read_back() {
    let (_parent, home) = new_home();
    Config::default().entries().for_each(|(key, value)| config::set(&home, key, value).unwrap());
    let (config, problems) = Config::load(&home);
    assert_eq!((config, problems.len()), (Config::default(), 0));
}

#[test]
fn changes_made_at_once_are_all_kept() {
    let (_parent, home) = new_home();
    thread::scope(|scope| {
        for number in 0..8 {
            let home = &home;
            scope.spawn(move || config::set(home, &format!("shell_rules../x.sh {number}"), json!("testing")).unwrap());
        }
    });
    assert_eq!(Config::load(&home).0.shell_rules.len(), 8);
}
