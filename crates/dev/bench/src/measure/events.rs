//! What one event costs: in the hook, and on its way to the screen.

use std::fs::File;
use std::thread::sleep;
use std::time::{Duration, Instant};

use codogotchi_core::rows::Row;
use codogotchi_core::rows::Tier::Basic;
use codogotchi_testkit::{Desk, Running, Sandbox, probe, wait_until};
use image::Rgb;
use jiff::Timestamp;
use serde_json::json;

use super::{BODY, Report, interleaved_medians, is_drawn, launch, milliseconds_until, sandbox};

fn write_session(sandbox: &Sandbox, id: usize, activity: &str) {
    let session = json!({"activity_state": activity, "updated_at": Timestamp::now()});
    sandbox.write(format!(".codogotchi/state.d/claude_code:{id}.json"), session.to_string());
}

fn with_sessions(count: usize) -> Sandbox {
    let sandbox = sandbox();
    for id in 0..count {
        write_session(&sandbox, id, "thinking");
    }
    sandbox
}

/// With no compositor, whose delay is not ours.
fn probe_on_a_desk(sessions: usize) -> (Running, Desk) {
    let desk = Desk::without_compositor(with_sessions(sessions));
    probe::write(desk.home().join("probe"), probe::EVERY_TIER);
    let pet = launch(&desk, "probe");
    wait_until("the pet", || is_drawn(&desk));
    // The other sheets load after the first frame.
    write_session(&desk, 0, "implementing");
    wait_until("the basic sheet", || shows(&desk, Basic.row(4)));
    (pet, desk)
}

fn shows(desk: &Desk, row: Row) -> bool {
    probe::decode(Rgb(desk.pixel(BODY))).is_some_and(|(shown, _)| shown == row)
}

/// Activities and their rows of the Basic sheet. The pet keeps these two on the device.
const TWO_ROWS: &[(&str, u8)] = &[("testing", 5), ("implementing", 4)];
/// Too many to keep, so each comes from the frame cache.
const FOUR_ROWS: &[(&str, u8)] = &[("testing", 5), ("thinking", 2), ("reading", 3), ("implementing", 4)];

fn file_to_pixel(desk: &Desk, rows: &[(&str, u8)], round: usize) -> f64 {
    // A row of work stays for 400 ms before another may replace it, which is not what is measured.
    sleep(Duration::from_millis(550));
    let (activity, row) = rows[round % rows.len()];
    let began = Instant::now();
    write_session(desk, 0, activity);
    milliseconds_until(began, || shows(desk, Basic.row(row)))
}

fn time_hook_call(sandbox: &Sandbox, program: &std::path::Path, round: usize) -> f64 {
    let payload = json!({
        "session_id": "hooked", "cwd": "/work/shop", "hook_event_name": (["PreToolUse", "PostToolUse"][round % 2]),
        "tool_name": "Bash", "tool_use_id": (round / 2).to_string(), "tool_input": {"command": "cd shop && cargo test | tail"},
    });
    let input = File::open(sandbox.write("payload", payload.to_string())).expect("the payload");
    let began = Instant::now();
    assert!(
        sandbox.command(program).args(["--agent", "claude_code"]).stdin(input).status().is_ok_and(|it| it.success())
    );
    milliseconds_until(began, || true)
}

pub fn react(report: &mut Report) {
    for (name, rows) in [("a row on the device", TWO_ROWS), ("a row that is not", FOUR_ROWS)] {
        let [time] =
            interleaved_medians(21, &[probe_on_a_desk(0)], |(_, desk), round| file_to_pixel(desk, rows, round));
        report.limit(&format!("from a state file to the pixel, {name}"), time, "ms", 1000.0 / 120.0);
    }
}

pub fn hook(report: &mut Report) {
    let sandbox = sandbox();
    let [ours, floor] = interleaved_medians(301, &[sandbox.hook_program(), "/bin/true".into()], |program, round| {
        time_hook_call(&sandbox, program, round)
    });
    assert_eq!(sandbox.status()["sessions"][0]["id"], "hooked");
    report.ratio("a hook call, beside /bin/true", ours, floor, "ms", 2.0);
}

pub fn many_sessions(report: &mut Report) {
    const LARGEST_RATIO: f64 = 1.25;
    let [many, few] = interleaved_medians(301, &[1000, 10].map(with_sessions), |sandbox, round| {
        time_hook_call(sandbox, &sandbox.hook_program(), round)
    });
    report.ratio("a hook call with 1,000 sessions, beside 10", many, few, "ms", LARGEST_RATIO);
    let [many, few] = interleaved_medians(31, &[1000, 10].map(probe_on_a_desk), |(_, desk), round| {
        file_to_pixel(desk, TWO_ROWS, round)
    });
    report.ratio("an update with 1,000 sessions, beside 10", many, few, "ms", LARGEST_RATIO);
}
