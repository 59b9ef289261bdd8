//! One file of Claude Code's registry, `sessions/PID.json`: a running session and what it is doing.

use codogotchi_core::event::Question;
use codogotchi_core::names::Title;
use codogotchi_core::session::LiveStatus;
use jiff::Timestamp;
use serde::de::IgnoredAny;

use super::{folder, id};
use crate::json::Json;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RegistryEntry {
    pub id: String,
    pub project_folder: Option<String>,
    pub title: Option<Title>,
    /// When its process started, in the OS's own unit, where that is given as a number.
    pub process_start: Option<u64>,
    pub started_at: Option<Timestamp>,
    /// With the moment when it began. `None` at first, and for one that we do not know.
    pub status: Option<(LiveStatus, Timestamp)>,
    /// It runs in its own terminal UI, rather than under an editor or a program.
    pub is_in_terminal: bool,
    pub has_had_prompt: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum RegistryError {
    /// It is rewritten in place, so this passes.
    #[error("it is not whole JSON")]
    Unfinished,
    #[error("it names no session")]
    UnknownFormat,
}

impl RegistryEntry {
    /// `modified_at` stands in for a time that the text lacks.
    pub fn read(text: &str, modified_at: Timestamp) -> Result<Self, RegistryError> {
        serde_json::from_str::<IgnoredAny>(text).map_err(|_| RegistryError::Unfinished)?;
        let entry = Json::new(text);
        let waiting_for = entry.text("waitingFor");
        let status = match entry.text("status").as_str() {
            "idle" => Some(LiveStatus::Idle),
            "busy" => Some(LiveStatus::Busy),
            // The user has opened a menu, such as that of `/model`.
            "waiting" if waiting_for == "dialog open" => None,
            "waiting" if waiting_for == "input needed" => Some(LiveStatus::Waiting(Question::Answer)),
            "waiting" => Some(LiveStatus::Waiting(Question::Approval)),
            _ => None,
        };
        let since = entry.first_set(&["statusUpdatedAt", "updatedAt"]).time().unwrap_or(modified_at);
        let title = match entry.text("nameSource").as_str() {
            "user" => Title::given(&entry.text("name")),
            "auto" => Title::generated(&entry.text("name")),
            // Until it has a title, it makes up a name from the folder's.
            _ => None,
        };
        Ok(Self {
            id: id(&entry.get("sessionId")).ok_or(RegistryError::UnknownFormat)?,
            project_folder: folder(&entry.get("cwd")),
            title,
            process_start: entry.get("procStart").source().trim_matches('"').parse().ok(),
            started_at: entry.get("startedAt").time(),
            status: status.map(|status| (status, since)),
            is_in_terminal: entry.text("entrypoint") == "cli",
            has_had_prompt: entry.get("promptedAt").exists() || status.is_some_and(|it| it != LiveStatus::Idle),
        })
    }
}
