//! What the application keeps on the device, and when it gives that back.

use codogotchi_core::activity::Activity;
use codogotchi_store::Request;
use codogotchi_store::config::Key;

use super::harness::Harness;
use crate::app::Options;
use crate::app::drawing::DEVICE_KEPT_UNUSED;
use crate::pet::SurfaceRole::{Overlay, Pet};

fn has_device(harness: &Harness) -> bool {
    harness.app.surfaces.opened_device().is_some()
}

fn bytes_held(harness: &Harness) -> usize {
    harness.app.sprites.chosen().unwrap().bytes_held()
}

#[test]
fn a_hidden_pet_gives_the_device_back_and_returns_in_one_step() {
    let mut harness = Harness::running();
    harness.emit("a", Activity::Errored);
    let frames = [Pet, Overlay].map(|role| harness.frame(role));
    harness.update(&[Request::Hide]);
    harness.pass(DEVICE_KEPT_UNUSED.as_millis() as u64 - 1);
    assert!(has_device(&harness));
    harness.pass(2000);
    assert!(!has_device(&harness) && harness.record().surfaces.is_empty() && bytes_held(&harness) == 0);

    harness.emit("b", Activity::Testing);
    harness.close("b");
    assert!(!has_device(&harness), "a hidden pet's updates need no device");
    harness.update(&[Request::Show]);
    assert!(harness.surface(Pet).is_some() && harness.record().devices_opened == 2);
    harness.pass(1000);
    assert_eq!([Pet, Overlay].map(|role| harness.frame(role)), frames);
}

#[test]
fn a_pet_that_waits_to_be_needed_takes_a_device_again_when_a_session_blocks() {
    let mut harness = Harness::running();
    harness.set(Key::Visibility, "needed");
    harness.pass(60_000);
    assert!(!has_device(&harness));
    harness.emit("a", Activity::WaitingForInput);
    harness.pass(1000);
    assert!(harness.surface(Pet).is_some() && harness.surface(Overlay).is_some());
}

#[test]
fn a_row_comes_from_the_cache_when_it_is_first_needed() {
    let cache = tempfile::tempdir().unwrap();
    let mut harness = Harness::launch_with_cache(Options::default(), Some(cache.path().to_owned()));
    harness.finish_loading();
    assert_eq!((harness.record().uploads, bytes_held(&harness)), (0, 0));
    harness.update(&[]);
    assert!(harness.surface(Pet).is_none(), "the first frame is still being read");
    harness.step_until(|harness| harness.surface(Pet).is_some());

    let idle = harness.surface(Pet).unwrap().scene;
    harness.emit("a", Activity::WaitingForInput);
    assert!(harness.surface(Overlay).is_some(), "the bubble does not wait for the disk");
    harness.step_until(|harness| harness.surface(Pet).unwrap().scene != idle);
}

#[test]
fn a_software_device_draws_each_picture_of_a_loop_once_and_its_loss_is_still_noticed() {
    let mut harness = Harness::launch(Options::default());
    harness.record().is_device_software = true;
    harness.finish_loading();
    harness.emit("a", Activity::Testing);
    harness.pass(10_000);
    let counts = |harness: &Harness| (harness.surface(Pet).unwrap().frames_drawn, harness.record().pictures_drawn);
    let (shown, drawn) = counts(&harness);
    harness.pass(6000);
    assert!(drawn > 1 && counts(&harness).0 > shown + 8 && counts(&harness).1 == drawn, "{:?}", counts(&harness));

    harness.update(&[Request::LoseDevice]);
    harness.pass(1000);
    assert!(harness.record().devices_opened == 2 && harness.surface(Pet).is_some());
}
