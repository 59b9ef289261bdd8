//! Tests of manifests as other programs and people write them.

use std::time::Duration;

use codogotchi_core::rows::Tier;
use codogotchi_pets::validate::{Profile, Severity, validate};
use codogotchi_pets::{Alpha, Atlas, Fault};
use image::codecs::gif::GifEncoder;
use image::{Delay, Frame, ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::fixtures::*;
use crate::sheets::{cells, load, open, source_cell, times, whole_row};

fn atlas_of(manifest: Value, name: &str, image: &RgbaImage) -> Atlas {
    let folder = Folder::new(manifest);
    folder.save(name, image);
    load(&folder)
}

#[test]
fn cell_lists_have_their_own_rate_loop_and_fallback() {
    let manifest = json!({
        "frame": {"width": 24, "height": 26, "columns": 8, "rows": 9},
        "animations": {
            "idle": {"frames": [1, 9, 1], "fps": 4},
            "wave": {"frames": [24, 25], "loop": false, "fallback": "blink"},
            "blink": {"frames": [40], "fps": 2},
            "failed": {"frames": [41, 42], "loop": false},
            "waiting": {"frames": [48], "loop": false, "fallback": "review"},
            "running": {"frames": [72]},
        },
    });
    let atlas = atlas_of(manifest, BASE, &sheet(SMALL, V1));
    let at = |row, ms| source_cell(&atlas, atlas.clips[&Tier::Codex.row(row)].at(Duration::from_millis(ms)).sprite);
    assert_eq!([0, 250, 500, 1000].map(|ms| at(0, ms)), [(0, 1), (1, 1), (0, 1), (1, 1)]);
    assert_eq!([0, 125, 250, 9000].map(|ms| at(3, ms)), [(3, 0), (3, 1), (5, 0), (5, 0)]);
    assert_eq!([0, 9000].map(|ms| at(5, ms)), [(5, 1), (5, 2)]);
    assert_eq!([0, 125, 275].map(|ms| at(6, ms)), [(6, 0), (8, 0), (8, 1)]);
    assert_eq!(cells(&atlas, Tier::Codex.row(7)), whole_row(7, 6), "a track outside the grid leaves the row alone");
    assert_eq!(atlas.warnings.iter().map(|warning| warning.fault).collect::<Vec<_>>(), [Fault::Value]);
}

#[test]
fn every_way_to_describe_a_grid_gives_the_same_cells() {
    let by_row = json!({"running": {"row": 7, "frames": 3, "fps": 10}});
    let as_array = json!([{"name": "running", "row": 7, "frames": 3, "fps": 10, "loop": true}]);
    let as_list = json!({"running": {"frames": [42, 43, 44], "fps": 10}});
    for manifest in [
        json!({"frameWidth": 16, "frameHeight": 20, "cols": 6, "rows": 9, "animations": by_row}),
        json!({"spritesheet": BASE, "frameWidth": 16, "frameHeight": 20, "framesPerRow": 6, "animations": as_array}),
        json!({"frame": {"width": 96, "height": 180, "cellWidth": 16, "cellHeight": 20}, "animations": as_list}),
        json!({"frame": {"width": 96, "height": 180, "columns": 6, "rows": 9}, "animations": as_list}),
        json!({"cell_width": "16", "cell_height": 20.0, "frames_per_row": [6, 6], "animations": by_row}),
        json!({"frame": {"width": 192, "height": 240, "columns": 6, "rows": 9}, "animations": by_row}),
    ] {
        let atlas = atlas_of(manifest.clone(), BASE, &sheet_of((16, 20), 6, &[6; 9]));
        assert_eq!(cells(&atlas, Tier::Codex.row(7)), whole_row(7, 3), "{manifest}");
        assert_eq!(times(&atlas, Tier::Codex.row(7)), [100; 3]);
        assert_eq!(cells(&atlas, Tier::Codex.row(8)), whole_row(8, 6));
    }
}

#[test]
fn a_short_sheet_has_only_the_rows_that_its_manifest_names() {
    let manifest = json!({"frameWidth": 24, "frameHeight": 26, "animations": {"failed": {"row": 1}}});
    let atlas = atlas_of(manifest, BASE, &sheet(SMALL, &[2, 3]));
    assert_eq!(atlas.clips.keys().map(|row| row.index).collect::<Vec<_>>(), [0, 5]);
    assert_eq!(times(&atlas, Tier::Codex.row(5)), [140, 140, 240]);
}

#[test]
fn the_sheet_is_found_however_the_manifest_names_it() {
    for (manifest, name) in [
        (json!({"spritesheet_path": "art/cat.png"}), "art/cat.png"),
        (json!({"spritesheetPath": ".\\Art\\Cat.PNG"}), "art/cat.png"),
        (json!({"spritesheetPath": "renamed.webp"}), "spritesheet.png"),
        (json!({"spritesheetPath": null, "states": {"idle": {}}, "atlas": 3}), BASE),
        (json!({"name": "Imported", "sprites": {"idle": BASE}}), BASE),
    ] {
        let folder = Folder::new(manifest);
        // The type comes from the bytes, whatever the name.
        folder.write(name, encode(&sheet(SMALL, V2), ImageFormat::Png));
        assert_eq!(cells(&load(&folder), Tier::Codex.row(4)), whole_row(4, 5));
    }
}

#[test]
fn manifests_load_as_editors_save_them() {
    let text = "{\r\n  // Mine\r\n  \"id\": \"My Cat\", \"name\": \"米粉\",\r\n}";
    let utf16: Vec<u8> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [("pet.json", format!("\u{FEFF}{text}").into_bytes()), ("avatar.json", utf16)] {
        let folder = Folder::new(json!({}));
        std::fs::remove_file(folder.path().join("pet.json")).unwrap();
        folder.write(name, bytes);
        assert_eq!((open(&folder).id(), open(&folder).name()), ("my-cat", "米粉"));
    }
}

#[test]
fn texts_are_trimmed_capped_and_harmless() {
    let personality = format!("  \u{1b}]0;x\u{7}{}", "é".repeat(3000));
    let pet = open(&Folder::new(json!({"id": "米粉", "displayName": " \u{1b}[2JCat\n ", "personality": personality})));
    assert_eq!((pet.id(), pet.name()), ("probe", "\u{FFFD}[2JCat"));
    assert_eq!(pet.personality().unwrap().chars().count(), 2000);
    assert!(!pet.personality().unwrap().contains(char::is_control));
}

#[test]
fn pi_sprite_images_are_stills_or_strips() {
    let sprites = json!({"idle": "idle.png", "working": "work.webp", "error": "gone.png", "success": "photo.jpg"});
    let folder = Folder::new(json!({"sprites": sprites, "frame": {"width": 24, "height": 26}}));
    folder.save("idle.png", &cell(SMALL, 2, 2));
    folder.save("work.webp", &sheet_of(SMALL, 4, &[3, 4]));
    folder.save("photo.jpg", &cell(SMALL, 0, 0));
    let atlas = load(&folder);
    assert_eq!(atlas.clips.keys().copied().collect::<Vec<_>>(), [0, 2, 3].map(|row| Tier::PiSprite.row(row)));
    assert_eq!(cells(&atlas, Tier::PiSprite.row(0)), [(2, 2)]);
    assert_eq!(cells(&atlas, Tier::PiSprite.row(2)), whole_row(0, 3));
    assert_eq!(times(&atlas, Tier::PiSprite.row(2)), [400; 3]);
    assert!(atlas.warnings[0].file.ends_with("gone.png"));
}

#[test]
fn stills_of_different_sizes_stand_on_one_floor() {
    let folder = Folder::new(json!({"sprites": {"idle": "a.png", "error": "b.png"}}));
    folder.save("a.png", &RgbaImage::from_pixel(16, 18, Rgba([1, 2, 3, 255])));
    folder.save("b.png", &RgbaImage::from_pixel(8, 4, Rgba([1, 2, 3, 255])));
    let atlas = load(&folder);
    assert_eq!((atlas.cell.to_tuple(), atlas.sprites[1].offset.to_tuple()), ((16, 18), (4, 14)));
}

#[test]
fn animated_images_play_at_their_own_times() {
    let frames = [(0, 50), (1, 300), (2, 0)].map(|(column, ms)| {
        let mut image = RgbaImage::new(4, 2);
        image.put_pixel(column, 1, Rgba([255, 0, 0, 255]));
        (image, ms)
    });
    for bytes in [gif(&frames), apng(&frames), animated_webp(&frames)] {
        let folder = Folder::new(json!({"sprites": {"idle": "idle.gif"}}));
        folder.write("idle.gif", bytes);
        let atlas = load(&folder);
        assert_eq!(times(&atlas, Tier::PiSprite.row(0)), [50, 300, 100]);
        for (frame, (image, _)) in atlas.clips[&Tier::PiSprite.row(0)].frames().iter().zip(&frames) {
            assert_eq!(&cell_image(&atlas, frame.sprite), image);
        }
    }
}

pub fn gif(frames: &[(RgbaImage, u16)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let frame = |(image, ms): &(RgbaImage, u16)| {
        Frame::from_parts(image.clone(), 0, 0, Delay::from_numer_denom_ms((*ms).into(), 1))
    };
    GifEncoder::new(&mut bytes).encode_frames(frames.iter().map(frame)).unwrap();
    bytes
}

fn apng(frames: &[(RgbaImage, u16)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 4, 2);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(frames.len() as u32, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    for (image, ms) in frames {
        writer.set_frame_delay(*ms, 1000).unwrap();
        writer.write_image_data(image).unwrap();
    }
    writer.finish().unwrap();
    bytes
}

fn animated_webp(frames: &[(RgbaImage, u16)]) -> Vec<u8> {
    let chunk = |name: &[u8], body: &[u8]| [name, &(body.len() as u32).to_le_bytes(), body].concat();
    let size = [3, 0, 0, 1, 0, 0];
    let mut body =
        [&b"WEBP"[..], &chunk(b"VP8X", &[&[0x12, 0, 0, 0][..], &size].concat()), &chunk(b"ANIM", &[0; 6])].concat();
    for (image, ms) in frames {
        let without_blending = [0, 2];
        let still = encode(image, ImageFormat::WebP);
        body.extend(chunk(b"ANMF", &[&[0; 6][..], &size, &ms.to_le_bytes(), &without_blending, &still[12..]].concat()));
    }
    chunk(b"RIFF", &body)
}

#[test]
fn what_never_plays_under_sprites_is_one_warning() {
    let sprites =
        json!({"Idle": "a.png", "wokring": "a.png", "sleep": "../a.png", "error": ["a.png"], "success": null});
    let folder = Folder::new(json!({"id": "a", "name": "A", "sprites": sprites}));
    folder.save("a.png", &cell(SMALL, 0, 0));
    let cause = r#""sprites" has "wokring", "sleep", but the states are idle, thinking, working, success, error, and needs an image's name for "error""#;
    assert_eq!(open(&folder).warnings().iter().map(|warning| &warning.cause).collect::<Vec<_>>(), [cause]);
    let report = validate(&folder.path(), Profile::Default);
    assert!(report.ok && report.findings[0].severity == Severity::Warning && report.findings[0].message == cause);
}

#[test]
fn a_name_is_made_plain_before_it_is_cut_and_one_that_shows_nothing_is_the_id() {
    let name_of = |name: String| open(&Folder::new(json!({"id": "cat", "displayName": name}))).name().to_owned();
    assert_eq!(name_of(format!("T{}om", "\u{301}".repeat(5000))), "T\u{301}om");
    assert_eq!(name_of("\u{3164}\u{200B} \u{202E}".to_owned()), "cat");
    let family = "👨\u{200D}👩\u{200D}👧";
    assert_eq!(name_of(format!("a{}", family.repeat(30))), format!("a{}", family.repeat(19)));
}

#[test]
fn an_image_half_a_million_folders_down_is_simply_missing() {
    let folder = Folder::new(json!({"spritesheetPath": "a/".repeat(500_000)}));
    assert_eq!(open(&folder).load_base(Alpha::Straight).unwrap_err().fault, Fault::Missing);
}

#[test]
fn a_huge_name_in_a_warning_leaves_its_reason_in_sight() {
    let folder = Folder::new(json!({"animations": {"x".repeat(500_000): 1}}));
    let cause = &open(&folder).warnings()[0].cause;
    assert!(cause.len() < 1000 && cause.ends_with("is not an object"), "{cause}");
}
