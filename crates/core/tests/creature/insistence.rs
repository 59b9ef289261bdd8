//! How the pet insists on a wait that is left.

use std::time::Duration;

use codogotchi_core::activity::Activity;
use codogotchi_core::creature::{FrameState, LeftWait};
use codogotchi_core::rows::{Row, Tier};
use codogotchi_core::situation::Mood;

use crate::harness::{Harness, Pet};

const JUMPING: Row = Tier::Codex.row(4);

fn waiting(pet: Pet) -> Harness {
    let mut harness = Harness::new(pet);
    harness.cue.situation.activity = Activity::WaitingForInput;
    harness
}

/// The frames of this minute of a wait, each drawn at the deadline of the one before.
fn frames_in_minute(harness: &mut Harness, minute: u64, may_jump: bool) -> Vec<FrameState> {
    let (began, mut frames) = (harness.now, Vec::new());
    while harness.now < began + Duration::from_mins(1) {
        let left_for = Duration::from_mins(minute) + (harness.now - began);
        harness.creature.set_left_wait(Some(LeftWait { left_for, may_jump }));
        let frame = harness.wait(0);
        frames.push(frame);
        let Some(next) = frame.next_change else { break };
        assert!(next > harness.now);
        harness.now = next;
    }
    frames
}

fn jumps(frames: &[FrameState]) -> usize {
    frames.iter().filter_map(|frame| frame.look).filter(|look| (look.row, look.sprite) == (JUMPING, 0)).count()
}

#[test]
fn it_jumps_more_the_longer_the_wait_and_shows_the_wait_in_between() {
    let mut harness = waiting(Pet::plain());
    for (minute, expected) in [(0, 0), (1, 2), (4, 2), (5, 8), (10, 18), (29, 18)] {
        let frames = frames_in_minute(&mut harness, minute, true);
        assert_eq!(jumps(&frames), expected, "in minute {minute}");
        let waiting_frames = frames.iter().filter(|frame| frame.look.unwrap().row == Tier::Codex.row(6));
        assert!(waiting_frames.count() > frames.len() * 3 / 4);
    }
}

#[test]
fn it_keeps_up_with_boredom_that_is_set_to_come_sooner() {
    let mut harness = waiting(Pet::plain());
    harness.settings.idle.frustrated_after = Some(Duration::from_mins(2));
    assert_eq!(jumps(&frames_in_minute(&mut harness, 2, true)), 18);
}

#[test]
fn a_pet_with_no_row_for_jumping_ducks() {
    let frames = frames_in_minute(&mut waiting(Pet::pi_sprite()), 1, true);
    let ducks = frames.chunk_by(|one, other| one.grown == other.grown).filter(|run| run[0].grown < 1.0);
    assert_eq!(ducks.count(), 2);
}

#[test]
fn it_does_not_jump_when_it_must_not_disturb_or_move_or_shows_other_work() {
    let mut harness = waiting(Pet::rich());
    assert_eq!(jumps(&frames_in_minute(&mut harness, 10, false)), 0);
    harness.settings.reduced_motion = true;
    assert_eq!(frames_in_minute(&mut harness, 10, true).len(), 1);
    (harness.settings.reduced_motion, harness.cue.situation.activity) = (false, Activity::Testing);
    assert_eq!(jumps(&frames_in_minute(&mut harness, 40, true)), 0);
}

#[test]
fn once_the_wait_no_longer_drives_the_animation_the_pet_is_frustrated_and_never_sleeps() {
    let mut harness = Harness::new(Pet::rich());
    for minute in 30..50 {
        let frames = frames_in_minute(&mut harness, minute, true);
        assert!(frames.iter().all(|it| it.mood == Mood::Frustrated && it.look.unwrap().row == Tier::Enhanced.row(1)));
    }
    harness.creature.set_left_wait(None);
    assert_eq!(harness.wait(0).mood, Mood::Calm);
}
