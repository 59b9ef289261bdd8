//! Reads the lines of the files in which agents record their sessions, with one file for each format.
//!
//! The formats are private and may change, so a line that is not understood is passed over. No text is kept
//! but a session's title.

mod claude_code;
mod claude_registry;
mod codex;
mod copilot;
mod gemini;
mod usage;

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io;
use std::path::Path;

pub use claude_registry::{RegistryEntry, RegistryError};
pub use codex::title as codex_title;
use codogotchi_core::activity::Activity;
use codogotchi_core::event::{EventKind, Tool};
use codogotchi_core::request::RequestText;
use codogotchi_core::session::{Record, bounded_id, bounded_tool_name};
use codogotchi_specs::spec::FileFormat;
use jiff::Timestamp;
pub use usage::ReplyTokens;

use crate::call::LONGEST_ID;
use crate::json::Json;
use crate::request::request_text;
use crate::shell::ShellRule;
use crate::tools;

/// A hook's payload names the path, so only what looks like a transcript is opened: no link, device or credential.
pub fn open_transcript(path: &Path) -> io::Result<File> {
    let is_transcript = path.is_absolute() && path.extension().is_some_and(|extension| extension == "jsonl");
    if is_transcript && path.symlink_metadata()?.is_file() {
        File::open(path)
    } else {
        Err(io::ErrorKind::InvalidInput.into())
    }
}

/// What a line that is understood says, which is often nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Line {
    pub at: Option<Timestamp>,
    pub records: Vec<Record>,
}

/// What a transcript's first line says of its session.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Header {
    pub id: Option<String>,
    pub project_folder: Option<String>,
    /// The session whose subagent it is.
    pub parent: Option<String>,
    /// The agent runs it for a purpose of its own, or for a parent.
    pub is_subagent: bool,
    /// It was begun in a terminal, rather than in an app or an editor.
    pub is_from_terminal: bool,
}

impl Header {
    pub fn read(format: FileFormat, line: &str) -> Self {
        let line = Json::new(line);
        match format {
            FileFormat::ClaudeCode => Self::default(),
            FileFormat::Codex => codex::header(&line),
            FileFormat::Copilot => copilot::header(&line),
            FileFormat::Gemini => gemini::header(&line),
        }
    }
}

/// Takes the lines of one transcript in order, from any line on.
pub struct LineReader {
    format: FileFormat,
    copilot: copilot::Replies,
    gemini: gemini::Seen,
}

impl LineReader {
    pub fn new(format: FileFormat) -> Self {
        Self { format, copilot: copilot::Replies::default(), gemini: gemini::Seen::default() }
    }

    /// `None` for a line that is not understood.
    pub fn read(&mut self, line: &str, rules: &[ShellRule]) -> Option<Line> {
        let tools = Tools { rules, names: RefCell::default(), wanted: None };
        let json = Json::new(line);
        let mut line = self.read_with(&json, &tools)?;
        line.records.extend(tools.names.into_inner());
        line.records.extend(usage::records(self.format, &json));
        Some(line)
    }

    /// What the call with this id asks, if this line starts it.
    pub fn request_text(&mut self, line: &str, call_id: &str) -> Option<RequestText> {
        let text = Cell::new(None);
        let tools = Tools { rules: &[], names: RefCell::default(), wanted: Some((call_id, &text)) };
        self.read_with(&Json::new(line), &tools);
        text.take()
    }

    fn read_with(&mut self, line: &Json, tools: &Tools) -> Option<Line> {
        let records = match self.format {
            FileFormat::ClaudeCode => claude_code::records(line, tools),
            FileFormat::Codex => codex::records(line, tools),
            FileFormat::Copilot => copilot::records(line, tools, &mut self.copilot),
            FileFormat::Gemini => return gemini::line(line, tools, &mut self.gemini),
        }?;
        Some(Line { at: line.get("timestamp").time(), records })
    }
}

/// Describes tools as the hook does, so that both give a call the same fingerprint.
struct Tools<'a> {
    rules: &'a [ShellRule],
    /// A record for each call that was described.
    names: RefCell<Vec<Record>>,
    /// The id of a call, and where its text is to go.
    wanted: Option<(&'a str, &'a Cell<Option<RequestText>>)>,
}

impl Tools<'_> {
    fn describe(&self, name: &str, input: &Json, call_id: &Json) -> Tool {
        if let Some(id) = id(call_id) {
            if let Some((_, text)) = self.wanted.filter(|(wanted, _)| *wanted == id) {
                text.set(Some(request_text(name, input.source())));
            }
            self.names.borrow_mut().push(Record::CallNamed { id, tool: bounded_tool_name(name) });
        }
        tools::describe(name, input, id(call_id), &|| self.rules.to_vec())
    }
}

fn id(value: &Json) -> Option<String> {
    value.string().as_deref().map(bounded_id)
}

fn folder(value: &Json) -> Option<String> {
    value.string().filter(|folder| folder.len() <= LONGEST_ID)
}

/// A result names its call by the id alone.
fn call_end(call_id: &Json, has_failed: bool) -> Option<EventKind> {
    let tool = Tool { call_id: Some(id(call_id)?), fingerprint: 0, activity: Activity::Thinking };
    Some(if has_failed { EventKind::ToolFailed(tool) } else { EventKind::ToolEnded(tool) })
}

fn events(kinds: impl IntoIterator<Item = EventKind>) -> Vec<Record> {
    kinds.into_iter().map(Record::event).collect()
}
