//! Claude Code.

use std::path::PathBuf;

use codogotchi_core::activity::Activity;
use codogotchi_core::agent::Agent;
use codogotchi_core::event::EventKind::{self, *};
use codogotchi_core::event::Question;
use serde_json::{Value, json};

use super::Adapter;
use crate::call::Call;
use crate::setup::{Entry, HookCommand, Layout, Machine, TIMEOUT_SECONDS, Version, Wiring};

pub(super) struct Claude;

/// With the version that brought each. An unknown event opens a dialog, and before 2.1.101 voids the whole file.
const EVENTS: &[(&str, Option<Version>)] = &[
    ("SessionStart", None),
    ("UserPromptSubmit", None),
    ("PreToolUse", None),
    ("PostToolUse", None),
    ("PostToolUseFailure", Some([2, 1, 0])),
    ("PermissionRequest", Some([2, 1, 0])),
    ("Notification", None),
    ("SubagentStart", Some([2, 1, 0])),
    ("SubagentStop", None),
    ("Stop", None),
    ("StopFailure", Some([2, 1, 78])),
    ("Interrupt", Some([2, 1, 335])),
    ("SessionEnd", None),
];

fn folder(machine: &Machine) -> PathBuf {
    machine.folder("CLAUDE_CONFIG_DIR", ".claude")
}

/// The meaning of an event under Claude Code's names, which Codex, Copilot and VS Code have taken over.
pub(super) fn happening(call: &Call) -> Option<EventKind> {
    let payload = &call.payload;
    Some(match call.event.as_str() {
        "sessionstart" if payload.text("source") == "compact" => Alive,
        "sessionstart" => Opened,
        "userpromptsubmit" => Prompt,
        "pretooluse" => ToolStarted(call.tool()),
        "posttooluse" => ToolEnded(call.tool()),
        "posttoolusefailure" if payload.get("is_interrupt").is_true() => Interrupted,
        "posttoolusefailure" | "permissiondenied" => ToolFailed(call.tool()),
        "permissionrequest" => {
            let tool = call.tool();
            let is_question = tool.activity == Activity::WaitingForInput;
            Asked(if is_question { Question::Answer } else { Question::Approval }, Some(tool))
        }
        "notification" => match payload.text("notification_type").as_str() {
            "permission_prompt" => Asked(Question::Approval, None),
            "elicitation_dialog" => Asked(Question::Answer, None),
            "elicitation_complete" | "elicitation_response" => Answered,
            _ => Alive,
        },
        "subagentstart" => SubagentStarted,
        "subagentstop" => SubagentStopped,
        "stop" => TurnEnded,
        "stopfailure" => TurnFailed,
        "interrupt" => Interrupted,
        "precompact" | "postcompact" => Alive,
        "sessionend" => Closed,
        _ => return None,
    })
}

impl Adapter for Claude {
    fn happenings(&self, call: &Call) -> Vec<EventKind> {
        Vec::from_iter(happening(call))
    }

    fn file(&self, machine: &Machine) -> PathBuf {
        folder(machine).join("settings.json")
    }

    fn is_present(&self, machine: &Machine) -> bool {
        folder(machine).is_dir() || machine.has_program("claude")
    }

    fn wiring(&self, command: &HookCommand) -> Wiring {
        let entry = |&(event, since): &(&'static str, Option<Version>)| {
            let line = command.line(Agent::ClaudeCode, event);
            let mut handler = json!({"type": "command", "command": line.native(), "timeout": TIMEOUT_SECONDS});
            // On Windows it uses Git Bash if there is one, and that starts far sooner than PowerShell.
            match (command.is_windows(), line.bare()) {
                (true, Some(bare)) => handler["command"] = format!("{bare}; exit 0").into(),
                (true, None) => handler["shell"] = "powershell".into(),
                (false, _) => {}
            }
            Entry { since, ..Entry::grouped(event, handler) }
        };
        Wiring::Hooks(Layout::STRICT, EVENTS.iter().map(entry).collect())
    }

    fn version(&self, machine: &Machine) -> Option<Version> {
        machine.version_of("claude", &[machine.home().join(".local/bin"), folder(machine).join("local")])
    }

    fn notes(&self, settings: &Value) -> Vec<&'static str> {
        let off = "\"disableAllHooks\" is true in this file, so no hook runs until you remove it.";
        Vec::from_iter((settings["disableAllHooks"] == true).then_some(off))
    }
}
