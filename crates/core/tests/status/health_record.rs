//! Health under a clock that is wrong for a while.

use codogotchi_core::health::{Health, HealthRules};
use codogotchi_core::health_record::{HealthRecord, MOST_JUMPS};
use jiff::tz::TimeZone;

use crate::{DAY, HOUR, MINUTE, at};

const YEAR: f64 = 365.0 * DAY;

fn rules() -> HealthRules {
    HealthRules { skip_weekends: false, ..HealthRules::default() }
}

fn with(half_hearts: u8) -> HealthRecord {
    let health = Health { half_hearts, last_activity_at: Some(at(0.0)), ..Health::default() };
    HealthRecord { health, jumps: Vec::new() }
}

fn work(record: &mut HealthRecord, moments: impl IntoIterator<Item = f64>) {
    for seconds in moments {
        record.count_activity(at(seconds), &rules(), &|| TimeZone::UTC);
    }
}

fn hearts(record: &HealthRecord, seconds: f64) -> u8 {
    record.vitals(at(seconds), &rules(), &|| TimeZone::UTC).half_hearts
}

#[test]
fn work_under_a_wrong_clock_costs_nothing_once_it_is_put_right() {
    for error in [-56.0 * YEAR, -8.0 * YEAR, -3.0 * DAY, -9.0 * HOUR, 9.0 * HOUR, 3.0 * DAY, 8.0 * YEAR] {
        for hours in [1, 40] {
            let mut record = with(4);
            work(&mut record, (1..=hours).map(|hour| error + f64::from(hour) * HOUR));
            let now = f64::from(hours) * HOUR + 10.0;
            assert!(hearts(&record, now) >= 4, "{error} for {hours} h");
            work(&mut record, [now + MINUTE]);
            let kept = hearts(&record, now + MINUTE);
            assert!(kept >= 4 && hearts(&record, now + 9.0 * HOUR) == kept - 1, "{error} for {hours} h: {record:?}");
        }
    }
}

#[test]
fn a_clock_may_be_wrong_in_several_ways_in_a_row() {
    for errors in [[-56.0 * YEAR, -26.0 * YEAR], [8.0 * YEAR, -8.0 * YEAR], [-56.0 * YEAR, -56.0 * YEAR - HOUR]] {
        let mut record = with(5);
        work(&mut record, errors);
        assert_eq!(hearts(&record, HOUR), 5, "{errors:?}");
    }
}

#[test]
fn real_neglect_still_costs_and_a_small_step_back_refunds_none_of_it() {
    let mut record = with(6);
    work(&mut record, [20.0 * HOUR]);
    assert_eq!([20.0, 19.0, 28.0].map(|hours| hearts(&record, hours * HOUR)), [4, 4, 3]);
    work(&mut record, [-8.0 * YEAR]);
    assert_eq!([-8.0 * YEAR + 8.0 * HOUR, 21.0 * HOUR, 37.0 * HOUR].map(|time| hearts(&record, time)), [3, 4, 2]);
}

#[test]
fn a_pause_outlasts_a_clock_that_ran_past_its_end_and_one_begun_then_costs_nothing() {
    let mut record = with(6);
    record.pause(at(0.0), Some(at(14.0 * DAY)), &rules(), &|| TimeZone::UTC);
    work(&mut record, [YEAR]);
    assert_eq!(hearts(&record, 13.0 * DAY), 6);

    let mut record = with(6);
    record.pause(at(YEAR), None, &rules(), &|| TimeZone::UTC);
    assert_eq!([YEAR, HOUR].map(|time| hearts(&record, time)), [0, 6]);
}

#[test]
fn few_jumps_are_kept() {
    let mut record = with(6);
    work(&mut record, (1..50).map(|hour| f64::from(hour) * -HOUR));
    assert_eq!(record.jumps.len(), MOST_JUMPS);
}
