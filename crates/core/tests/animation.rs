//! Tests of which row plays, and when, against a set clock.

use std::collections::BTreeMap;
use std::time::Duration;

use codogotchi_core::activity::Activity;
use codogotchi_core::animator::{Animator, Cue, Pose};
use codogotchi_core::clip::{CODEX_FRAME_COUNTS, Clip, Frame, Playback, TIER_FRAME_TIME, codex_frame_times};
use codogotchi_core::extras::Art;
use codogotchi_core::gate::{Gate, SoaOrder};
use codogotchi_core::rows::Tier::{Basic, Codex, Enhanced, PiSprite, Soa};
use codogotchi_core::rows::{AvailableRows, Hand, Row, Rule, Tier, choose};
use codogotchi_core::showcase::{State, Tour};
use codogotchi_core::situation::{IdleRules, Mood, Situation};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const EVERY_TIER: &[Tier] = &[Codex, Basic, Enhanced, Soa];

fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

fn clip(times: impl IntoIterator<Item = Duration>, playback: Playback) -> Clip {
    Clip::new(times.into_iter().enumerate().map(|(sprite, duration)| Frame { sprite, duration }), playback).unwrap()
}

/// A pet whose sprites are numbered by column.
struct Pet {
    clips: BTreeMap<Row, Clip>,
    soa_order: SoaOrder,
}

fn pet(tiers: &[Tier]) -> Pet {
    let rows = tiers.iter().flat_map(|&tier| (0..tier.row_names().len() as u8).map(move |index| tier.row(index)));
    let times = |row: Row| match CODEX_FRAME_COUNTS.get(usize::from(row.index)) {
        Some(&count) if row.tier == Codex => codex_frame_times(row.index, count),
        _ => vec![TIER_FRAME_TIME; 8],
    };
    Pet { clips: rows.map(|row| (row, clip(times(row), Playback::Loop))).collect(), soa_order: SoaOrder::Published }
}

impl AvailableRows for Pet {
    fn has(&self, row: Row) -> bool {
        self.clips.contains_key(&row)
    }

    fn soa_order(&self) -> SoaOrder {
        self.soa_order
    }
}

impl Art for Pet {
    fn clip(&self, row: Row) -> Option<&Clip> {
        self.clips.get(&row)
    }
}

fn cue(state: &str) -> Cue {
    state.parse::<State>().unwrap().cue
}

fn row_for(state: &str, pet: &Pet) -> Row {
    let Cue { situation, hand, mood } = cue(state);
    choose(&situation, mood.unwrap_or_default(), hand, pet).row
}

struct Player {
    animator: Animator,
    pet: Pet,
}

impl Player {
    fn new(tiers: &[Tier]) -> Self {
        Self { animator: Animator::default(), pet: pet(tiers) }
    }

    fn at(&mut self, milliseconds: u64, state: &str) -> Pose {
        self.animator.advance(ms(milliseconds), &cue(state), &IdleRules::default(), &self.pet)
    }

    /// How long each of the next frames lasts, sleeping from deadline to deadline.
    fn holds(&mut self, mut now: u64, state: &str, count: usize) -> Vec<u64> {
        let mut hold = || {
            let next = self.at(now, state).next_change.unwrap().as_millis() as u64;
            next - std::mem::replace(&mut now, next)
        };
        (0..count).map(|_| hold()).collect()
    }
}

#[test]
fn every_state_falls_back_through_the_tiers() {
    // With every tier, with Basic, with Codex alone, as a pi-sprite pet.
    let table = [
        ("idle", Codex.row(0), Codex.row(0), 0, 0),
        ("idle-impatient", Enhanced.row(0), Codex.row(0), 0, 0),
        ("idle-frustrated", Enhanced.row(1), Codex.row(0), 0, 0),
        ("standby", Basic.row(1), Basic.row(1), 3, 3),
        ("thinking", Basic.row(2), Basic.row(2), 8, 1),
        ("reading", Basic.row(3), Basic.row(3), 8, 2),
        ("cramming", Enhanced.row(2), Basic.row(3), 8, 2),
        ("searching", Enhanced.row(6), Basic.row(3), 8, 2),
        ("web_search", Enhanced.row(7), Basic.row(3), 8, 2),
        ("implementing", Basic.row(4), Basic.row(4), 7, 2),
        ("editing", Enhanced.row(3), Basic.row(4), 7, 2),
        ("git_ops", Enhanced.row(4), Basic.row(4), 7, 2),
        ("testing", Basic.row(5), Basic.row(5), 7, 2),
        ("verifying", Enhanced.row(5), Basic.row(5), 7, 2),
        ("errored", Basic.row(6), Basic.row(6), 5, 4),
        ("waiting_for_input", Basic.row(7), Basic.row(7), 6, 0),
        ("revive", Basic.row(0), Basic.row(0), 4, 3),
        ("ghost", Basic.row(8), Basic.row(8), 0, 0),
        ("hold", Codex.row(4), Codex.row(4), 4, 0),
        ("drag-right", Codex.row(1), Codex.row(1), 1, 0),
        ("drag-left", Codex.row(2), Codex.row(2), 2, 0),
        ("open_pr", Soa.row(3), Codex.row(0), 0, 0),
    ];
    let pets = [EVERY_TIER, &[Codex, Basic], &[Codex], &[PiSprite]].map(pet);
    for (state, full, basic, codex, pi_sprite) in table {
        let rows = pets.each_ref().map(|pet| row_for(state, pet));
        assert_eq!(rows, [full, basic, Codex.row(codex), PiSprite.row(pi_sprite)], "{state}");
    }
}

#[test]
fn the_hand_then_gate_revive_ghost_and_activity_take_turns() {
    let pet = pet(EVERY_TIER);
    let mut situation =
        Situation { activity: Activity::Editing, gate: Some(Gate::RedTdd), reviving: true, ghost: true };
    let chosen = |situation: &Situation, hand| {
        let choice = choose(situation, Mood::Calm, hand, &pet);
        (choice.rule, choice.row, choice.pale)
    };
    assert_eq!(chosen(&situation, Some(Hand::Holding)), (Rule::Hand, Codex.row(4), true));
    assert_eq!(chosen(&situation, None), (Rule::Gate, Soa.row(2), false));
    situation.gate = None;
    assert_eq!(chosen(&situation, None), (Rule::Revive, Basic.row(0), false));
    situation.reviving = false;
    assert_eq!(chosen(&situation, None), (Rule::Ghost, Basic.row(8), false));
    situation.ghost = false;
    assert_eq!(chosen(&situation, None), (Rule::Enhanced, Enhanced.row(3), false));
}

#[test]
fn a_ghost_without_its_row_is_the_living_pet_drawn_pale() {
    let situation = Situation { activity: Activity::Testing, ghost: true, gate: Some(Gate::Advance), reviving: false };
    let choice = choose(&situation, Mood::Calm, None, &pet(&[Codex]));
    assert_eq!((choice.rule, choice.row, choice.pale), (Rule::Ghost, Codex.row(7), true));
}

#[test]
fn a_blank_row_falls_through() {
    let mut pet = pet(EVERY_TIER);
    for (blank, wanted) in [(Enhanced.row(3), Basic.row(4)), (Basic.row(4), Codex.row(7)), (Codex.row(7), Codex.row(0))]
    {
        pet.clips.remove(&blank);
        assert_eq!(row_for("editing", &pet), wanted);
    }
}

#[test]
fn gates_have_a_row_in_both_orders() {
    let published = "ticket_started green_tdd red_tdd open_pr adversarial_review poll_review record_review advance \
                     ticket_completed review_clean";
    let app = "ticket_started red_tdd green_tdd adversarial_review open_pr poll_review review_clean record_review \
               advance ticket_completed";
    for (order, names) in [(SoaOrder::Published, published), (SoaOrder::App, app)] {
        let pet = Pet { soa_order: order, ..pet(EVERY_TIER) };
        let rows: Vec<_> = names.split(' ').map(|name| row_for(name, &pet)).collect();
        assert_eq!(rows, (0..10).map(|index| Soa.row(index)).collect::<Vec<_>>(), "{order}");
    }
}

#[test]
fn codex_rows_take_their_published_time() {
    let lengths =
        (0..).zip(CODEX_FRAME_COUNTS).map(|(row, count)| codex_frame_times(row, count).iter().sum::<Duration>());
    assert_eq!(lengths.collect::<Vec<_>>(), [1100, 1060, 1060, 700, 840, 1220, 1010, 820, 1030].map(ms));
    assert_eq!(codex_frame_times(6, 3), [150, 150, 260].map(ms));
    assert_eq!(codex_frame_times(0, 7), [140, 140, 140, 140, 140, 140, 320].map(ms));
}

#[test]
fn playback_loops_holds_or_reverses() {
    let shown = |playback, at| {
        let shown = clip([100, 200, 300].map(ms), playback).at(ms(at));
        (shown.sprite, shown.changes_in)
    };
    assert_eq!(shown(Playback::Loop, 650), (0, Some(ms(50))));
    assert_eq!(shown(Playback::Once, 100), (1, Some(ms(200))));
    assert_eq!(shown(Playback::Once, 300), (2, None));
    assert_eq!(shown(Playback::Once, 9000), (2, None));
    assert_eq!(shown(Playback::Reverse, 0), (2, Some(ms(300))));
    assert_eq!(shown(Playback::Reverse, 9000), (0, None));
}

#[test]
fn a_repeated_sprite_needs_no_wake_up() {
    let clip = |sprites: &[usize]| {
        Clip::new(sprites.iter().map(|&sprite| Frame { sprite, duration: ms(100) }), Playback::Loop).unwrap()
    };
    assert_eq!(clip(&[0, 0, 1, 0]).at(ms(350)).changes_in, Some(ms(250)));
    assert_eq!(clip(&[7, 7]).at(ms(10)).changes_in, None);
}

#[test]
fn a_one_shot_runs_into_its_fallback() {
    let joined = clip([100; 3].map(ms), Playback::Once).then(&clip([50; 2].map(ms), Playback::Loop));
    assert_eq!([250, 300, 350, 400, 450].map(|at| joined.at(ms(at)).sprite), [2, 0, 1, 0, 1]);
}

#[test]
fn a_late_wake_up_shows_the_right_frame_and_sleeps_less() {
    let mut player = Player::new(&[Codex]);
    player.at(1000, "idle");
    let late = player.at(1450, "idle");
    assert_eq!((late.sprite, late.next_change), (Some(2), Some(ms(1500))));
}

#[test]
fn idle_slows_sixfold_after_thirty_seconds_without_a_jump() {
    let mut player = Player::new(&[Codex]);
    assert_eq!(player.holds(0, "idle", 6), [280, 110, 110, 140, 140, 320]);
    // The second frame has run for 20 ms at 30 s, and takes six times the other 90.
    assert_eq!(player.holds(29_980, "idle", 7), [560, 660, 840, 840, 1920, 1680, 660]);
}

#[test]
fn work_never_slows_even_on_the_idle_row() {
    let mut player = Player::new(&[Codex]);
    player.pet.clips.remove(&Codex.row(7));
    player.at(0, "idle");
    player.at(40_000, "testing");
    assert_eq!(player.holds(40_000 + 1100 * 3000, "testing", 2), [280, 110]);
}

#[test]
fn idleness_turns_impatient_then_frustrated_and_work_resets_it() {
    let mut player = Player::new(EVERY_TIER);
    player.at(0, "idle");
    assert_eq!(player.at(299_999, "idle").next_change, Some(ms(300_000)));
    assert_eq!(player.at(300_000, "idle").choice.row, Enhanced.row(0));
    assert_eq!(player.at(600_000, "idle").choice.row, Enhanced.row(1));
    player.at(700_000, "standby");
    assert_eq!(player.at(1_100_000, "idle").choice.row, Codex.row(0));
}

#[test]
fn a_busy_row_lasts_400_ms_and_the_newest_follows_it() {
    let mut player = Player::new(EVERY_TIER);
    player.at(0, "reading");
    assert_eq!(player.at(10, "editing").choice.row, Basic.row(3));
    let held = player.at(399, "testing");
    assert_eq!((held.choice.row, held.next_change), (Basic.row(3), Some(ms(400))));
    let next = player.at(400, "testing");
    assert_eq!((next.choice.row, next.sprite), (Basic.row(5), Some(0)));
}

#[test]
fn everything_else_shows_at_once() {
    for state in ["idle", "standby", "errored", "waiting_for_input", "revive", "ghost", "red_tdd", "hold"] {
        let mut player = Player::new(EVERY_TIER);
        player.at(0, "reading");
        assert_eq!(player.at(1, state).choice.row, row_for(state, &player.pet), "into {state}");
        assert_eq!(player.at(2, "editing").choice.row, Enhanced.row(3), "out of {state}");
    }
}

#[test]
fn activities_that_share_a_row_do_not_restart_it() {
    let mut player = Player::new(&[Codex]);
    player.at(0, "editing");
    assert_eq!(player.at(500, "testing").sprite, Some(4));
}

#[test]
fn the_tour_visits_every_row_of_a_full_pet() {
    let (tour, pet) = (Tour::new(ms(5), ms(100)), pet(EVERY_TIER));
    let stops = std::iter::successors(tour.at(ms(5)), |stop| tour.at(stop.ends));
    let mut rows: Vec<_> = stops.map(|stop| row_for(stop.state.name, &pet)).collect();
    rows.sort();
    let behind_basic = |row: &&Row| row.tier == Codex && ![0, 1, 2, 4].contains(&row.index);
    assert_eq!(rows, pet.clips.keys().filter(|row| !behind_basic(row)).copied().collect::<Vec<_>>());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_pose_exists_and_holds_until_its_deadline(
        tiers in 1..=4_usize,
        steps in prop::collection::vec((prop_oneof![0..500_u64, 0..700_000_u64], prop::sample::select(State::all())), 1..40),
    ) {
        let (mut animator, pet, rules) = (Animator::default(), pet(&EVERY_TIER[..tiers]), IdleRules::default());
        let mut now = Duration::ZERO;
        for (wait, state) in steps {
            now += ms(wait);
            let pose = animator.advance(now, &state.cue, &rules, &pet);
            let deadline = pose.next_change.unwrap();
            prop_assert!(pose.sprite.is_some() && deadline > now);
            prop_assert_eq!(animator.clone().advance(deadline - Duration::from_nanos(1), &state.cue, &rules, &pet), pose);
        }
    }
}
