//! Pets that come as one file: a lone sheet, and a zip that is dropped into the pets folder.

use std::fs::{self, File};
use std::io::Cursor;
use std::time::{Duration, SystemTime};

use codogotchi_testkit::sandbox;
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

use super::fixtures::*;

#[test]
fn a_lone_sheet_installs_with_a_manifest_for_its_shape() {
    let sandbox = sandbox!();
    // Its bytes say what it is.
    sandbox.write("Old Fern.png", sheet(11, 1));
    assert!(sandbox.ok(&["pet", "add", "Old Fern.png"]).contains("Old Fern (old-fern)"));
    let files = installed(&sandbox, "old-fern");
    let manifest: Value = serde_json::from_slice(&files["pet.json"]).unwrap();
    assert_eq!((&manifest["spriteVersionNumber"], &manifest["spritesheetPath"]), (&json!(2), &json!(SHEET)));
    assert!(files.len() == 2 && files[SHEET] == sheet(11, 1));
}

#[test]
fn a_sheet_with_the_usual_name_goes_by_its_pet_its_folder_or_its_bytes() {
    let sandbox = sandbox!();
    write_files(&sandbox, "whole", &pet("cat", 1));
    sandbox.ok(&["pet", "add", "whole/spritesheet.webp"]);
    assert!(installed(&sandbox, "cat") == pet("cat", 1));

    sandbox.write("fern/spritesheet.webp", sheet(9, 2));
    assert!(sandbox.ok(&["pet", "add", "fern/spritesheet.webp"]).contains("(fern)"));

    sandbox.write("Downloads/letter.txt", "");
    for shade in [3, 4] {
        sandbox.write("Downloads/spritesheet.webp", sheet(9, shade));
        assert!(!sandbox.ok(&["pet", "add", "Downloads/spritesheet.webp"]).contains("replaces"));
    }
}

#[test]
fn an_image_that_is_neither_a_base_sheet_nor_a_picture_is_refused() {
    let sandbox = sandbox!();
    let mut screenshot = Cursor::new(Vec::new());
    RgbaImage::from_pixel(192, 108, Rgba([255; 4])).write_to(&mut screenshot, ImageFormat::Png).unwrap();
    let mut ten_rows = Cursor::new(Vec::new());
    let in_cell = |x: u32, y: u32| Rgba(if x % 192 > 50 && y % 208 > 50 { [255; 4] } else { [0; 4] });
    RgbaImage::from_fn(8 * 192, 10 * 208, in_cell).write_to(&mut ten_rows, ImageFormat::Png).unwrap();
    for (name, bytes, words) in [
        ("fern.png", ten_rows.into_inner(), "no sheet"),
        ("screenshot.png", screenshot.into_inner(), "shows nothing"),
        ("spritesheet.webp", sheet(1, 1), "no sheet"),
        (SOA, sheet(10, 1), "optional sheets"),
        ("torn.webp", sheet(9, 1)[..40].to_vec(), "cut off"),
    ] {
        sandbox.write(name, bytes);
        assert_refused(&sandbox, name, words);
    }
}

#[test]
fn a_dropped_zip_or_sheet_is_a_pet_and_is_left_as_it_is() {
    let sandbox = sandbox!();
    let whole = zip("shared/cat/", &pet("cat", 1), |_| {});
    sandbox.write(".codogotchi/pets/Cat v1.ZIP", &whole[..whole.len() / 2]);
    assert!(sandbox.ok(&["pet", "list"]).contains("cut off"), "while it is being copied");

    sandbox.write(".codogotchi/pets/Cat v1.ZIP", &whole);
    sandbox.write(".codogotchi/pets/fern.webp", sheet(9, 2));
    sandbox.write(".codogotchi/pets/logo.webp", sheet(1, 2));
    let before = tree(&sandbox.data().join("pets"));
    assert_eq!(listed_ids(&sandbox), ["cat", "fern", "mikan"]);
    sandbox.ok(&["pet", "use", "cat"]);
    assert_eq!(sandbox.status()["pet"], "cat");
    assert_eq!(listed(&sandbox).iter().map(|pet| &pet["active"]).collect::<Vec<_>>(), [true, false, false]);
    assert!(tree(&sandbox.data().join("pets")) == before);

    assert!(sandbox.ok(&["pet", "remove", "cat"]).contains("Your pet is now Mikan"));
    assert_eq!(listed_ids(&sandbox), ["fern", "mikan"]);
    let backups = tree(&sandbox.data().join("pets/.backups"));
    assert!(backups.iter().map(|(name, bytes)| (name.ends_with("/Cat v1.ZIP"), bytes)).eq([(true, &whole)]));
}

#[test]
fn a_dropped_zip_replaces_an_installed_pet_only_when_asked() {
    let sandbox = sandbox!();
    write_files(&sandbox, ".codogotchi/pets/cat", &pet("cat", 1));
    let bytes = zip("", &pet("cat", 2), |_| {});
    let dropped = sandbox.write(".codogotchi/pets/cat.zip", &bytes);
    File::options()
        .append(true)
        .open(&dropped)
        .unwrap()
        .set_modified(SystemTime::now() + Duration::from_secs(60))
        .unwrap();
    sandbox.write(".codogotchi/pets/cat (1).zip", zip("", &pet("cat", 3), |_| {}));

    let pets = listed(&sandbox);
    assert_eq!([&pets[0]["name"], &pets[1]["id"], &pets[1]["name"]], ["Version 1", "cat-1", "Version 3"]);
    assert!(pets[0]["warnings"][0].as_str().unwrap().contains("pet add"), "{pets:?}");
    sandbox.ok(&["pet", "add", dropped.to_str().unwrap()]);
    assert!(installed(&sandbox, "cat") == pet("cat", 2) && fs::read(dropped).unwrap() == bytes);
}
