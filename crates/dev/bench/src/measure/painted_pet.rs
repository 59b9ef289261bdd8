//! A pet as costly as a painted one can be: soft edges, grain, no two cells alike, and each reaching all four sides
//! of its cell, so that trimming saves nothing.

use std::fs;
use std::path::Path;

use codogotchi_core::clip::CODEX_FRAME_COUNTS;
use codogotchi_core::rows::Tier;
use codogotchi_testkit::probe::sheet_name;
use image::{ImageFormat, Rgba, RgbaImage};

/// `zoom` multiplies the usual size of a cell.
pub fn write(folder: &Path, tiers: &[Tier], zoom: u32) {
    fs::create_dir_all(folder).expect("a writable folder");
    fs::write(folder.join("pet.json"), r#"{"spritesheetPath": "spritesheet.webp"}"#).expect("a writable folder");
    let (width, height) = (192 * zoom, 208 * zoom);
    for &tier in tiers {
        let mut grain = fastrand::Rng::with_seed(tier as u64);
        let sheet = RgbaImage::from_fn(8 * width, tier.row_names().len() as u32 * height, |x, y| {
            let (row, column) = ((y / height) as usize, (x / width) as usize);
            let frames = CODEX_FRAME_COUNTS.get(row).filter(|_| tier == Tier::Codex).map_or(8, |&count| count);
            let (across, down) = ((x % width) as f32 / width as f32, (y % height) as f32 / height as f32);
            let from_middle = ((across - 0.5) / (0.51 + 0.005 * column as f32)).hypot((down - 0.5) / 0.51);
            let alpha = if column < frames { ((1.0 - from_middle) * 8000.0) as u8 } else { 0 };
            let mut shade = |base: f32| (base + 60.0 * across * down) as u8 + grain.u8(..12);
            let pixel = [shade(170.0), shade(40.0 + 10.0 * row as f32), shade(30.0 + 15.0 * column as f32), alpha];
            Rgba(if alpha == 0 { [0; 4] } else { pixel })
        });
        sheet.save_with_format(folder.join(sheet_name(tier)), ImageFormat::WebP).expect("a writable folder");
    }
}
