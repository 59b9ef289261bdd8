//! Builds the app's and the tray's icons.

use image::ImageFormat;

use crate::pixel_map::PixelMap;
use crate::{ArtError, Output, Sources, encode};

const APP_SIZES: [u32; 8] = [16, 32, 48, 64, 128, 256, 512, 1024];
/// The most that an ICO entry can declare.
const LARGEST_IN_ICO: u32 = 256;
const TRAY_SIZES: [u32; 2] = [16, 32];
const TRAY_BADGES: [&str; 3] = ["blocked", "failed", "finished"];

pub fn build(sources: &Sources) -> Result<Vec<Output>, ArtError> {
    let mut outputs = Vec::new();
    let mut entries = Vec::new();
    for size in APP_SIZES {
        let png = icon(sources, "icon", size)?;
        if size <= LARGEST_IN_ICO {
            entries.push((size, png.clone()));
        }
        outputs.push((format!("assets/icons/app-{size}.png"), png));
    }
    outputs.push(("assets/icons/app.ico".into(), ico(&entries)));
    for size in TRAY_SIZES {
        outputs.push((format!("assets/icons/tray-{size}.png"), icon(sources, "icon", size)?));
        for badge in TRAY_BADGES {
            outputs.push((
                format!("assets/icons/tray-{badge}-{size}.png"),
                icon(sources, &format!("icon-{badge}"), size)?,
            ));
        }
    }
    Ok(outputs)
}

/// Each icon is drawn at 16 and at 32 pixels, and enlarged only by whole numbers.
fn icon(sources: &Sources, name: &str, size: u32) -> Result<Vec<u8>, ArtError> {
    let drawn = if size.is_multiple_of(32) { 32 } else { 16 };
    let cell = sources.still(&format!("{name}-{drawn}"))?;
    // The icon starts inside the cell's clear margin.
    let square = PixelMap::from_fn(drawn as i32, drawn as i32, |(x, y)| cell.get((x + 1, y + 1)));
    encode(&sources.palette().paint(&square, size / drawn), ImageFormat::Png)
}

/// A directory followed by whole PNG files. The `image` crate's ICO feature would add two decoders to the app.
fn ico(entries: &[(u32, Vec<u8>)]) -> Vec<u8> {
    let mut bytes = vec![0, 0, 1, 0, entries.len() as u8, 0];
    let mut offset = bytes.len() + 16 * entries.len();
    for (size, png) in entries {
        // A side of 256 is written as 0. Then: no palette, one plane, 32 bits a pixel.
        bytes.extend([*size as u8, *size as u8, 0, 0, 1, 0, 32, 0]);
        bytes.extend((png.len() as u32).to_le_bytes());
        bytes.extend((offset as u32).to_le_bytes());
        offset += png.len();
    }
    bytes.extend(entries.iter().flat_map(|(_, png)| png));
    bytes
}
