//! Builds test pets in which every cell spells out its own row and column.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use codogotchi_pets::{Atlas, Sprite};
use image::{GenericImage, GenericImageView, ImageBuffer, ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

pub const V1: &[u32] = &[6, 8, 8, 4, 5, 8, 6, 6, 6];
pub const V2: &[u32] = &[7, 8, 8, 4, 5, 8, 6, 6, 6, 8, 8];
pub const STANDARD: (u32, u32) = (192, 208);
pub const SMALL: (u32, u32) = (24, 26);
pub const BASE: &str = "spritesheet.webp";
pub const BASIC: &str = "codogotchi-lite-basic-spritesheet.webp";
pub const ENHANCED: &str = "codogotchi-lite-enhanced-spritesheet.webp";
pub const SOA: &str = "codogotchi-soa-spritesheet.webp";

/// A body in the middle half of the cell, with one translucent pixel.
pub fn cell((width, height): (u32, u32), row: u32, column: u32) -> RgbaImage {
    let mut image = RgbaImage::new(width, height);
    for (x, y) in (width / 4..width * 3 / 4).flat_map(|x| (height / 4..height * 3 / 4).map(move |y| (x, y))) {
        image.put_pixel(x, y, Rgba([10 + 20 * row as u8, 10 + 30 * column as u8, 90, 255]));
    }
    image.put_pixel(width / 4, height / 4, Rgba([200, 100, 50, 128]));
    image
}

pub fn sheet_of(size: (u32, u32), columns: u32, counts: &[u32]) -> RgbaImage {
    let mut sheet = RgbaImage::new(size.0 * columns, size.1 * counts.len() as u32);
    for (row, &count) in (0..).zip(counts) {
        for column in 0..count {
            put(&mut sheet, &cell(size, row, column), row, column);
        }
    }
    sheet
}

pub fn sheet(size: (u32, u32), counts: &[u32]) -> RgbaImage {
    sheet_of(size, 8, counts)
}

pub fn put(sheet: &mut RgbaImage, cell: &RgbaImage, row: u32, column: u32) {
    image::imageops::replace(sheet, cell, (column * cell.width()).into(), (row * cell.height()).into());
}

/// One sprite of a sheet in its whole cell. It panics if the sprite lies outside its page or its cell.
pub fn cell_image(atlas: &Atlas, sprite: usize) -> RgbaImage {
    let Sprite { page, source, offset, .. } = atlas.sprites[sprite];
    let mut image = RgbaImage::new(atlas.cell.width, atlas.cell.height);
    if !source.is_empty() {
        let page = &atlas.pages[page];
        let page = ImageBuffer::from_raw(page.size.width, page.size.height, &page.rgba[..]).unwrap();
        let pixels = page.view(source.min_x(), source.min_y(), source.width(), source.height());
        image.copy_from(&*pixels, offset.x as u32, offset.y as u32).unwrap();
    }
    image
}

pub fn encode(image: &RgbaImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    match format {
        ImageFormat::Jpeg => image::DynamicImage::from(image.clone()).to_rgb8().write_to(&mut bytes, format),
        _ => image.write_to(&mut bytes, format),
    }
    .unwrap();
    bytes.into_inner()
}

pub fn manifest(id: &str) -> Value {
    json!({"id": id, "displayName": "Probe", "description": "A test pattern", "spritesheetPath": BASE})
}

pub fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A pet's folder, called `probe`.
pub struct Folder(TempDir);

impl Folder {
    pub fn new(manifest: Value) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("pet.json", manifest.to_string());
        folder
    }

    pub fn with_sheet(sheet: &RgbaImage) -> Self {
        let folder = Self::new(manifest("probe"));
        folder.save(BASE, sheet);
        folder
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join("probe")
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    /// Changes one key of the manifest, or removes it for `null`.
    pub fn set(&self, key: &str, value: Value) {
        let mut manifest: Value = serde_json::from_slice(&fs::read(self.path().join("pet.json")).unwrap()).unwrap();
        manifest[key] = value;
        manifest.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        self.write("pet.json", manifest.to_string());
    }

    pub fn save(&self, name: &str, image: &RgbaImage) -> PathBuf {
        self.write(name, encode(image, ImageFormat::from_path(Path::new(name)).unwrap()))
    }
}
