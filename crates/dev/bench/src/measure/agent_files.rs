//! What agents' own files cost when there is much in them: a huge transcript, and thousands of old sessions.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::process::Stdio;
use std::thread::sleep;
use std::time::{Duration, Instant};

use codogotchi_testkit::{Desk, Running, Sandbox, wait_until};
use jiff::Timestamp;
use serde_json::json;

use super::process_usage::Process;
use super::{POSITION, Report, interleaved_medians, is_drawn, milliseconds_until, sandbox};

const TRANSCRIPT_SIZE: usize = 200_000_000;
const OLD_SESSIONS: usize = 5000;

/// Of each of the four agents.
fn write_old_sessions(sandbox: &Sandbox) {
    sandbox.write(".gemini/projects.json", json!({"projects": {"/srv/shop": "shop"}}).to_string());
    for number in 0..OLD_SESSIONS {
        let (id, day) = (format!("0190aaaa-0000-7000-8000-{number:012}"), number % 28 + 1);
        sandbox.write(format!(".claude/projects/-srv-project-{}/{id}.jsonl", number % 100), "{}\n");
        sandbox.write(format!(".codex/sessions/2026/01/{day:02}/rollout-2026-01-{day:02}T00-00-00-{id}.jsonl"), "{}\n");
        sandbox.write(format!(".copilot/session-state/{id}/events.jsonl"), "{}\n");
        sandbox.write(format!(".gemini/tmp/shop/chats/session-2026-01-01T00-00-{number:08}.jsonl"), "{}\n");
    }
}

/// A Claude Code that runs, and whose one long turn has been interrupted.
fn start_agent(sandbox: &Sandbox) -> Running {
    let script = sandbox.write("claude", "read -r line\n");
    let agent = Running::tool(sandbox.command("sh").arg(script).stdin(Stdio::piped()));
    let (now, pid) = (Timestamp::now(), agent.0.id());
    let entry = json!({"sessionId": "long", "cwd": "/srv/shop", "startedAt": now.as_millisecond(), "status": "idle"});
    sandbox.write(format!(".claude/sessions/{pid}.json"), entry.to_string());

    let from_user =
        |content| json!({"type": "user", "timestamp": now, "message": {"content": content}}).to_string() + "\n";
    let result =
        from_user(json!([{"type": "tool_result", "tool_use_id": "1", "content": "line of output ".repeat(200)}]));
    let path = sandbox.write(".claude/projects/-srv-shop/long.jsonl", "");
    let mut transcript = BufWriter::new(File::create(&path).expect("a writable home"));
    let lines =
        std::iter::repeat_n(result, TRANSCRIPT_SIZE / 3000).chain([from_user(json!("[Request interrupted by user]"))]);
    for line in lines {
        transcript.write_all(line.as_bytes()).expect("room for the transcript");
    }
    transcript.flush().expect("room for the transcript");
    assert!(fs::metadata(path).is_ok_and(|file| file.len() >= TRANSCRIPT_SIZE as u64));
    agent
}

pub fn much_on_disk(report: &mut Report) {
    let (full, empty) = (Desk::new(sandbox()), sandbox());
    write_old_sessions(&full);
    let _agent = start_agent(&full);
    wait_until("the one session", || full.status()["sessions"].as_array().is_some_and(|sessions| sessions.len() == 1));
    let [much, none] = interleaved_medians(101, &[&*full, &empty], |sandbox, _| {
        let began = Instant::now();
        sandbox.ok(&["status", "--json"]);
        milliseconds_until(began, || true)
    });
    report.ratio("status with a 200 MB transcript and 5,000 old sessions of each agent", much, none, "ms", 3.0);

    full.ok(&["config", "set", "motion", "reduced"]);
    let pet = full.launch(&["--pet", "mikan", "--scale", "1", "--position", POSITION]);
    wait_until("the pet", || is_drawn(&full));
    // The warm-up, which is not measured.
    sleep(Duration::from_secs(12));
    let rates = Process::of(&pet).rates_during(|| sleep(Duration::from_secs(30)));
    report.limit("wake-ups of a still pet beside them", rates.wake_ups * 30.0, "in 30 s", 0.0);
}
