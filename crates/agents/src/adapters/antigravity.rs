//! Antigravity: the app, its CLI and its IDE.

use std::path::PathBuf;

use codogotchi_core::agent::Agent;
use codogotchi_core::event::EventKind::{self, *};
use serde_json::json;

use super::{Adapter, first_folder};
use crate::call::{Call, Sender, tool_end};
use crate::json::Json;
use crate::setup::{Entry, HookCommand, Layout, Machine, TIMEOUT_SECONDS, Wiring};

pub(super) struct Antigravity;

/// Not `PreToolUse`: it demands a decision, and no decision is neutral.
const EVENTS: &[&str] = &["PreInvocation", "PostToolUse", "Stop"];

/// No payload names its event, so without `--event` a field has to.
fn event_by_shape(payload: &Json) -> &'static str {
    if payload.has("fullyIdle") || payload.has("terminationReason") {
        "stop"
    } else if payload.has("error") {
        "posttooluse"
    } else if payload.has("toolCall") {
        "pretooluse"
    } else {
        "preinvocation"
    }
}

impl Adapter for Antigravity {
    fn sender(&self, call: &Call) -> Option<Sender> {
        let folder = first_folder(call.payload.get("workspacePaths"));
        Some(Sender { session: call.payload.get("conversationId").string()?, subagent: None, folder })
    }

    fn happenings(&self, call: &Call) -> Vec<EventKind> {
        let payload = &call.payload;
        let tool = || call.describe(payload.get("toolCall.name"), payload.get("toolCall.args"), Json::default());
        let failed = payload.any(&["error"]).exists();
        let reason = payload.text("terminationReason").to_lowercase();
        vec![match if call.event.is_empty() { event_by_shape(payload) } else { &call.event } {
            "sessionstart" => Opened,
            "preinvocation" => Working,
            "pretooluse" => ToolStarted(tool()),
            // Steps that are no tool call are reported too, even after the stop.
            "posttooluse" if !payload.has("toolCall") && !failed => Alive,
            "posttooluse" => tool_end(tool(), failed),
            "stop" if reason.contains("cancel") || reason.contains("abort") => Interrupted,
            "stop" if failed || reason.contains("error") => TurnFailed,
            "stop" if payload.get("fullyIdle").source() == "false" => Working,
            "stop" => TurnEnded,
            _ => return Vec::new(),
        }]
    }

    fn reply(&self, event: &str) -> &'static str {
        match event {
            "sessionstart" | "preinvocation" | "postinvocation" | "posttooluse" | "stop" => "{}",
            _ => "",
        }
    }

    fn file(&self, machine: &Machine) -> PathBuf {
        machine.home().join(".gemini").join("config").join("hooks.json")
    }

    fn is_present(&self, machine: &Machine) -> bool {
        let shared = machine.home().join(".gemini");
        ["antigravity", "antigravity-cli", "antigravity-ide", "config"].iter().any(|name| shared.join(name).is_dir())
            || ["agy", "antigravity"].iter().any(|name| machine.has_program(name))
    }

    fn wiring(&self, command: &HookCommand) -> Wiring {
        let entry = |&event: &&'static str| {
            let line = command.line(Agent::Antigravity, event);
            let line = if command.is_windows() { line.without_double_quotes() } else { line.native() };
            let handler = json!({"type": "command", "command": line, "timeout": TIMEOUT_SECONDS});
            match event {
                "PostToolUse" => Entry { matcher: Some("*"), ..Entry::grouped(event, handler) },
                _ => Entry::flat(event, handler),
            }
        };
        // The key `codogotchi` is the macOS app's.
        let layout = Layout { key: "codogotchi-pet", comments: true, ..Layout::STRICT };
        Wiring::Hooks(layout, EVENTS.iter().map(entry).collect())
    }
}
