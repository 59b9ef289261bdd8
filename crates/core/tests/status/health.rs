//! Losing and earning hearts.

use codogotchi_core::health::{Health, HealthRules, Vitals};
use jiff::SignedDuration;
use jiff::tz::{TimeZone, offset};

use crate::{DAY, HOUR, MINUTE, at};

struct Life {
    health: Health,
    rules: HealthRules,
    zone: TimeZone,
}

/// Last active at this moment.
fn life(half_hearts: u8, seconds: f64) -> Life {
    let health = Health { half_hearts, last_activity_at: Some(at(seconds)), ..Health::default() };
    Life { health, rules: HealthRules::default(), zone: TimeZone::UTC }
}

impl Life {
    fn vitals(&self, seconds: f64) -> Vitals {
        self.health.vitals(at(seconds), &self.rules, &|| self.zone.clone())
    }

    fn hearts<const N: usize>(&self, moments: [f64; N]) -> [u8; N] {
        moments.map(|seconds| self.vitals(seconds).half_hearts)
    }

    /// An event every seven seconds. Returns the time of the last.
    fn work(&mut self, from: f64, minutes: u32) -> f64 {
        let moments: Vec<_> = (0..minutes * 60).step_by(7).map(|second| from + f64::from(second)).collect();
        for &seconds in &moments {
            self.health.count_activity(at(seconds), &self.rules, &|| self.zone.clone());
        }
        moments[moments.len() - 1]
    }

    fn pause(&mut self, from: f64, until: Option<f64>) {
        self.health.pause(at(from), until.map(at), &self.rules, &|| self.zone.clone());
    }
}

#[test]
fn a_pet_that_never_worked_stays_full() {
    let life = Life { health: Health::default(), ..life(0, 0.0) };
    assert_eq!((life.hearts([400.0 * DAY]), life.vitals(0.0).next_change), ([6], None));
}

#[test]
fn forty_eight_weekday_hours_make_a_ghost() {
    let life = life(6, 0.0);
    assert_eq!(life.hearts([8.0 * HOUR - 1.0, 8.0 * HOUR, 48.0 * HOUR - 1.0, 48.0 * HOUR]), [6, 5, 1, 0]);
    assert_eq!(life.vitals(HOUR).next_change, Some(at(8.0 * HOUR)));
    assert!(life.vitals(400.0 * DAY).is_ghost());
}

#[test]
fn a_weekend_costs_nothing() {
    let (friday_evening, monday) = (4.0 * DAY + 20.0 * HOUR, 7.0 * DAY);
    let mut life = life(6, friday_evening);
    assert_eq!(life.hearts([6.0 * DAY, monday + 4.0 * HOUR - 1.0, monday + 4.0 * HOUR]), [6, 6, 5]);
    assert_eq!(life.vitals(6.0 * DAY).next_change, Some(at(monday + 4.0 * HOUR)));
    life.rules.skip_weekends = false;
    assert_eq!(life.hearts([monday]), [0]);
}

#[test]
fn the_weekend_is_the_local_one() {
    // Ten hours east it is already Saturday, and Monday comes sooner too.
    let life = Life { zone: TimeZone::fixed(offset(10)), ..life(6, 4.0 * DAY + 15.0 * HOUR) };
    assert_eq!(life.hearts([6.0 * DAY + 22.0 * HOUR - 1.0, 6.0 * DAY + 22.0 * HOUR]), [6, 5]);
}

#[test]
fn five_active_minutes_revive_a_ghost_with_five_seconds_of_celebration() {
    let (mut life, wednesday) = (life(6, 0.0), 2.0 * DAY + HOUR);
    let last = life.work(wednesday, 4);
    assert_eq!((life.vitals(last).is_ghost(), life.vitals(last).active_minutes), (true, 4));
    let fifth = wednesday + 4.0 * MINUTE;
    life.work(fifth, 1);
    assert_eq!((life.hearts([fifth]), life.vitals(fifth).next_change), ([1], Some(at(fifth + 5.0))));
    assert_eq!([4.9, 5.0].map(|seconds| life.vitals(fifth + seconds).reviving), [true, false]);
}

#[test]
fn sixty_active_minutes_heal_a_half_heart_however_many_events_they_hold() {
    let mut life = life(4, 0.0);
    let last = life.work(HOUR, 59);
    assert_eq!((life.hearts([last]), life.vitals(last).active_minutes), ([4], 59));
    let last = life.work(3.0 * HOUR, 1);
    assert_eq!(life.hearts([last]), [5]);
    let last = life.work(4.0 * HOUR, 200);
    assert_eq!((life.hearts([last]), life.health.revive_until < Some(at(5.1 * HOUR))), ([6], true));
}

#[test]
fn activity_keeps_what_was_lost_and_starts_the_eight_hours_again() {
    let mut life = life(6, 0.0);
    life.work(15.0 * HOUR, 1);
    assert_eq!(life.hearts([15.0 * HOUR, 23.0 * HOUR - 1.0, 23.0 * HOUR]), [5, 5, 4]);
}

#[test]
fn a_pause_stops_decay_and_forgives_nothing() {
    let mut life = life(6, 0.0);
    life.pause(9.0 * HOUR, None);
    assert_eq!((life.hearts([70.0 * DAY]), life.vitals(DAY).next_change), ([5], None));
    life.health.resume(at(70.0 * DAY));
    assert_eq!(life.hearts([70.0 * DAY + 7.0 * HOUR, 70.0 * DAY + 8.0 * HOUR]), [5, 4]);

    life.pause(70.0 * DAY + HOUR, Some(77.0 * DAY));
    life.work(71.0 * DAY, 1);
    assert_eq!(life.hearts([77.0 * DAY, 77.0 * DAY + 8.0 * HOUR]), [5, 4]);
}

#[test]
fn with_health_off_there_is_no_ghost() {
    let mut life = life(0, 0.0);
    life.rules.enabled = false;
    let before = life.health;
    life.work(DAY, 10);
    assert_eq!((life.hearts([DAY]), life.vitals(DAY).next_change, life.health), ([6], None, before));
}

#[test]
fn the_rates_are_settings() {
    let mut life = life(6, 0.0);
    let decay_after = SignedDuration::from_hours(1);
    life.rules = HealthRules { decay_after, loss: 2, heal_minutes: 3, gain: 3, ..life.rules };
    assert_eq!(life.hearts([HOUR, 2.0 * HOUR]), [4, 2]);
    let last = life.work(2.5 * HOUR, 3);
    assert_eq!(life.hearts([last]), [5]);
}

#[test]
fn a_clock_that_is_set_back_neither_repeats_a_celebration_nor_stops_the_count() {
    let mut life = life(0, 0.0);
    life.work(2.0 * HOUR, 5);
    assert_eq!((life.hearts([HOUR]), life.vitals(HOUR).reviving), ([1], false));
    let last = life.work(HOUR, 3);
    assert_eq!((life.vitals(last).active_minutes, life.vitals(last).reviving), (3, false));
}
