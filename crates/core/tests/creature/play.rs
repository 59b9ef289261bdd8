//! Gaze, reactions, sleep, showing and hiding, and reduced motion.

use codogotchi_core::activity::Activity;
use codogotchi_core::creature::next_glance;
use codogotchi_core::extras::Special;
use codogotchi_core::geometry::{point2, vec2};
use codogotchi_core::rows::Tier::{Basic, Codex, Enhanced};
use codogotchi_core::showcase::State;
use codogotchi_core::situation::Mood;

use crate::rig::{FIRST_LOOK, IDLE, Pet, RARE, Rig, START, ms, row_of};

const MINUTE: u64 = 60_000;

/// The look cell for a pointer at this bearing and distance.
fn gaze(rig: &mut Rig, degrees: f64, distance: f64) -> Option<usize> {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    rig.creature.see(rig.now, START.to_f64().center() + vec2(sine, -cosine) * distance);
    rig.look(10).sprite.checked_sub(FIRST_LOOK)
}

#[test]
fn the_gaze_goes_clockwise_from_up_within_400_pixels() {
    let rig = &mut Rig::new(Pet::rich());
    assert_eq!(gaze(rig, 0.0, 402.0), None);
    assert_eq!([0.0, 90.0, 180.0, 315.0, 358.0].map(|degrees| gaze(rig, degrees, 399.0)), [0, 4, 8, 14, 0].map(Some));
    assert_eq!(rig.look(0).eyes.toward, Some(0));
    assert_eq!(gaze(rig, 90.0, 10.0), None, "the dead zone");
}

#[test]
fn the_gaze_does_not_flutter_at_a_boundary() {
    let rig = &mut Rig::new(Pet::rich());
    assert_eq!([10.0, 13.0, 17.0, 10.0, 5.0].map(|degrees| gaze(rig, degrees, 200.0)), [0, 0, 1, 1, 0].map(Some));
    assert_eq!([404.0, 410.0, 404.0].map(|distance| gaze(rig, 0.0, distance)), [Some(0), None, None]);
}

#[test]
fn the_gaze_ends_three_seconds_after_the_pointer_rests() {
    let rig = &mut Rig::new(Pet::rich());
    gaze(rig, 90.0, 100.0);
    assert_eq!(rig.look(2980).sprite, FIRST_LOOK + 4);
    assert!(rig.look(10).sprite < FIRST_LOOK);
}

#[test]
fn only_an_idle_pet_that_can_look_watches_the_pointer() {
    assert!(!Rig::new(Pet::plain()).wait(0).watches_pointer);
    let rig = &mut Rig::new(Pet::rich());
    assert!(rig.wait(0).watches_pointer);
    rig.manners.gaze = false;
    assert_eq!((gaze(rig, 0.0, 100.0), rig.wait(0).watches_pointer), (None, false));
    (rig.manners.gaze, rig.cue.situation.activity) = (true, Activity::Thinking);
    assert_eq!((gaze(rig, 0.0, 100.0), rig.wait(0).watches_pointer), (None, false));

    let place = rig.creature.body.place().unwrap();
    assert_eq!([point2(900.0, 500.0), point2(0.0, 0.0)].map(|pointer| next_glance(pointer, place)), [ms(33), ms(250)]);
}

#[test]
fn reactions_never_repeat_and_one_in_twenty_is_rare() {
    let mut rig = Rig::new(Pet::rich());
    let (rare, common): (Vec<_>, Vec<_>) = (0..2000).map(|_| rig.click()).partition(|&row| row == RARE);
    assert!((70..130).contains(&rare.len()), "{}", rare.len());
    assert!(common.windows(2).all(|pair| pair[0] != pair[1]));

    let mut rig = Rig::new(Pet::plain());
    let mut rows = [rig.click(), rig.click()];
    rows.sort();
    assert_eq!(rows, [Codex.row(3), Codex.row(4)]);
}

#[test]
fn a_reaction_lasts_as_long_as_its_animation_unless_work_comes() {
    let mut rig = Rig::new(Pet::rich());
    let reaction = rig.click();
    assert_eq!([rig.look(399).row, rig.look(1).row], [reaction, IDLE]);
    rig.click();
    rig.cue.situation.activity = Activity::Testing;
    assert_eq!([rig.look(0).row, rig.click()], [Basic.row(5); 2]);
    rig.cue.situation.activity = Activity::Idle;
    assert_eq!(rig.look(0).row, IDLE);
}

#[test]
fn long_idleness_ends_in_sleep_with_no_frames_and_a_click_only_wakes() {
    for (pet, asleep, waking) in
        [(Pet::rich(), row_of(Special::Sleep), row_of(Special::Wake)), (Pet::plain(), IDLE, IDLE)]
    {
        let mut rig = Rig::new(pet);
        assert_eq!(
            [5, 5, 5].map(|minutes| rig.wait(minutes * MINUTE).mood),
            [Mood::Impatient, Mood::Frustrated, Mood::Asleep]
        );
        let stance = rig.wait(400);
        assert_eq!((stance.look.unwrap().row, stance.next_change, stance.watches_pointer), (asleep, None, false));
        assert_eq!(rig.click(), waking);
        assert_eq!((rig.look(400).row, rig.wait(0).mood), (IDLE, Mood::Calm));
    }
}

#[test]
fn stroking_calms_a_frustrated_pet() {
    let mut rig = Rig::new(Pet::rich());
    assert_eq!(rig.look(11 * MINUTE).row, Enhanced.row(1));
    rig.pointer = START.to_f64().center();
    rig.slide((4.0, 0.0), 20);
    assert_eq!(rig.wait(0).mood, Mood::Frustrated, "a pointer that passes is no stroke");
    for direction in [-4.0, 4.0, -4.0] {
        rig.slide((direction, 0.0), 10);
    }
    assert_eq!((rig.look(0).row, rig.wait(400).mood), (row_of(Special::Petted), Mood::Calm));
}

#[test]
fn hiding_plays_the_entrance_backwards() {
    let mut rig = Rig::new(Pet::rich());
    assert_eq!(rig.look(0).row, IDLE, "a launch has no effect");
    rig.creature.set_hidden(true);
    assert_eq!([0, 100, 100, 100].map(|wait| rig.look(wait).sprite), [3, 2, 1, 0]);
    let hidden = rig.wait(100);
    assert_eq!((hidden.is_visible, hidden.next_change), (false, None));

    rig.creature.set_hidden(false);
    assert_eq!([0, 100, 50].map(|wait| rig.look(wait).sprite), [0, 1, 1]);
    rig.creature.set_hidden(true);
    assert_eq!([0, 100].map(|wait| rig.look(wait).sprite), [1, 0], "it turns back from where it is");
}

#[test]
fn a_plain_pet_grows_and_shrinks() {
    let mut rig = Rig::new(Pet::plain());
    rig.creature.set_hidden(true);
    assert_eq!([0, 130].map(|wait| rig.wait(wait).grown), [1.0, 0.75]);
    assert!(!rig.wait(130).is_visible);
    rig.creature.set_hidden(false);
    assert_eq!([0, 130, 130].map(|wait| rig.wait(wait).grown), [0.0, 0.75, 1.0]);
}

#[test]
fn live_eyes_blink_now_and_then() {
    let mut rig = Rig::new(Pet::rich());
    let closed = (0..1388).filter(|_| rig.look(10).eyes.closed).count();
    assert_eq!(closed, 4 * 12);
}

#[test]
fn reduced_motion_shows_each_states_still_and_sets_no_animation_timer() {
    let mut rig = Rig::new(Pet::rich());
    rig.manners.reduced_motion = true;
    for state in State::all() {
        rig.cue = state.cue;
        rig.wait(1000);
        let stance = rig.wait(1000);
        assert_eq!(stance.look.unwrap().sprite, 2, "{}", state.name);
        assert!(stance.next_change.is_none_or(|mood_changes| mood_changes > rig.now + ms(4 * MINUTE)));
    }
    rig.cue = Default::default();
    assert_eq!((rig.click(), gaze(&mut rig, 0.0, 100.0)), (IDLE, None));
}
