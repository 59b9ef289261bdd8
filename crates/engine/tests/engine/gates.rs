//! Which gate shows, and for how long.

use codogotchi_core::gate::Gate::{self, *};
use codogotchi_store::gates;
use serde_json::json;

use crate::Harness;

impl Harness {
    pub fn gate(&mut self, file: &str, name: &str, since: i64, expires: i64) -> Option<Gate> {
        self.put(file, json!({"gate": name, "since": self.time(since), "expires_at": self.time(expires)}));
        self.catch_up().situation.gate
    }
}

#[test]
fn the_newest_gate_wins_until_it_expires() {
    let mut harness = Harness::new();
    assert_eq!(harness.gate("state.d/a.gate.json", "red_tdd", -1, 10), Some(RedTdd));
    assert_eq!(harness.gate("gate.json", "open_pr", -5, 30), Some(RedTdd));
    assert_eq!(harness.pass(9).next_change, Some(harness.time(1)));
    assert_eq!(harness.pass(1).situation.gate, Some(OpenPr));
    assert!(harness.pass(0).sessions.is_empty(), "a gate's file is no session");
    gates::clear(&harness.home).unwrap();
    harness.until(|snapshot| snapshot.gate.is_none());
}

#[test]
fn a_half_written_gate_does_not_flicker() {
    let mut harness = Harness::new();
    harness.gate("gate.json", "red_tdd", 0, 30);
    for part in ["", "{\"gate\": \"gre"] {
        harness.put("gate.json", part);
        assert_eq!(harness.catch_up().situation.gate, Some(RedTdd));
    }
    assert_eq!(harness.gate("gate.json", "green_tdd", 0, 30), Some(GreenTdd));
}

#[test]
fn an_unknown_malformed_or_expired_gate_is_none() {
    let mut harness = Harness::new();
    let later = harness.time(600);
    for file in [
        json!({"gate": "lunch", "expires_at": later}),
        json!({"gate": "advance"}),
        json!({"gate": "advance", "expires_at": "soon"}),
        json!({"gate": "advance", "expires_at": harness.time(-1)}),
        json!(["advance"]),
    ] {
        assert_eq!(harness.gate("gate.json", "red_tdd", 0, 30), Some(RedTdd));
        harness.put("gate.json", &file);
        harness.catch_up();
        assert_eq!((harness.pass(1).gate, harness.afresh().gate), (None, None), "{file}");
    }
}

#[test]
fn a_time_may_be_spelled_as_any_language_prints_it() {
    let harness = Harness::new();
    for time in [
        json!("2100-01-01T00:00:00Z"),
        json!("2100-01-01T05:30:00.0000000+05:30"),
        json!("2099-12-31T19:00:00-0500"),
        json!("2100-01-01 02:00:00 +02:00"),
        json!("2100-01-01 00:00:00 UTC"),
        json!("2100-01-01 01:00:00 +0100 CET"),
        json!("Fri, 01 Jan 2100 00:00:00 GMT"),
        json!("/Date(4102444800000)/"),
        json!(4_102_444_800_u64),
        json!("4102444800"),
        json!(4_102_444_800_000_u64),
    ] {
        harness.put("gate.json", json!({"gate": "advance", "expires_at": time}));
        assert_eq!(harness.afresh().gate.map(|gate| gate.expires_at.as_second()), Some(4_102_444_800), "{time}");
    }
}
