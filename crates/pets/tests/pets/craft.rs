//! The studio profile: for each rule, art that breaks just that rule.

use codogotchi_pets::validate::Profile;
use image::{Rgba, RgbaImage, imageops};
use serde_json::json;

use crate::fixtures::*;
use crate::profiles::{broken_rules, check};

const INK: Rgba<u8> = Rgba([20, 20, 20, 255]);

fn block(image: &mut RgbaImage, (x, y): (i64, i64), (width, height): (u32, u32)) {
    imageops::replace(image, &RgbaImage::from_pixel(width, height, INK), x, y);
}

/// A strip of three frames, after one change to the last.
fn strip(change: impl Fn(&mut RgbaImage)) -> RgbaImage {
    let (mut strip, mut last) = (sheet_of(STANDARD, 3, &[3]), cell(STANDARD, 0, 2));
    change(&mut last);
    put(&mut strip, &last, 0, 2);
    strip
}

fn valid_pet() -> Folder {
    let sprites = json!({"idle": "idle.png", "working": "working.png"});
    let folder = Folder::new(json!({"sprites": sprites, "frame": {"width": 192, "height": 208}}));
    folder.save("idle.png", &strip(|_| {}));
    folder.save("working.png", &strip(|_| {}));
    folder
}

fn add_hat(pet: &Folder, head: serde_json::Value) {
    let mut hat = RgbaImage::new(40, 120);
    block(&mut hat, (0, 40), (40, 20));
    pet.save("hat.png", &hat);
    pet.set("codogotchi", json!({"accessories": {"hat": "hat.png"}, "rows": {"idle": {"head": head}}}));
}

#[test]
fn each_fault_of_craft_is_found_alone() {
    let draw = |at, size| move |pet: &Folder| _ = pet.save("working.png", &strip(|frame| block(frame, at, size)));
    check(
        Profile::Studio,
        &valid_pet,
        &[
            ("error clipped", &draw((0, 60), (60, 10))),
            ("error padding", &draw((1, 60), (60, 10))),
            ("error speck", &draw((20, 20), (2, 2))),
            ("error baseline", &draw((60, 150), (10, 30))),
            ("error hidden-colour", &|pet| {
                _ = pet.save("working.png", &strip(|frame| frame[(0, 0)] = Rgba([9, 0, 0, 0])))
            }),
            ("error motion", &|pet| _ = pet.save("working.png", &strip(|frame| *frame = cell(STANDARD, 0, 0)))),
            ("error accessory-clipped", &|pet| add_hat(pet, json!([[96, 19]]))),
            ("error accessory-unworn", &|pet| add_hat(pet, json!([null]))),
            ("error clipped", &|pet| {
                pet.save("nap.png", &strip(|frame| block(frame, (0, 60), (60, 10))));
                pet.set("codogotchi", json!({"animations": {"sleep": {"image": "nap.png", "frames": 3}}}));
            }),
        ],
    );
}

#[test]
fn props_effects_soft_edges_and_hops_are_no_faults() {
    let folder = valid_pet();
    add_hat(&folder, json!([[96, 20]]));
    folder.save(
        "working.png",
        &strip(|frame| {
            let body = std::mem::replace(frame, RgbaImage::new(192, 208));
            imageops::replace(frame, &body, 0, -30);
            block(frame, (10, 10), (4, 4));
            block(frame, (10, 150), (30, 40));
            block(frame, (45, 60), (1, 1));
        }),
    );
    assert_eq!(broken_rules(&folder.path(), Profile::Studio), [""; 0]);
}
