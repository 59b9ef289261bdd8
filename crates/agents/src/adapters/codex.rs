//! Codex.

use std::path::PathBuf;

use codogotchi_core::agent::Agent;
use codogotchi_core::event::EventKind;
use serde_json::{Value, json};

use super::{Adapter, claude};
use crate::call::{Call, tool_end};
use crate::setup::{Entry, HookCommand, Layout, Machine, TIMEOUT_SECONDS, Wiring};

pub(super) struct Codex;

/// Codex's trust covers each event's command and timeout, so a change to either asks every user again.
const EVENTS: &[(&str, u32)] = &[
    ("SessionStart", TIMEOUT_SECONDS),
    ("UserPromptSubmit", TIMEOUT_SECONDS),
    ("PreToolUse", TIMEOUT_SECONDS),
    ("PostToolUse", TIMEOUT_SECONDS),
    ("PermissionRequest", TIMEOUT_SECONDS),
    ("SubagentStart", TIMEOUT_SECONDS),
    ("SubagentStop", TIMEOUT_SECONDS),
    ("Stop", TIMEOUT_SECONDS),
    // It warns about more than 3 seconds on these.
    ("Interrupt", 3),
    ("SessionEnd", 3),
];

fn folder(machine: &Machine) -> PathBuf {
    machine.folder("CODEX_HOME", ".codex")
}

impl Adapter for Codex {
    fn happenings(&self, call: &Call) -> Vec<EventKind> {
        // A shell's response is its bare output, so only a patch can be seen to fail.
        if call.event == "posttooluse" && call.payload.text("tool_name") == "apply_patch" {
            let response = call.payload.text("tool_response");
            let failed = response.strip_prefix("Exit code: ").is_some_and(|code| !code.starts_with('0'));
            return vec![tool_end(call.tool(), failed)];
        }
        Vec::from_iter(claude::happening(call))
    }

    fn file(&self, machine: &Machine) -> PathBuf {
        folder(machine).join("hooks.json")
    }

    fn is_present(&self, machine: &Machine) -> bool {
        folder(machine).is_dir() || machine.has_program("codex")
    }

    fn wiring(&self, command: &HookCommand) -> Wiring {
        let entry = |&(event, timeout): &(&'static str, u32)| {
            let line = command.line(Agent::Codex, event).native();
            let mut handler = json!({"type": "command", "command": line, "timeout": timeout});
            if command.is_windows() {
                handler["commandWindows"] = line.into();
            }
            Entry::grouped(event, handler)
        };
        Wiring::Hooks(Layout::STRICT, EVENTS.iter().map(entry).collect())
    }

    fn notes(&self, settings: &Value) -> Vec<&'static str> {
        let mut notes = vec!["Codex runs only hooks that you trust: start `codex` and accept them in its review."];
        let mut keys = settings.as_object().into_iter().flat_map(|object| object.keys());
        if keys.any(|key| key != "hooks" && key != "description") {
            notes.push("Codex ignores this file while it has top-level keys other than \"hooks\" and \"description\".");
        }
        notes
    }
}
