//! Any `openpeon.json` loads or is refused, and names no file outside its pack. Any sound decodes or is refused.
#![no_main]

use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use codogotchi_core::alert::AlertKind;
use codogotchi_pets::sound::{Audio, SoundPack};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.wav"), Audio::mono(8000, vec![1; 8]).to_wav()).unwrap();
    folder
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(audio) = Audio::decode(Path::new("a"), bytes) {
        assert!(audio.length() <= Duration::from_secs(10));
        assert_eq!(Audio::decode(Path::new("b"), &audio.to_wav()), Ok(audio));
    }
    fs::write(FOLDER.path().join("openpeon.json"), bytes).unwrap();
    let Ok(pack) = SoundPack::open(FOLDER.path()) else { return };
    assert!(!pack.display_name().contains(char::is_control) && !pack.name().contains(['/', '\\', '.']));
    for file in AlertKind::ALL.iter().flat_map(|&kind| pack.files(kind)) {
        assert!(!file.starts_with('/') && !file.split('/').any(|part| part == ".."));
    }
    let _ = pack.check();
});
