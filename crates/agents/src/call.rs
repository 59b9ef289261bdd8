//! One hook call: who made it, and what it means.

use std::env;

use codogotchi_core::agent::Agent;
use codogotchi_core::event::{Event, EventKind, Tool};

use crate::adapters::adapter;
use crate::json::Json;
use crate::shell::ShellRule;
use crate::tools;
use crate::words::listed;

/// Longer ids and folders than this are no agent's, and are not worth storing.
const LONGEST_ID: usize = 4096;

/// A payload, with the agent and event that it comes from.
pub struct Call<'a> {
    agent: Agent,
    /// It reached us through a hook that was installed for another agent.
    is_borrowed: bool,
    /// In lower case, without underscores.
    pub(crate) event: String,
    pub(crate) payload: Json<'a>,
    rules: &'a dyn Fn() -> Vec<ShellRule>,
}

fn normalise(event: &str) -> String {
    event.to_lowercase().replace('_', "")
}

/// What this agent must find on standard output after this event. For most it is nothing.
pub fn reply(agent: Agent, event: &str) -> &'static str {
    adapter(agent).reply(&normalise(event))
}

impl<'a> Call<'a> {
    /// `agent` and `event` are what the command line said. `rules` is asked only if there is a shell command.
    pub fn new(
        agent: Option<Agent>,
        event: Option<&str>,
        payload: &'a str,
        rules: &'a dyn Fn() -> Vec<ShellRule>,
    ) -> Self {
        let payload = Json::new(payload);
        let registered = event.unwrap_or_default();
        let named = payload.any(&["hook_event_name", "hookEventName", "hookName"]).string();
        let event = named.as_deref().unwrap_or(registered);
        let claimed = agent.or_else(|| payload.text("origin").parse().ok());
        let sender = match claimed {
            Some(Agent::ClaudeCode) => host_of_claude_hooks(&payload).unwrap_or(Agent::ClaudeCode),
            // VS Code reads Copilot's file, but answers its camelCase entries in snake_case.
            Some(Agent::Copilot) if registered.starts_with(char::is_lowercase) && !payload.has("sessionId") => {
                if named.is_some() { Agent::VsCode } else { Agent::Copilot }
            }
            Some(agent) => agent,
            None => by_shape(event, &payload),
        };
        let is_borrowed = claimed == Some(Agent::ClaudeCode) && sender != Agent::ClaudeCode;
        Self { agent: sender, is_borrowed, event: normalise(event), payload, rules }
    }

    pub fn reply(&self) -> &'static str {
        adapter(self.agent).reply(&self.event)
    }

    /// What happened. Nothing for a payload that we do not understand, or one that also arrives by another hook.
    ///
    /// `is_connected` says whether an agent has our hooks. It is asked only when one agent runs another's.
    pub fn events(&self, is_connected: impl Fn(Agent) -> bool) -> Vec<Event> {
        // The one event of Claude Code's that tells us more than the hooks we give Cursor.
        let adds_news = self.agent == Agent::Cursor && self.event == "pretooluse";
        if self.is_borrowed && !adds_news && is_connected(self.agent) {
            return Vec::new();
        }
        let adapter = adapter(self.agent);
        let Some(sender) = adapter.sender(self) else { return Vec::new() };
        let texts = [Some(&sender.session), sender.subagent.as_ref(), sender.folder.as_ref()];
        if texts.into_iter().flatten().any(|text| text.len() > LONGEST_ID) {
            return Vec::new();
        }
        let event = |kind| Event {
            agent: self.agent,
            session: sender.session.clone(),
            subagent: sender.subagent.clone(),
            project_folder: sender.folder.clone(),
            kind,
        };
        adapter.happenings(self).into_iter().map(event).collect()
    }

    pub(crate) fn agent(&self) -> Agent {
        self.agent
    }

    pub(crate) fn describe(&self, name: Json, input: Json, id: Json) -> Tool {
        let id = id.string().filter(|id| id.len() <= LONGEST_ID);
        tools::describe(&name.string().unwrap_or_default(), &input, id, self.rules)
    }

    /// The tool of a payload in the shape that most agents share.
    pub(crate) fn tool(&self) -> Tool {
        let payload = &self.payload;
        let input = payload.any(&["tool_input", "toolArgs", "toolInput"]);
        self.describe(payload.any(&["tool_name", "toolName"]), input, payload.get("tool_use_id"))
    }
}

/// Whose event it is.
pub(crate) struct Sender {
    pub session: String,
    pub subagent: Option<String>,
    pub folder: Option<String>,
}

pub(crate) fn tool_end(tool: Tool, failed: bool) -> EventKind {
    if failed { EventKind::ToolFailed(tool) } else { EventKind::ToolEnded(tool) }
}

/// The agent that is running Claude Code's hooks, if it is not Claude Code.
fn host_of_claude_hooks(payload: &Json) -> Option<Agent> {
    if payload.has("cursor_version") {
        return Some(Agent::Cursor);
    }
    let is_claudes = || payload.has("prompt_id") || payload.text("transcript_path").contains(".claude");
    if !payload.has("timestamp") || is_claudes() {
        return None;
    }
    let in_editor = payload.has("tool_use_id") || payload.text("transcript_path").contains("workspaceStorage");
    Some(if in_editor && env::var_os("COPILOT_CLI").is_none() { Agent::VsCode } else { Agent::Copilot })
}

fn by_shape(event: &str, payload: &Json) -> Agent {
    let transcript = payload.text("transcript_path");
    if payload.has("conversationId") {
        Agent::Antigravity
    } else if payload.has("conversation_id") || payload.has("cursor_version") {
        Agent::Cursor
    } else if payload.has("sessionId") {
        Agent::Copilot
    } else if payload.has("event.type") {
        Agent::Pi
    } else if payload.has("properties") || payload.has("input.sessionID") {
        Agent::OpenCode
    } else if listed("BeforeAgent AfterAgent BeforeTool AfterTool", event) || transcript.contains(".gemini") {
        Agent::Gemini
    } else if payload.has("turn_id") || transcript.contains("rollout-") || event.contains('_') {
        Agent::Codex
    } else if event.starts_with(char::is_lowercase) {
        Agent::Cursor
    } else {
        host_of_claude_hooks(payload).unwrap_or(Agent::ClaudeCode)
    }
}
