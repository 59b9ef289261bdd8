//! Copilot CLI's `events.jsonl`, which also holds its subagents' events.

use codogotchi_core::activity::Activity;
use codogotchi_core::event::{EventKind, Question, Tool};
use codogotchi_core::session::{Record, stable_hash};

use super::{Header, Tools, call_end, folder, id};
use crate::json::Json;

const FAMILIES: &[&str] = &["assistant", "hook", "permission", "session", "subagent", "system", "tool", "user"];

/// What the model's replies have held since it was last called. Its own word "turn" means one such call.
#[derive(Default)]
pub(super) struct Replies {
    any: bool,
    any_with_tools: bool,
    /// A prompt has had no outcome yet.
    is_awaited: bool,
}

pub(super) fn header(line: &Json) -> Header {
    let data = line.get("data");
    Header { id: id(&data.get("sessionId")), project_folder: folder(&data.get("context.cwd")), ..Header::default() }
}

pub(super) fn records(line: &Json, tools: &Tools, replies: &mut Replies) -> Option<Vec<Record>> {
    let (name, data, subagent) = (line.text("type"), line.get("data"), id(&line.get("agentId")));
    let call_id = data.get("toolCallId");
    let kind = match name.as_str() {
        "user.message" => Some(EventKind::Prompt),
        // Whatever an earlier process left open is over.
        "abort" | "session.resume" => Some(EventKind::Interrupted),
        // Esc before any reply takes the prompt back: the turn and its `abort` are cut from the file, and this is left.
        "session.usage_checkpoint" if !replies.is_awaited && follows_rewind(&data) => Some(EventKind::Interrupted),
        "session.error" => Some(EventKind::TurnFailed),
        "session.task_complete" => Some(EventKind::Settled),
        "subagent.started" if subagent.is_some() => Some(EventKind::SubagentStarted),
        "subagent.completed" | "subagent.failed" if subagent.is_some() => Some(EventKind::SubagentStopped),
        "tool.execution_start" => {
            Some(EventKind::ToolStarted(tools.describe(&data.text("toolName"), &data.get("arguments"), &call_id)))
        }
        "tool.execution_complete" => {
            let is_error = data.get("success").source() == "false" && data.text("error.code") != "denied";
            call_end(&call_id, is_error || data.get("shellExecution.exitCode").is_nonzero())
        }
        "permission.requested" if !data.get("resolvedByHook").is_true() => {
            let tool = |call_id| Tool { call_id: Some(call_id), fingerprint: 0, activity: Activity::Thinking };
            Some(EventKind::Asked(Question::Approval, id(&data.get("permissionRequest.toolCallId")).map(tool)))
        }
        "permission.completed" => Some(EventKind::Answered),
        "assistant.turn_start" | "assistant.message" | "assistant.turn_end" if subagent.is_none() => {
            replies.take(&name, &data)
        }
        _ if FAMILIES.contains(&name.split_once('.')?.0) => None,
        _ => return None,
    };
    match kind {
        _ if subagent.is_some() => {}
        Some(EventKind::Prompt) => replies.is_awaited = true,
        Some(EventKind::Interrupted | EventKind::TurnEnded | EventKind::TurnFailed | EventKind::Settled) => {
            replies.is_awaited = false;
        }
        _ => {}
    }
    let request = data.get("requestId").string().filter(|_| name.starts_with("permission.")).map(|id| stable_hash(&id));
    Some(kind.map(|kind| Record::Event { subagent, kind, request }).into_iter().collect())
}

fn follows_rewind(checkpoint: &Json) -> bool {
    let is_rewind = |source: Json| source.string().as_deref() == Some("rewind");
    let mut conversations = checkpoint.get("promptCacheBreakState").items();
    conversations.any(|conversation| conversation.get("pendingRewriteSources").items().any(is_rewind))
}

impl Replies {
    fn take(&mut self, name: &str, data: &Json) -> Option<EventKind> {
        if name == "assistant.message" {
            self.any = true;
            self.any_with_tools |= data.get("toolRequests").items().next().is_some();
            return None;
        }
        let (any, any_with_tools) = (std::mem::take(&mut self.any), std::mem::take(&mut self.any_with_tools));
        match name {
            "assistant.turn_start" => Some(EventKind::Working),
            _ => (any && !any_with_tools).then_some(EventKind::TurnEnded),
        }
    }
}
