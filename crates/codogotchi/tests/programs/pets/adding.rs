//! `pet add` from folders and zips.

use std::io::Write;
use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use codogotchi_pets::limits;
use codogotchi_testkit::{Running, Sandbox, sandbox};
use serde_json::json;

use super::fixtures::*;

fn with(mut files: Files, name: &str, bytes: impl Into<Vec<u8>>) -> Files {
    files.insert(name.to_owned(), bytes.into());
    files
}

fn empty_file(name: &str) -> impl FnOnce(&mut Zip) {
    move |zip| zip.start_file(name, stored()).unwrap()
}

fn replaced(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(at) = bytes.windows(old.len()).position(|window| window == old) {
        bytes[at..][..new.len()].copy_from_slice(new);
    }
    bytes
}

#[test]
fn only_what_a_pet_needs_is_copied() {
    let sandbox = sandbox!();
    let manifest = json!({"id": "My Cat", "codogotchi": {"accessories": {"hat": "wear/hat.webp", "gone": "torn.png"}}});
    let needed = with(with(pet("", 1), "pet.json", manifest.to_string()), "wear/hat.webp", sheet(3, 1));
    let all = ["README.md", "install.sh", ".git/HEAD", "torn.png"]
        .iter()
        .fold(needed.clone(), |files, name| with(files, name, "x"));
    write_files(&sandbox, "clone", &all);
    let outcome = sandbox.run(&["pet", "add", "clone"]);
    assert!(outcome.stdout.contains("pet use my-cat") && outcome.stderr.contains("torn.png"), "{outcome:?}");
    assert!(installed(&sandbox, "my-cat") == needed);
}

#[test]
fn zips_install_as_galleries_finder_and_explorer_make_them() {
    let litter = ["__MACOSX/cat/._pet.json", "__MACOSX/pet.json", "cat/.DS_Store", "cat/Thumbs.db", "desktop.ini"];
    for (prefix, litter) in [("", &[][..]), ("./", &[]), ("cat/", &litter), ("cat\\", &[]), ("猫 1/", &["README.md"])]
    {
        let sandbox = sandbox!();
        sandbox
            .write("cat.zip", zip(prefix, &pet("cat", 1), |zip| litter.iter().for_each(|name| empty_file(name)(zip))));
        sandbox.ok(&["pet", "add", "cat.zip"]);
        assert!(installed(&sandbox, "cat") == pet("cat", 1), "{prefix}");
    }
}

#[test]
fn a_pet_some_folders_down_is_found_in_a_zip_a_folder_and_the_library() {
    let sandbox = sandbox!();
    let unnamed = with(pet("", 1), "pet.json", "{}");
    sandbox.write("one.zip", zip("shared-main/cat/", &unnamed, empty_file("shared-main/cat/sample/pet.json")));
    write_files(&sandbox, "two/shared-main/dog", &unnamed);
    write_files(&sandbox, "two/__MACOSX/dog", &unnamed);
    for (source, id) in [("one.zip", "cat"), ("two", "dog")] {
        sandbox.ok(&["pet", "validate", source]);
        sandbox.ok(&["pet", "add", source]);
        assert!(installed(&sandbox, id) == unnamed, "{source}");
    }
    write_files(&sandbox, ".codogotchi/pets/unzipped/fox", &pet("fox", 1));
    assert_eq!(listed_ids(&sandbox), ["cat", "dog", "fox", "mikan"]);
    sandbox.ok(&["pet", "remove", "fox"]);
    assert_eq!(listed_ids(&sandbox), ["cat", "dog", "mikan"]);
}

#[test]
fn a_deflate64_zip_installs() {
    let sandbox = sandbox!();
    // From `7zz a -tzip -mm=Deflate64`.
    sandbox.write("cat.zip", include_bytes!("deflate64.zip"));
    assert!(sandbox.ok(&["pet", "add", "cat.zip"]).contains("Installed Cat (cat)"));
}

#[test]
fn a_files_name_may_spell_its_accents_and_capitals_another_way() {
    let (composed, decomposed) = ("d\u{E9}j\u{E0}/\u{AC00}.webp", "de\u{301}ja\u{300}/\u{1100}\u{1161}.webp");
    for (named, stored) in [(composed, decomposed), (decomposed, composed), (composed, "DÉJÀ/\u{AC00}.WEBP")] {
        let sandbox = sandbox!();
        let manifest = json!({"id": "cat", "spritesheetPath": named}).to_string();
        let files = with(with(Files::new(), "pet.json", manifest), stored, sheet(9, 1));
        write_files(&sandbox, "cat", &files);
        sandbox.write("cat.zip", zip("", &files, |_| {}));
        for source in ["cat", "cat.zip"] {
            let outcome = sandbox.run(&["pet", "add", source]);
            assert!(outcome.code == Some(0) && outcome.stderr.is_empty(), "{outcome:?}");
            sandbox.ok(&["pet", "use", "cat"]);
        }
    }
}

#[test]
fn the_pet_that_is_replaced_becomes_a_backup_that_is_not_listed() {
    let sandbox = sandbox!();
    for version in 1..=3 {
        write_files(&sandbox, "cat", &pet("cat", version));
        sandbox.ok(&["pet", "add", "cat"]);
    }
    assert!(installed(&sandbox, "cat") == pet("cat", 3));
    let backups = fs::read_dir(sandbox.data().join("pets/.backups")).unwrap();
    let mut backups: Vec<_> = backups.map(|entry| entry.unwrap().path()).collect();
    backups.sort();
    assert!(backups.iter().map(|backup| tree(backup)).eq([pet("cat", 1), pet("cat", 2)]));
    assert!(backups[0].file_name().unwrap().to_str().unwrap().starts_with("cat-20"));
    assert_eq!(listed(&sandbox).iter().map(|pet| &pet["id"]).collect::<Vec<_>>(), ["cat", "mikan"]);
}

fn with_old_cat() -> Sandbox {
    let sandbox = sandbox!();
    write_files(&sandbox, ".codogotchi/pets/cat", &pet("cat", 1));
    sandbox
}

#[test]
fn an_unsound_zip_is_refused_with_its_reason_and_leaves_nothing() {
    let (sandbox, cat) = (with_old_cat(), pet("cat", 2));
    let whole = zip("", &cat, |_| {});
    let zeros = |zip: &mut Zip| {
        zip.start_file("zeros", stored()).unwrap();
        zip.write_all(&[0; 0x0007_0605]).unwrap();
    };
    let many = |zip: &mut Zip| (0..limits::ENTRIES).for_each(|number| empty_file(&number.to_string())(zip));
    for (bytes, words) in [
        (zip("", &cat, empty_file("../evil")), "leaves the pet's folder"),
        (zip("", &cat, empty_file("a\\..\\..\\evil")), "leaves the pet's folder"),
        (zip("", &cat, empty_file("/evil")), "absolute path"),
        (zip("", &cat, empty_file("C:\\evil")), "absolute path"),
        (zip("", &cat, |zip| zip.add_symlink("link", "pet.json", stored()).unwrap()), "symlink"),
        (replaced(zip("", &cat, empty_file("pet.jsoX")), b"pet.jsoX", b"pet.json"), "duplicate entries"),
        (zip("", &cat, empty_file("PET.json")), "duplicate entries"),
        (zip("", &cat, many), "the limit is 2000"),
        // Only the size that it declares is large, so inflating first would call it damaged.
        (replaced(zip("", &cat, zeros), &[5, 6, 7, 0, 5, 6, 7, 0], &[5, 6, 7, 0, 5, 6, 7, 99]), "128 MiB"),
        (zip("a/b/c/d/e/", &cat, |_| {}), "no pet.json"),
        (zip("a/", &cat, empty_file("b/pet.json")), "2 pets"),
        (whole[..whole.len() / 2].to_vec(), "cut off"),
        (b"<!DOCTYPE html>".to_vec(), "web page"),
        (zip("", &with(cat.clone(), SHEET, "version https://git-lfs.github.com/spec/v1"), |_| {}), "Git LFS pointer"),
        (
            zip("", &with(cat.clone(), "pet.json", r#"{"spritesheetPath": "../a.webp"}"#), |_| {}),
            "leaves the pet's folder",
        ),
    ] {
        sandbox.write("cat.zip", bytes);
        assert_refused(&sandbox, "cat.zip", words);
    }
}

#[test]
fn an_unsound_folder_is_refused_too() {
    let sandbox = with_old_cat();
    assert_refused(&sandbox, "nowhere", "no such file");
    let mut huge = sheet(10, 2);
    // The width and the height in the header of a lossless WebP.
    huge[21..24].fill(0xFF);
    huge[24] |= 0x07;
    write_files(&sandbox, "huge", &with(pet("cat", 2), SOA, huge));
    assert_refused(&sandbox, "huge", "million pixels");
    #[cfg(unix)]
    {
        let folder = write_files(&sandbox, "linked", &pet("cat", 2));
        fs::rename(folder.join(SHEET), sandbox.home().join("private.webp")).unwrap();
        std::os::unix::fs::symlink("../private.webp", folder.join(SHEET)).unwrap();
        assert_refused(&sandbox, "linked", "symlink");
    }
}

#[test]
fn a_kill_at_any_point_leaves_the_old_pet_or_the_new_one_whole() {
    let sandbox = with_old_cat();
    let pets = sandbox.data().join("pets");
    let staging_folders = || -> Vec<_> {
        let entries = fs::read_dir(&pets).unwrap().flatten();
        entries.filter(|it| it.file_name().to_string_lossy().starts_with(".staging")).map(|it| it.path()).collect()
    };
    let mut current = 1;
    // Ever later after the first write, so the kills sweep over the steps of an install. Any timing must pass.
    for (next, delay) in (2..).zip((0..40).map(|step| Duration::from_micros(step * step * 15))) {
        write_files(&sandbox, "next", &pet("cat", next));
        let mut adding =
            Running(sandbox.codogotchi().args(["pet", "add", "next"]).stdout(Stdio::null()).spawn().unwrap());
        while staging_folders().is_empty() && adding.0.try_wait().unwrap().is_none() {
            thread::yield_now();
        }
        thread::sleep(delay);
        drop(adding);

        let listed = listed(&sandbox);
        assert!(listed.len() == 2 && listed[0]["problem"].is_null(), "{listed:?}");
        if installed(&sandbox, "cat") != pet("cat", current) {
            assert!(installed(&sandbox, "cat") == pet("cat", next), "a mixed pet after {delay:?}");
            assert!(
                tree(&pets.join(".backups")).values().any(|bytes| *bytes == sheet(9, current)),
                "the old pet is lost"
            );
            current = next;
        }
        // One that was killed before it took its lock is cleared only when it is old.
        for folder in staging_folders() {
            assert!(tree(&folder).values().all(Vec::is_empty));
            fs::remove_dir_all(folder).unwrap();
        }
    }
}
