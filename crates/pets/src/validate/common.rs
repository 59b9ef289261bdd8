//! Rules that several profiles share.

use image::ImageFormat;
use serde::de::IgnoredAny;

use super::input::{Decoded, Input, RawManifest};
use super::report::{Layer, Report, Rule, Source};
use crate::atlas::pixels::lines;
use crate::grid::Grid;

const STRICT_JSON: Rule = Rule::new("strict-json").layer(Layer::Syntax);
const ENCODING: Rule = Rule::new("encoding").layer(Layer::Syntax).source(Source::Community);
const IMAGE_FORMAT: Rule = Rule::new("image-format").layer(Layer::Bytes);
const TRANSPARENCY: Rule = Rule::new("transparency");
const SHEET_PATH: Rule = Rule::new("sheet-path");
pub const REQUIRED_KEY: Rule = Rule::new("required-key");
pub const HIDDEN_COLOUR: Rule = Rule::new("hidden-colour");

/// Other apps forgive no comments or trailing commas.
pub fn strict_json(manifest: &RawManifest, report: &mut Report) {
    let text = codogotchi_files::decode_text(&manifest.bytes).unwrap_or_default();
    if let Err(error) = serde_json::from_str::<IgnoredAny>(&text) {
        let message = format!("it is not strict JSON: {error}");
        report.add(STRICT_JSON, &manifest.file, message, "remove comments and trailing commas, and quote with \"");
    }
}

pub fn plain_utf8(manifest: &RawManifest, report: &mut Report) {
    if codogotchi_files::decode_text(&manifest.bytes).is_none_or(|text| text.as_bytes() != &*manifest.bytes) {
        let message = "it starts with a byte order mark or is UTF-16";
        report.add(ENCODING, &manifest.file, message, "save it as UTF-8 without a BOM");
    }
}

impl RawManifest {
    /// Under exactly this key, and not blank.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.json.get(key)?.as_str().filter(|text| !text.trim().is_empty())
    }

    pub fn report_missing(&self, key: &str, rule: Rule, report: &mut Report) {
        report.add(rule, &self.file, format!("\"{key}\" is missing, blank or not a string"), "add it");
    }
}

/// Other apps open exactly the file that is named.
pub fn sheet_path(input: &Input, manifest: &RawManifest, key: &str, found: &str, report: &mut Report) {
    if manifest.text(key).is_some() && input.pet.manifest.sheet.as_ref().is_some_and(|named| named != found) {
        let message = format!("\"{key}\" names a file that is not there");
        report.add(SHEET_PATH, &manifest.file, message, format!("set it to \"{found}\""));
    }
}

pub fn transparent_png_or_webp(Decoded { image_file, image }: &Decoded, report: &mut Report) {
    if !matches!(image_file.format, ImageFormat::Png | ImageFormat::WebP) {
        let message = format!("it is a {} image", image_file.format_name());
        report.add(IMAGE_FORMAT, &image_file.path, message, "save it as lossless WebP or PNG");
    }
    if !image_file.has_alpha_channel() || image.pixels().all(|pixel| pixel[3] == u8::MAX) {
        report.add(
            TRANSPARENCY,
            &image_file.path,
            "it has no transparent pixels",
            "remove the background, and save it as RGBA",
        );
    }
}

/// One finding for the sheet, at the first cell that has any: an encoder that does it does it everywhere.
pub fn hidden_colour(Decoded { image_file, image }: &Decoded, grid: Grid, rule: Rule, report: &mut Report) {
    let count = |(row, column)| {
        let pixels = lines(image, grid.rect(row, column)).flatten();
        (row, column, pixels.filter(|pixel| pixel[3] == 0 && **pixel != [0; 4]).count())
    };
    let cells: Vec<_> = grid.cells().map(count).filter(|&(.., count)| count > 0).collect();
    if let Some(&(row, column, _)) = cells.first() {
        let pixels: usize = cells.iter().map(|(.., count)| count).sum();
        let message =
            format!("colour is hidden under clear pixels (pixels: {pixels}, cells: {}, from this one on)", cells.len());
        let remedy = "make clear pixels black and save losslessly; cwebp needs its options -lossless and -exact";
        report.add(rule, &image_file.path, message, remedy).at(row, column);
    }
}
