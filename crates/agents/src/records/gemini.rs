//! Gemini CLI's chat. It never records that an approval was asked for or granted.

use std::collections::VecDeque;

use codogotchi_core::event::EventKind;
use codogotchi_core::session::{Record, stable_hash};

use super::{Header, Line, Tools, call_end, events, id};
use crate::computed::gemini::is_failed_command;
use crate::json::Json;

const MOST_SEEN: usize = 256;
const BOOKKEEPING: &[&str] = &["$set", "$patch", "$rewindTo", "projectHash"];

/// A message is written again whenever it changes, so each thing in it counts only the first time.
#[derive(Default)]
pub(super) struct Seen(VecDeque<u64>);

impl Seen {
    fn is_new(&mut self, id: &Json, what: &str) -> bool {
        let hash = stable_hash(&format!("{} {what}", id.source()));
        if id.exists() && self.0.contains(&hash) {
            return false;
        }
        if self.0.len() >= MOST_SEEN {
            self.0.pop_front();
        }
        self.0.push_back(hash);
        true
    }
}

pub(super) fn header(line: &Json) -> Header {
    Header { id: id(&line.get("sessionId")), is_subagent: line.text("kind") == "subagent", ..Header::default() }
}

pub(super) fn line(line: &Json, tools: &Tools, seen: &mut Seen) -> Option<Line> {
    let (at, content, message_id) = (line.get("timestamp").time(), line.get("content"), line.get("id"));
    let kind = match line.text("type").as_str() {
        "gemini" if line.get("toolCalls").items().next().is_some() => return Some(calls(line, tools, seen)),
        // The replies that it makes up itself are lists.
        "gemini" => content.string().map(|_| EventKind::TurnEnded),
        "user" => is_prompt(&content).then_some(EventKind::Prompt),
        "info" => (line.text("content") == "Request cancelled.").then_some(EventKind::Interrupted),
        // It reports a mistyped command in the same way.
        "error" => line.text("content").starts_with("[API Error").then_some(EventKind::TurnFailed),
        "warning" => None,
        _ if line.keys().any(|key| BOOKKEEPING.contains(&key)) => None,
        _ => return None,
    };
    Some(Line { at, records: events(kind.filter(|_| seen.is_new(&message_id, "message"))) })
}

fn is_prompt(content: &Json) -> bool {
    let text = content.string().or_else(|| content.items().next()?.get("text").string());
    text.is_some_and(|text| !text.starts_with("<session_context>"))
}

fn calls(line: &Json, tools: &Tools, seen: &mut Seen) -> Line {
    let (mut at, mut records) = (line.get("timestamp").time(), Vec::new());
    for call in line.get("toolCalls").items() {
        let (call_id, name, status) = (call.get("id"), call.text("name"), call.text("status"));
        at = at.max(call.get("timestamp").time());
        if status != "cancelled" && seen.is_new(&call_id, "start") {
            records.push(Record::event(EventKind::ToolStarted(tools.describe(&name, &call.get("args"), &call_id))));
        }
        if !["success", "error", "cancelled"].contains(&status.as_str()) || !seen.is_new(&call_id, "end") {
            continue;
        }
        let output = || call.get("result").items().next().unwrap_or_default().text("functionResponse.response.output");
        let has_failed = status == "error" || name == "run_shell_command" && is_failed_command(&output());
        match status.as_str() {
            "cancelled" => records.extend(id(&call_id).map(Record::CallRefused)),
            _ => records.extend(call_end(&call_id, has_failed).map(Record::event)),
        }
    }
    Line { at, records }
}
