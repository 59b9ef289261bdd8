//! OpenCode, through a plugin.

use std::path::PathBuf;

use codogotchi_core::agent::Agent;
use codogotchi_core::event::EventKind::{self, *};
use codogotchi_core::event::Question;

use super::Adapter;
use crate::call::{Call, Sender, tool_end};
use crate::json::Json;
use crate::setup::{HookCommand, Machine, Wiring};

pub(super) struct OpenCode;

fn folder(machine: &Machine) -> PathBuf {
    let usual = || machine.folder("XDG_CONFIG_HOME", ".config").join("opencode");
    machine.variable("OPENCODE_CONFIG_DIR").unwrap_or_else(usual)
}

/// The plugin's own callbacks have a name; everything on the bus arrives as `event`, with a type.
fn event(call: &Call) -> String {
    call.payload.get("type").string().unwrap_or_else(|| call.event.clone())
}

fn parent(payload: &Json) -> Option<String> {
    payload.any(&["parentID", "properties.info.parentID"]).string()
}

impl Adapter for OpenCode {
    fn sender(&self, call: &Call) -> Option<Sender> {
        const IDS: &[&str] = &[
            "sessionID",
            "input.sessionID",
            "properties.sessionID",
            "properties.part.sessionID",
            "properties.info.id",
        ];
        let payload = &call.payload;
        let own = payload.any(IDS).string().or_else(|| (call.event == "dispose").then(String::new))?;
        let folder = payload.any(&["directory", "properties.info.directory"]).string();
        Some(match parent(payload) {
            Some(parent) => Sender { session: parent, subagent: Some(own), folder },
            None => Sender { session: own, subagent: None, folder },
        })
    }

    fn happenings(&self, call: &Call) -> Vec<EventKind> {
        let payload = &call.payload;
        let (input, properties) = (payload.get("input"), payload.get("properties"));
        let tool =
            || call.describe(input.get("tool"), payload.any(&["input.args", "output.args"]), input.get("callID"));
        let asked = |question| {
            let id = properties.any(&["tool.callID", "callID"]);
            Asked(
                question,
                id.exists().then(|| call.describe(properties.get("permission"), properties.get("metadata"), id)),
            )
        };
        let is_child = parent(payload).is_some();
        vec![match event(call).as_str() {
            "session.created" if is_child => SubagentStarted,
            "session.created" => Opened,
            "chat.message" => Prompt,
            "tool.execute.before" => ToolStarted(tool()),
            "tool.execute.after" => tool_end(tool(), payload.get("output.metadata.exit").is_nonzero()),
            // A tool that fails gets no `tool.execute.after`.
            "message.part.updated" if properties.text("part.state.status") == "error" => {
                let part = properties.get("part");
                if part.get("state.metadata.interrupted").is_true() {
                    return Vec::new();
                }
                ToolFailed(call.describe(part.get("tool"), part.get("state.input"), part.get("callID")))
            }
            "permission.asked" | "permission.updated" => asked(Question::Approval),
            "question.asked" => asked(Question::Answer),
            // A refusal ends the turn, and what follows would look like a failed tool and then a success.
            "permission.replied" if properties.text("reply") == "reject" => Interrupted,
            "question.rejected" => Interrupted,
            "permission.replied" | "question.replied" => Answered,
            "session.error" => match properties.text("error.name").as_str() {
                "MessageAbortedError" => Interrupted,
                // It compacts and goes on.
                "ContextOverflowError" => Alive,
                _ => TurnFailed,
            },
            "session.status" if properties.text("status.type") == "idle" => Settled,
            "session.idle" => Settled,
            "session.status" | "session.compacted" => Alive,
            "session.deleted" if is_child => SubagentStopped,
            "session.deleted" | "dispose" => Closed,
            _ => return Vec::new(),
        }]
    }

    fn file(&self, machine: &Machine) -> PathBuf {
        folder(machine).join("plugins").join("codogotchi.js")
    }

    fn is_present(&self, machine: &Machine) -> bool {
        folder(machine).is_dir() || machine.has_program("opencode")
    }

    fn wiring(&self, command: &HookCommand) -> Wiring {
        Wiring::Plugin(command.plugin(Agent::OpenCode, include_str!("../../../../assets/plugins/opencode.js")))
    }
}
