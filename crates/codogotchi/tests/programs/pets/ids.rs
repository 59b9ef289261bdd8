//! Ids in any script tell pets apart, and installed pets keep theirs.

use codogotchi_testkit::{Sandbox, sandbox};

use super::fixtures::*;

fn add(sandbox: &Sandbox, folder: &str, id: &str, version: u8) -> String {
    write_files(sandbox, folder, &pet(id, version));
    sandbox.ok(&["pet", "add", folder])
}

#[test]
fn pets_whose_ids_differ_only_outside_ascii_all_stay() {
    let sandbox = sandbox!();
    let ids = ["pet", "小猫2", "小狗2", "2", "café", "cafè", "caf", "ข้าว", "ข่าว", "🐱", "🐶", "米粉", "猫"];
    for (version, id) in (1..).zip(ids) {
        assert!(!add(&sandbox, "pet", id, version).contains("replaces"), "{id}");
    }
    assert_eq!(listed_ids(&sandbox).len(), ids.len() + 1);
    for (version, id) in (1..).zip(ids) {
        assert!(sandbox.ok(&["pet", "info", id]).starts_with(&format!("Version {version} ({id})")), "{id}");
    }
    for (version, id) in (21..).zip(ids) {
        assert!(add(&sandbox, "pet", id, version).contains("replaces"), "{id}");
    }
    assert_eq!(listed_ids(&sandbox).len(), ids.len() + 1);
}

#[test]
fn a_pet_that_an_earlier_version_installed_keeps_its_id() {
    let sandbox = sandbox!();
    write_files(&sandbox, ".codogotchi/pets/2", &pet("小猫2", 1));
    sandbox.write(".codogotchi/config.json", r#"{"pet": "2"}"#);
    assert_eq!(sandbox.run(&["pet", "remove", "小狗2"]).code, Some(1), "the dog is not the cat");

    add(&sandbox, "dog", "小狗2", 2);
    assert!(add(&sandbox, "two", "2", 3).contains("pet use 2-2"));
    assert!(installed(&sandbox, "2") == pet("小猫2", 1));
    assert!(add(&sandbox, "cat", "小猫2", 4).contains("Version 4 (2)"));
    assert_eq!(listed_ids(&sandbox), ["2", "2-2", "mikan", "小狗2"]);
    assert_eq!(sandbox.status()["pet"], "2");
}

#[test]
fn settings_that_name_another_apps_pet_by_its_earlier_id_still_apply() {
    let sandbox = sandbox!();
    write_files(&sandbox, ".codex/pets/Cafe\u{301} 猫", &pet("Café 猫", 1));
    sandbox.write(".codogotchi/config.json", r#"{"pet": "caf", "soa_order": {"caf": "app"}}"#);
    sandbox.ok(&["gate", "red_tdd"]);
    let status = sandbox.status();
    assert_eq!((status["pet"].as_str(), status["animation"]["row"].as_u64()), (Some("café-猫"), Some(1)));
}
