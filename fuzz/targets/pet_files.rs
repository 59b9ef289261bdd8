//! Any single file, such as a zip, a lone sheet or a picture, loads as a pet or is refused.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use codogotchi_pets::validate::{Profile, validate};
use codogotchi_pets::{Alpha, Pet};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = FOLDER.path().join("download");
    fs::write(&path, bytes).unwrap();
    validate(&path, Profile::ALL[bytes.len() % Profile::ALL.len()]);
    let Ok(pet) = Pet::open(&path) else { return };
    assert!(!pet.name().contains(char::is_control) && !pet.id().contains(['/', '\\']));
    let _ = pet.load_base(Alpha::Straight);
});
