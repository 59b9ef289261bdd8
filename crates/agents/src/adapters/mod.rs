//! One module an agent: what its payloads mean, and how it is told to send them.

mod antigravity;
mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod opencode;
mod pi;

use std::path::PathBuf;

use codogotchi_core::agent::Agent;
use codogotchi_core::event::EventKind;
use serde_json::Value;

use crate::call::{Call, Sender};
use crate::json::Json;
use crate::setup::{HookCommand, Machine, Version, Wiring};

pub(crate) fn adapter(agent: Agent) -> &'static dyn Adapter {
    match agent {
        Agent::ClaudeCode => &claude::Claude,
        Agent::Codex => &codex::Codex,
        Agent::Cursor => &cursor::Cursor,
        Agent::Copilot => &copilot::Copilot::Cli,
        Agent::VsCode => &copilot::Copilot::VsCode,
        Agent::Gemini => &gemini::Gemini,
        Agent::Antigravity => &antigravity::Antigravity,
        Agent::OpenCode => &opencode::OpenCode,
        Agent::Pi => &pi::Pi,
    }
}

pub(crate) trait Adapter {
    fn sender(&self, call: &Call) -> Option<Sender> {
        let field = |name| call.payload.get(name).string();
        Some(Sender { session: field("session_id")?, subagent: field("agent_id"), folder: field("cwd") })
    }

    fn happenings(&self, call: &Call) -> Vec<EventKind>;

    /// What the agent must find on standard output.
    fn reply(&self, _event: &str) -> &'static str {
        ""
    }

    /// The file that connects it.
    fn file(&self, machine: &Machine) -> PathBuf;

    fn is_present(&self, machine: &Machine) -> bool;

    /// What goes into that file.
    fn wiring(&self, command: &HookCommand) -> Wiring;

    /// The installed version, for an agent that minds events it does not know.
    fn version(&self, _machine: &Machine) -> Option<Version> {
        None
    }

    /// What is left for the user to do, given the file's contents.
    fn notes(&self, _settings: &Value) -> Vec<&'static str> {
        Vec::new()
    }
}

/// The first folder of a workspace.
fn first_folder(folders: Json) -> Option<String> {
    folders.items().find_map(|folder| folder.string())
}
