//! pi, through an extension.

use std::path::PathBuf;

use codogotchi_core::agent::Agent;
use codogotchi_core::event::EventKind::{self, *};
use codogotchi_core::event::Question;

use super::Adapter;
use crate::call::{Call, tool_end};
use crate::setup::{HookCommand, Machine, Wiring};

pub(super) struct Pi;

fn folder(machine: &Machine) -> PathBuf {
    machine.variable("PI_CODING_AGENT_DIR").unwrap_or_else(|| machine.home().join(".pi").join("agent"))
}

impl Adapter for Pi {
    fn happenings(&self, call: &Call) -> Vec<EventKind> {
        let event = call.payload.get("event");
        let tool = || call.describe(event.get("toolName"), event.get("args"), event.get("toolCallId"));
        let name = event.get("type").string().map_or_else(|| call.event.clone(), |name| name.replace('_', ""));
        vec![match name.as_str() {
            "sessionstart" => Opened,
            "agentstart" => Prompt,
            "toolexecutionstart" => ToolStarted(tool()),
            "toolexecutionend" => tool_end(tool(), event.get("isError").is_true()),
            "uipromptstart" => Asked(Question::Answer, None),
            "uipromptend" => Answered,
            "agentend" => {
                let reason = event.get("messages").items().rev().find_map(|message| message.get("stopReason").string());
                match reason.as_deref() {
                    Some("error") => TurnFailed,
                    Some("aborted") => Interrupted,
                    _ => TurnEnded,
                }
            }
            "agentsettled" if event.get("aborted").is_true() => Interrupted,
            "agentsettled" => Settled,
            "input" | "sessionbeforecompact" | "sessioncompact" => Alive,
            "sessionshutdown" => Closed,
            _ => return Vec::new(),
        }]
    }

    fn file(&self, machine: &Machine) -> PathBuf {
        folder(machine).join("extensions").join("codogotchi.js")
    }

    fn is_present(&self, machine: &Machine) -> bool {
        // Not by its program: other things are called `pi`.
        folder(machine).is_dir()
    }

    fn wiring(&self, command: &HookCommand) -> Wiring {
        Wiring::Plugin(command.plugin(Agent::Pi, include_str!("../../../../assets/plugins/pi.js")))
    }
}
