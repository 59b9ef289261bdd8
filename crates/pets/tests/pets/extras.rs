//! Tests of a manifest's `codogotchi` key, from the files to the layers of a frame.

use std::time::Duration;

use codogotchi_core::extras::{Eyes, Facing, Look, Reaction, Special};
use codogotchi_core::geometry::{Overhang, Rect, size2};
use codogotchi_core::rows::{Row, Tier};
use codogotchi_pets::validate::Profile;
use codogotchi_pets::{Alpha, Atlas, AtlasRole, Fault, Pet, SpriteLayers};
use image::{Rgba, RgbaImage, imageops};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::fixtures::*;
use crate::profiles::broken_rules;
use crate::sheets::{open, source_cell, times};

const IDLE: Row = Tier::Codex.row(0);
const EXTRA: Row = Tier::Extra.row(0);

/// Cells that each hold a mark two pixels wide at `at`. Its left pixel spells its row and column.
fn marks(size: (u32, u32), (columns, rows): (u32, u32), at: (u32, u32)) -> RgbaImage {
    let mut image = RgbaImage::new(size.0 * columns, size.1 * rows);
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let (x, y) = (column * size.0 + at.0, row * size.1 + at.1);
        (image[(x, y)], image[(x + 1, y)]) = (Rgba([row as u8, column as u8, 1, 255]), Rgba([255; 4]));
    }
    image
}

pub fn pet_with(extras: Value) -> Folder {
    let folder = Folder::with_sheet(&sheet(SMALL, V2));
    folder.set("codogotchi", extras);
    folder.save("plain.png", &sheet_of(SMALL, 3, &[3]));
    folder.save("wide.png", &marks((36, 39), (2, 2), (0, 0)));
    folder.save("eyes.png", &marks((4, 4), (6, 1), (2, 2)));
    folder.save("wear/hat.png", &marks((8, 8), (2, 3), (5, 1)));
    folder
}

fn sprite_layers(folder: &Folder) -> SpriteLayers<Atlas> {
    let pet = open(folder);
    let (mut sprite_layers, warnings) = pet.load_layers().unwrap();
    assert_eq!(warnings, []);
    if let Some(hat) = pet.load_accessory("hat", Alpha::Straight) {
        sprite_layers.add(hat.unwrap());
    }
    sprite_layers
}

fn look(sprite_layers: &SpriteLayers<Atlas>, row: Row, frame: usize, facing: Facing) -> Look {
    Look { row, sprite: sprite_layers.clip(row).unwrap().frames()[frame].sprite, facing, eyes: Eyes::default() }
}

/// A layer's cell in its image (nothing for the sheet's), its corner, and whether it is flipped.
type LayerSummary = (Option<(u8, u8)>, (f32, f32), bool);

fn layers(sprite_layers: &SpriteLayers<Atlas>, look: Look) -> Vec<LayerSummary> {
    let cell = Rect::<f32, ()>::from_size(size2(24.0, 26.0));
    let layers = sprite_layers.layers(look, sprite_layers.base().cell).into_iter().map(|layer| {
        let (source, page) = (layer.sprite().source, &layer.atlas.pages[layer.sprite().page]);
        let first = &page.rgba[(source.min_y() * page.size.width + source.min_x()) as usize * 4..];
        let from = (layer.atlas.role != AtlasRole::Sheet).then(|| (first[0], first[1]));
        (from, layer.target(cell).origin.to_tuple(), layer.mirrored)
    });
    layers.collect()
}

#[test]
fn animations_have_their_own_times_playback_still_and_part_in_play() {
    let sprite_layers = sprite_layers(&pet_with(json!({"animations": {
        "sleep": {"image": "plain.png", "frames": 3, "ms": [100, 200, 300], "still": 2},
        "wake": {"image": "plain.png", "frames": 3, "ms": [100, 200, 300], "play": "reverse"},
        "hop": {"image": "plain.png", "frames": 3, "ms": 50, "reaction": "common"},
        "twirl": {"image": "plain.png", "frames": 3, "reaction": "rare"},
    }, "rows": {"failed": {"still": 4}}})));
    let [sleep, wake, hop, twirl] = [0, 1, 2, 3].map(|index| Tier::Extra.row(index));
    assert_eq!(
        [Special::Sleep, Special::Wake, Special::Dizzy].map(|part| sprite_layers.special(part)),
        [Some(sleep), Some(wake), None]
    );
    assert_eq!(
        sprite_layers.reactions(),
        [Reaction { row: hop, is_rare: false }, Reaction { row: twirl, is_rare: true }]
    );

    let atlas = sprite_layers.layers(look(&sprite_layers, sleep, 0, Facing::Right), sprite_layers.base().cell)[0].atlas;
    assert_eq!([sleep, wake, hop].map(|row| times(atlas, row)), [[100, 200, 300], [300, 200, 100], [50; 3]]);
    let at = |row, ms| source_cell(atlas, sprite_layers.clip(row).unwrap().at(Duration::from_millis(ms)).sprite).1;
    assert_eq!([at(sleep, 600), at(wake, 0), at(wake, 9000), at(hop, 9000)], [0, 2, 0, 2]);
    assert_eq!([sleep, hop].map(|row| source_cell(atlas, sprite_layers.still(row).unwrap()).1), [2, 0]);
    assert_eq!(source_cell(sprite_layers.base(), sprite_layers.still(Tier::Codex.row(5)).unwrap()), (5, 4));
    assert!(sprite_layers.overhang(sleep, Facing::Right).is_zero());
}

#[test]
fn a_large_frame_hangs_over_and_turns_while_its_decoration_stays_readable() {
    let sleep = json!({"image": "wide.png", "frames": 2, "body": [12, 13], "decorations": 1, "mirror": true});
    let sprite_layers = sprite_layers(&pet_with(json!({"animations": {"sleep": sleep}})));
    let right = [(Some((0, 1)), (-12.0, -13.0), false), (Some((1, 1)), (-12.0, -13.0), false)];
    assert_eq!(layers(&sprite_layers, look(&sprite_layers, EXTRA, 1, Facing::Right)), right);
    let left = [(Some((0, 1)), (34.0, -13.0), true), (Some((1, 1)), (34.0, -13.0), false)];
    assert_eq!(layers(&sprite_layers, look(&sprite_layers, EXTRA, 1, Facing::Left)), left);
    assert_eq!(sprite_layers.overhang(EXTRA, Facing::Right), Overhang::new(0.5, 0.0, 0.0, 0.5));
    assert_eq!(sprite_layers.overhang(EXTRA, Facing::Left), Overhang::new(0.5, 0.5, 0.0, 0.0));
}

#[test]
fn only_a_row_that_allows_it_is_mirrored_and_a_look_still_faces_its_way() {
    let sprite_layers = sprite_layers(&pet_with(json!({"rows": {"idle": {"mirror": true}}})));
    let picture = |look| sprite_layers.picture(look, sprite_layers.base().cell, Overhang::zero());
    assert!(picture(look(&sprite_layers, IDLE, 1, Facing::Left)) == imageops::flip_horizontal(&cell(SMALL, 0, 1)));
    assert!(picture(look(&sprite_layers, Tier::Codex.row(3), 1, Facing::Left)) == cell(SMALL, 3, 1));
    let to_the_right =
        Look { sprite: sprite_layers.base().looks.unwrap()[4], ..look(&sprite_layers, IDLE, 0, Facing::Left) };
    assert!(picture(to_the_right) == imageops::flip_horizontal(&cell(SMALL, 10, 4)));
}

#[test]
fn eyes_follow_the_screen_whichever_way_the_body_faces() {
    let idle = json!({"eyes": [[10, 9]], "liveEyes": [0], "mirror": true});
    let sprite_layers =
        sprite_layers(&pet_with(json!({"eyes": {"image": "eyes.png", "directions": 4}, "rows": {"idle": idle}})));
    let eyes = |facing, toward, closed| {
        layers(&sprite_layers, Look { eyes: Eyes { toward, closed }, ..look(&sprite_layers, IDLE, 0, facing) })[1]
    };
    assert_eq!(eyes(Facing::Right, None, false), (Some((0, 0)), (10.0, 9.0), false));
    assert_eq!(eyes(Facing::Right, Some(4), true).0, Some((0, 1)));
    assert_eq!([15, 0, 3, 8, 12].map(|toward| eyes(Facing::Right, Some(toward), false).0.unwrap().1), [2, 2, 3, 4, 5]);
    assert_eq!(eyes(Facing::Left, Some(4), false), (Some((0, 5)), (12.0, 9.0), true));

    let [first, second] = [0, 1].map(|frame| look(&sprite_layers, IDLE, frame, Facing::Right));
    assert!(sprite_layers.has_live_eyes(IDLE, first.sprite) && !sprite_layers.has_live_eyes(IDLE, second.sprite));
    assert_eq!(layers(&sprite_layers, second).len(), 1);
}

#[test]
fn an_accessory_hangs_on_the_bodys_anchors_in_the_pose_that_they_name() {
    let folder = pet_with(json!({
        "poses": ["upright", "tilted"],
        "accessories": {"Hat": "wear/hat.png"},
        "rows": {
            "idle": {"head": [[12, 6], [13, 7, "tilted"], null], "eyes": [[12, 10]]},
            "running-left": {"head": [[12, 0]], "facesLeft": true},
            "testing": {"head": [[12, 6]]},
        },
    }));
    // At twice the size of the base sheet, whose pixels the anchors count.
    folder.save(BASIC, &sheet((48, 52), &[8; 9]));
    let mut sprite_layers = sprite_layers(&folder);
    let of = |sprite_layers: &SpriteLayers<Atlas>, row, frame| {
        layers(sprite_layers, look(sprite_layers, row, frame, Facing::Right))
    };
    let (body, eyes) = ((None, (6.0, 6.0), false), (Some((2, 0)), (13.0, 7.0), false));
    assert_eq!(
        of(&sprite_layers, IDLE, 3),
        [(Some((0, 0)), (13.0, 3.0), false), body, eyes, (Some((1, 0)), (13.0, 3.0), false)]
    );
    assert_eq!(of(&sprite_layers, IDLE, 1)[3], (Some((1, 1)), (14.0, 4.0), false));
    assert_eq!(of(&sprite_layers, IDLE, 2), [body, eyes]);
    assert_eq!(of(&sprite_layers, Tier::Codex.row(2), 0)[2], (Some((1, 0)), (9.0, -3.0), true));
    assert!(sprite_layers.overhang(Tier::Codex.row(2), Facing::Right).is_zero());
    assert_eq!(of(&sprite_layers, Tier::Basic.row(5), 0)[2], (Some((1, 0)), (13.0, 3.0), false));
    assert_eq!(of(&sprite_layers, Tier::Codex.row(3), 0), [body]);
    sprite_layers.take_accessory();
    assert_eq!(of(&sprite_layers, IDLE, 0), [body]);
}

#[test]
fn a_palette_swaps_exact_colours_at_any_alpha_and_leaves_accessories_alone() {
    let night = json!({"#0a0a5a": "#000001", "C86432": "#000002", "#ffffff": "#000003"});
    let extras = json!({"palettes": {"Night Sky": night}, "poses": ["a", "b"], "accessories": {"hat": "wear/hat.png"}});
    let folder = pet_with(extras);
    let pet = open(&folder);
    assert_eq!((pet.palettes(), pet.accessories()), (vec!["Night Sky".to_owned()], vec!["hat".to_owned()]));
    let first = |pet: &Pet| {
        let atlas = pet.load_base(Alpha::Straight).unwrap();
        cell_image(&atlas, atlas.clips[&IDLE].frames()[0].sprite)
    };
    let dark = pet.in_palette(Some("night_sky"));
    assert_eq!((first(&dark)[(12, 12)], first(&dark)[(6, 6)]), (Rgba([0, 0, 1, 255]), Rgba([0, 0, 2, 128])));
    assert!(first(&dark.in_palette(Some("unknown"))) == cell(SMALL, 0, 0));
    let hat = |pet: &Pet| pet.load_accessory("hat", Alpha::Straight).unwrap().unwrap().pages;
    assert_eq!(hat(&dark), hat(&pet));
}

#[test]
fn a_broken_extra_is_named_and_costs_nothing_else() {
    let animation = |entry: Value| json!({"animations": {"sleep": entry}});
    for (mut extras, fault, words) in [
        (json!({"accesories": {}}), Fault::Value, "\"accesories\""),
        (json!({"palettes": {"dusk": {"orange": "#000000"}}}), Fault::Value, "\"dusk\""),
        (json!({"rows": {"dancing": {}}}), Fault::Value, "none of the sheets"),
        (json!({"rows": {"idle": {"head": [[1, 2, "askew"]]}}}), Fault::Value, "askew"),
        (json!({"rows": {"idle": {"head": [1, 2]}}}), Fault::Value, "a list of [x, y]"),
        (json!({"rows": {"idle": {"liveEyes": true}}}), Fault::Value, "no \"eyes\""),
        (json!({"eyes": {"image": "eyes.png", "directions": 5}}), Fault::Value, "4, 8 or 16"),
        (json!({"eyes": {"image": "eyes.png", "directions": 8}}), Fault::Grid, "10x1"),
        (json!({"accessories": {"hat": "../hat.png"}}), Fault::Value, "leaves the pet's folder"),
        (json!({"accessories": {"hat": "gone.png"}}), Fault::Missing, "no such file"),
        (json!({"accessories": {"hat": "plain.png"}}), Fault::Grid, "1x3"),
        (json!({"animations": {"nap": {"image": "plain.png", "frames": 3}}}), Fault::Value, "never play"),
        (animation(json!({"image": "plain.png", "frames": 3, "ms": [1, 2]})), Fault::Value, "a list of 3"),
        (animation(json!({"image": "plain.png", "frames": 3, "still": 3})), Fault::Value, "\"still\""),
        (animation(json!({"image": "plain.png", "frames": 3, "play": "twice"})), Fault::Value, "twice"),
        (animation(json!({"image": "plain.png", "frames": 5})), Fault::Grid, "5x1"),
        (animation(json!({"image": "plain.png", "frames": 2})), Fault::Grid, "36x26"),
        (animation(json!({"image": "plain.png", "frames": 2, "body": [13, 0]})), Fault::Grid, "36x26"),
        (animation(json!({"image": "plain.png", "frames": 1, "body": [0, 0]})), Fault::Grid, "72x26"),
    ] {
        extras["animations"]["wake"] = json!({"image": "plain.png", "frames": 3});
        let folder = pet_with(extras.clone());
        assert_eq!(broken_rules(&folder.path(), Profile::Default), [format!("warning {fault}")], "{extras}");
        let report = codogotchi_pets::validate::validate(&folder.path(), Profile::Default);
        assert!(report.findings[0].message.contains(words), "{:?}", report.findings[0]);
        let sprite_layers = open(&folder).load_layers().unwrap().0;
        assert!(
            sprite_layers.special(Special::Wake).is_some() && sprite_layers.special(Special::Sleep).is_none(),
            "{extras}"
        );
    }
}

#[test]
fn enlarged_pixel_art_is_kept_at_its_own_size() {
    let art = sheet(SMALL, V1);
    let enlarged = imageops::resize(&art, art.width() * 3, art.height() * 3, imageops::FilterType::Nearest);
    for (sheet, zoom) in [(art, 1), (enlarged, 3)] {
        let whole = crate::sheets::load(&Folder::with_sheet(&sheet)).pages.remove(0);
        let mut page = whole.clone();
        assert_eq!((page.shrink(), page.size * zoom), (zoom, whole.size));
        for (index, pixel) in (0..).zip(whole.rgba.chunks(4)) {
            let (x, y) = (index % whole.size.width / zoom, index / whole.size.width / zoom);
            assert_eq!(pixel, &page.rgba[(y * page.size.width + x) as usize * 4..][..4]);
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_numbers_give_frames_that_can_be_drawn_in_a_bounded_window(
        numbers in prop::array::uniform8(prop::sample::select(vec![-16384.0, -1.0, 0.0, 0.0, 1.0, 1.0, 2.0, 2.0, 12.0, 16384.0, 1e300])),
        toward: u8,
    ) {
        let [frames, ms, x, y, decorations, still, across, down] = numbers;
        let row_options = json!({"head": [[across, down, "b"]], "eyes": [[down, across]], "liveEyes": true, "mirror": true});
        let (mut sleep, mut wake) = (row_options.clone(), row_options.clone());
        let own = json!({"image": "wide.png", "frames": frames, "ms": ms, "body": [x, y], "decorations": decorations, "still": still});
        sleep.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
        (wake["image"], wake["frames"]) = (json!("plain.png"), json!(3));
        let folder = pet_with(json!({
            "animations": {"sleep": sleep, "wake": wake}, "rows": {"idle": row_options}, "poses": ["a", "b"],
            "eyes": {"image": "eyes.png", "directions": 4}, "accessories": {"hat": "wear/hat.png"},
        }));
        let pet = open(&folder);
        let mut sprite_layers = pet.load_layers().unwrap().0;
        sprite_layers.add(pet.load_accessory("hat", Alpha::Straight).unwrap().unwrap());
        for (row, _) in sprite_layers.rows() {
            let room = sprite_layers.overhang(row, Facing::Left);
            for look in sprite_layers.frames(row, Facing::Left) {
                let look = Look { eyes: Eyes { toward: Some(toward), closed: false }, ..look };
                let (width, height) = sprite_layers.picture(look, sprite_layers.base().cell, room).dimensions();
                prop_assert!(width <= 3 * SMALL.0 && height <= 3 * SMALL.1);
            }
        }
    }
}
