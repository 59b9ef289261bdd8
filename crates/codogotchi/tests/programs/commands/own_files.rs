//! Our own files with a wrong part, under a wrong clock, and at sizes beyond the usual.

use std::fs;

use codogotchi_testkit::{Sandbox, sandbox, wait_until};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::{CLAUDE, Watch, payload};

const HEALTH: &str = ".codogotchi/rpg-state.json";
const CONFIG: &str = ".codogotchi/config.json";

fn saved(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_slice(&fs::read(sandbox.home().join(name)).unwrap()).unwrap()
}

fn prompt(sandbox: &Sandbox) {
    sandbox.hook(CLAUDE, payload("s", "UserPromptSubmit", ""));
}

fn hours_from_now(hours: i64) -> Timestamp {
    Timestamp::now() + SignedDuration::from_hours(hours)
}

#[test]
fn a_wrong_field_of_health_costs_only_itself_and_is_reported() {
    for wrong in [
        r#""revive_until": """#,
        r#""last_activity_at": "yesterday""#,
        r#""active_minutes": -1"#,
        r#""revive_until": undefined"#,
        r#""paused_until": "soon", "last_activity_at": "2026-01-01T00:00:00Z""#,
    ] {
        let sandbox = sandbox!();
        let text = format!(r#"{{"level": 17, {wrong}, "half_hearts": 2, "xp": 9000}}"#);
        sandbox.write(HEALTH, &text);
        let status = sandbox.run(&["status"]);
        assert!(status.stdout.contains("2 of 6") && status.stderr.contains("rpg-state.json"), "{status:?}");
        assert!(sandbox.run(&["doctor"]).stdout.contains("rpg-state.json: "));

        prompt(&sandbox);
        let file = saved(&sandbox, HEALTH);
        assert_eq!([&file["level"], &file["half_hearts"], &file["xp"], &file["active_minutes"]], [17, 2, 9000, 1]);
        assert_eq!(fs::read_to_string(sandbox.data().join("rpg-state.json.unreadable-1")).unwrap(), text);
        assert!(sandbox.run(&["doctor"]).stdout.contains("rpg-state.json.unreadable-1"));
    }
}

#[test]
fn an_event_under_a_wrong_clock_costs_no_health() {
    for error in [-8 * 365 * 24, 8 * 365 * 24].map(SignedDuration::from_hours) {
        let sandbox = sandbox!();
        sandbox.write(HEALTH, json!({"half_hearts": 5, "last_activity_at": Timestamp::now() - error}).to_string());
        prompt(&sandbox);
        // Moving the file's time is as good as putting the clock right.
        let mut file = saved(&sandbox, HEALTH);
        file["last_activity_at"] =
            json!(file["last_activity_at"].as_str().unwrap().parse::<Timestamp>().unwrap() + error);
        sandbox.write(HEALTH, file.to_string());
        assert_eq!(sandbox.status()["health"]["half_hearts"], 5, "{file}");
    }
    let sandbox = sandbox!();
    sandbox.write(HEALTH, r#"{"half_hearts": 5, "last_activity_at": "1970-01-01T00:00:09Z"}"#);
    assert_eq!(sandbox.status()["health"]["half_hearts"], 5);
}

#[test]
fn broken_settings_show_no_name_that_may_be_hidden_and_cost_no_health() {
    let sandbox = sandbox!();
    let session =
        json!({"activity_state": "errored", "updated_at": Timestamp::now(), "source_event": {"repo_root": "/secret"}});
    sandbox.write(".codogotchi/state.d/s.json", session.to_string());
    for (broken, hides) in [
        (r#"{"presenting": true, "scale": !}"#, true),
        (r#"{"scale": "1, "presenting": true}"#, true),
        (r#"{"presenting": "ture"}"#, true),
        (r#"{"features": {"hud": 1}"#, true),
        ("", true),
        (r#"{"presenting": false, "scale": "#, false),
        (r#"{"scale": !}"#, false),
    ] {
        sandbox.write(CONFIG, broken);
        let outcome = sandbox.run(&["status"]);
        assert!(outcome.stderr.contains("config.json"), "{broken}");
        assert_eq!(!outcome.stdout.contains("secret"), hides, "{broken}");
    }

    sandbox.write(CONFIG, r#"{"health_logic": {"inactivity_decay_hours": 1000, !}}"#);
    sandbox.write(HEALTH, json!({"half_hearts": 5, "last_activity_at": hours_from_now(-200)}).to_string());
    prompt(&sandbox);
    assert_eq!(saved(&sandbox, HEALTH)["half_hearts"], 5);
}

#[test]
fn a_running_pet_keeps_presenting_when_the_settings_break() {
    let sandbox = sandbox!();
    sandbox.write(CONFIG, r#"{"presenting": true}"#);
    let watch = Watch::start(&sandbox);
    sandbox.write(CONFIG, r#"{"scale": !}"#);
    wait_until("the warning", || watch.warnings().contains("config.json"));
    sandbox.ok(&["emit", "testing"]);
    assert_eq!(watch.wait_for_activities("testing")["presenting"], true);
}

#[test]
fn a_wrong_link_or_acknowledgement_costs_only_itself() {
    let sandbox = sandbox!();
    let links = json!({"good": {"command": ["true"]}, "bad": "ssh bad", "worse": 3});
    sandbox.write(".codogotchi/links.json", links.to_string());
    let listed = sandbox.run(&["link", "list"]);
    assert!(listed.stdout.starts_with("good: ") && listed.stderr.contains("bad must be like"), "{listed:?}");
    sandbox.ok(&["link", "add", "bad", "--no-check", "--", "false"]);
    sandbox.ok(&["link", "remove", "worse"]);
    assert_eq!(
        saved(&sandbox, ".codogotchi/links.json"),
        json!({"good": links["good"], "bad": {"command": ["false"]}})
    );

    sandbox.ok(&["emit", "errored", "--session", "seen"]);
    sandbox.ok(&["ack"]);
    let file = saved(&sandbox, ".codogotchi/acknowledged.json").to_string();
    sandbox.write(".codogotchi/acknowledged.json", file.replace('{', r#"{"a:b": "never", "theirs": 1, "c:d": !, "#));
    sandbox.ok(&["emit", "errored", "--session", "new"]);
    sandbox.ok(&["ack", "new"]);
    assert!(sandbox.status()["sessions"].as_array().unwrap().iter().all(|session| session["needs_you"] == false));
    assert_eq!(saved(&sandbox, ".codogotchi/acknowledged.json")["theirs"], 1);
}

#[test]
fn very_long_names_are_printed_short() {
    let sandbox = sandbox!();
    let long = "é".repeat(70_000);
    let session = json!({"activity_state": "errored", "updated_at": Timestamp::now(), "origin": long, "session_id": long,
        "source_event": {"repo_root": format!("/{long}")}});
    sandbox.write(".codogotchi/state.d/s.json", session.to_string());
    let status = sandbox.ok(&["status"]);
    assert!(status.contains("éé…") && status.len() < 1000, "{status:.1000}");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs strace: cargo xtask test"]
fn a_read_that_the_system_fails_loses_nothing() {
    let sandbox = sandbox!();
    let text = json!({"level": 17, "half_hearts": 2, "last_activity_at": hours_from_now(-1)}).to_string();
    let path = sandbox.write(HEALTH, &text);
    let failing = |when: &str| {
        let mut command = sandbox.command("strace");
        command.args(["-D", "-f", "-qq", "-o", "trace", "-P"]).arg(&path);
        command.args(["-e", &format!("inject=openat:error=EIO:when={when}")]).arg(sandbox.codogotchi().get_program());
        command
    };
    let outcome = codogotchi_testkit::Outcome::of(failing("1+").args(["emit", "testing"]), b"");
    assert!(outcome.stderr.contains("rpg-state.json: Input/output error"), "{outcome:?}");
    assert_eq!(fs::read_to_string(&path).unwrap(), text);

    // For longer than the first two reads try, with no file event afterwards.
    let watch = Watch::start_as(&sandbox, &mut failing("1..6"));
    watch.wait_for("the hearts", |status| status["health"]["half_hearts"] == 2);
    assert_eq!(watch.warnings().matches("rpg-state.json").count(), 1);
}

#[test]
fn saving_a_place_keeps_those_that_the_window_never_read() {
    let sandbox = sandbox!();
    let place = |monitors: &str, x: i32| json!({"monitors": monitors, "x": x, "y": 0, "width": 1, "height": 1});
    sandbox.write(".codogotchi/place.json", json!({"places": [place("desk", 1), place("laptop", 2)]}).to_string());
    let moved = serde_json::from_value(json!({"places": [place("laptop", 3)]})).unwrap();
    codogotchi_engine::Engine::open(codogotchi_store::Home::at(sandbox.data())).save_places(&moved);
    assert_eq!(saved(&sandbox, ".codogotchi/place.json"), json!({"places": [place("laptop", 3), place("desk", 1)]}));
}
