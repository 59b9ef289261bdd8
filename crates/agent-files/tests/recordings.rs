//! What real agents wrote and what their hooks sent, replayed with a set clock.
//!
//! A line of a recording is `{at, event, payload}` for a hook, or `{at, file, record}`.

use std::fs;
use std::path::{Path, PathBuf};

use codogotchi_agents::Call;
use codogotchi_agents::records::{LineReader, RegistryEntry};
use codogotchi_core::agent::Agent;
use codogotchi_core::session::{Evidence, FileEvidence, Liveness, Session, Source};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

/// Each activity that shows in turn, with `!` if it needs you: with the hooks and the files, and with the files alone.
///
/// Some of Copilot's were made with no hooks, or begin or end in another turn. No process is looked at, so an approval
/// that only a running command shows stands until its tool ends.
const EXPECTED: &[(&str, &str, &str)] = &[
    (
        "claude-approval-denied",
        "thinking implementing waiting_for_input! thinking idle",
        "thinking waiting_for_input! thinking idle",
    ),
    (
        "claude-approval-granted",
        "thinking implementing waiting_for_input! implementing thinking standby!",
        "thinking waiting_for_input! implementing standby!",
    ),
    ("claude-error-400", "thinking errored!", "thinking errored!"),
    ("claude-error-429", "thinking errored!", "thinking errored!"),
    (
        "claude-esc-prompt",
        "thinking implementing waiting_for_input! thinking idle",
        "thinking waiting_for_input! thinking idle",
    ),
    ("claude-esc-stream", "thinking idle", "thinking idle"),
    (
        "claude-esc-tool",
        "thinking implementing waiting_for_input! implementing idle",
        "thinking implementing waiting_for_input! implementing idle",
    ),
    ("claude-esc-wait", "thinking idle", "thinking idle"),
    ("claude-failed-command", "thinking reading errored standby!", "thinking reading errored standby!"),
    (
        "claude-question",
        "thinking waiting_for_input! thinking standby!",
        "thinking waiting_for_input! thinking standby!",
    ),
    (
        "claude-subagent",
        "thinking implementing waiting_for_input! implementing thinking standby!",
        "thinking waiting_for_input! thinking standby!",
    ),
    (
        "codex-approval-granted",
        "thinking implementing waiting_for_input! thinking standby!",
        "thinking implementing standby!",
    ),
    ("codex-error-400", "thinking errored!", "thinking errored!"),
    ("codex-error-quota", "thinking errored!", "thinking errored!"),
    (
        "codex-esc-prompt",
        "thinking implementing waiting_for_input! thinking idle",
        "thinking implementing thinking idle",
    ),
    ("codex-esc-tool", "thinking implementing thinking idle", "thinking implementing idle"),
    ("codex-esc-wait", "thinking idle", "thinking idle"),
    ("codex-failed-command", "thinking reading errored standby!", "thinking reading errored standby!"),
    (
        "copilot-approval-denied",
        "thinking implementing waiting_for_input! implementing standby!",
        "thinking implementing waiting_for_input! implementing standby!",
    ),
    (
        "copilot-approval-granted",
        "standby! thinking implementing waiting_for_input! implementing thinking standby!",
        "standby! thinking implementing waiting_for_input! implementing standby!",
    ),
    ("copilot-error-400", "thinking errored!", "thinking errored!"),
    ("copilot-error-429", "standby! thinking errored!", "standby! thinking errored!"),
    (
        "copilot-esc-prompt",
        "thinking implementing waiting_for_input! implementing idle",
        "thinking waiting_for_input! implementing idle",
    ),
    (
        "copilot-esc-tool",
        "thinking waiting_for_input! implementing idle",
        "thinking waiting_for_input! implementing idle",
    ),
    ("copilot-esc-wait", "thinking idle", "thinking idle"),
    ("copilot-failed-command", "thinking reading errored thinking", "thinking reading errored thinking"),
    ("gemini-approval-denied", "thinking implementing waiting_for_input! idle", "thinking implementing idle"),
    (
        "gemini-approval-granted",
        "thinking implementing waiting_for_input! thinking standby!",
        "thinking implementing standby!",
    ),
    ("gemini-error-400", "thinking errored!", "thinking errored!"),
    ("gemini-esc-prompt", "thinking implementing waiting_for_input! idle", "thinking implementing idle"),
    ("gemini-esc-tool", "thinking implementing waiting_for_input! idle", "thinking implementing idle"),
    ("gemini-esc-wait", "thinking idle", "thinking idle"),
    ("gemini-failed-command", "thinking reading errored standby!", "thinking reading errored standby!"),
];

const STEP: SignedDuration = SignedDuration::from_millis(10);

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recordings")
}

struct Replay {
    agent: Agent,
    reader: LineReader,
    hooked: Option<Session>,
    files: FileEvidence,
}

impl Replay {
    fn take(&mut self, line: &Value, now: Timestamp) {
        let (source, record) = (Source::Agent(self.agent), line["record"].to_string());
        match line["file"].as_str() {
            Some("registry") => {
                let entry = RegistryEntry::read(&record, now).unwrap();
                (self.files.status, self.files.status_shows_requests) = (entry.status, entry.is_in_terminal);
            }
            Some(_) => {
                let read = self.reader.read(&record, &[]).unwrap_or_else(|| panic!("not understood: {record}"));
                for record in &read.records {
                    self.files.transcript.add(source, record, read.at.unwrap_or(now));
                }
            }
            None => {
                let payload = line["payload"].to_string();
                let call = Call::new(Some(self.agent), line["event"].as_str(), &payload, &Vec::new);
                for event in call.events(|_| false) {
                    let session = self.hooked.get_or_insert_with(|| Session::new(now));
                    session.apply_with_details(source, event.subagent.as_deref(), &event.kind, &call.details(), now);
                }
            }
        }
    }

    fn shown(&self, now: Timestamp) -> String {
        let session = self.files.merge(self.hooked.as_ref(), now).unwrap().session;
        let evidence = Evidence { liveness: Liveness::Alive, ..Evidence::default() };
        let view = session.view(Source::Agent(self.agent), evidence, now).unwrap();
        format!("{}{}", view.activity, if view.needs_you { "!" } else { "" })
    }
}

fn replay(name: &str, has_hooks: bool) -> String {
    let agent: Agent = name.split('-').next().unwrap().replace("claude", "claude_code").parse().unwrap();
    let text = fs::read_to_string(folder().join(name).with_extension("jsonl")).unwrap();
    let time_of = |line: &Value| line["at"].as_str().unwrap().parse::<Timestamp>().unwrap();
    let mut lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    lines.retain(|line| has_hooks || line.get("file").is_some());
    let (mut now, end) = (time_of(&lines[0]), time_of(lines.last().unwrap()) + SignedDuration::from_secs(5));
    let reader = LineReader::new(agent.spec().session_files.unwrap());
    let mut replay = Replay { agent, reader, hooked: None, files: FileEvidence::default() };
    replay.files.opened_at = Some(now - SignedDuration::from_mins(1));
    let (mut lines, mut shown) = (lines.iter().peekable(), Vec::new());
    while now < end {
        while let Some(line) = lines.next_if(|line| time_of(line) <= now) {
            replay.take(line, now);
        }
        shown.push(replay.shown(now));
        now += STEP;
    }
    shown.dedup();
    shown.join(" ").trim_start_matches("idle ").to_owned()
}

#[test]
fn every_recording_shows_what_happened() {
    let stem = |entry: std::io::Result<fs::DirEntry>| entry.unwrap().path().file_stem().unwrap().display().to_string();
    let mut names: Vec<_> = fs::read_dir(folder()).unwrap().map(stem).collect();
    names.sort();
    let mut wrong = String::new();
    for name in &names {
        let (with_hooks, without) = (replay(name, true), replay(name, false));
        if !EXPECTED.contains(&(name, &with_hooks, &without)) {
            wrong += &format!("    ({name:?}, {with_hooks:?}, {without:?}),\n");
        }
    }
    assert!(wrong.is_empty(), "not as expected:\n{wrong}");
    assert_eq!(names.len(), EXPECTED.len());
}

#[test]
fn a_prompt_that_copilot_takes_back_ends_the_turn_and_no_later_one() {
    let checkpoint = json!({
        "type": "session.usage_checkpoint",
        "data": {"promptCacheBreakState": [{"conversation": "main", "pendingRewriteSources": ["rewind"]}]},
    });
    let prompt = json!({"type": "user.message", "data": {"content": "again"}});
    let agent: Agent = "copilot".parse().unwrap();
    let reader = LineReader::new(agent.spec().session_files.unwrap());
    let mut replay = Replay { agent, reader, hooked: None, files: FileEvidence::default() };
    let mut now: Timestamp = "2026-12-25T12:00:00Z".parse().unwrap();
    replay.files.opened_at = Some(now);
    let hook = json!({"event": "userPromptSubmitted", "payload": {"sessionId": "s", "cwd": "/home/user/project"}});
    let recorded = |record: &Value| json!({"file": "transcript", "record": record});
    let lines = [hook.clone(), recorded(&checkpoint), hook, recorded(&prompt), recorded(&checkpoint)];
    let shown = lines.map(|line| {
        replay.take(&line, now);
        now += SignedDuration::from_secs(2);
        replay.shown(now)
    });
    assert_eq!(shown, ["thinking", "idle", "thinking", "thinking", "thinking"]);
}
