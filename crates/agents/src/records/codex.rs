//! Codex's rollout. It never records that an approval was asked for or granted.

use codogotchi_core::event::{EventKind, Question};
use codogotchi_core::names::Title;
use codogotchi_core::session::Record;

use super::{Header, Tools, call_end, events, folder, id};
use crate::json::Json;

const BOOKKEEPING: &[&str] = &["compacted", "session_meta", "token_usage_record", "world_state"];

pub(super) fn header(line: &Json) -> Header {
    let meta = line.get("payload");
    Header {
        id: id(&meta.get("id")),
        project_folder: folder(&meta.get("cwd")),
        // `session_id` is that of the topmost thread, which is the one that hooks name.
        parent: id(&meta.first_set(&["session_id", "parent_thread_id"])).filter(|parent| *parent != meta.text("id")),
        is_subagent: meta.get("source.subagent").exists() || meta.get("parent_thread_id").exists(),
        is_from_terminal: matches!(meta.text("originator").as_str(), "codex-tui" | "codex_cli_rs"),
    }
}

/// The last that `session_index.jsonl` gives this thread. It does not say whether the user chose it.
pub fn title(index: &str, thread: &str) -> Option<Title> {
    let lines = index.lines().rev().filter(|line| line.contains(thread)).map(Json::new);
    lines.filter(|line| line.text("id") == thread).find_map(|line| Title::generated(&line.text("thread_name")))
}

pub(super) fn records(line: &Json, tools: &Tools) -> Option<Vec<Record>> {
    let payload = Some(line.get("payload")).filter(Json::exists)?;
    match line.text("type").as_str() {
        "turn_context" => Some(reviewer(&payload)),
        "event_msg" => Some(from_event(&payload)),
        "response_item" => Some(events(from_item(&payload, tools))),
        kind => BOOKKEEPING.contains(&kind).then(Vec::new),
    }
}

/// A reviewer that we do not know may well be a person.
fn reviewer(settings: &Json) -> Vec<Record> {
    let is_automatic = matches!(settings.text("approvals_reviewer").as_str(), "auto_review" | "guardian_subagent");
    vec![Record::ReviewsApprovals(is_automatic)]
}

fn from_event(event: &Json) -> Vec<Record> {
    match event.text("type").as_str() {
        "task_started" | "turn_started" => events([EventKind::Prompt]),
        "task_complete" | "turn_complete" if event.get("error").exists() => events([EventKind::TurnFailed]),
        "task_complete" | "turn_complete" => events([EventKind::TurnEnded]),
        "turn_aborted" => events([EventKind::Interrupted]),
        "thread_settings_applied" => reviewer(&event.get("thread_settings")),
        "item_completed" => {
            let item = event.get("item");
            match (item.text("type").as_str(), item.text("status").as_str()) {
                (_, "declined") => id(&item.get("id")).map(Record::CallRefused).into_iter().collect(),
                ("CommandExecution", status) => {
                    events(call_end(&item.get("id"), status == "failed" || item.get("exit_code").is_nonzero()))
                }
                _ => Vec::new(),
            }
        }
        _ => Vec::new(),
    }
}

fn from_item(item: &Json, tools: &Tools) -> Vec<EventKind> {
    match item.text("type").as_str() {
        "function_call" | "custom_tool_call" => {
            let name = item.text("name");
            let tool = tools.describe(&name, &item.first_set(&["arguments", "input"]), &item.get("call_id"));
            let request =
                (name == "request_permissions").then(|| EventKind::Asked(Question::Approval, Some(tool.clone())));
            [EventKind::ToolStarted(tool)].into_iter().chain(request).collect()
        }
        "function_call_output" | "custom_tool_call_output" => {
            let output = item.text("output");
            // The command's own output follows these few labelled lines.
            let mut labels = output.lines().take(4).take_while(|line| *line != "Output:");
            if labels.clone().any(|line| line.starts_with("Process running with")) {
                return Vec::new();
            }
            let exit_code = labels.find_map(|line| {
                line.strip_prefix("Process exited with code ").or_else(|| line.strip_prefix("Exit code: "))
            });
            call_end(&item.get("call_id"), exit_code.is_some_and(|code| Json::new(code).is_nonzero()))
                .into_iter()
                .collect()
        }
        _ => Vec::new(),
    }
}
