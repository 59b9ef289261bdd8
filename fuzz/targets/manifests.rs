//! Any `pet.json`, beside a small sheet, loads or is refused.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use codogotchi_pets::validate::{Profile, validate};
use codogotchi_pets::{Alpha, Pet};
use image::{Rgba, RgbaImage};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let sheet =
        RgbaImage::from_fn(8 * 12, 9 * 13, |x, y| Rgba([x as u8, y as u8, 0, if x % 12 == 6 { 255 } else { 0 }]));
    sheet.save(folder.path().join("spritesheet.png")).unwrap();
    folder
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    fs::write(FOLDER.path().join("pet.json"), bytes).unwrap();
    let Ok(pet) = Pet::open(FOLDER.path()) else { return };
    assert!(!pet.name().contains(char::is_control) && !pet.id().contains(['/', '\\']));
    assert_eq!(pet.load_base(Alpha::Straight).is_ok(), pet.available_rows().loads());
    let _ = (pet.palettes(), pet.accessories(), pet.warnings());
    validate(FOLDER.path(), Profile::ALL[bytes.len() % Profile::ALL.len()]);
});
