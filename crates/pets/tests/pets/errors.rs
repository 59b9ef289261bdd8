//! Tests that a pet that cannot be drawn says which file is at fault, and why.

use std::fs::File;

use codogotchi_pets::{Alpha, Fault, Pet, PetError, limits};
use image::{ImageFormat, RgbaImage};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::fixtures::*;
use crate::manifests::gif;

fn load_error(folder: &Folder) -> PetError {
    Pet::open(&folder.path()).and_then(|pet| pet.load_base(Alpha::Straight)).map(|_| ()).unwrap_err()
}

#[track_caller]
fn check(folder: &Folder, fault: Fault, file: &str, words: &str) {
    let error = load_error(folder);
    assert!(error.fault == fault && error.file.ends_with(file) && error.cause.contains(words), "{error:?}");
}

#[test]
fn a_file_that_is_no_sheet_is_called_what_it_is() {
    let folder = Folder::new(manifest("probe"));
    check(&folder, Fault::Missing, BASE, "no such file");
    for (bytes, fault, words) in [
        (
            &b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"[..],
            Fault::FileType,
            "Git LFS pointer",
        ),
        (b"\n<!DOCTYPE html><html>", Fault::FileType, "web page"),
        (b"\x1A\x45\xDF\xA3 webm", Fault::FileType, "video"),
        (b"BM and so on", Fault::FileType, "not a PNG, WebP, GIF or JPEG"),
        (b"", Fault::CutOff, "empty"),
        (&encode(&RgbaImage::new(100, 100), ImageFormat::Png), Fault::Grid, "100x100"),
        (&encode(&sheet(SMALL, &[0; 9]), ImageFormat::Png), Fault::Blank, "idle row"),
    ] {
        folder.write(BASE, bytes);
        check(&folder, fault, BASE, words);
    }
    for format in [ImageFormat::Png, ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Jpeg] {
        let whole = encode(&sheet(SMALL, V1), format);
        folder.write(BASE, &whole[..whole.len() * 2 / 3]);
        check(&folder, Fault::CutOff, BASE, "cut off");
    }
}

#[test]
fn a_manifest_that_cannot_serve_is_named() {
    check(&Folder::new(json!({"uriPath": "webm", "ext": {"mac": "mov"}})), Fault::FileType, "pet.json", "video pet");
    for path in ["../other/sheet.webp", "a\\..\\..\\b.png", "/tmp/sheet.webp", "C:\\sheet.webp"] {
        check(&Folder::new(json!({"spritesheetPath": path})), Fault::UnsafePath, "pet.json", path);
        check(&Folder::new(json!({"sprites": {"error": path}})), Fault::UnsafePath, "pet.json", path);
    }
    let folder = Folder::new(json!([]));
    check(&folder, Fault::Json, "pet.json", "no JSON object");
    folder.write("pet.json", "{\n\"id\": ]}");
    check(&folder, Fault::Json, "pet.json", "line 2");
}

#[test]
fn limits_are_checked_before_decoding() {
    let folder = Folder::new(json!({"sprites": {"idle": BASE}}));
    File::create(folder.path().join(BASE)).unwrap().set_len(limits::FILE_BYTES + 1).unwrap();
    check(&folder, Fault::Limit, BASE, "32 MiB");

    // Headers with no pixels behind them: decoding would call them damaged.
    for (width, height, words) in [(16_000, 16_000, "40 million pixels"), (100_000, 9, "16384 pixels a side")] {
        let mut bytes = Vec::new();
        png::Encoder::new(&mut bytes, width, height)
            .write_header()
            .unwrap()
            .write_chunk(png::chunk::IDAT, &[0])
            .unwrap();
        folder.write(BASE, bytes);
        check(&folder, Fault::Limit, BASE, words);
    }
    folder.write(BASE, gif(&vec![(RgbaImage::new(1, 1), 10); limits::FRAMES + 1]));
    check(&folder, Fault::Limit, BASE, "frames");

    folder.save(BASE, &sheet(SMALL, V1));
    folder.write("pet.json", json!({"frame": {"width": 1, "height": 1}}).to_string());
    check(&folder, Fault::Limit, BASE, "cells");
    folder.write("pet.json", format!("{{\"a\": {}", "[".repeat(100_000)));
    check(&folder, Fault::Limit, "pet.json", "levels deep");
    folder.write("pet.json", " ".repeat(limits::MANIFEST_BYTES as usize + 1));
    check(&folder, Fault::Limit, "pet.json", "1 MiB");
}

#[test]
fn a_zip_loads_where_it_lies() {
    let folder = Folder::new(json!({}));
    let image = encode(&sheet(SMALL, V1), ImageFormat::WebP);
    let zip = folder.write("Zip Cat.codex-pet.zip", zip_of(&[("pet.json", b"{}"), (BASE, &image)]));
    let pet = Pet::open(&zip).unwrap();
    assert_eq!((pet.id(), pet.load_base(Alpha::Straight).unwrap().clips.len()), ("zip-cat", 9));
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_numbers_in_a_manifest_give_sprites_inside_their_pages_or_a_refusal(
        numbers in prop::array::uniform8(prop::sample::select(vec![-1.0, 0.0, 1e-300, 0.5, 1.0, 3.0, 8.0, 9.0, 24.0, 26.0, 71.0, 4_294_967_295.0, 1e300])),
        is_pi_sprite: bool,
    ) {
        let [width, height, columns, rows, row, frames, fps, cell] = numbers;
        let folder = Folder::new(json!({
            "frame": {"width": width, "height": height, "columns": columns, "rows": rows},
            "sprites": is_pi_sprite.then(|| json!({"idle": BASE})),
            "animations": {
                "idle": {"row": row, "frames": frames, "fps": fps},
                "wave": {"frames": [cell], "fps": fps, "loop": false, "fallback": "idle"},
            },
        }));
        folder.save(BASE, &sheet(SMALL, V1));
        match Pet::open(&folder.path()).unwrap().load_base(Alpha::Straight) {
            Ok(atlas) => for frame in atlas.clips.values().flat_map(|clip| clip.frames()) {
                prop_assert_eq!(cell_image(&atlas, frame.sprite).dimensions(), atlas.cell.to_tuple());
            },
            Err(error) => prop_assert!(matches!(error.fault, Fault::Limit | Fault::Blank), "{error}"),
        }
    }
}
