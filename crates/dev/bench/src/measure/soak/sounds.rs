//! The sounds of alerts, which go to a stand-in for the system's player.

use std::fs;

use codogotchi_testkit::{Sandbox, wait_for_brief};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

/// As many closed alerts as `notified.json` keeps.
const PAST_ALERTS: u32 = 256;

pub fn turn_on(sandbox: &mut Sandbox) {
    sandbox.write_script("bin/paplay", r#"echo >> "$HOME/played""#);
    sandbox.set_variable("PATH", format!("{}:/usr/bin:/bin", sandbox.home().join("bin").display()));
    sandbox.ok(&["config", "set", "sound.enabled", "true"]);
    fill_the_record_of_alerts(sandbox);
}

/// Like the journal, it grows until it is full. Filling it with real alerts would take minutes.
fn fill_the_record_of_alerts(sandbox: &Sandbox) {
    let since = Timestamp::now() - SignedDuration::from_hours(1);
    let alert = |number: u32| {
        let session = u32::MAX - number;
        json!({"session": session, "kind": "asked", "since": since, "sounds": 1, "notified": false, "sent": false})
    };
    let alerts: Value = (0..PAST_ALERTS).map(alert).collect();
    sandbox.write(".codogotchi/notified.json", json!({"alerts": alerts}).to_string());
}

/// An earlier sound can stand for a new alert, so the failure is repeated until it has had its own.
pub fn cause_one(sandbox: &Sandbox) {
    let played = || fs::metadata(sandbox.home().join("played")).map_or(0, |file| file.len());
    let before = played();
    let fail = || ["testing", "errored"].into_iter().for_each(|activity| _ = sandbox.ok(&["emit", activity]));
    wait_for_brief("a sound", fail, || (played() > before).then_some(()));
    sandbox.ok(&["emit", "--close"]);
}
