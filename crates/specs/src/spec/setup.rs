//! The part of a spec that says where an agent is, and what is installed to connect it.

use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, Error, MapAccess, Visitor};

use super::values::variant_named;
use super::{Condition, List, Text, Version};

/// Our handlers are found again by a command under one of these keys.
pub const COMMAND_KEYS: [&str; 3] = ["command", "bash", "powershell"];

/// A path, written `~/a/b`, `$VARIABLE/a/b` or `{folder}/a/b`.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Location {
    pub base: Base,
    pub parts: List<Text>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Base {
    UserHome,
    Variable(Text),
    /// The spec's `folder`.
    AgentFolder,
}

impl TryFrom<String> for Location {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut parts = text.split('/');
        let first = parts.next().unwrap_or_default();
        let base = match (first, first.strip_prefix('$')) {
            ("~", _) => Base::UserHome,
            ("{folder}", _) => Base::AgentFolder,
            (_, Some(name)) if !name.is_empty() => Base::Variable(Text::leak(name)),
            _ => return Err(format!("`{text}` must begin with ~, $VARIABLE or {{folder}}")),
        };
        let parts: Vec<Text> = parts.map(Text::leak).collect();
        if parts.iter().any(|part| matches!(part.0, "" | "..") || part.contains(['\\', '$', '{'])) {
            return Err(format!("`{text}` must go on with plain names, joined by /"));
        }
        Ok(Self { base, parts: parts.into() })
    }
}

/// Signs that the agent is installed. One is enough.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Presence {
    #[serde(default)]
    pub folders: List<Location>,
    /// While this other agent is present, `folders` prove nothing.
    pub folders_shared_with: Option<Text>,
    #[serde(default)]
    pub files: List<Location>,
    /// On `PATH`.
    #[serde(default)]
    pub programs: List<Text>,
}

/// For an agent that rejects hook events that it does not know.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VersionCheck {
    /// It is run with `--version`.
    pub program: Text,
    /// Where to look for it after `PATH`.
    #[serde(default)]
    pub folders: List<Location>,
    /// Taken for the version when it cannot be asked.
    pub assumed: Version,
    /// If this event was left out, interrupts go unreported.
    pub interrupt_event: Option<Text>,
    pub note_if_old: Text,
    pub note_if_unknown: Text,
}

/// What is left for the user to do after installing.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Note {
    /// The fields are those of the agent's settings file.
    #[serde(default)]
    pub when: List<Condition>,
    pub text: Text,
}

/// A JavaScript file that is all ours.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plugin {
    /// Its name in `assets/plugins`.
    pub script: Text,
    /// The build script reads it in.
    #[serde(skip)]
    pub source: Text,
    /// The part that is added while the pet shows or answers requests.
    pub requests_script: Option<Text>,
    #[serde(skip)]
    pub requests_source: Text,
}

/// Entries in a JSON file that may hold other things: `{"<key>": {"<event>": [<handler>]}}`.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hooks {
    pub key: Text,
    /// The file needs `"version": 1` at the top.
    #[serde(default)]
    pub versioned: bool,
    /// The agent reads a file with comments.
    #[serde(default)]
    pub comments: bool,
    /// Each handler goes inside `{"hooks": [...]}`.
    #[serde(default)]
    pub grouped: bool,
    /// In the agent's own unit. The hook gives up by itself within 4 seconds.
    pub timeout: u32,
    pub handler: Handler,
    /// In place of `handler` on Windows.
    pub windows_handler: Option<Handler>,
    /// In place of both on Windows, if no path needs quotes.
    pub windows_bare_handler: Option<Handler>,
    pub events: List<InstalledEvent>,
    /// Gets a second entry while the pet answers requests.
    pub answering_event: Option<InstalledEvent>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InstalledEvent {
    pub name: Text,
    /// The agent's first version that knows the event.
    pub since: Option<Version>,
    pub timeout: Option<u32>,
    /// The handler goes inside `{"matcher": ..., "hooks": [...]}`.
    pub matcher: Option<Text>,
}

/// The template of a JSON object, with its keys in order.
#[derive(Debug, Clone)]
pub struct Handler(pub List<(Text, HandlerValue)>);

impl<'de> Deserialize<'de> for Handler {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(HandlerVisitor)
    }
}

struct HandlerVisitor;

impl<'de> Visitor<'de> for HandlerVisitor {
    type Value = Handler;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a table")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Handler, A::Error> {
        let mut members = Vec::new();
        while let Some(member) = table.next_entry()? {
            members.push(member);
        }
        Ok(Handler(members.into()))
    }
}

#[derive(Debug, Clone, Copy)]
pub enum HandlerValue {
    Literal(Text),
    Flag(bool),
    /// `"{timeout}"`, which becomes a number.
    Timeout,
    /// A text with the hook's command line in it, such as `"{bare}; exit 0"`.
    Command {
        before: Text,
        quoting: Quoting,
        after: Text,
    },
}

/// How the hook's command line is written for a shell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quoting {
    /// For sh, or PowerShell on Windows. It succeeds with only the agent's reply, even if the hook is gone.
    Guarded,
    /// With no quotes, for any shell on Windows.
    Bare,
    Powershell,
    /// As `powershell`, and escaped to pass through cmd.
    PowershellInCmd,
}

impl HandlerValue {
    fn from_template(text: &str) -> Result<Self, String> {
        if text == "{timeout}" {
            return Ok(Self::Timeout);
        }
        if !text.contains(['{', '}']) {
            return Ok(Self::Literal(Text::leak(text)));
        }
        let misplaced = || format!("`{text}` must hold one placeholder in braces, and {{timeout}} stands alone");
        let (before, rest) = text.split_once('{').ok_or_else(misplaced)?;
        let (name, after) = rest.split_once('}').ok_or_else(misplaced)?;
        if name == "timeout" || before.contains('}') || after.contains(['{', '}']) {
            return Err(misplaced());
        }
        Ok(Self::Command { before: Text::leak(before), quoting: variant_named(name)?, after: Text::leak(after) })
    }
}

impl<'de> Deserialize<'de> for HandlerValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a text, true or false")]
        enum Written {
            Flag(bool),
            Template(String),
        }
        match Written::deserialize(deserializer)? {
            Written::Flag(flag) => Ok(Self::Flag(flag)),
            Written::Template(text) => Self::from_template(&text).map_err(D::Error::custom),
        }
    }
}
