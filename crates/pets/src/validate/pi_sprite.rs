//! pi-sprite's rules for a pet that it imports.

use std::path::Path;

use codogotchi_core::rows::Tier;
use serde_json::Value;

use super::common::{self, REQUIRED_KEY};
use super::input::{Input, RawManifest};
use super::report::{Layer, Report, Rule, Severity};
use crate::error::Fault;
use crate::grid::Grid;
use crate::limits::{MIB, in_mib};
use crate::manifest::unused_sprites;
use crate::package::{Item, MANIFEST_NAMES, inner_path};
use crate::{advice, id};

const ID: Rule = Rule::new("id");
const MANIFEST_NAME: Rule = Rule::new("manifest-name");
const PERSONALITY: Rule = Rule::new("personality");
const SYMLINK: Rule = Rule::new(Fault::Symlink.name()).layer(Layer::Bytes);
const FILE_KIND: Rule = Rule::new("file-kind").layer(Layer::Bytes);
const FILE_SIZE: Rule = Rule::new("file-size").layer(Layer::Bytes);
const TOTAL_SIZE: Rule = Rule::new("total-size").layer(Layer::Bytes);
const FILE_COUNT: Rule = Rule::new("file-count").layer(Layer::Bytes);
const PIXELS: Rule = Rule::new("pixels").layer(Layer::Bytes);
const ANIMATED: Rule = Rule::new("animated").warning();
const V2_SHEET: Rule = Rule::new("v2-sheet").warning();

const IMAGE_EXTENSIONS: [&str; 5] = ["png", "webp", "gif", "jpg", "jpeg"];
const TEXT_EXTENSIONS: [&str; 3] = ["json", "txt", "md"];
const MOST_FILES: usize = 80;
const FILE_BYTES: u64 = 5 * MIB;
const TOTAL_BYTES: u64 = 25 * MIB;
const MOST_PIXELS: u64 = 32 << 20;
/// In UTF-16 units.
const LONGEST_PERSONALITY: usize = 2000;

pub fn check(input: &Input, report: &mut Report) {
    let package = &input.pet.package;
    let mut images = input.manifest.as_ref().map(|manifest| check_manifest(manifest, report)).unwrap_or_default();
    images.extend(input.lone_image.iter().map(|image| image.name.clone()));
    images.sort();
    images.dedup();
    for name in &images {
        if !has_extension(name, &IMAGE_EXTENSIONS) {
            let remedy = "give it one of the extensions png, webp, gif, jpg and jpeg";
            report.add(FILE_KIND, &package.path_of(name), "its name is not an image's", remedy);
        }
        check_image(input, name, report);
    }
    if input.lone_image.is_none()
        && let Some(items) = report.require(package.inventory())
    {
        check_files(input, &items, &images, report);
    }
}

/// Returns the images that it names.
fn check_manifest(manifest: &RawManifest, report: &mut Report) -> Vec<String> {
    let file = &manifest.file;
    common::strict_json(manifest, report);
    common::plain_utf8(manifest, report);
    if !file.ends_with(MANIFEST_NAMES[0]) {
        report.add(MANIFEST_NAME, file, "pi-sprite reads only pet.json", "rename it");
    }
    match manifest.text("id").map(id::ascii_slug) {
        None => manifest.report_missing("id", REQUIRED_KEY, report),
        Some(None) => _ = report.add(ID, file, "\"id\" has no letter a-z or digit", "give it some"),
        Some(Some(_)) => {}
    }
    if manifest.text("name").or(manifest.text("displayName")).is_none() {
        manifest.report_missing("name", REQUIRED_KEY.warning(), report);
    }
    let length = manifest.text("personality").map_or(0, |text| text.trim().encode_utf16().count());
    if length > LONGEST_PERSONALITY {
        let message = format!("\"personality\" is {length} characters long, and may be {LONGEST_PERSONALITY}");
        report.add(PERSONALITY, file, message, "shorten it");
    }

    if let Some(unused) = manifest.json.get("sprites").and_then(|sprites| unused_sprites(file, sprites)) {
        report.add_fault(Severity::Warning, &unused);
    }
    let sprite = |state: &&str| manifest.json.get("sprites")?.get(state).and_then(Value::as_str);
    let mut paths: Vec<_> = Tier::PiSprite.row_names().iter().map(sprite).collect();
    paths[0] = manifest.text("spritesheetPath").or(paths[0]);
    if paths[0].is_none() {
        report.add(
            REQUIRED_KEY,
            file,
            "it names no idle image",
            "add \"sprites\": {\"idle\": ...} or \"spritesheetPath\"",
        );
    }
    paths.into_iter().flatten().filter_map(|path| inner_path(path.trim()).ok()).collect()
}

fn check_image(input: &Input, name: &str, report: &mut Report) {
    let Some(image_file) = input.decode(name, report).map(|decoded| decoded.image_file) else { return };
    let file = &image_file.path;
    check_file_size(file, image_file.bytes.len() as u64, report);
    if image_file.size.to_u64().area() > MOST_PIXELS {
        report.add(PIXELS, file, format!("it has more than {MOST_PIXELS} pixels"), "scale it down");
    }
    if image_file.frames > 1 {
        report.add(ANIMATED, file, "pi-sprite shows only its first frame", "make it a strip, and give its \"frame\"");
    }
    let is_v2 = Grid::codex(image_file.size, None).is_some_and(Grid::is_v2);
    if is_v2 && name.to_lowercase().contains("spritesheet") && input.pet.manifest.grid.width.is_none() {
        let remedy = "give the cell's width and height under \"frame\", or cut off the last two rows";
        report.add(V2_SHEET, file, "pi-sprite would draw this 8x11 sheet as one picture", remedy);
    }
}

fn check_files(input: &Input, items: &[Item], images: &[String], report: &mut Report) {
    let package = &input.pet.package;
    for item in items {
        let file = package.path_of(&item.name);
        if item.is_symlink {
            report.add(SYMLINK, &file, "it is a symlink", "put the file itself there");
        } else if !images.contains(&item.name) {
            if !has_extension(&item.name, &IMAGE_EXTENSIONS) && !has_extension(&item.name, &TEXT_EXTENSIONS) {
                report.add(FILE_KIND, &file, "pi-sprite takes only images and json, txt and md files", "remove it");
            }
            check_file_size(&file, item.size, report);
        }
    }
    let folder = package.path_of("");
    let pack =
        advice::command(&["pet", "pack", &advice::argument(package.path().unwrap_or(&folder)), "-o", "packed.zip"]);
    let remedy = &format!("keep only what the pet needs, as {pack} does");
    if items.len() > MOST_FILES {
        report.add(FILE_COUNT, &folder, format!("it has {} files, and may have {MOST_FILES}", items.len()), remedy);
    }
    let total = items.iter().map(|item| item.size).sum();
    if total > TOTAL_BYTES {
        report.add(
            TOTAL_SIZE,
            &folder,
            format!("it holds {}, and may hold {}", in_mib(total), in_mib(TOTAL_BYTES)),
            remedy,
        );
    }
}

fn check_file_size(file: &Path, size: u64, report: &mut Report) {
    if size > FILE_BYTES {
        report.add(
            FILE_SIZE,
            file,
            format!("it is {}, and may be {}", in_mib(size), in_mib(FILE_BYTES)),
            "make it smaller",
        );
    }
}

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    Path::new(name).extension().is_some_and(|own| extensions.iter().any(|other| own.eq_ignore_ascii_case(other)))
}
