//! Copilot CLI, and Copilot in VS Code, which reads the same folder of hooks.

use std::path::PathBuf;

use codogotchi_core::agent::Agent;
use codogotchi_core::event::EventKind::{self, *};
use codogotchi_core::event::Tool;
use serde_json::{Value, json};

use super::{Adapter, claude};
use crate::call::{Call, Sender, tool_end};
use crate::json::Json;
use crate::setup::{Entry, HookCommand, Layout, Machine, TIMEOUT_SECONDS, Wiring};

pub(super) enum Copilot {
    Cli,
    VsCode,
}

/// Not `permissionRequest`: it decides, and it fires for tools that need no approval.
const EVENTS: &[&str] = &[
    "sessionStart",
    "userPromptSubmitted",
    "preToolUse",
    "postToolUse",
    "postToolUseFailure",
    "notification",
    "subagentStart",
    "subagentStop",
    "agentStop",
    "errorOccurred",
    "sessionEnd",
];

impl Copilot {
    fn folder(&self, machine: &Machine) -> PathBuf {
        match self {
            Self::Cli => machine.folder("COPILOT_HOME", ".copilot"),
            Self::VsCode => machine.home().join(".copilot"),
        }
    }
}

/// Most payloads do not name their event, so without `--event` a field has to.
fn event_by_shape(payload: &Json) -> &'static str {
    const SIGNS: &[(&str, &str)] = &[
        ("toolResult", "posttooluse"),
        ("errorContext", "erroroccurred"),
        ("error", "posttoolusefailure"),
        ("toolName", "pretooluse"),
        ("response", "subagentstop"),
        ("agentName", "subagentstart"),
        ("stopReason", "agentstop"),
        ("source", "sessionstart"),
        ("prompt", "userpromptsubmitted"),
        ("reason", "sessionend"),
    ];
    SIGNS.iter().find(|(field, _)| payload.has(field)).map_or("", |sign| sign.1)
}

/// Stands in for a call's id. A start that also comes through Claude Code's hooks has the same time, spelled otherwise.
fn millisecond(payload: &Json) -> Option<String> {
    let digits = payload.get("timestamp").source().trim_end_matches(['"', 'Z']);
    digits.get(digits.len().checked_sub(3)?..).map(str::to_owned)
}

fn tool_failed(payload: &Json) -> bool {
    let result = payload.any(&["toolResult", "tool_result"]);
    let outcome = result.any(&["resultType", "result_type"]).string();
    // A command that fails is still a "success", and its text ends `<shellId: 1 completed with exit code 2>`.
    let text = result.any(&["textResultForLlm", "text_result_for_llm"]).string().unwrap_or_default();
    let code = text.trim_end().strip_suffix('>').and_then(|text| text.rsplit_once("with exit code "));
    outcome.is_some_and(|outcome| outcome != "success") || code.is_some_and(|(_, code)| Json::new(code).is_nonzero())
}

impl Adapter for Copilot {
    fn sender(&self, call: &Call) -> Option<Sender> {
        let field = |names| call.payload.any(names).string();
        let session = field(&["parentAgentId", "parent_agent_id", "sessionId", "session_id"]);
        // VS Code may leave the session out.
        let unnamed = (call.agent() == Agent::VsCode && call.payload.has("timestamp")).then(|| "default".to_owned());
        let subagent = field(&["agentId", "agent_id"]);
        Some(Sender { session: session.or(unnamed)?, subagent, folder: field(&["cwd"]) })
    }

    fn happenings(&self, call: &Call) -> Vec<EventKind> {
        let payload = &call.payload;
        let event = if call.event.is_empty() { event_by_shape(payload) } else { &call.event };
        vec![match event {
            "sessionstart" => Opened,
            "userpromptsubmitted" => Prompt,
            "pretooluse" => {
                let tool = call.tool();
                ToolStarted(Tool { call_id: tool.call_id.or_else(|| millisecond(payload)), ..tool })
            }
            "posttooluse" => tool_end(call.tool(), tool_failed(payload)),
            "posttoolusefailure" => ToolFailed(call.tool()),
            "permissionrequest" => Alive,
            "subagentstart" => SubagentStarted,
            "subagentstop" => SubagentStopped,
            "agentstop" => TurnEnded,
            "erroroccurred" => match payload.any(&["errorContext", "error_context"]).string().as_deref() {
                // It calls a failed model call recoverable even when the turn is over.
                Some("model_call") | None => TurnFailed,
                Some("tool_execution") => Alive,
                Some(_) if payload.get("recoverable").is_true() => Alive,
                Some(_) => TurnFailed,
            },
            "sessionend" if payload.text("reason") == "error" => return vec![TurnFailed, Closed],
            "sessionend" => Closed,
            _ => return Vec::from_iter(claude::happening(call)),
        }]
    }

    fn file(&self, machine: &Machine) -> PathBuf {
        // `codogotchi.json` is the macOS app's.
        self.folder(machine).join("hooks").join("codogotchi-pet.json")
    }

    fn is_present(&self, machine: &Machine) -> bool {
        match self {
            Self::Cli => self.folder(machine).is_dir() || machine.has_program("copilot"),
            Self::VsCode => machine.home().join(".vscode").is_dir() || machine.has_program("code"),
        }
    }

    fn wiring(&self, command: &HookCommand) -> Wiring {
        let shell = if command.is_windows() { "powershell" } else { "bash" };
        let entry = |&event: &&'static str| {
            let line = command.line(Agent::Copilot, event).native();
            Entry::flat(event, json!({"type": "command", shell: line, "timeoutSec": TIMEOUT_SECONDS}))
        };
        Wiring::Hooks(Layout { versioned: true, ..Layout::STRICT }, EVENTS.iter().map(entry).collect())
    }

    fn notes(&self, _settings: &Value) -> Vec<&'static str> {
        match self {
            Self::Cli => Vec::new(),
            Self::VsCode => vec!["Hooks are a preview in VS Code, and your organisation may have turned them off."],
        }
    }
}
