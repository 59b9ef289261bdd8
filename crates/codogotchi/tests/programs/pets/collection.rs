//! `pet list`, `info`, `use`, `remove` and `validate`.

use std::fs;

use codogotchi_testkit::sandbox;
use serde_json::{Value, json};

use super::fixtures::*;

#[test]
fn the_pets_of_every_app_are_listed_once_and_a_broken_one_with_its_reason() {
    let mut sandbox = sandbox!();
    sandbox.set_variable("CODEX_HOME", sandbox.home().join("my codex"));
    write_files(&sandbox, ".codogotchi/pets/cat", &pet("cat", 1));
    write_files(&sandbox, "my codex/pets/cat", &pet("cat", 2));
    write_files(&sandbox, ".petdex/pets/cat", &pet("cat", 3));
    write_files(&sandbox, ".pi/agent/pi-sprite/pets/猫", &pet("猫", 4));
    let old = write_files(&sandbox, "my codex/avatars/old", &pet("old", 5));
    fs::rename(old.join("pet.json"), old.join("avatar.json")).unwrap();
    write_files(&sandbox, ".petdex/pets/stub", &pet("stub", 6));
    sandbox.write(".petdex/pets/stub/spritesheet.webp", "version https://git-lfs.github.com/spec/v1");

    let pets = listed(&sandbox);
    assert_eq!(pets.iter().map(|pet| &pet["id"]).collect::<Vec<_>>(), ["cat", "mikan", "old", "stub", "猫"]);
    let origins: Vec<_> = pets[0]["locations"].as_array().unwrap().iter().map(|place| &place["origin"]).collect();
    assert_eq!(origins, ["codogotchi", "codex", "petdex"]);
    assert_eq!((&pets[0]["name"], &pets[0]["tiers"]), (&json!("Version 1"), &json!(["codex", "soa"])));
    assert_eq!((&pets[1]["active"], &pets[1]["tiers"]), (&json!(true), &json!(["codex", "basic", "enhanced", "soa"])));
    let text = sandbox.ok(&["pet", "list"]);
    assert!(text.contains("* mikan") && text.contains("broken") && text.contains("Git LFS pointer"), "{text}");
    assert!(text.contains(sandbox.home().join("my codex").join("avatars").to_str().unwrap()), "{text}");
    sandbox.ok(&["pet", "use", "猫"]);
    assert_eq!(sandbox.status()["pet"], "猫");
}

#[cfg(target_os = "linux")]
#[test]
fn a_windows_path_for_codex_is_looked_for_where_wsl_mounts_it() {
    let mut sandbox = sandbox!();
    sandbox.set_variable("CODEX_HOME", r"Q:\Users\A B\.codex");
    assert!(sandbox.ok(&["pet", "list"]).contains("/mnt/q/Users/A B/.codex/pets"));
}

#[test]
fn use_keeps_the_old_choice_unless_the_new_pet_loads() {
    let sandbox = sandbox!();
    write_files(&sandbox, ".codex/pets/duck--by-me", &pet("duck--by-me", 1));
    sandbox.ok(&["pet", "use", "duck--by-me"]);
    sandbox.write(".codex/pets/torn/pet.json", "{}");
    for (selector, words) in [("torn", "spritesheet.webp"), ("nobody", "no such pet")] {
        let outcome = sandbox.run(&["pet", "use", selector]);
        assert!(outcome.code == Some(1) && outcome.stderr.contains(words), "{outcome:?}");
    }
    assert_eq!(sandbox.status()["pet"], "duck-by-me");
    write_files(&sandbox, "draft", &pet("sketch", 1));
    assert!(sandbox.ok(&["pet", "info", "./draft"]).contains("Tiers: codex, soa"));
    sandbox.ok(&["pet", "use", "./draft"]);
    assert_eq!(sandbox.status()["pet"], "sketch");
}

#[test]
fn remove_backs_up_our_own_and_never_touches_another_apps() {
    let sandbox = sandbox!();
    write_files(&sandbox, ".codogotchi/pets/cat", &pet("cat", 1));
    let theirs = write_files(&sandbox, ".codex/pets/dog", &pet("dog", 2));
    for (id, words) in [("dog", "belongs to codex"), ("mikan", "bundled"), ("../pets", "no such pet")] {
        let outcome = sandbox.run(&["pet", "remove", id]);
        assert!(outcome.code == Some(1) && outcome.stderr.contains(words), "{outcome:?}");
    }
    sandbox.ok(&["pet", "use", "cat"]);
    assert!(sandbox.ok(&["pet", "remove", "cat"]).contains("Your pet is now Mikan"));
    assert_eq!(sandbox.status()["pet"], "mikan");
    assert!(tree(&sandbox.data().join("pets/.backups")).values().eq(pet("cat", 1).values()));
    assert!(installed(&sandbox, "cat").is_empty() && tree(&theirs) == pet("dog", 2));
}

#[test]
fn a_manifests_text_never_steers_the_terminal() {
    let sandbox = sandbox!();
    let folder = write_files(&sandbox, "evil", &pet("evil", 1));
    let text = "a\u{1b}[2J\u{9b}\u{202e}\u{7}";
    let ours = json!({"palettes": {text: {}}, "accessories": {text: text}, "rows": {text: {}}, text: 1});
    let manifest = json!({"id": text, "name": text, "personality": text, "animations": {text: 1}, "codogotchi": ours});
    fs::write(folder.join("pet.json"), manifest.to_string()).unwrap();
    for arguments in [
        &["add", "evil"][..],
        &["list"],
        &["info", "a-2j"],
        &["use", "a-2j"],
        &["validate", "evil"],
        &["remove", "a-2j"],
    ] {
        let outcome = sandbox.run(&[&["pet"], arguments].concat());
        assert_eq!(outcome.code, Some(0), "{outcome:?}");
        assert!(
            !(outcome.stdout + &outcome.stderr).contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{7}']),
            "{arguments:?}"
        );
    }
}

#[test]
fn validate_exits_by_its_verdict_and_prints_text_or_json() {
    let sandbox = sandbox!();
    write_files(&sandbox, "cat", &pet("cat", 1));
    assert!(sandbox.ok(&["pet", "validate", "cat"]).contains("passes the default profile"));
    let text = sandbox.run(&["pet", "validate", "cat", "--profile", "codex"]);
    assert!(text.code == Some(1) && text.stdout.contains("row 3, column 4: waving has 4 frames"), "{text:?}");
    let outcome = sandbox.run(&["pet", "validate", "cat", "--profile", "web-upload", "--json"]);
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!((outcome.code, &report["ok"], &report["findings"][0]["rule"]), (Some(1), &json!(false), &json!("size")));
    assert_eq!(sandbox.run(&["pet", "validate", "cat", "--profile", "strict"]).code, Some(2));
}

#[test]
fn the_bundled_pet_packs_to_the_same_bytes_twice_and_installs_whole() {
    let sandbox = sandbox!();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/pet");
    let pack = |name| {
        sandbox.ok(&["pet", "pack", folder, "-o", name]);
        fs::read(sandbox.home().join(name)).unwrap()
    };
    assert!(pack("one.zip") == pack("two.zip"));
    sandbox.ok(&["pet", "add", "one.zip"]);
    assert!(installed(&sandbox, "mikan") == tree(folder.as_ref()));
}
