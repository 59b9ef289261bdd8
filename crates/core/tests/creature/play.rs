//! Tests of gaze, reactions, sleep, showing and hiding, and reduced motion.

use codogotchi_core::activity::Activity;
use codogotchi_core::creature::next_glance;
use codogotchi_core::extras::Special;
use codogotchi_core::geometry::{point2, vec2};
use codogotchi_core::rows::Tier::{Basic, Codex, Enhanced};
use codogotchi_core::showcase::State;
use codogotchi_core::situation::Mood;

use crate::harness::{FIRST_LOOK, Harness, IDLE, Pet, RARE, START, ms, row_of};

const MINUTE: u64 = 60_000;

/// The look cell for a pointer at this bearing and distance.
fn gaze(harness: &mut Harness, degrees: f64, distance: f64) -> Option<usize> {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    harness.creature.see(harness.now, START.to_f64().center() + vec2(sine, -cosine) * distance);
    harness.look(10).sprite.checked_sub(FIRST_LOOK)
}

#[test]
fn the_gaze_goes_clockwise_from_up_within_400_pixels() {
    let harness = &mut Harness::new(Pet::rich());
    assert_eq!(gaze(harness, 0.0, 402.0), None);
    assert_eq!(
        [0.0, 90.0, 180.0, 315.0, 358.0].map(|degrees| gaze(harness, degrees, 399.0)),
        [0, 4, 8, 14, 0].map(Some)
    );
    assert_eq!(harness.look(0).eyes.toward, Some(0));
    assert_eq!(gaze(harness, 90.0, 10.0), None, "the dead zone");
}

#[test]
fn the_gaze_does_not_flutter_at_a_boundary() {
    let harness = &mut Harness::new(Pet::rich());
    assert_eq!([10.0, 13.0, 17.0, 10.0, 5.0].map(|degrees| gaze(harness, degrees, 200.0)), [0, 0, 1, 1, 0].map(Some));
    assert_eq!([404.0, 410.0, 404.0].map(|distance| gaze(harness, 0.0, distance)), [Some(0), None, None]);
}

#[test]
fn the_gaze_ends_three_seconds_after_the_pointer_rests() {
    let harness = &mut Harness::new(Pet::rich());
    gaze(harness, 90.0, 100.0);
    assert_eq!(harness.look(2980).sprite, FIRST_LOOK + 4);
    assert!(harness.look(10).sprite < FIRST_LOOK);
}

#[test]
fn only_an_idle_pet_that_can_look_watches_the_pointer() {
    assert!(!Harness::new(Pet::plain()).wait(0).watches_pointer);
    let harness = &mut Harness::new(Pet::rich());
    assert!(harness.wait(0).watches_pointer);
    harness.settings.gaze = false;
    assert_eq!((gaze(harness, 0.0, 100.0), harness.wait(0).watches_pointer), (None, false));
    (harness.settings.gaze, harness.cue.situation.activity) = (true, Activity::Thinking);
    assert_eq!((gaze(harness, 0.0, 100.0), harness.wait(0).watches_pointer), (None, false));

    let place = harness.creature.body.place().unwrap();
    assert_eq!([point2(900.0, 500.0), point2(0.0, 0.0)].map(|pointer| next_glance(pointer, place)), [ms(33), ms(250)]);
}

#[test]
fn reactions_never_repeat_and_one_in_twenty_is_rare() {
    let mut harness = Harness::new(Pet::rich());
    let (rare, common): (Vec<_>, Vec<_>) = (0..2000).map(|_| harness.click()).partition(|&row| row == RARE);
    assert!((70..130).contains(&rare.len()), "{}", rare.len());
    assert!(common.windows(2).all(|pair| pair[0] != pair[1]));

    let mut harness = Harness::new(Pet::plain());
    let mut rows = [harness.click(), harness.click()];
    rows.sort();
    assert_eq!(rows, [Codex.row(3), Codex.row(4)]);
}

#[test]
fn a_reaction_lasts_as_long_as_its_animation_unless_work_comes() {
    let mut harness = Harness::new(Pet::rich());
    let reaction = harness.click();
    assert_eq!([harness.look(399).row, harness.look(1).row], [reaction, IDLE]);
    harness.click();
    harness.cue.situation.activity = Activity::Testing;
    assert_eq!([harness.look(0).row, harness.click()], [Basic.row(5); 2]);
    harness.cue.situation.activity = Activity::Idle;
    assert_eq!(harness.look(0).row, IDLE);
}

#[test]
fn long_idleness_ends_in_sleep_with_no_frames_and_a_click_only_wakes() {
    for (pet, asleep, waking) in
        [(Pet::rich(), row_of(Special::Sleep), row_of(Special::Wake)), (Pet::plain(), IDLE, IDLE)]
    {
        let mut harness = Harness::new(pet);
        assert_eq!(
            [5, 5, 5].map(|minutes| harness.wait(minutes * MINUTE).mood),
            [Mood::Impatient, Mood::Frustrated, Mood::Asleep]
        );
        let frame_state = harness.wait(400);
        assert_eq!(
            (frame_state.look.unwrap().row, frame_state.next_change, frame_state.watches_pointer),
            (asleep, None, false)
        );
        assert_eq!(harness.click(), waking);
        assert_eq!((harness.look(400).row, harness.wait(0).mood), (IDLE, Mood::Calm));
    }
}

#[test]
fn stroking_calms_a_frustrated_pet() {
    let mut harness = Harness::new(Pet::rich());
    assert_eq!(harness.look(11 * MINUTE).row, Enhanced.row(1));
    harness.pointer = START.to_f64().center();
    harness.slide((4.0, 0.0), 20);
    assert_eq!(harness.wait(0).mood, Mood::Frustrated, "a pointer that passes is no stroke");
    for direction in [-4.0, 4.0, -4.0] {
        harness.slide((direction, 0.0), 10);
    }
    assert_eq!((harness.look(0).row, harness.wait(400).mood), (row_of(Special::Petted), Mood::Calm));
}

#[test]
fn hiding_plays_the_entrance_backwards() {
    let mut harness = Harness::new(Pet::rich());
    assert_eq!(harness.look(0).row, IDLE, "a launch has no effect");
    harness.creature.set_hidden(true);
    assert_eq!([0, 100, 100, 100].map(|wait| harness.look(wait).sprite), [3, 2, 1, 0]);
    let hidden = harness.wait(100);
    assert_eq!((hidden.is_visible, hidden.next_change), (false, None));

    harness.creature.set_hidden(false);
    assert_eq!([0, 100, 50].map(|wait| harness.look(wait).sprite), [0, 1, 1]);
    harness.creature.set_hidden(true);
    assert_eq!([0, 100].map(|wait| harness.look(wait).sprite), [1, 0], "it turns back from where it is");
}

#[test]
fn a_plain_pet_grows_and_shrinks() {
    let mut harness = Harness::new(Pet::plain());
    harness.creature.set_hidden(true);
    assert_eq!([0, 130].map(|wait| harness.wait(wait).grown), [1.0, 0.75]);
    assert!(!harness.wait(130).is_visible);
    harness.creature.set_hidden(false);
    assert_eq!([0, 130, 130].map(|wait| harness.wait(wait).grown), [0.0, 0.75, 1.0]);
}

#[test]
fn live_eyes_blink_now_and_then() {
    let mut harness = Harness::new(Pet::rich());
    let closed = (0..1388).filter(|_| harness.look(10).eyes.closed).count();
    assert_eq!(closed, 4 * 12);
}

#[test]
fn reduced_motion_shows_each_states_still_and_sets_no_animation_timer() {
    let mut harness = Harness::new(Pet::rich());
    harness.settings.reduced_motion = true;
    for state in State::all() {
        harness.cue = state.cue;
        harness.wait(1000);
        let frame_state = harness.wait(1000);
        assert_eq!(frame_state.look.unwrap().sprite, 2, "{}", state.name);
        assert!(frame_state.next_change.is_none_or(|mood_changes| mood_changes > harness.now + ms(4 * MINUTE)));
    }
    harness.cue = Default::default();
    assert_eq!((harness.click(), gaze(&mut harness, 0.0, 100.0)), (IDLE, None));
}
