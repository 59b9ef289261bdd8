//! Palettes and accessories, on the graphics device.

use std::fs;

use codogotchi_core::extras::Facing;
use codogotchi_core::geometry::Overhang;
use codogotchi_core::rows::Tier;
use codogotchi_pets::{Alpha, Pet};
use codogotchi_testkit::sandbox;

#[test]
#[ignore = "needs a graphics driver: cargo xtask test"]
fn render_shows_the_bundled_sheet_exactly_and_then_what_the_settings_ask_for() {
    let sandbox = sandbox!();
    let render = |state| {
        sandbox.ok(&["render", "--state", state, "-o", "out.png"]);
        image::open(sandbox.home().join("out.png")).unwrap().into_rgba8()
    };
    let sheet = fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/pet/spritesheet.webp")).unwrap();
    assert!(render("idle") == image::load_from_memory(&sheet).unwrap().crop_imm(0, 0, 192, 208).into_rgba8());

    sandbox.ok(&["config", "set", "palette", "snow"]);
    sandbox.ok(&["config", "set", "accessory", "sun-hat"]);
    let pet = Pet::bundled().in_palette(Some("snow"));
    let mut layers = pet.load_layers().unwrap().0;
    layers.add(pet.load_accessory("sun-hat", Alpha::Straight).unwrap().unwrap());
    let row = Tier::Codex.row(2);
    let look = layers.frames(row, Facing::Right).find(|look| Some(look.sprite) == layers.still(row)).unwrap();
    assert!(render("drag-left") == layers.picture(look, layers.base().cell, Overhang::zero()));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a private desktop: cargo xtask test"]
fn a_running_pet_changes_its_accessory_and_palette_without_starting_again_and_use_swaps_it() {
    use codogotchi_testkit::{Desk, probe, wait_until};
    use image::{Rgba, RgbaImage};
    use serde_json::json;

    const HAT: [u8; 3] = [1, 2, 3];
    const DYE: [u8; 3] = [4, 5, 6];
    let desk = Desk::new(sandbox!());
    let folder = probe::write(desk.data().join("pets/probe"), &[Tier::Codex]);
    RgbaImage::from_pixel(16, 48, Rgba([1, 2, 3, 255])).save(folder.join("hat.png")).unwrap();
    let manifest = json!({
        // The first frame is shown once, so it would give a restart away.
        "animations": {"idle": {"frames": [0, 1], "fps": 2, "loop": false}},
        "codogotchi": {
            "accessories": {"hat": "hat.png", "torn": "pet.json"},
            "palettes": {"dyed": {"#000000": "#040506"}},
            "rows": {"idle": {"head": [[96, 20]]}},
        },
    });
    fs::write(folder.join("pet.json"), manifest.to_string()).unwrap();
    desk.ok(&["pet", "use", "probe"]);
    let _pet = desk.launch(&["--scale", "1", "--position", "300,150"]);
    let column = |screen: &image::RgbImage| probe::find(screen, 1.0).map(|seen| seen.column);
    wait_until("the last frame", || column(&desk.screenshot()) == Some(1));

    for (key, name, has_hat, is_dyed) in [
        ("accessory", "hat", true, false),
        ("palette", "dyed", true, true),
        ("accessory", "torn", false, true),
        ("palette", "none", false, false),
    ] {
        desk.ok(&["config", "set", key, name]);
        wait_until(name, || {
            let screen = desk.screenshot();
            assert_eq!(column(&screen), Some(1), "{name} restarted or hid the body");
            (screen[(396, 170)].0 == HAT, screen[(431, 210)].0 == DYE) == (has_hat, is_dyed)
        });
    }
    desk.wait_for_output("not a PNG");
    let log = desk.output();
    assert_eq!(log.matches("not a PNG").count(), 1, "{log}");
    desk.ok(&["pet", "use", "mikan"]);
    wait_until("Mikan's fur", || desk.screenshot().pixels().any(|pixel| pixel.0 == [0xff, 0x98, 0x47]));
}

#[test]
fn a_setting_that_names_nothing_is_refused_or_warned_of() {
    let sandbox = sandbox!();
    assert_eq!(sandbox.run(&["config", "set", "pet", "nobody"]).code, Some(1));
    assert!(sandbox.run(&["config", "set", "accessory", "top_hat"]).stderr.contains("top-hat"));

    codogotchi_testkit::probe::write(sandbox.home().join("draft"), &[Tier::Codex]);
    sandbox.ok(&["config", "set", "pet", "./draft"]);
    assert!(std::path::Path::new(sandbox.ok(&["config", "get", "pet"]).trim()).is_absolute());
    assert!(sandbox.ok(&["pet", "list"]).contains("* draft"));
}
