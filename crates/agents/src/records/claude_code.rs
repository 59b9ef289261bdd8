//! Claude Code's transcript. Its requests are not in there, but in its registry.

use codogotchi_core::event::EventKind;
use codogotchi_core::session::Record;

use super::{Tools, call_end, events, id};
use crate::json::Json;

const BOOKKEEPING: &[&str] = &[
    "ai-title",
    "api-request",
    "api-request-blob",
    "api-request-route",
    "api-request-shape",
    "attachment",
    "custom-title",
    "file-history-snapshot",
    "last-prompt",
    "permission-mode",
    "progress",
    "queue-operation",
    "summary",
];
/// How the user's lines begin that record a command of the terminal's own, which starts no turn.
const LOCAL_COMMANDS: &[&str] = &["<command-", "<local-command-", "<bash-"];

pub(super) fn records(line: &Json, tools: &Tools) -> Option<Vec<Record>> {
    let kind = line.text("type");
    if BOOKKEEPING.contains(&kind.as_str()) || line.get("isSidechain").is_true() {
        return Some(Vec::new());
    }
    match kind.as_str() {
        "user" => from_user(line),
        "assistant" => from_assistant(line, tools),
        "system" => Some(events((line.text("subtype") == "turn_duration").then_some(EventKind::Settled))),
        "call-started" => Some(vec![Record::CallGranted(id(&line.get("toolUseId"))?)]),
        "declined-call" => Some(vec![Record::CallRefused(id(&line.get("call.id"))?)]),
        _ => None,
    }
}

fn from_user(line: &Json) -> Option<Vec<Record>> {
    let content = Some(line.get("message.content")).filter(Json::exists)?;
    let was_stopped = line.get("toolDenialKind").exists() || line.get("toolCallEnded").exists();
    let mut records = Vec::new();
    let mut text = content.string();
    for block in content.items() {
        let call_id = block.get("tool_use_id");
        match block.text("type").as_str() {
            "tool_result" if was_stopped => records.extend(id(&call_id).map(Record::CallRefused)),
            "tool_result" => records.extend(call_end(&call_id, block.get("is_error").is_true()).map(Record::event)),
            _ => text = text.or_else(|| Some(block.text("text"))),
        }
    }
    let is_aside = line.get("isMeta").is_true() || line.get("isCompactSummary").is_true() || !records.is_empty();
    match text {
        Some(text) if text.starts_with("[Request interrupted by user") => {
            records.push(Record::event(EventKind::Interrupted));
        }
        Some(text) if !is_aside && !LOCAL_COMMANDS.iter().any(|start| text.starts_with(start)) => {
            records.push(Record::event(EventKind::Prompt));
        }
        _ => {}
    }
    Some(records)
}

fn from_assistant(line: &Json, tools: &Tools) -> Option<Vec<Record>> {
    if line.get("isApiErrorMessage").is_true() {
        return Some(events([EventKind::TurnFailed]));
    }
    let message = Some(line.get("message")).filter(Json::exists)?;
    // It writes replies of its own, such as when it resumes a session.
    if message.text("model") == "<synthetic>" || line.get("isAbortedMidStream").is_true() {
        return Some(Vec::new());
    }
    if message.text("stop_reason") == "end_turn" {
        return Some(events([EventKind::TurnEnded]));
    }
    let calls = message.get("content").items().filter(|block| block.text("type") == "tool_use");
    let start =
        |call: Json| EventKind::ToolStarted(tools.describe(&call.text("name"), &call.get("input"), &call.get("id")));
    Some(events([EventKind::Working].into_iter().chain(calls.map(start))))
}
