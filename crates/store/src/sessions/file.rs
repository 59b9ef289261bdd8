//! A session's file: the macOS app's keys, and under `tracking` what only our hook knows.

use std::path::Path;

use codogotchi_core::activity::Activity;
use codogotchi_core::session::{Session, Terminal};
use codogotchi_files::Durability;
use codogotchi_files::json::Object;
use codogotchi_process::ProcessId;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::SessionKey;
use crate::document::{self, Fault, StoreError, required, stamp, text, time};
use crate::home::OLD_STATE;

const APP_SCHEMA_VERSION: u32 = 10;
const TRACKING: &str = "tracking";

#[derive(Debug, Clone, PartialEq)]
pub struct SessionFile {
    pub key: SessionKey,
    pub session: Session,
    pub project_folder: Option<String>,
    pub process: Option<ProcessId>,
    pub terminal: Terminal,
    /// Whether we wrote it, rather than the macOS app's hook or a script.
    pub is_ours: bool,
}

#[derive(Serialize, Deserialize)]
struct Tracking {
    session: Session,
    #[serde(default)]
    process: Option<ProcessId>,
    #[serde(default)]
    terminal: Terminal,
}

impl SessionFile {
    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>, StoreError> {
        document::read(path, |object| Self::parse(path, &object))
    }

    pub(super) fn new(key: SessionKey, now: Timestamp) -> Self {
        let (session, terminal) = (Session::new(now), Terminal::default());
        Self { key, session, project_folder: None, process: None, terminal, is_ours: true }
    }

    pub(super) fn parse(path: &Path, object: &Object) -> Result<Self, Fault> {
        // The app has had other words, and may get more.
        let activity = match required("activity_state", text(object, "activity_state"))?.to_lowercase().as_str() {
            "requesting_input" => Activity::Standby,
            "running-tests" => Activity::Testing,
            name => name.parse().unwrap_or_default(),
        };
        let updated_at = required("updated_at", time(object, "updated_at")?)?;
        let empty = Object::new();
        let section = |key| object.get(key).and_then(Value::as_object).unwrap_or(&empty);
        let source_event = section("source_event");

        let tracking = object.get(TRACKING).and_then(|tracking| Tracking::deserialize(tracking).ok());
        let is_ours = tracking.is_some();
        let stated = || {
            let lapses_at = time(section("attention"), "expires_at").ok().flatten().filter(|_| !activity.is_busy());
            Session::stated(activity, updated_at, time(object, "prompt_started_at").ok().flatten(), lapses_at)
        };
        let Tracking { mut session, process, terminal } = tracking.unwrap_or_else(|| {
            let macos_app = text(source_event, "terminal_bundle_id").map(str::to_owned);
            Tracking { session: stated(), process: None, terminal: Terminal { macos_app, ..Terminal::default() } }
        });
        // The app's keys rule when something else has changed them, as its Force Idle does.
        if is_ours && session.last_activity() != activity {
            session = stated();
        } else if session.updated_at().as_millisecond() != updated_at.as_millisecond() {
            session.move_to(updated_at);
        }

        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let stem = if file_name == OLD_STATE { SessionKey::DEFAULT_ID } else { file_name.trim_end_matches(".json") };
        let (origin, id) = stem.split_once(':').unwrap_or_else(|| {
            let origin = text(object, "origin").or(text(source_event, "origin")).unwrap_or(SessionKey::MANUAL);
            (origin, object.get("session_id").and_then(Value::as_str).unwrap_or(stem))
        });
        let project_folder = text(source_event, "repo_root").map(str::to_owned);
        Ok(Self { key: SessionKey::new(origin, id), session, project_folder, process, terminal, is_ours })
    }

    /// Writes over the keys that we know in what the file held.
    pub(super) fn write(self, path: &Path, mut object: Object) -> Result<(), StoreError> {
        object.insert("schema_version".into(), APP_SCHEMA_VERSION.into());
        object.insert("origin".into(), self.key.origin().into());
        object.insert("session_id".into(), self.key.id().into());
        object.insert("activity_state".into(), self.session.last_activity().name().into());
        object.insert("updated_at".into(), stamp(self.session.updated_at()));
        let mut source_event = match object.get_mut("source_event").map(Value::take) {
            Some(known @ Value::Object(_)) => known,
            _ => json!({ "origin": self.key.origin(), "kind": "cli", "name": "unknown" }),
        };
        if let Some(folder) = self.project_folder {
            source_event["repo_root"] = folder.into();
        }
        object.insert("source_event".into(), source_event);
        let tracking = Tracking { session: self.session, process: self.process, terminal: self.terminal };
        object.insert(TRACKING.into(), json!(tracking));
        document::write_as(path, object, Durability::Fleeting)
    }
}
