//! Gemini CLI.

use std::path::PathBuf;

use codogotchi_core::agent::Agent;
use codogotchi_core::event::EventKind::{self, *};
use codogotchi_core::event::Question;
use serde_json::{Value, json};

use super::{Adapter, antigravity};
use crate::call::{Call, tool_end};
use crate::json::Json;
use crate::setup::{Entry, HookCommand, Layout, Machine, TIMEOUT_SECONDS, Wiring};

pub(super) struct Gemini;

const EVENTS: &[&str] =
    &["SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "Notification", "AfterAgent", "SessionEnd"];

fn folder(machine: &Machine) -> PathBuf {
    machine.folder("GEMINI_CLI_HOME", "").join(".gemini")
}

/// A shell's result ends with a few labelled lines, one of them `Exit Code: N` if it failed.
fn command_failed(result: &str) -> bool {
    const LATER_LINES: &[&str] = &["</", "Process Group PGID:", "Background PIDs:", "Signal: (none)"];
    let last = result.lines().rev().find(|line| !LATER_LINES.iter().any(|label| line.starts_with(label)));
    let last = last.unwrap_or_default();
    last.starts_with("Signal: ") || last.strip_prefix("Exit Code: ").is_some_and(|code| Json::new(code).is_nonzero())
}

impl Adapter for Gemini {
    fn happenings(&self, call: &Call) -> Vec<EventKind> {
        let payload = &call.payload;
        vec![match call.event.as_str() {
            "sessionstart" if payload.text("source") == "compress" => Alive,
            "sessionstart" => Opened,
            "beforeagent" => Prompt,
            "beforetool" => ToolStarted(call.tool()),
            "aftertool" => {
                let response = payload.get("tool_response");
                let is_shell = payload.text("tool_name") == "run_shell_command";
                let result = if is_shell { response.text("llmContent") } else { String::new() };
                if result.trim_start_matches("<untrusted_context>\n").starts_with("Command was cancelled by user") {
                    Interrupted
                } else {
                    tool_end(call.tool(), response.has("error") || command_failed(&result))
                }
            }
            "notification" if payload.text("notification_type") == "ToolPermission" => {
                let is_question = payload.text("details.type") == "ask_user";
                Asked(if is_question { Question::Answer } else { Question::Approval }, None)
            }
            // All that it says of an API error.
            "afteragent" if payload.text("prompt_response") == "[no response text]" => TurnFailed,
            "afteragent" => TurnEnded,
            "notification" | "precompress" => Alive,
            "sessionend" => Closed,
            _ => return Vec::new(),
        }]
    }

    fn file(&self, machine: &Machine) -> PathBuf {
        folder(machine).join("settings.json")
    }

    fn is_present(&self, machine: &Machine) -> bool {
        // Antigravity uses the folder too.
        let has_own_folder = folder(machine).is_dir() && !antigravity::Antigravity.is_present(machine);
        has_own_folder || self.file(machine).exists() || machine.has_program("gemini")
    }

    fn wiring(&self, command: &HookCommand) -> Wiring {
        let entry = |&event: &&'static str| {
            let line = command.line(Agent::Gemini, event).native();
            let milliseconds = TIMEOUT_SECONDS * 1000;
            Entry::grouped(
                event,
                json!({"name": "codogotchi", "type": "command", "command": line, "timeout": milliseconds}),
            )
        };
        Wiring::Hooks(Layout { comments: true, ..Layout::STRICT }, EVENTS.iter().map(entry).collect())
    }

    fn notes(&self, settings: &Value) -> Vec<&'static str> {
        let mut notes = vec!["Gemini CLI runs hooks only in folders that you trust."];
        if settings["hooksConfig"]["enabled"] == false {
            notes.push("\"hooksConfig.enabled\" is false in this file, so no hook runs until you change it.");
        }
        notes
    }
}
