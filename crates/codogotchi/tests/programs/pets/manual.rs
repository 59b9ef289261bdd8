//! The samples in the manual's pages about pets.

use codogotchi_testkit::{Sandbox, sandbox};
use image::{Rgba, RgbaImage};

use super::fixtures::*;
use crate::support::manual::samples;

const USING: &str = "docs/pets.md";
const MAKING: &str = "docs/making-a-pet.md";
const FORMAT: &str = "docs/pet-format.md";

fn run_commands_of(sandbox: &Sandbox, page: &str) {
    for line in samples(page, "sh").concat().lines().filter(|line| !line.is_empty()) {
        let words = line.strip_prefix("codogotchi ").unwrap().split_whitespace().take_while(|word| *word != "#");
        sandbox.ok(&words.collect::<Vec<_>>());
    }
}

#[test]
fn the_commands_for_using_pets_run() {
    let sandbox = sandbox!();
    sandbox.write("biscuit.zip", zip("", &pet("biscuit", 1), |_| {}));
    run_commands_of(&sandbox, USING);
}

#[test]
fn the_walk_ends_with_the_new_pet_in_use_and_packed() {
    let sandbox = sandbox!();
    run_commands_of(&sandbox, MAKING);
    assert_eq!(sandbox.status()["pet"], "biscuit");
    assert!(["biscuit.zip.sha256", "preview/pet.gif"].iter().all(|name| sandbox.home().join(name).exists()));
}

#[test]
fn the_sample_manifests_load_without_a_warning() {
    let sandbox = sandbox!();
    let folder = write_files(&sandbox, "biscuit", &pet("biscuit", 1));
    for (name, width, height) in [
        (SHEET, 1536, 1872),
        ("idle.png", 512, 128),
        ("working.png", 768, 128),
        ("sleep.png", 4 * 192, 2 * 208),
        ("kite.png", 3 * 256, 272),
        ("eyes.png", 10 * 64, 32),
        ("beret.png", 2 * 96, 3 * 96),
    ] {
        RgbaImage::from_pixel(width, height, Rgba([9; 4])).save(folder.join(name)).unwrap();
    }
    let samples = samples(FORMAT, "json");
    assert_eq!(samples.len(), 4);
    for sample in samples {
        sandbox.write("biscuit/pet.json", &sample);
        let verdict = sandbox.ok(&["pet", "validate", "biscuit"]);
        assert!(verdict.contains("0 errors, 0 warnings"), "{sample}{verdict}");
    }
}
