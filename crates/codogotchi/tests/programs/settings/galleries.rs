//! The Pets page, with galleries on loopback.

use codogotchi_store::settings_window::Page;
use codogotchi_testkit::galleries::{MockGalleries, requests};
use codogotchi_testkit::tls_server::answer;
use codogotchi_testkit::{Sandbox, wait_until};
use egui::Key;
use serde_json::json;

use super::driver::{Driver, in_sandbox};
use crate::pets::fixtures::sheet;

/// awesome-codex-pet refuses until there is a file called `open`.
fn galleries(sandbox: &mut Sandbox) {
    let open = sandbox.home().join("open");
    MockGalleries { pets: 500, sheet: sheet(9, 1), zip: Vec::new() }.serve(sandbox, move |path| {
        (path.contains("githubusercontent") && !open.exists())
            .then(|| answer("403 Forbidden", "Content-Length: 0", b""))
    });
}

/// The numbers of the pets whose sheets were asked for.
fn previewed(driver: &Driver) -> Vec<usize> {
    let number = |request: &String| request.split_once("/spritesheet.webp")?.0.rsplit('-').next()?.parse().ok();
    requests(&driver.home).iter().filter_map(number).collect()
}

#[test]
fn nothing_is_fetched_unasked_and_then_only_what_is_in_view() {
    in_sandbox(Page::Pets, galleries, |driver| {
        driver.wait_for_words("Running right");
        assert_eq!(requests(&driver.home), [""; 0]);
        driver.click("Petdex");
        driver.wait_for_words("500 pets");
        driver.wait_until("the first previews", |driver| [0, 8].iter().all(|it| previewed(driver).contains(it)));
        driver.app().set_system_reduces_motion(true);
        driver.focus("Pet 0, by maker-0");
        driver.press(Key::End);
        assert_eq!(driver.focused(), "Pet 499, by maker-499");
        driver.wait_until("the last previews", |driver| previewed(driver).contains(&494));
        assert!(previewed(driver).iter().all(|number| !(25..475).contains(number)), "{:?}", previewed(driver));
        assert!(requests(&driver.home).iter().all(|request| request.contains("petdex.dev/")));

        driver.type_into("Search", "maker-123");
        driver.wait_for_words("Maker: maker-123");
        // The selected pet shows at two sizes.
        assert_eq!(previewed(driver).iter().filter(|&&number| number == 0).count(), 1);
        driver.click("Add this pet");
        driver.click("Use this pet");
        driver.wait_for_setting("pet", json!("pet-123"));
    });
}

#[test]
fn a_pet_that_is_asked_for_during_a_download_is_added_after_it() {
    let with_held_download = |sandbox: &mut Sandbox| {
        let open = sandbox.home().join("open");
        MockGalleries { pets: 2, sheet: sheet(9, 1), zip: Vec::new() }.serve(sandbox, move |path| {
            if path.ends_with("/pet-0/pet.json") {
                wait_until("the second click", || open.exists());
            }
            None
        });
    };
    in_sandbox(Page::Pets, with_held_download, |driver| {
        driver.click("Petdex");
        driver.click("Add this pet");
        driver.click("Pet 1, by maker-1");
        driver.wait_for_words("Maker: maker-1");
        driver.click("Add this pet");
        std::fs::write(driver.home.join("open"), "").unwrap();
        driver.click("Use this pet");
        driver.wait_for_setting("pet", json!("pet-1"));
    });
}

#[test]
fn a_refusal_is_said_and_can_be_tried_again() {
    in_sandbox(Page::Pets, galleries, |driver| {
        driver.click("awesome-codex-pet");
        driver.wait_for_words("awesome-codex-pet refused");
        std::fs::write(driver.home.join("open"), "").unwrap();
        driver.click("Try again");
        driver.wait_for_words("Licence: CC BY-NC 4.0");
    });
}

#[test]
fn a_paged_gallery_gives_more_on_request_and_is_sent_words_only_on_enter() {
    in_sandbox(Page::Pets, galleries, |driver| {
        driver.click("codex-pets.net");
        driver.wait_for_words("60 of 500 pets");
        driver.click("Show more");
        driver.wait_for_words("120 of 500 pets");
        driver.type_into("Search", "maker-499");
        driver.wait_for_words("No pet here has those words");
        assert!(requests(&driver.home).iter().all(|request| !request.contains("q=")));
        driver.press(Key::Enter);
        driver.wait_for_words("Pet 499, by maker-499");
    });
}
