//! When the pet is on screen.

use codogotchi_core::event::{EventKind, Question};
use codogotchi_engine::Action;
use codogotchi_store::Request;
use codogotchi_store::config::Key;
use codogotchi_system::SystemEvent;
use jiff::SignedDuration;

use super::harness::Harness;
use crate::pet::SurfaceRole::Pet;

#[test]
fn visibility_brings_it_on_only_for_work_or_a_need_and_it_then_costs_nothing() {
    for (visibility, shows_work) in [("working", true), ("needed", false)] {
        let mut harness = Harness::running();
        harness.set(Key::Visibility, visibility);
        let is_shown_after = |harness: &mut Harness, kind| {
            harness.work("shop", kind);
            harness.pass(5000);
            harness.surface(Pet).is_some()
        };
        assert!(!is_shown_after(&mut harness, EventKind::Opened));
        harness.pass(30_000);
        assert_eq!(harness.sleep(), None, "the device has been given back by now");
        assert_eq!(is_shown_after(&mut harness, EventKind::Prompt), shows_work);
        assert!(is_shown_after(&mut harness, EventKind::Asked(Question::Approval, None)));
        harness.acknowledge_all();
        harness.pass(60_000);
        assert!(harness.surface(Pet).is_some(), "it is still blocked");
        assert!(!is_shown_after(&mut harness, EventKind::Closed));

        harness.update(&[Request::Show]);
        harness.pass(15_000);
        assert!(harness.surface(Pet).is_some());
        harness.pass(10_000);
        assert!(harness.surface(Pet).is_none());
    }
}

#[test]
fn hidden_for_an_hour_it_sleeps_until_then_and_comes_back() {
    let mut harness = Harness::running();
    harness.system_event(SystemEvent::Chosen(Action::HideFor(SignedDuration::from_hours(1))));
    harness.pass(60_000);
    assert_eq!((harness.surface(Pet).is_some(), harness.sleep()), (false, Some(59 * 60_000)));
    harness.pass(59 * 60_000);
    assert!(harness.surface(Pet).is_some() && harness.actions().is_empty());
}
