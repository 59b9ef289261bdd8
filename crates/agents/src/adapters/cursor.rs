//! Cursor.

use std::path::PathBuf;

use codogotchi_core::agent::Agent;
use codogotchi_core::event::EventKind::{self, *};
use serde_json::json;

use super::{Adapter, claude, first_folder};
use crate::call::{Call, Sender, tool_end};
use crate::json::Json;
use crate::setup::{Entry, HookCommand, Layout, Machine, TIMEOUT_SECONDS, Wiring};

pub(super) struct Cursor;

/// Not `preToolUse` or `subagentStart`: they are permission gates, where a wrong reply blocks the tool.
const EVENTS: &[&str] =
    &["sessionStart", "beforeSubmitPrompt", "postToolUse", "postToolUseFailure", "stop", "sessionEnd"];

impl Adapter for Cursor {
    fn sender(&self, call: &Call) -> Option<Sender> {
        let payload = &call.payload;
        let folder = first_folder(payload.get("workspace_roots")).or_else(|| payload.get("cwd").string());
        Some(Sender { session: payload.any(&["conversation_id", "session_id"]).string()?, subagent: None, folder })
    }

    fn happenings(&self, call: &Call) -> Vec<EventKind> {
        let payload = &call.payload;
        let own_tool = |name| call.describe(Json::new(name), Json::new(payload.source()), Json::default());
        vec![match call.event.as_str() {
            "beforesubmitprompt" => Prompt,
            "posttooluse" => {
                let output = payload.get("tool_output");
                let nested = output.string();
                let code = Json::new(nested.as_deref().unwrap_or(output.source())).get("exitCode").is_nonzero();
                tool_end(call.tool(), code)
            }
            "beforeshellexecution" => ToolStarted(own_tool(r#""Shell""#)),
            "aftershellexecution" => ToolEnded(own_tool(r#""Shell""#)),
            "afterfileedit" => ToolEnded(own_tool(r#""Edit""#)),
            "beforemcpexecution" => ToolStarted(call.tool()),
            "aftermcpexecution" => ToolEnded(call.tool()),
            // The stop has no id to pair it with the start.
            "subagentstart" | "subagentstop" => Alive,
            "stop" => match payload.text("status").as_str() {
                "aborted" | "canceled" | "cancelled" => Interrupted,
                "error" => TurnFailed,
                _ => TurnEnded,
            },
            _ => return Vec::from_iter(claude::happening(call)),
        }]
    }

    fn reply(&self, event: &str) -> &'static str {
        match event {
            "beforesubmitprompt" => r#"{"continue":true}"#,
            "sessionstart" | "posttooluse" | "posttoolusefailure" | "stop" | "sessionend" => "{}",
            _ => "",
        }
    }

    fn file(&self, machine: &Machine) -> PathBuf {
        machine.home().join(".cursor").join("hooks.json")
    }

    fn is_present(&self, machine: &Machine) -> bool {
        machine.home().join(".cursor").is_dir() || machine.has_program("cursor") || machine.has_program("cursor-agent")
    }

    fn wiring(&self, command: &HookCommand) -> Wiring {
        let entry = |&event: &&'static str| {
            let line = command.line(Agent::Cursor, event);
            // Its shell on Windows may be PowerShell or cmd, so the line is one plain command.
            let line = if command.is_windows() { line.unguarded() } else { line.native() };
            Entry::flat(event, json!({"command": line, "timeout": TIMEOUT_SECONDS}))
        };
        let layout = Layout { versioned: true, comments: true, ..Layout::STRICT };
        Wiring::Hooks(layout, EVENTS.iter().map(entry).collect())
    }
}
