//! Tiny pets, as folders and as zips.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use codogotchi_testkit::Sandbox;
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub const SHEET: &str = "spritesheet.webp";
pub const SOA: &str = "codogotchi-soa-spritesheet.webp";

pub type Files = BTreeMap<String, Vec<u8>>;

pub fn sheet(rows: u32, shade: u8) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let pixel = |x: u32, y: u32| Rgba(if x % 12 > 3 && y % 13 > 3 { [shade, 9, 9, 255] } else { [0; 4] });
    RgbaImage::from_fn(8 * 12, rows * 13, pixel).write_to(&mut bytes, ImageFormat::WebP).unwrap();
    bytes.into_inner()
}

/// Every file of it depends on the version.
pub fn pet(id: &str, version: u8) -> Files {
    let manifest = json!({"id": id, "displayName": format!("Version {version}"), "spritesheetPath": SHEET});
    let files =
        [("pet.json", manifest.to_string().into_bytes()), (SHEET, sheet(9, version)), (SOA, sheet(10, version))];
    files.map(|(name, bytes)| (name.to_owned(), bytes)).into()
}

pub fn write_files(sandbox: &Sandbox, folder: &str, files: &Files) -> PathBuf {
    for (name, bytes) in files {
        sandbox.write(Path::new(folder).join(name), bytes);
    }
    sandbox.home().join(folder)
}

pub type Zip = ZipWriter<Cursor<Vec<u8>>>;

pub fn stored() -> SimpleFileOptions {
    SimpleFileOptions::default().compression_method(CompressionMethod::Stored)
}

pub fn zip(prefix: &str, files: &Files, more: impl FnOnce(&mut Zip)) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(format!("{prefix}{name}"), SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    more(&mut zip);
    zip.finish().unwrap().into_inner()
}

/// Every file below a folder, and every empty folder with a `/` at its end.
pub fn tree(root: &Path) -> Files {
    let mut files = Files::new();
    for entry in fs::read_dir(root).into_iter().flatten().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.file_type().unwrap().is_dir() {
            let inner = tree(&entry.path());
            if inner.is_empty() {
                files.insert(format!("{name}/"), Vec::new());
            }
            files.extend(inner.into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap_or_default());
        }
    }
    files
}

pub fn installed(sandbox: &Sandbox, id: &str) -> Files {
    tree(&sandbox.data().join("pets").join(id))
}

pub fn listed(sandbox: &Sandbox) -> Vec<Value> {
    serde_json::from_str(&sandbox.ok(&["pet", "list", "--json"])).unwrap()
}

pub fn listed_ids(sandbox: &Sandbox) -> Vec<String> {
    listed(sandbox).iter().map(|pet| pet["id"].as_str().unwrap().to_owned()).collect()
}

/// `pet add` must fail with these words, and change nothing in the home folder.
#[track_caller]
pub fn assert_refused(sandbox: &Sandbox, source: &str, words: &str) {
    let before = tree(sandbox.home());
    let outcome = sandbox.run(&["pet", "add", source]);
    assert!(outcome.code == Some(1) && outcome.stderr.contains(words), "{source}, {words}: {outcome:?}");
    assert!(tree(sandbox.home()) == before, "{source} left something behind");
}
