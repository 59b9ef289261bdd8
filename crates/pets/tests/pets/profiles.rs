//! For each rule of each app's profile, a pet that breaks just that rule.

use std::fs::{self, File};
use std::path::Path;
use std::sync::LazyLock;

use codogotchi_pets::validate::{Finding, Layer, Profile, Severity, Source, validate};
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::fixtures::*;
use crate::manifests::gif;

const MIB: u64 = 1 << 20;

/// The errors and warnings, each as `severity rule`.
pub fn broken_rules(path: &Path, profile: Profile) -> Vec<String> {
    let report = validate(path, profile);
    assert_eq!(report.ok, report.findings.iter().all(|finding| finding.severity != Severity::Error));
    let known = report.findings.iter().filter(|finding| finding.severity != Severity::Unknown);
    known.map(|finding| format!("{} {}", finding.severity, finding.rule)).collect()
}

/// A rule, and what breaks it in a pet that was valid.
pub type Case<'a> = (&'a str, &'a dyn Fn(&Folder));

#[track_caller]
pub fn check(profile: Profile, valid_pet: &dyn Fn() -> Folder, cases: &[Case]) {
    assert_eq!(broken_rules(&valid_pet().path(), profile), [""; 0]);
    for (index, (rule, break_rule)) in cases.iter().enumerate() {
        let folder = valid_pet();
        break_rule(&folder);
        assert_eq!(broken_rules(&folder.path(), profile), [*rule], "case {index} of {profile}");
    }
}

fn finding(folder: &Folder, profile: Profile) -> Finding {
    validate(&folder.path(), profile).findings.remove(0)
}

static STANDARD_V1: LazyLock<Vec<u8>> = LazyLock::new(|| encode(&sheet(STANDARD, V1), ImageFormat::WebP));
static STANDARD_V2: LazyLock<Vec<u8>> = LazyLock::new(|| encode(&sheet(STANDARD, V2), ImageFormat::WebP));

fn codex(counts: &[u32]) -> Folder {
    let folder = Folder::new(manifest("probe"));
    folder.write(BASE, if counts == V2 { &*STANDARD_V2 } else { &*STANDARD_V1 });
    if counts == V2 {
        folder.set("spriteVersionNumber", json!(2));
    }
    folder
}

fn with_cell(counts: &[u32], cell: &RgbaImage, row: u32, column: u32) -> RgbaImage {
    let mut sheet = sheet(STANDARD, counts);
    put(&mut sheet, cell, row, column);
    sheet
}

fn dot(colour: [u8; 4]) -> RgbaImage {
    RgbaImage::from_fn(192, 208, |x, y| Rgba(if (x, y) == (9, 9) { colour } else { [0; 4] }))
}

fn opaque(size: (u32, u32), rows: u32) -> RgbaImage {
    RgbaImage::from_pixel(size.0 * 8, size.1 * rows, Rgba([9, 9, 9, 255]))
}

/// An image's decoder reads no further than its end.
fn pad(folder: &Folder, name: &str, bytes: u64) {
    File::options()
        .create(true)
        .write(true)
        .truncate(false)
        .open(folder.path().join(name))
        .unwrap()
        .set_len(bytes)
        .unwrap();
}

fn prefix(folder: &Folder, text: &str) {
    folder.write("pet.json", text.to_owned() + &fs::read_to_string(folder.path().join("pet.json")).unwrap());
}

fn as_gif(folder: &Folder, sheet: RgbaImage) {
    folder.write("sheet.gif", gif(&[(sheet, 10)]));
    folder.set("spritesheetPath", json!("sheet.gif"));
}

fn codex_rules(profile: Profile, counts: &[u32]) {
    let other = if counts == V2 { &STANDARD_V1 } else { &STANDARD_V2 };
    let track = |track: Value| move |folder: &Folder| folder.set("animations", json!({"wave": track}));
    let repaint =
        |cell: RgbaImage, row, column| move |pet: &Folder| _ = pet.save(BASE, &with_cell(counts, &cell, row, column));
    check(
        profile,
        &|| codex(counts),
        &[
            ("error json", &|pet| _ = pet.write("pet.json", "{")),
            ("error strict-json", &|pet| prefix(pet, "// Mine\n")),
            ("error encoding", &|pet| prefix(pet, "\u{FEFF}")),
            ("error required-key", &|pet| pet.set("id", Value::Null)),
            ("error required-key", &|pet| pet.set("displayName", json!(" "))),
            ("error required-key", &|pet| pet.set("description", json!(7))),
            ("error required-key", &|pet| pet.set("spritesheetPath", Value::Null)),
            ("error sheet-path", &|pet| pet.set("spritesheetPath", json!("renamed.webp"))),
            ("error unsafe-path", &|pet| pet.set("spritesheetPath", json!("../sheet.webp"))),
            ("error version", &|pet| pet.set("spriteVersionNumber", json!("2"))),
            ("error frame", &|pet| pet.set("frame", json!({"width": 192, "height": 208}))),
            ("error animations", &|pet| pet.set("animations", json!([]))),
            ("error animations", &track(json!({"row": 3, "frames": 4}))),
            ("error animations", &track(json!({"frames": [88]}))),
            ("error animations", &track(json!({"frames": [1], "fps": 61}))),
            ("error animations", &track(json!({"frames": [1], "loop": "no"}))),
            ("error animations", &track(json!({"frames": [1], "fallback": "nap"}))),
            ("error missing", &|pet| fs::remove_file(pet.path().join(BASE)).unwrap()),
            ("error image-format", &|pet| as_gif(pet, sheet(STANDARD, counts))),
            ("warning extension", &|pet| _ = pet.write(BASE, encode(&sheet(STANDARD, counts), ImageFormat::Png))),
            ("error size", &|pet| _ = pet.save(BASE, &sheet(SMALL, counts))),
            ("error size", &|pet| _ = pet.write(BASE, &**other)),
            ("error hidden-colour", &repaint(dot([9, 9, 9, 0]), 3, 7)),
            ("error unused-cell", &repaint(dot([9, 9, 9, 1]), 3, 4)),
            ("error empty-cell", &repaint(dot([9, 9, 9, 255]), 3, 3)),
            ("error full-cell", &repaint(RgbaImage::from_pixel(192, 208, Rgba([9; 4])), 1, 7)),
        ],
    );
    // No cell of an opaque sheet can be right either.
    let folder = codex(counts);
    folder.save(BASE, &opaque(STANDARD, counts.len() as u32));
    assert_eq!(broken_rules(&folder.path(), profile)[0], "error transparency");
}

#[test]
fn codex_v1() {
    codex_rules(Profile::Codex, V1);
}

#[test]
fn codex_v2() {
    codex_rules(Profile::CodexV2, V2);
    let clear = |row, column| move |pet: &Folder| _ = pet.save(BASE, &with_cell(V2, &dot([0; 4]), row, column));
    let cases: &[Case] = &[
        ("error version", &|pet| pet.set("spriteVersionNumber", Value::Null)),
        ("error empty-cell", &clear(0, 6)),
        ("error empty-cell", &clear(10, 7)),
    ];
    check(Profile::CodexV2, &|| codex(V2), cases);
}

#[test]
fn web_upload() {
    check(
        Profile::WebUpload,
        &|| codex(V1),
        &[
            ("error size", &|pet| _ = pet.write(BASE, &*STANDARD_V2)),
            ("error transparency", &|pet| _ = pet.save(BASE, &opaque(STANDARD, 9))),
            ("error image-format", &|pet| as_gif(pet, sheet(STANDARD, V1))),
            ("error file-size", &|pet| pad(pet, BASE, 20 * MIB + 1)),
            ("warning missing", &|pet| fs::remove_file(pet.path().join("pet.json")).unwrap()),
        ],
    );
    let folder = codex(V1);
    pad(&folder, BASE, 20 * MIB);
    assert_eq!(broken_rules(&folder.path().join(BASE), Profile::WebUpload), [""; 0]);
}

fn four_tiers() -> Folder {
    let folder = Folder::with_sheet(&sheet(SMALL, V1));
    for (name, rows) in [(BASIC, 9), (ENHANCED, 8), (SOA, 10)] {
        folder.save(name, &sheet(SMALL, &vec![8; rows]));
    }
    folder
}

#[test]
fn codogotchi() {
    let rename = |pet: &Folder, from: &str, to: &str| fs::rename(pet.path().join(from), pet.path().join(to)).unwrap();
    check(
        Profile::Codogotchi,
        &four_tiers,
        &[
            ("error strict-json", &|pet| prefix(pet, "// Mine\n")),
            ("error required-key", &|pet| pet.set("id", Value::Null)),
            ("error required-key", &|pet| pet.set("displayName", Value::Null)),
            ("warning required-key", &|pet| pet.set("spritesheetPath", Value::Null)),
            ("error sheet-path", &|pet| pet.set("spritesheetPath", json!("renamed.webp"))),
            ("error id", &|pet| pet.set("id", json!("My Pet"))),
            ("error grid", &|pet| _ = pet.save(BASE, &RgbaImage::new(100, 100))),
            ("error grid", &|pet| _ = pet.save(SOA, &sheet(SMALL, &[8; 9]))),
            ("error aspect", &|pet| _ = pet.save(BASIC, &sheet((24, 40), &[8; 9]))),
            ("error orphan-sheet", &|pet| fs::remove_file(pet.path().join(BASIC)).unwrap()),
            ("error blank", &|pet| _ = pet.save(BASE, &sheet(SMALL, &[0, 8, 8, 4, 5, 8, 6, 6, 6]))),
            ("error transparency", &|pet| _ = pet.save(SOA, &opaque(SMALL, 10))),
            ("error cut-off", &|pet| pad(pet, ENHANCED, 60)),
            ("warning v2-sheet", &|pet| _ = pet.save(BASE, &sheet(SMALL, V2))),
            ("warning short-row", &|pet| _ = pet.save(ENHANCED, &sheet(SMALL, &[8, 8, 7, 8, 8, 8, 8, 8]))),
            ("warning deprecated-sheet", &|pet| {
                _ = pet.save("codogotchi-lite-spritesheet.webp", &sheet(SMALL, &[8; 11]))
            }),
            ("warning lossy", &|pet| _ = pet.write(BASE, include_bytes!("lossy.webp"))),
            ("warning sheet-name", &|pet| {
                rename(pet, BASE, "mine.webp");
                pet.set("spritesheetPath", json!("mine.webp"));
            }),
        ],
    );
    let folder = four_tiers();
    folder.write(SOA, gif(&[(sheet(SMALL, &[8; 10]), 10)]));
    assert_eq!(broken_rules(&folder.path(), Profile::Codogotchi), ["error image-format", "warning extension"]);
    let folder = four_tiers();
    folder.write("pet.json", json!({"id": "a-1", "display_name": "A", "spritesheet_path": BASE}).to_string());
    assert_eq!(broken_rules(&folder.path(), Profile::Codogotchi), [""; 0]);
}

fn stills() -> Folder {
    let folder = Folder::new(json!({"id": "probe", "name": "Probe", "sprites": {"idle": "idle.png"}}));
    folder.save("idle.png", &cell(SMALL, 0, 0));
    folder
}

#[test]
fn pi_sprite() {
    let working = |pet: &Folder, name: &str, bytes: Vec<u8>| {
        pet.write(name, bytes);
        pet.set("sprites", json!({"idle": "idle.png", "working": name}));
    };
    let mut large = Vec::new();
    let mut encoder = png::Encoder::new(&mut large, 8192, 4097);
    encoder.set_depth(png::BitDepth::One);
    encoder.write_header().unwrap().write_image_data(&vec![0; 1024 * 4097]).unwrap();
    check(
        Profile::PiSprite,
        &stills,
        &[
            ("error strict-json", &|pet| prefix(pet, "// Mine\n")),
            ("error encoding", &|pet| prefix(pet, "\u{FEFF}")),
            ("error manifest-name", &|pet| {
                fs::rename(pet.path().join("pet.json"), pet.path().join("avatar.json")).unwrap()
            }),
            ("error required-key", &|pet| pet.set("id", Value::Null)),
            ("error required-key", &|pet| pet.set("sprites", json!({"error": "idle.png"}))),
            ("warning required-key", &|pet| pet.set("name", Value::Null)),
            ("error id", &|pet| pet.set("id", json!("米粉"))),
            ("error personality", &|pet| pet.set("personality", json!("🦊".repeat(1001)))),
            ("error unsafe-path", &|pet| pet.set("sprites", json!({"idle": "../idle.png"}))),
            ("error missing", &|pet| pet.set("sprites", json!({"idle": "idle.png", "error": "gone.png"}))),
            ("error file-kind", &|pet| _ = pet.write("install.sh", "")),
            ("error file-size", &|pet| pad(pet, "idle.png", 5 * MIB + 1)),
            ("error file-size", &|pet| pad(pet, "notes.txt", 5 * MIB + 1)),
            ("error total-size", &|pet| (0..5).for_each(|number| pad(pet, &format!("{number}.md"), 5 * MIB))),
            ("error file-count", &|pet| (0..79).for_each(|number| pad(pet, &format!("{number}.md"), 0))),
            ("error pixels", &|pet| working(pet, "large.png", large.clone())),
            ("warning animated", &|pet| {
                working(pet, "a.gif", gif(&[(cell(SMALL, 0, 0), 100), (cell(SMALL, 0, 1), 100)]))
            }),
            ("warning v2-sheet", &|pet| working(pet, BASE, encode(&sheet(SMALL, V2), ImageFormat::WebP))),
            #[cfg(unix)]
            ("error symlink", &|pet| std::os::unix::fs::symlink("idle.png", pet.path().join("copy.png")).unwrap()),
        ],
    );
}

#[test]
fn the_default_profile_fails_only_what_cannot_be_drawn() {
    check(
        Profile::Default,
        &four_tiers,
        &[
            ("error json", &|pet| _ = pet.write("pet.json", "[]")),
            ("error missing", &|pet| fs::remove_file(pet.path().join(BASE)).unwrap()),
            ("error unsafe-path", &|pet| pet.set("spritesheetPath", json!("/sheet.webp"))),
            ("error limit", &|pet| pad(pet, BASE, 32 * MIB + 1)),
            ("error file-type", &|pet| _ = pet.write(BASE, "version https://git-lfs.github.com/spec/v1")),
            ("error cut-off", &|pet| pad(pet, BASE, 60)),
            ("error damaged", &|pet| _ = pet.write(BASE, b"\x89PNG\r\n\x1a\n, and IEND")),
            ("error grid", &|pet| _ = pet.save(BASE, &RgbaImage::new(100, 100))),
            ("error blank", &|pet| _ = pet.save(BASE, &sheet(SMALL, &[0; 9]))),
            ("warning value", &|pet| pet.set("animations", json!(3))),
            ("warning stale-path", &|pet| pet.set("spritesheetPath", json!("renamed.webp"))),
            ("warning orphan-sheet", &|pet| fs::remove_file(pet.path().join(BASIC)).unwrap()),
            ("warning cut-off", &|pet| pad(pet, SOA, 60)),
        ],
    );
    let folder = Folder::with_sheet(&with_cell(&[8; 9], &dot([9, 9, 9, 0]), 3, 7));
    folder.write("pet.json", "\u{FEFF}{/* No keys */}");
    assert_eq!(broken_rules(&folder.path(), Profile::Default), [""; 0]);
}

#[test]
fn a_finding_says_where_whose_rule_and_which_layer() {
    let folder = codex(V2);
    folder.save(BASE, &with_cell(V2, &dot([0; 4]), 10, 2));
    let Finding { file, row, column, layer, source, .. } = finding(&folder, Profile::CodexV2);
    assert_eq!((file, row, column), (folder.path().join(BASE), Some(10), Some(2)));
    assert_eq!((layer, source), (Layer::Conformance, Source::Community));

    folder.write("pet.json", "{\"id\": ");
    folder.write(BASE, encode(&with_cell(V1, &dot([9; 4]), 4, 5), ImageFormat::Png));
    let findings = validate(&folder.path(), Profile::Codex).findings;
    let seen: Vec<_> = findings.iter().map(|finding| (finding.rule, finding.layer, finding.severity)).collect();
    let expected = [
        ("json", Layer::Syntax, Severity::Error),
        ("unused-cell", Layer::Conformance, Severity::Error),
        ("extension", Layer::Bytes, Severity::Warning),
        ("meaning", Layer::Conformance, Severity::Unknown),
    ];
    assert_eq!((seen, findings[1].source), (expected.to_vec(), Source::Official));
}

#[test]
fn a_zip_a_manifest_and_an_image_are_checked_like_the_folder() {
    let folder = Folder::with_sheet(&sheet(SMALL, V1));
    let read = |name| fs::read(folder.path().join(name)).unwrap();
    let zip = folder.write("a.zip", zip_of(&[("a/pet.json", &read("pet.json")), ("a/spritesheet.webp", &read(BASE))]));
    for path in [folder.path(), zip, folder.path().join("pet.json"), folder.path().join(BASE)] {
        assert_eq!(broken_rules(&path, Profile::Codex), ["error size"], "{path:?}");
        assert_eq!(broken_rules(&path, Profile::Default), [""; 0], "{path:?}");
    }
    assert_eq!(broken_rules(&folder.save(SOA, &sheet(SMALL, &[8; 9])), Profile::Default), ["error grid"]);
    assert_eq!(broken_rules(&folder.path().join("nowhere"), Profile::Default), ["error missing"]);
}
